"""Calling machine code from Python, in Numba's convention: it returns a status, and points to what it raised."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from balance.engine.faults import OverflowAt

OVERFLOW = 1000  # this status, plus a number of bits, comes with the address that a value didn't fit


class _Raised(ctypes.Structure):
    """A pickle of (class, arguments, place), and any arguments that were worked out in play."""

    _fields_ = (
        ("pickle", ctypes.c_void_p),
        ("size", ctypes.c_int32),
        ("values", ctypes.c_void_p),
        ("read_values", ctypes.c_void_p),
        ("value_count", ctypes.c_int32),
    )


def _raise(status: int, address: int) -> None:
    if status > OVERFLOW:
        raise OverflowAt(address, status - OVERFLOW)
    raised = _Raised.from_address(address)
    pickled = ctypes.string_at(raised.pickle, raised.size)
    if raised.value_count:
        from numba.core.serialize import runtime_build_excinfo_struct

        values = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p)(raised.read_values)(raised.values)
        kind, arguments, place = runtime_build_excinfo_struct(pickled, values)
    else:
        kind, arguments, place = pickle.loads(pickled)
    error = kind(*arguments) if kind else RuntimeError("No active exception to reraise")
    if place is None:
        raise error
    name, file, line = place  # raised from code that claims to be there, so that the traceback says so
    exec(compile("raise error", file, "exec").replace(co_name=name, co_firstlineno=line), {"error": error})


def _words(given: Any, kind: Any) -> tuple[Any, ...]:
    if kind is int:
        return (given,)
    if given.dtype != np.int64 or given.ndim != kind or not given.flags.c_contiguous:
        raise TypeError(f"compiled code takes a whole array of 64-bit numbers here, with {kind} dimensions")
    return 0, 0, given.size, given.itemsize, given.ctypes.data, *given.shape, *given.strides


def caller(address: int, kinds: Sequence[Any]) -> Callable[..., int]:
    """A function that releases the interpreter lock. Each of `kinds` is `int`, or an array's number of dimensions."""
    count = sum(1 if kind is int else 5 + 2 * kind for kind in kinds)
    function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * count)(address)
    are_numbers = count == len(kinds)

    def call(*given: Any) -> int:
        result, raised = ctypes.c_int64(), ctypes.c_size_t()
        words = given if are_numbers else [word for pair in zip(given, kinds, strict=True) for word in _words(*pair)]
        if status := function(ctypes.byref(result), ctypes.byref(raised), *words):
            _raise(status, raised.value)
        return result.value

    return call
