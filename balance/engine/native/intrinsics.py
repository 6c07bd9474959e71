"""The compiled forms of the operations in `balance.engine.dual`, written as LLVM."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from balance.engine.dual import DEFER
from balance.engine.native.contexts import record_type
from balance.engine.native.lowering import call_function
from balance.engine.native.machine import processor

Definition = tuple[Any, Callable[..., Any]]
WORD = types.int64

INTRINSICS: dict[str, Any] = {}


def _define(function: Callable[..., Definition]) -> None:
    INTRINSICS[function.__name__] = intrinsic(function)


@_define
def call(typing: Any, function: Any, arguments: Any) -> Definition:
    """Numba's own calling convention, so that an exception travels up. Records and handles are both pointers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kinds = list(signature.args[1])
        callee = builder.inttoptr(values[0], context.call_conv.get_function_type(WORD, kinds).as_pointer())
        unpacked = cgutils.unpack_tuple(builder, values[1])
        return call_function(context, builder, callee, WORD(*kinds), unpacked)

    return WORD(WORD, arguments), generate


@_define
def record_at(typing: Any, handle: Any, layout: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return record_type(layout.dtype)(WORD, layout), generate


@_define
def scratch(typing: Any, layout: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        memory = cgutils.alloca_once(builder, context.get_value_type(signature.return_type).pointee)
        memory.align = 8
        return memory

    return record_type(layout.dtype)(layout), generate


def _array(context: Any, builder: Any, kind: Any, data: Any, count: Any) -> Any:
    array = context.make_array(kind)(context, builder)
    size = context.get_constant(types.intp, kind.dtype.bitwidth // 8)
    populate_array(array, data=data, shape=[count], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _array_at(item: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = builder.inttoptr(values[0], context.get_data_type(item).as_pointer())
        return _array(context, builder, signature.return_type, data, values[1])

    return types.Array(item, 1, "C")(WORD, WORD), generate


@_define
def words_at(typing: Any, handle: Any, count: Any) -> Definition:
    return _array_at(WORD)


@_define
def bytes_at(typing: Any, handle: Any, count: Any) -> Definition:
    return _array_at(types.uint8)


@_define
def mask_eight_words(typing: Any, target: Any, source: Any, mask: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        eight = ir.VectorType(ir.IntType(64), 8).as_pointer()
        to, *inputs = (builder.inttoptr(value, eight) for value in values)
        builder.store(builder.and_(*(builder.load(pointer, align=8) for pointer in inputs)), to, align=8)
        return context.get_dummy_value()

    return types.none(WORD, WORD, WORD), generate


@_define
def copy_bytes(typing: Any, target: Any, source: Any, count: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = (builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2])
        cgutils.raw_memcpy(builder, *pointers, values[2], 1)
        return context.get_dummy_value()

    return types.none(WORD, WORD, WORD), generate


@_define
def read_only_head(typing: Any, array: Any, count: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return _array(context, builder, signature.return_type, data, values[1])

    return types.Array(array.dtype, 1, "C", readonly=True)(array, WORD), generate


@_define
def as_action(typing: Any, choice: Any) -> Definition:
    plain = choice.type if isinstance(choice, types.Optional) else choice
    if not isinstance(plain, types.Integer | types.Boolean | types.NoneType):
        raise TypingError(f"A policy returns a legal action, which is a whole number, or None. This gives {plain}.")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        optional = context.make_helper(builder, signature.args[0], values[0])
        valid = cgutils.as_bool_bit(builder, optional.valid)
        return builder.select(valid, optional.data, context.get_constant(WORD, DEFER))

    return WORD(types.Optional(WORD)), generate


@_define
def lowest_bit(typing: Any, mask: Any) -> Definition:
    return WORD(WORD), lambda context, builder, signature, values: builder.cttz(values[0], cgutils.true_bit)


@_define
def either(typing: Any, test: Any, one: Any, other: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return WORD(types.boolean, WORD, WORD), generate


@_define
def count_bits(typing: Any, mask: Any) -> Definition:
    return WORD(WORD), lambda context, builder, signature, values: builder.ctpop(values[0])


@_define
def nth_bit(typing: Any, mask: Any, nth: Any) -> Definition:
    """With no branch: by one instruction where the processor has it, and otherwise by halving."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask, nth = values
        word, place = mask.type, mask.type(0)
        if "+bmi2" in processor()[2]:
            kind = ir.FunctionType(word, [word, word])
            deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
            return builder.cttz(builder.call(deposit, [builder.shl(word(1), nth), mask]), cgutils.true_bit)
        for half in (32, 16, 8, 4, 2, 1):
            below = builder.ctpop(builder.and_(builder.lshr(mask, place), word((1 << half) - 1)))
            is_above = builder.icmp_unsigned(">=", nth, below)
            nth = builder.select(is_above, builder.sub(nth, below), nth)
            place = builder.select(is_above, builder.add(place, word(half)), place)
        return place

    return WORD(WORD, WORD), generate


@_define
def wrapping_add(typing: Any, a: Any, b: Any) -> Definition:
    return WORD(WORD, WORD), lambda context, builder, signature, values: builder.add(*values)


@_define
def mix(typing: Any, word: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        z = values[0]
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            z = builder.mul(builder.xor(z, builder.lshr(z, z.type(shift))), z.type(factor))
        return z

    return WORD(WORD), generate


@_define
def folded(typing: Any, a: Any, b: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.mul(*(builder.zext(value, ir.IntType(128)) for value in values))
        return builder.trunc(builder.xor(product, builder.lshr(product, product.type(64))), values[0].type)

    return WORD(WORD, WORD), generate
