"""Playing batches of deals on this machine's threads."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from balance.engine.job import Job
from balance.engine.linking import Linker
from balance.engine.state import Array
from balance.engine.table import Table, link_job
from balance.engine.totals import Columns, Totals
from balance.engine.watch import POLL_SECONDS, Pulse, watched

PIECE_SECONDS = 0.05  # how long a thread plays before it reports and takes more
SMALL_BATCH = 2000  # games; each thread that shares in a batch sets up a table, which can take as long as these do
BEGUN_SECONDS = 1.0  # how often a long batch shows what it has so far


@dataclass(frozen=True)
class Batch:
    """Some of a job's deals. With `keep`, each game's row comes back too."""

    job: Job
    deals: range
    keep: bool = False


class Played(NamedTuple):
    batch: Batch
    totals: Totals
    rows: Array  # laid out as in kernel.counting


OnBegun = Callable[[Played], None]


class Workers(Protocol):
    def play(self, batches: Iterable[Batch], on_begun: OnBegun = ...) -> Generator[Played, None, None]:
        """Each batch in order. While the oldest takes long, `on_begun` is shown its first deals now and then."""


def available_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Gathered:
    """A batch whose pieces end in any order. Its sums cover the unbroken run of `done` deals from the first."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.columns = batch, Columns(batch.job)
        self.sums = self.columns.zeros()
        games = len(batch.deals) * batch.job.rotations
        self.rows = np.zeros((games if batch.keep else 0, self.columns.row_width), np.int64)
        self.done = 0
        self._ahead: dict[int, tuple[int, Array]] = {}

    @property
    def unplayed(self) -> int:
        return len(self.batch.deals) - self.done

    def rows_from(self, deal: int) -> Array:
        return self.rows[(deal - self.batch.deals.start) * self.batch.job.rotations :]

    def add(self, piece: range, sums: Array) -> None:
        self._ahead[piece.start] = len(piece), sums
        while following := self._ahead.pop(self.batch.deals.start + self.done, None):
            self.done += following[0]
            self.sums = self.sums + following[1]

    def played(self, seconds: float) -> Played:
        job, deals = self.batch.job, self.batch.deals[: self.done]
        batch = Batch(job, deals, self.batch.keep) if self.unplayed else self.batch
        return Played(batch, Totals(job, self.sums, seconds), self.rows[: self.done * job.rotations])


