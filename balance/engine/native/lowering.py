"""Leaner LLVM for what game code does most: reading a field, indexing it, arithmetic, looping and calling.

Numba's own forms mean the same. But they take several times as long to write and to optimise, and they hide facts
from LLVM, such as that a loop's index is in bounds, or that a store to one field leaves the others alone.
"""

import operator
from functools import cache
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler_machinery, ir, lowering, typed_passes
from numba.core.registry import cpu_target
from numba.core.unsafe import eh

from balance.engine.dual import KNOWABLE
from balance.engine.native.machine import KNOWN

WORD, I64 = types.int64, llvm.IntType(64)
DATA, SHAPE = 4, 5  # places in an array's structure
SCALARS = (types.Integer, types.Float, types.Boolean)
OVERLAID = "_cells"  # the one field whose memory is also that of others


@cache
def _owns_nothing(kind: Any) -> bool:
    """A record's arrays have no owner, so their references needn't be counted."""
    model = cpu_target.target_context.data_model_manager[kind]
    return isinstance(kind, types.NestedArray) or not model.contains_nrt_meminfo()


def _is_one_number(kind: Any, index: Any) -> bool:
    """Whether this indexes a single number of a plain array."""
    indices = list(index) if isinstance(index, types.BaseTuple) else [index]
    return (
        isinstance(kind, types.Array)
        and kind.layout == "C"
        and isinstance(kind.dtype, SCALARS)
        and len(indices) == kind.ndim > 0
        and all(isinstance(part, types.Integer) for part in indices)
    )


