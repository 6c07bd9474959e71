"""Numba's typing and target contexts, as the engine's own functions and an author's are compiled in them."""

import copy
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, typing
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext
from numba.core.runtime.nrtdynmod import incref_decref_ty
from numba.extending import models, register_model

from balance.engine.native.narrowing import NarrowingContext


class _Record(types.Record):  # type: ignore[misc]
    """Numba puts a record's type into words, field by field, several times for each pass over each function."""

    def __repr__(self) -> str:
        return "record"


register_model(_Record)(models.RecordModel)


@cache
def record_type(plain: Any) -> Any:
    """Our form of one of Numba's record types."""
    fields = [
        (name, {"type": f.type, "offset": f.offset, "alignment": f.alignment}) for name, f in plain.fields.items()
    ]
    return _Record(fields, plain.size, plain.aligned)


def numba_type(kind: Any) -> Any:
    """An argument's type, from a record's dtype, `int`, or 2 for a matrix of whole numbers."""
    if isinstance(kind, np.dtype):
        return record_type(numba.from_dtype(kind))
    return types.int64 if kind is int else types.Array(types.int64, kind, "C")


class _Typing(typing.Context):  # type: ignore[misc]
    """Remembers how each call was typed. Inference meets a call on every round, and most calls in many functions."""

    found: dict[Any, Any]

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(kind, types.Type) for kind in arguments):
            return super().resolve_function_type(function, arguments, keywords)
        key = function, *(id(kind) for kind in arguments)
        if key not in self.found:
            self.found[key] = super().resolve_function_type(function, arguments, keywords), arguments
        return self.found[key][0]


class _Counting(NRTContext):  # type: ignore[misc]
    """Reference counting that tests for an owner in line.

    A row of a record's array has none, so the test folds away. Numba's bare call stays until after optimisation,
    and all that time it hides from LLVM that the state is unchanged.
    """

    def _call_incref_decref(self, builder: Any, kind: Any, value: Any, name: str) -> None:
        for _, owner in self.get_meminfos(builder, kind, value):
            guarded = cgutils.get_or_insert_function(builder.module, incref_decref_ty, f"if_owned_{name}")
            if guarded.is_declaration:
                guarded.linkage = "internal"
                guarded.attributes.add("alwaysinline")
                body = ir.IRBuilder(guarded.append_basic_block())
                with body.if_then(cgutils.is_not_null(body, guarded.args[0]), likely=False):
                    body.call(cgutils.get_or_insert_function(builder.module, incref_decref_ty, name), guarded.args)
                body.ret_void()
            builder.call(guarded, [owner])


class _Target(NarrowingContext):
    @property
    def nrt(self) -> _Counting:
        return _Counting(self, self.enable_nrt)


@cache
def contexts() -> tuple[Any, Any]:
    """For typing and for lowering. They share their tables with Numba's own, which they leave as they are."""
    typer, target = copy.copy(cpu_target.typing_context), copy.copy(cpu_target.target_context)
    typer.__class__, typer.found = _Typing, {}
    target.__class__, target.typing_context = _Target, typer
    return typer, target
