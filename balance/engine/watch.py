"""Noticing compiled code that never returns."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from balance.engine.table import Table

POLL_SECONDS = 0.05

T = TypeVar("T")


class Pulse:
    """Watches a table's heartbeat, which every step and every search simulation advances."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._beat, self._silence, self._checked = -1, 0.0, time.monotonic()

    def check(self, timeout: float) -> None:
        """Raise Broken if nothing has moved for `timeout` seconds."""
        beat, now = int(self.table.control["beat"]), time.monotonic()
        # A long gap between checks means that the process was suspended, which is no fault of the table's.
        self._silence = self._silence + min(now - self._checked, 1.0) if beat == self._beat else 0.0
        self._beat, self._checked = beat, now
        if self._silence > timeout:
            raise self.table.failure(f"didn't return within {timeout:g} s (--move-timeout)")


def watched(table: Table, timeout: float, work: Callable[[], T]) -> T:
    """Do some work on a table, in a thread that can be left behind if it hangs or the user interrupts."""
    if not table.job.jit:
        return work()
    results: list[T] = []
    errors: list[BaseException] = []

    def serve() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread, pulse = threading.Thread(target=serve, daemon=True), Pulse(table)
    thread.start()
    try:
        while thread.is_alive():
            pulse.check(timeout)
            thread.join(POLL_SECONDS)
    except BaseException:
        table.control["stop"] = 1
        raise
    if errors:
        raise errors[0]
    return results[0]
