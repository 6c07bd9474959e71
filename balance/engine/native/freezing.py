"""Everything that a function's compiled form depends on, and a digest of it.

Numba bakes globals into machine code, and its own cache doesn't notice when they or a callee change.
So a function is first frozen: each name it uses is resolved to a constant or to another frozen function.
Anything else is refused, since a change to it could go unseen.
"""

import builtins
import difflib
import dis
import hashlib
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import EnumMeta
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.engine.faults import PastLimit
from balance.engine.records import Layout
from balance.errors import Broken

LIBRARIES = {"numpy", "math", "cmath", "operator", "_operator", "builtins"}  # what Numba implements itself
MAX_ARRAY_BYTES = 1_000_000  # beyond this Numba refers to an array by its address, which can't be cached

Chain = tuple[str, ...]  # a name, and the attributes taken from it


@dataclass(frozen=True, eq=False)
class Frozen:
    function: FunctionType
    names: dict[str, Any]  # globals and closure variables
    defaults: tuple[Any, ...]
    digest: str
    lists: frozenset[str]  # the names that were lists before they became arrays

    @property
    def is_engines(self) -> bool:
        return (self.function.__module__ or "").startswith("balance.engine.")

    @cached_property
    def callees(self) -> list["Frozen"]:
        return _functions_in(self.names)

    @cached_property
    def reached(self) -> frozenset["Frozen"]:
        """The function and all that it calls, at any depth."""
        return frozenset([self]).union(*(callee.reached for callee in self.callees))


@dataclass(frozen=True)
class Namespace:
    """The attributes that a function takes from a module, an IntEnum or another class."""

    attributes: dict[str, Any]


@dataclass(frozen=True)
class Intrinsic:
    name: str


def _functions_in(names: dict[str, Any]) -> list[Frozen]:
    nested = [callee for v in names.values() if isinstance(v, Namespace) for callee in _functions_in(v.attributes)]
    return nested + [value for value in names.values() if isinstance(value, Frozen)]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def instruction_lines(code: CodeType) -> list[int | None]:
    """The line of each instruction of a function, and of those nested in it."""
    return [position[0] for part in _codes(code) for position in part.co_positions()]


@lru_cache(maxsize=4096)
def _chains(code: CodeType) -> tuple[tuple[Chain, int], ...]:
    """Each outside name that code loads, with its line."""
    found: list[tuple[Chain, int]] = []
    for part in _codes(code):
        following = False
        for op in dis.get_instructions(part):
            if op.opname == "LOAD_GLOBAL" or (op.opname == "LOAD_DEREF" and op.argval in code.co_freevars):
                found.append(((op.argval,), (op.positions and op.positions.lineno) or code.co_firstlineno))
                following = True
            elif following and op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                found[-1] = ((*found[-1][0], op.argval), found[-1][1])
            elif op.opname != "EXTENDED_ARG":
                following = False
    return tuple(found)


@lru_cache(maxsize=4096)
def reads_argument(code: CodeType, place: int) -> bool:
    """Whether a function so much as mentions one of its arguments."""
    name = code.co_varnames[place]
    used = (op.argval for op in dis.get_instructions(code) if "FAST" in op.opname)
    return name in code.co_cellvars or any(name in (v if isinstance(v, tuple) else (v,)) for v in used)


def _describe(value: Any) -> str:
    """Text that differs whenever two frozen values would compile differently."""
    if isinstance(value, Frozen):
        return value.digest
    if isinstance(value, Namespace):
        return _describe(tuple(sorted(value.attributes.items())))
    if isinstance(value, CodeType):
        shape = (value.co_argcount, value.co_kwonlyargcount, value.co_flags & ~inspect.CO_NESTED)
        names = (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars)
        return _describe((value.co_code, value.co_exceptiontable, value.co_consts, shape, names))
    if isinstance(value, np.ndarray):
        return f"array({value.dtype},{value.shape},{hashlib.sha256(value.tobytes()).hexdigest()})"
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
    if isinstance(value, frozenset):
        return f"set({sorted(map(_describe, value))})"
    if isinstance(value, ModuleType):
        return value.__name__
    if callable(value):
        return f"{getattr(value, '__module__', '')}.{value.__name__}{getattr(value, '_fields', '')}"
    return repr(value)


