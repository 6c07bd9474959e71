"""Compiling on the other cores. Processes work from the far end of what is needed, and leave the code in the cache.

Nobody waits for one, or hears from it: whatever it hasn't finished, or fails on, is compiled when it is reached.
"""

import importlib
import marshal
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import CellType, FunctionType, ModuleType
from typing import Any

from balance.engine.native import store
from balance.engine.native.freezing import Frozen
from balance.engine.native.loader import Entry, built, lowered

WORTH_A_PROCESS = 12_000  # bytes of bytecode that take longer to compile than a process does to start
MOST_PROCESSES = 4


def _frozen_again(code: bytes, module: str, *fields: Any) -> Frozen:
    read = marshal.loads(code)
    cells = tuple(CellType() for _ in read.co_freevars)
    return Frozen(FunctionType(read, {"__name__": module}, closure=cells), *fields)


class _Packer(pickle.Pickler):
    """A frozen function travels as its bytecode and its constants, so that the author's files aren't run again."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Frozen):
            code, module = marshal.dumps(thing.function.__code__), thing.function.__module__
            return _frozen_again, (code, module, thing.names, thing.defaults, thing.digest, thing.lists)
        return (importlib.import_module, (thing.__name__,)) if isinstance(thing, ModuleType) else NotImplemented


def _start(parts: Sequence[Entry], entries: Sequence[Entry]) -> subprocess.Popen[bytes]:
    environment = os.environ | {"BALANCE_CACHE_DIR": str(store.folder()), "PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryFile() as orders:
        _Packer(orders).dump((parts, entries))
        orders.seek(0)
        command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        return subprocess.Popen(command, stdin=orders, stdout=nowhere, stderr=nowhere, env=environment)


@contextmanager
def compiling_ahead(entries: Sequence[Entry], cores: int) -> Iterator[None]:
    """Within this, load `entries` in order. The first part of the first that is missing is left to this process."""
    first, *later = [entry for entry in entries if not entry.is_ready] or entries
    parts = [part for part in first.parts[:0:-1] if not store.has(part.own_digest)]
    functions = {function for entry in (*parts, *later) for function in entry.frozen.reached}
    size = sum(len(function.function.__code__.co_code) for function in functions)
    count = min(cores - 1, size // WORTH_A_PROCESS, MOST_PROCESSES)
    with ExitStack() as stack:
        for number in range(count):
            with suppress(OSError, pickle.PicklingError, AttributeError):  # as for a class made inside a function
                process = stack.enter_context(_start(parts if number == 0 else [], later[::-1][number::count]))
                stack.callback(process.kill)
        yield


def _serve() -> None:
    parts, entries = pickle.load(sys.stdin.buffer)
    for part in parts:
        lowered(part)
    for entry in entries:
        built(entry)


if __name__ == "__main__":
    _serve()