class _Work(Gathered):
    """A batch in progress. Threads take its deals a piece at a time."""

    def __init__(self, batch: Batch) -> None:
        super().__init__(batch)
        self.untaken = batch.deals
        self.small = len(batch.deals) * batch.job.rotations <= SMALL_BATCH
        self.piece_size = 4
        self.started = self.ended = 0.0

    def take(self, threads: int) -> range:
        size = max(1, min(self.piece_size, max(len(self.untaken) // threads, self.piece_size // 8)))
        piece, self.untaken = self.untaken[:size], self.untaken[size:]
        self.started = self.started or time.perf_counter()
        return piece

    def play(self, table: Table, piece: range) -> Array:
        began, sums = time.perf_counter(), self.columns.zeros()
        table.play(piece, sums, self.rows_from(piece.start))
        speed = len(piece) / max(time.perf_counter() - began, 1e-6)
        self.piece_size = max(1, min(int(speed * PIECE_SECONDS), 16 * max(len(piece), self.piece_size)))
        return sums

    def add(self, piece: range, sums: Array) -> None:
        super().add(piece, sums)
        self.ended = time.perf_counter()

    def result(self) -> Played:
        return self.played(max(0.0, self.ended - self.started))


class _Crew:
    """The threads of one call to `play`. They are daemons, since compiled code that hangs can't be killed."""

    def __init__(self, linker: Linker, size: int) -> None:
        self.linker, self.size = linker, size
        self.changed = threading.Condition()
        self.queue: deque[_Work] = deque()
        self.pulses: dict[int, Pulse] = {}
        self.error: BaseException | None = None
        self.stopping = False
        self.games = 0
        for number in range(size):
            threading.Thread(target=self._serve, args=(number,), daemon=True, name=f"balance-{number}").start()

    def _next_piece(self, last: _Work | None) -> tuple[_Work, range] | None:
        """From the oldest batch, but a small one is left to the thread that began it while others wait."""
        with self.changed:
            while not self.stopping:
                if waiting := [work for work in self.queue if work.untaken]:
                    free = (work for work in waiting if work is last or not (work.small and work.started))
                    work = next(free, waiting[0])
                    return work, work.take(1 if work.small and len(waiting) > 1 else self.size)
                self.changed.wait()
        return None

    def _serve(self, number: int) -> None:
        table = work = None
        try:
            while taken := self._next_piece(work):
                work, piece = taken
                if table is None or table.job is not work.batch.job:
                    table = Table(work.batch.job, self.linker)
                with self.changed:
                    table.control["stop"] = int(self.stopping)
                    self.pulses[number] = Pulse(table)
                sums = work.play(table, piece)
                with self.changed:
                    del self.pulses[number]
                    work.add(piece, sums)
                    self.games += len(piece) * table.job.rotations
                    if not work.unplayed:
                        self.changed.notify_all()
        except BaseException as error:
            with self.changed:
                self.error = self.error or error
                self.changed.notify_all()

    def add(self, work: _Work) -> None:
        with self.changed:
            self.queue.append(work)
            self.changed.notify_all()

    def finish_first(self, timeout: float, on_games: Callable[[int], None], on_begun: OnBegun) -> Played:
        """Wait for the oldest batch, and meanwhile watch every thread."""
        due = time.monotonic() + BEGUN_SECONDS
        while True:
            with self.changed:
                if self.queue[0].unplayed and not self.error:
                    self.changed.wait(POLL_SECONDS)
                if self.error:
                    raise self.error
                for pulse in self.pulses.values():
                    pulse.check(timeout)
                games, self.games = self.games, 0
                done = None if self.queue[0].unplayed else self.queue.popleft()
                begun = self.queue[0].result() if not done and time.monotonic() > due else None
            on_games(games)
            if done:
                return done.result()
            if begun:
                on_begun(begun)
                due = time.monotonic() + BEGUN_SECONDS

    def stop(self) -> None:
        with self.changed:
            self.stopping = True
            for pulse in self.pulses.values():
                pulse.table.control["stop"] = 1
            self.changed.notify_all()


@dataclass
class Threads:
    """Plays batches in order. `on_games` hears how many more games are done, in the caller's thread."""

    linker: Linker
    count: int
    move_timeout: float = 10.0
    on_games: Callable[[int], None] = lambda games: None

    def play(self, batches: Iterable[Batch], on_begun: OnBegun = lambda begun: None) -> Generator[Played, None, None]:
        crew = _Crew(self.linker, self.count)
        try:
            for batch in batches:
                link_job(batch.job, self.linker, self.count)
                if batch.job.jit:
                    crew.add(_Work(batch))
                while len(crew.queue) > (self.count if batch.job.jit else 0):
                    yield crew.finish_first(self.move_timeout, self.on_games, on_begun)
                if not batch.job.jit:
                    yield self._play_here(_Work(batch), on_begun)
            while crew.queue:
                yield crew.finish_first(self.move_timeout, self.on_games, on_begun)
        finally:
            crew.stop()

    def _play_here(self, work: _Work, on_begun: OnBegun) -> Played:
        """Plain Python runs in the caller's thread, so that a debugger can stop in it."""
        table, due = Table(work.batch.job, self.linker), time.monotonic() + BEGUN_SECONDS
        while work.untaken:
            piece = work.take(1)
            work.add(piece, watched(table, self.move_timeout, partial(work.play, table, piece)))
            self.on_games(len(piece) * table.job.rotations)
            if work.untaken and time.monotonic() > due:
                on_begun(work.result())
                due = time.monotonic() + BEGUN_SECONDS
        return work.result()
