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
        status, result = context.call_conv.call_function(builder, callee, WORD, kinds, unpacked)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return WORD(WORD, arguments), generate


@_define
def record_at(typing: Any, handle: Any, layout: Any) -> Definition:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return layout.dtype(WORD, layout), generate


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
