"""The compiled forms of the operations in `balance.engine.octets`, as LLVM vectors that any processor can run."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from balance.engine.native.lanes import WORD, define, spread, vector_type
from balance.engine.octets import EIGHT

BYTE, HALF, WHOLE = ir.IntType(8), ir.IntType(32), ir.IntType(64)
HALVES, WHOLES = ir.VectorType(HALF, EIGHT), ir.VectorType(WHOLE, EIGHT)
OCTET = vector_type("Octet", HALVES)
# For each mask of eight, the places of its set bits and then those of the others.
PACKINGS = bytearray(place for mask in range(256) for place in sorted(range(EIGHT), key=lambda at: ~mask >> at & 1))


def _arithmetic(function: Callable[..., Any], write: Callable[..., Any]) -> None:
    def typer(a: Any, b: Any) -> Any:
        return OCTET if a == OCTET and b in (OCTET, WORD) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_number = signature.args[1] == WORD
        other = spread(builder, builder.trunc(values[1], HALF), EIGHT) if is_number else values[1]
        return write(builder, values[0], other)

    type_callable(function)(lambda context: typer)
    for kind in (OCTET, WORD):
        lower_builtin(function, OCTET, kind)(lower)


for _name, _instruction in {"add": "add", "sub": "sub", "mul": "mul", "and_": "and_", "or_": "or_"}.items():
    _arithmetic(getattr(operator, _name), getattr(ir.IRBuilder, _instruction))
_arithmetic(operator.lshift, ir.IRBuilder.shl)
_arithmetic(operator.rshift, ir.IRBuilder.ashr)
_arithmetic(operator.gt, lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), HALVES))


def _each(builder: Any, kind: Any, places: Any, read: Callable[[Any], Any]) -> Any:
    vector = kind(None)
    for lane in map(HALF, range(EIGHT)):
        vector = builder.insert_element(vector, read(builder.extract_element(places, lane)), lane)
    return vector


def _gathered(builder: Any, kind: Any, address: Any, offsets: Any) -> Any:
    start = builder.inttoptr(address, BYTE.as_pointer())

    def read(offset: Any) -> Any:
        place = builder.gep(start, [builder.zext(offset, WHOLE)])
        return builder.load(builder.bitcast(place, kind.element.as_pointer()), align=1)

    return _each(builder, kind, offsets, read)


@define(OCTET, WORD)
def octet_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, HALVES.as_pointer()), align=4)


@define(OCTET, WORD, OCTET)
def gathered(builder: Any, address: Any, offsets: Any) -> Any:
    return _gathered(builder, HALVES, address, offsets)


@define(OCTET, WORD, OCTET, OCTET, OCTET)
def gathered_wide(builder: Any, address: Any, offsets: Any, left: Any, right: Any) -> Any:
    words = builder.shl(_gathered(builder, WHOLES, address, offsets), builder.zext(left, WHOLES))
    words = builder.ashr(words, builder.zext(right, WHOLES))
    return builder.trunc(clamped(builder, words, WHOLES(-(2**31)), WHOLES(2**31 - 1)), HALVES)


@define(OCTET, OCTET, OCTET, OCTET)
def clamped(builder: Any, numbers: Any, low: Any, high: Any) -> Any:
    numbers = builder.select(builder.icmp_signed("<", numbers, low), low, numbers)
    return builder.select(builder.icmp_signed(">", numbers, high), high, numbers)


@define(WORD, WORD, OCTET, OCTET)
def put_chosen(builder: Any, address: Any, numbers: Any, chosen: Any) -> Any:
    mask = builder.zext(builder.bitcast(builder.icmp_signed("<", chosen, HALVES(None)), BYTE), WHOLE)
    table = cgutils.global_constant(builder.module, "packings", cgutils.make_bytearray(PACKINGS))
    row = builder.gep(builder.bitcast(table, ir.VectorType(BYTE, EIGHT).as_pointer()), [mask])
    places = builder.zext(builder.load(row, align=1), HALVES)
    packed = _each(builder, HALVES, places, lambda place: builder.extract_element(numbers, place))
    builder.store(builder.zext(packed, WHOLES), builder.inttoptr(address, WHOLES.as_pointer()), align=8)
    return builder.ctpop(mask)