class Freezer:
    """Freezes functions as they are now, each once."""

    def __init__(self) -> None:
        self._done: dict[Callable[..., Any], Frozen] = {}
        self._open: list[Callable[..., Any]] = []

    def function(self, function: Any) -> Frozen:
        if function not in self._done:
            code = function.__code__
            if function in self._open:
                circle = " calls ".join(f.__name__ for f in [*self._open[self._open.index(function) :], function])
                raise _refusal(code, code.co_firstlineno, f"{circle}, and compiled code can't recurse. Use a loop.")
            if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR) or (
                code.co_kwonlyargcount
            ):
                raise _refusal(code, code.co_firstlineno, f"{code.co_name} can't use *, ** or yield when compiled.")
            self._open.append(function)
            try:
                self._done[function] = self._freeze(function)
            finally:
                self._open.pop()
        return self._done[function]

    def code(self, digest: str) -> CodeType:
        """The code of a function that has been frozen."""
        return next(frozen.function.__code__ for frozen in list(self._done.values()) if frozen.digest == digest)

    def _freeze(self, function: FunctionType) -> Frozen:
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        names: dict[str, Any] = {}
        lists: set[str] = set()
        line = code.co_firstlineno
        try:
            defaults = tuple(self._value(value, "a default value") for value in function.__defaults__ or ())
            for chain, line in _chains(code):  # noqa: B007 - the handler below reports the line
                name = chain[0]
                if name == "super":
                    raise TypeError("super() doesn't compile. Put the shared logic in a plain function.")
                if name in cells or name in function.__globals__:
                    value = cells[name].cell_contents if name in cells else function.__globals__[name]
                    self._bind(names, chain, value)
                    lists |= {name} if isinstance(value, list) else set()
                elif name in ("isinstance", "type"):
                    raise TypeError(f"a number's class differs in compiled code. Leave out {name}().")
                elif name not in vars(builtins):
                    raise TypeError(
                        f"{name} is not defined.{_nearest(name, [*function.__globals__, *code.co_varnames])}"
                    )
        except TypeError as error:
            raise _refusal(code, line, str(error)) from None
        module = (function.__module__ or "").partition("_balance_file_")[0]  # a user's file is the same wherever it is
        text = _describe((module, code, defaults, Namespace(names), *sorted(lists)))
        return Frozen(function, names, defaults, hashlib.sha256(text.encode()).hexdigest(), frozenset(lists))

    def _bind(self, names: dict[str, Any], chain: Chain, value: Any) -> None:
        name, rest = chain[0], chain[1:]
        library = (value.__name__ if isinstance(value, ModuleType) else "").split(".")[0]
        if library in ("random", "secrets") or (library == "numpy" and "random" in (*rest, *value.__name__.split("."))):
            raise TypeError(_OWN_LUCK)
        if library in LIBRARIES:
            names[name] = value
        elif rest and isinstance(value, ModuleType | EnumMeta):
            if not hasattr(value, rest[0]):
                raise TypeError(f"{name} has no {rest[0]}.{_nearest(rest[0], dir(value))}")
            self._bind(names.setdefault(name, Namespace({})).attributes, rest, getattr(value, rest[0]))
        elif rest[:1] == ("value",) and isinstance(value, int):
            raise TypeError(f"{name} is already a number in compiled code. Leave out `.value`.")
        else:
            names[name] = self._value(value, name)

    def _value(self, value: Any, name: str) -> Any:
        if value is None or value is PastLimit or isinstance(value, bool | str):
            return value
        if isinstance(value, int | np.integer):
            return int(value)
        if isinstance(value, float | np.floating):
            return float(value)
        if isinstance(value, Layout):
            return value.dtype
        if isinstance(value, tuple):
            parts = [self._value(part, name) for part in value]
            return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
        if isinstance(value, list | np.ndarray):
            return _constant_array(value, name)
        home = str(getattr(value, "__module__", None) or type(value).__module__)
        if home.startswith(("numpy.random", "random")) or "Random" in type(getattr(value, "__self__", 0)).__name__:
            raise TypeError(_OWN_LUCK)
        if callable(value) and home.split(".")[0] in LIBRARIES and hasattr(value, "__name__"):
            return value
        value = getattr(value, "py_func", value)  # a function that its author marked with numba.njit
        if isinstance(value, FunctionType):
            replacement = vars(value).get("_compiled_as", value)
            return Intrinsic(replacement) if isinstance(replacement, str) else self.function(replacement)
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            return value
        if isinstance(value, EnumMeta):
            raise TypeError(
                f"compiled code can use only the members of {name}, as plain numbers. "
                "Loop with range(), and count them outside the function."
            )
        kind = "class" if isinstance(value, type) else type(value).__name__
        raise TypeError(
            f"{name} is a {kind}, which compiled code can't use. "
            "Constants can be numbers, IntEnum members, tuples, and lists or arrays of numbers."
        )


_OWN_LUCK = "these random numbers wouldn't follow the seed. A game uses balance.randint, and an agent balance.roll."


def _nearest(name: str, known: list[str]) -> str:
    return "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(name, known, n=1, cutoff=0.7))


def _constant_array(value: Any, name: str) -> np.ndarray[Any, Any]:
    try:
        given = np.asarray(value)
    except ValueError:
        raise TypeError(f"the rows of {name} must be equally long.") from None
    if given.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold only numbers to be used in compiled code, or be a tuple.")
    array = np.array(given, {"b": bool, "f": np.float64}.get(given.dtype.kind, np.int64), order="C")
    if array.nbytes > MAX_ARRAY_BYTES:
        raise TypeError(f"{name} is over the limit of 1 MB for a constant.")
    return array


def _refusal(code: CodeType, line: int, reason: str) -> Broken:
    return Broken(f"{code.co_filename}, line {line}: {reason}")
