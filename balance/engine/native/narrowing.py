"""Raising where Numba would wrap a whole number round to fit it into a narrow field or array."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import callconv, compiler_machinery, cpu, ir, typed_passes

from balance.engine.native.calling import OVERFLOW
from balance.engine.native.lowering import DATA, Lower

WORD = types.int64
NARROW = {types.int8: "b", types.int16: "h", types.int32: "i"}  # with NumPy's letter for each


class NarrowingContext(cpu.CPUContext):  # type: ignore[misc]
    """While `narrow` is a type, each conversion to it is checked. `destination` points to where the value will go."""

    narrow: Any = None
    destination: Any = None

    def cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        if target != self.narrow or source == target or not isinstance(source, types.Number | types.Optional):
            return super().cast(builder, value, source, target)
        wide = super().cast(builder, value, source, WORD)
        result = super().cast(builder, wide, WORD, target)
        with builder.if_then(builder.icmp_signed("!=", builder.sext(result, wide.type), wide), likely=False):
            # Numba compiles the arithmetic of an array expression as a function of its own, with no destination.
            known = self.destination is not None and self.destination.function is builder.function
            address = builder.ptrtoint(self.destination, wide.type) if known else wide.type(0)
            raised = self.call_conv._get_excinfo_argument(builder.function)
            builder.store(builder.inttoptr(address, raised.type.pointee), raised)
            builder.ret(callconv.errcode_t(OVERFLOW + target.bitwidth))
        return result

    def get_ufunc_info(self, ufunc: Any) -> Any:
        """Arithmetic on whole narrow arrays is done in 64 bits, and then converted."""
        loops = super().get_ufunc_info(ufunc)
        narrow, wide = (f"{letter * ufunc.nin}->{letter}" for letter in (NARROW.get(self.narrow, "-"), "q"))
        return {**loops, narrow: _in_words(loops[wide])} if narrow in loops and wide in loops else loops


def _in_words(loop: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = [context.cast(builder, value, signature.return_type, WORD) for value in values]
        result = loop(context, builder, WORD(*[WORD] * len(words)), words)
        return context.cast(builder, result, WORD, signature.return_type)

    return lower


class _Lower(Lower):
    """Tells the context which narrow type, if any, each statement stores or works out."""

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.SetAttr):
            self._expect_field(statement.target, statement.attr)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self._expect_elements(statement.target)
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
            self._expect_result(statement.target, statement.value)
        super().lower_inst(statement)
        self.context.narrow = self.context.destination = None

    def _expect_field(self, variable: Any, name: str) -> None:
        record = self.typeof(variable.name)
        if isinstance(record, types.Record) and record.typeof(name) in NARROW:
            self.context.narrow = record.typeof(name)
            offsets = [self.context.get_constant(WORD, offset) for offset in (0, record.offset(name))]
            self.context.destination = self.builder.gep(self.loadvar(variable.name), offsets)

    def _expect_elements(self, variable: Any) -> None:
        """`variable` is an array, or one of its methods."""
        array = self.typeof(variable.name)
        array = getattr(array, "this", array)
        if isinstance(array, types.Array) and array.dtype in NARROW:
            self.context.narrow = array.dtype
            self.context.destination = self.builder.extract_value(self.loadvar(variable.name), DATA)

    def _expect_result(self, target: Any, expression: Any) -> None:
        result = self.typeof(target.name)
        method = self.typeof(expression.func.name) if expression.op == "call" else None
        if expression.op == "inplace_binop":
            self._expect_elements(expression.lhs)
        elif isinstance(method, types.BoundFunction):
            if method.typing_key == (types.Array, "fill") and expression.args:
                self._check_fill(expression.func, expression.args[0])
        elif isinstance(result, types.Array) and result.dtype in NARROW:
            self.context.narrow = result.dtype

    def _check_fill(self, method: Any, value: Any) -> None:
        """Numba compiles the method itself elsewhere, with no check."""
        self._expect_elements(method)
        if self.context.narrow:
            self.context.cast(self.builder, self.loadvar(value.name), self.typeof(value.name), self.context.narrow)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "balance_checked_lowering"
    lowering_class = _Lower
