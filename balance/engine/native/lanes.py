"""The compiled forms of the operations in `balance.engine.lanes`, as LLVM vectors that any processor can run."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from balance.engine.lanes import WIDTH

REALS, WHOLES = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
WORD, REAL = types.int64, types.float64


class _VectorType(types.Type):  # type: ignore[misc]
    vector: Any


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


def vector_type(name: str, vector: Any) -> Any:
    kind = _VectorType(name)
    kind.vector = vector
    return kind


LANES = vector_type("Lanes", REALS)
VECTOR_INTRINSICS: dict[str, Any] = {}


def define(returns: Any, *takes: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an intrinsic of a function of the builder and up to four values."""

    def register(write: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return write(builder, *values) or context.get_dummy_value()

        made = returns(*takes), generate
        few = (lambda _: made, lambda _, a: made, lambda _, a, b: made, lambda _, a, b, c: made)
        VECTOR_INTRINSICS[write.__name__] = intrinsic((*few, lambda _, a, b, c, d: made)[len(takes)])
        return write

    return register


def _library(builder: Any, name: str, lanes: Any) -> Any:
    kind = ir.FunctionType(REALS, [REALS])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32"), [lanes])


def _picked(builder: Any, lanes: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places))


def spread(builder: Any, number: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, 1)(None), number, ir.IntType(32)(0))
    return _picked(builder, first, [0] * count)


def _arithmetic(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda context: lambda a, b: LANES if a == LANES and b in (LANES, REAL) else None)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_number = signature.args[1] == REAL
        other = spread(builder, builder.fptrunc(values[1], REALS.element), WIDTH) if is_number else values[1]
        return getattr(builder, instruction)(values[0], other)

    for kind in (LANES, REAL):
        lower_builtin(function, LANES, kind)(lower)


for _name, _instruction in {"add": "fadd", "iadd": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _arithmetic(getattr(operator, _name), _instruction)


@define(LANES, WORD)
def lanes_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, REALS.as_pointer()), align=4)


@define(types.none, WORD, LANES)
def put_lanes(builder: Any, address: Any, lanes: Any) -> None:
    builder.store(lanes, builder.inttoptr(address, REALS.as_pointer()), align=4)


@define(REAL, WORD, WORD)
def lane_at(builder: Any, address: Any, lane: Any) -> Any:
    first = builder.inttoptr(address, REALS.element.as_pointer())
    return builder.fpext(builder.load(builder.gep(first, [lane])), ir.DoubleType())


@define(types.none, WORD, WORD, REAL)
def put_lane(builder: Any, address: Any, lane: Any, number: Any) -> None:
    first = builder.inttoptr(address, REALS.element.as_pointer())
    builder.store(builder.fptrunc(number, REALS.element), builder.gep(first, [lane]))


@define(LANES)
def zero_lanes(builder: Any) -> Any:
    return REALS(None)


@define(LANES, LANES, LANES)
def where_positive(builder: Any, gate: Any, lanes: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, REALS(None)), lanes, REALS(None))


@define(WORD, LANES)
def positive_mask(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered(">", lanes, REALS(None)), ir.IntType(WIDTH))


@define(REAL, LANES)
def total(builder: Any, lanes: Any) -> Any:
    while half := lanes.type.count // 2:
        lanes = builder.fadd(*(_picked(builder, lanes, list(range(first, first + half))) for first in (0, half)))
    return builder.fpext(builder.extract_element(lanes, ir.IntType(32)(0)), ir.DoubleType())


@define(LANES, LANES)
def root(builder: Any, lanes: Any) -> Any:
    return _library(builder, "sqrt", lanes)


@define(LANES, LANES)
def as_whole(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(builder.fptosi(_library(builder, "rint", lanes), WHOLES), REALS)


@define(LANES, LANES, LANES)
def whole_sum(builder: Any, lanes: Any, more: Any) -> Any:
    return builder.bitcast(builder.add(builder.bitcast(lanes, WHOLES), builder.bitcast(more, WHOLES)), REALS)


@define(LANES, LANES)
def as_real(builder: Any, lanes: Any) -> Any:
    return builder.sitofp(builder.bitcast(lanes, WHOLES), REALS)


@define(WORD, WORD)
def word_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, address.type.as_pointer()), align=1)


@define(WORD, WORD)
def next_ticket(builder: Any, address: Any) -> Any:
    return builder.atomic_rmw("add", builder.inttoptr(address, address.type.as_pointer()), address.type(1), "monotonic")
