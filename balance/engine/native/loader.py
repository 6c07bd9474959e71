"""Machine code for a function: from this process's memory, from the cache folder, or freshly compiled."""

import hashlib
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np

from balance.engine.native import machine, store
from balance.engine.native.freezing import Frozen
from balance.engine.native.machine import Built, Code, Lowered

# A frozen function has its own digest.
WRITES_NO_CODE = ("ahead.py", "freezing.py", "hints.py", "store.py", "strictness.py")

_LOADED: dict[str, Code] = {}
_LOCK = threading.RLock()


@cache
def _toolchain() -> str:
    """Everything but the function itself that its machine code depends on."""
    here = Path(__file__)
    paths = [path for path in sorted(here.parent.glob("*.py")) if path.name not in WRITES_NO_CODE]
    sources = [path.read_bytes() for path in (*paths, here.parents[1] / "dual.py")]
    versions = (sys.version, version("numba"), llvmlite.__version__, np.__version__)
    return hashlib.sha256(b"".join(sources) + repr((machine.processor(), versions)).encode()).hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr((_toolchain(), parts)).encode()).hexdigest()[:40]


@dataclass(frozen=True, eq=False)
class Entry:
    """A function that is called by address, and returns a whole number.

    arguments: a record's dtype, `int`, or an array's number of dimensions, for each.
    known: fields of the state or the table that this code may take as fixed. An Entry stands for its own address.
    """

    frozen: Frozen
    arguments: tuple[Any, ...]
    known: Mapping[str, "int | Entry"] = field(default_factory=dict)

    @cached_property
    def own_digest(self) -> str:
        """That of its LLVM, which is the same whatever is known."""
        kinds = [kind.descr if isinstance(kind, np.dtype) else kind for kind in self.arguments]
        return _digest(self.frozen.digest, kinds)

    @cached_property
    def digest(self) -> str:
        known = {name: value.own_digest if isinstance(value, Entry) else value for name, value in self.known.items()}
        return _digest(self.own_digest, sorted(known.items()))

    @property
    def parts(self) -> list["Entry"]:
        """All that is linked to make it, in the order in which it is lowered."""
        return [*(value for value in self.known.values() if isinstance(value, Entry)), self]

    @property
    def is_ready(self) -> bool:
        return self.digest in _LOADED or store.has(self.digest)


def _kept(digest: str, make: Callable[[], Any]) -> Any:
    if stored := store.read(digest):
        return pickle.loads(stored)
    store.write(digest, pickle.dumps(made := make()))
    return made


def lowered(entry: Entry, keep: bool = True) -> Lowered:
    """With `keep`, the LLVM is cached, so that building it with other things known doesn't need Numba."""

    def lower() -> Lowered:
        from balance.engine.native.compiler import lower_entry

        return lower_entry(entry.frozen, entry.arguments)

    return _kept(entry.own_digest, lower) if keep else lower()


def built(entry: Entry) -> Built:
    def build() -> Built:
        known = {name: lowered(value) if isinstance(value, Entry) else value for name, value in entry.known.items()}
        is_engines = all(function.is_engines for part in entry.parts for function in part.frozen.reached)
        return machine.build(lowered(entry, keep=bool(known)), known, is_engines)

    return _kept(entry.digest, build)  # type: ignore[no-any-return]


def load(entry: Entry) -> Code:
    with _LOCK:
        if entry.digest not in _LOADED:
            code = built(entry)
            if code.needs_numba:
                from balance.engine.native.compiler import start_numba

                start_numba()
            _LOADED[entry.digest] = machine.place(code)
        return _LOADED[entry.digest]