def call_function(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Call in Numba's convention, from outside any `try`. What is raised is left where our own caller will look."""
    convention, returns = context.call_conv, signature.return_type
    slot = cgutils.alloca_once(builder, convention.get_return_type(returns).pointee)
    arguments = convention._get_arg_packer(signature.args).as_arguments(builder, values)
    status = builder.call(callee, [slot, convention._get_excinfo_argument(builder.function), *arguments])
    with builder.if_then(builder.icmp_signed("!=", status, status.type(0)), likely=False):
        builder.ret(status)
    return context.get_returned_value(builder, returns, builder.load(slot))


class Lower(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self._fields: dict[int, str] = {}  # by the id of an array's value, the field that it is
        self._out_of_bounds: Any = None
        values = (found.value for block in self.blocks.values() for found in block.find_insts(ir.Assign))
        self.context.catches = any(isinstance(v, ir.Global) and v.value is eh.exception_check for v in values)

    def setup_function(self, description: Any) -> None:
        """A record is there in whole, so its fields can be read ahead of a test, which can then lose its branch."""
        super().setup_function(description)
        records = (kind for kind in description.argtypes if isinstance(kind, types.Record))
        sizes = {self.context.get_value_type(kind): kind.size for kind in records}
        for argument in self.function.args[2:]:
            argument.attributes.dereferenceable = sizes.get(argument.type, 0)

    def emit_environment_object(self) -> None:
        """Code that needs one declares it."""

    def alloca(self, name: str, kind: Any) -> Any:
        """Numba would also ask LLVM for its size, which takes a module of its own."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def incref(self, kind: Any, value: Any) -> None:
        if not _owns_nothing(kind):
            super().incref(kind, value)

    def decref(self, kind: Any, value: Any) -> None:
        if not _owns_nothing(kind):
            super().decref(kind, value)

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            name = statement.target.name
            kind = self.typeof(name)
            value = self.lower_assign(kind, statement)
            if _owns_nothing(kind) and name not in self._singly_assigned_vars:
                self.builder.store(value, self.getvar(name))
            else:
                self.storevar(value, name)
        elif isinstance(statement, ir.Branch) and self.context.enable_boundscheck:  # an author's, which luck decides
            super().lower_inst(statement)
            self.builder.block.terminator.set_metadata("unpredictable", self.module.add_metadata([]))
        elif isinstance(statement, ir.Del) and _owns_nothing(self.typeof(statement.value)):
            pass
        elif isinstance(statement, ir.SetAttr) and self._is_number_field(statement.target, statement.attr):
            kind = self.typeof(statement.target.name).typeof(statement.attr)
            value = self._cast_var(statement.value, kind)
            self._store(kind, value, self._field(statement.target, statement.attr, kind), statement.attr)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem) and (
            index := self._index(statement.target, statement)
        ):
            kind = self.typeof(statement.target.name).dtype
            address, field = self._element(statement.target, index)
            self._store(kind, self._cast_var(statement.value, kind), address, field)
        else:
            super().lower_inst(statement)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        found = None
        match expression.op:
            case "getattr":
                found = self._attribute(expression.value, expression.attr)
            case "getitem" | "static_getitem" if index := self._index(expression.value, expression):
                item = self.typeof(expression.value.name).dtype
                found = item, self._load(item, *self._element(expression.value, index))
            case "binop" | "inplace_binop":
                found = self._arithmetic(expression)
            case "call":
                found = self._builtin(expression)
            case "iternext" if self.typeof(expression.value.name) == types.range_iter64_type:
                return self._next_in_range(expression.value, kind)
        if found is None:
            return super().lower_expr(kind, expression)
        return self.context.cast(self.builder, found[1], found[0], kind)

    def _is_number_field(self, record: Any, name: str) -> bool:
        kind = self.typeof(record.name)
        return isinstance(kind, types.Record) and name in kind.fields and isinstance(kind.typeof(name), SCALARS)

    def _field(self, record: Any, name: str, item: Any) -> Any:
        offset = I64(self.typeof(record.name).offset(name))
        start = self.builder.gep(self.loadvar(record.name), [I64(0), offset], inbounds=True)
        return self.builder.bitcast(start, self.context.get_data_type(item).as_pointer())

    def _tagged(self, access: Any, field: str | None) -> Any:
        """Fields of different names never share memory."""
        if field and field != OVERLAID:
            node = self.module.add_metadata([field, self.module.add_metadata(["balance"]), I64(0)])
            access.set_metadata("tbaa", self.module.add_metadata([node, node, I64(0)]))
        return access

    def _load(self, kind: Any, address: Any, field: str | None) -> Any:
        stored = self._tagged(self.builder.load(address), field)
        return self.context.data_model_manager[kind].from_data(self.builder, stored)

    def _store(self, kind: Any, value: Any, address: Any, field: str | None) -> None:
        stored = self.context.data_model_manager[kind].as_data(self.builder, value)
        self._tagged(self.builder.store(stored, address), field)

    def _attribute(self, variable: Any, name: str) -> tuple[Any, Any] | None:
        record = self.typeof(variable.name)
        if not isinstance(record, types.Record) or name not in record.fields:
            return None
        kind = record.typeof(name)
        if isinstance(kind, types.NestedArray):
            structure = self.context.get_value_type(kind)
            fixed = structure([None, None, kind.nitems, kind.dtype.bitwidth // 8, None, kind.shape, kind.strides])
            array = self.builder.insert_value(fixed, self._field(variable, name, kind.dtype), DATA)
            self._fields[id(array)] = name
            return kind, array
        value = self._load(kind, self._field(variable, name, kind), name)
        if any(marker in record.fields and name in names for marker, names in KNOWABLE.items()):
            known = cgutils.get_or_insert_function(self.module, llvm.FunctionType(I64, [I64]), KNOWN + name)
            value = self.builder.call(known, [value])
        return kind, value

    def _index(self, array: Any, indexing: Any) -> Any:
        """The variable with which a statement or an expression takes one number of an array, if it does."""
        index = indexing.index if isinstance(indexing.index, ir.Var) else indexing.index_var
        return index if index and _is_one_number(self.typeof(array.name), self.typeof(index.name)) else None

    def _raise_out_of_bounds(self) -> None:
        builder, raised = self.builder, (IndexError, ("index is out of bounds",))
        if self.context.catches:
            self.call_conv.return_user_exc(builder, *raised)
            return
        if self._out_of_bounds is None:
            self._out_of_bounds = builder.append_basic_block()
            with builder.goto_block(self._out_of_bounds):
                self.call_conv.return_user_exc(builder, *raised)
        builder.branch(self._out_of_bounds)

    def _checked(self, index: Any, size: Any) -> Any:
        """One comparison passes an index that is in bounds. A negative one counts from the end, off the fast path."""
        builder, start = self.builder, self.builder.block
        if isinstance(index, llvm.Constant) and isinstance(size, llvm.Constant) and 0 <= index.constant < size.constant:
            return index
        with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
            from_end = builder.add(index, size)
            with builder.if_then(builder.icmp_unsigned(">=", from_end, size), likely=False):
                self._raise_out_of_bounds()
            wrapped = builder.block
        result = builder.phi(index.type)
        result.add_incoming(index, start)
        result.add_incoming(from_end, wrapped)
        return result

    def _element(self, variable: Any, index: Any) -> tuple[Any, str | None]:
        """A number's address, and the field that it is in, if that can be told. Unchecked, no index may be negative."""
        builder, kind, array = self.builder, self.typeof(variable.name), self.loadvar(variable.name)
        given, given_kind = self.loadvar(index.name), self.typeof(index.name)
        several = isinstance(given_kind, types.BaseTuple)
        offset = None
        for axis in range(kind.ndim):
            part = (builder.extract_value(given, axis), given_kind[axis]) if several else (given, given_kind)
            place = self.context.cast(builder, *part, WORD)
            is_fixed = isinstance(kind, types.NestedArray)
            size = I64(kind.shape[axis]) if is_fixed else builder.extract_value(array, [SHAPE, axis])
            place = self._checked(place, size) if self.context.enable_boundscheck else place
            offset = builder.add(builder.mul(offset, size, flags=["nsw"]), place, flags=["nsw"]) if axis else place
        return builder.gep(builder.extract_value(array, DATA), [offset], inbounds=True), self._fields.get(id(array))

    def _arithmetic(self, expression: Any) -> tuple[Any, Any] | None:
        """Numba would type the operation again, four times over, in case a constant made it a special one."""
        sides, signature = (expression.lhs, expression.rhs), self.fndesc.calltypes[expression]
        function = expression.fn if expression.op == "binop" else expression.immutable_fn
        is_plain = all(isinstance(self.typeof(side.name), SCALARS) for side in sides)
        if not is_plain or function in (operator.pow, operator.is_, operator.is_not):
            return None
        typing = self.context.typing_context
        function = typing.resolve_value_type(function)
        values = [self._cast_var(side, kind) for side, kind in zip(sides, signature.args, strict=True)]
        lower = self.context.get_function(function, typing.resolve_function_type(function, signature.args, {}))
        return signature.return_type, lower(self.builder, values)

    def _builtin(self, call: Any) -> tuple[Any, Any] | None:
        """bool, int, min and max of whole numbers, each of which Numba would compile and call as a function."""
        function = getattr(self.typeof(call.func.name), "typing_key", None)
        kinds, result = [self.typeof(given.name) for given in call.args], self.fndesc.calltypes[call].return_type
        are_whole = all(isinstance(kind, types.Boolean) or getattr(kind, "signed", False) for kind in [*kinds, result])
        if call.kws or call.vararg or not are_whole:
            return None
        if function in (bool, int) and len(kinds) == 1:
            return result, self._cast_var(call.args[0], result)
        if function in (min, max) and len(kinds) == 2 and isinstance(result, types.Integer):
            a, b = (self._cast_var(given, result) for given in call.args)
            return result, self.builder.select(self.builder.icmp_signed("<" if function is min else ">", b, a), b, a)
        return None

    def _next_in_range(self, iterator: Any, kind: Any) -> Any:
        builder = self.builder
        state = self.context.make_helper(builder, types.range_iter64_type, self.loadvar(iterator.name))
        value = builder.load(state.iter)
        builder.store(builder.add(value, state.step, flags=["nsw"]), state.iter)
        below, above = (builder.icmp_signed(sign, value, state.stop) for sign in "<>")
        pair = self.context.make_helper(builder, kind)
        pair.first = value
        pair.second = builder.select(builder.icmp_signed(">", state.step, I64(0)), below, above)
        return pair._getvalue()


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class LeanLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "balance_lean_lowering"
    lowering_class = Lower
