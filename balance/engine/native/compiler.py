"""Lowering frozen functions to LLVM, with Numba.

Each helper is lowered once per kind of argument, and left unoptimised. An entry point then takes a copy of all the
helpers that it reaches, for `machine` to optimise together. This uses Numba's internals, hence the version cap.
"""

import gc
import inspect
import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
from numba import types
from numba.core import codegen, compiler, compiler_machinery, errors, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate

from balance.engine.native import octets, strictness  # noqa: F401 - it adds to VECTOR_INTRINSICS
from balance.engine.native.config import default_settings
from balance.engine.native.contexts import contexts, numba_type
from balance.engine.native.freezing import Frozen, Intrinsic, Namespace
from balance.engine.native.hints import explain
from balance.engine.native.intrinsics import INTRINSICS
from balance.engine.native.lanes import VECTOR_INTRINSICS
from balance.engine.native.lowering import LeanLowering, call_function
from balance.engine.native.machine import APART, ENTRY, Lowered
from balance.engine.native.narrowing import CheckedLowering
from balance.engine.native.unset import GuardUnset
from balance.errors import Broken

KERNEL = Path(__file__).parents[1] / "kernel"
SMALL = 400  # bytes of bytecode up to which a function that calls only the engine's is always inlined
LARGE = 3000  # bytes of bytecode, with its callees', past which a function that asks is never inlined
UNFORCED = ("_store_event", "_restrict", "tell_observers", "write_row", "_push", "_pop")


class _Unlinked(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper's LLVM, kept as it was lowered."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _Strictness(compiler_machinery.AnalysisPass):  # type: ignore[misc]
    _name = "balance_strictness"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        strictness.check(state.func_ir, state.typemap, state.func_id.func.frozen.lists)
        return False


# Numba's passes for features that frozen functions can't use, or that only describe the code.
IDLE = (
    *(untyped_passes.WithLifting, untyped_passes.InlineInlinables, untyped_passes.FindLiterallyCalls),
    *(untyped_passes.LiteralUnroll, untyped_passes.LiteralPropagationSubPipelinePass, typed_passes.NativeLowering),
    *(typed_passes.NopythonRewrites, typed_passes.DumpParforDiagnostics),
)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _ArrayExpressions(typed_passes.NopythonRewrites):  # type: ignore[misc]
    """Numba's pass is slow even on a function that makes no array."""

    _name = "balance_array_expressions"

    def run_pass(self, state: Any) -> bool:
        makes_arrays = any(type(kind) is types.Array and kind.mutable for kind in state.typemap.values())
        return makes_arrays and super().run_pass(state)


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        is_checked = self.state.flags.boundscheck
        if is_checked:
            passes.add_pass_after(GuardUnset, untyped_passes.InlineClosureLikes)
            passes.add_pass_after(_Strictness, typed_passes.NopythonTypeInference)
            passes.add_pass_after(_ArrayExpressions, typed_passes.NopythonRewrites)
        passes.add_pass_after(CheckedLowering if is_checked else LeanLowering, typed_passes.NativeLowering)
        has_closures = any(isinstance(part, CodeType) for part in self.state.func_id.code.co_consts)
        idle = IDLE if has_closures else (*IDLE, untyped_passes.InlineClosureLikes)
        passes.passes = [step for step in passes.passes if step[0] not in idle]
        passes.finalize()
        return [passes]


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind if isinstance(kind, types.Type) else numba.typeof(kind))
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


class _Helper:
    """Stands for a frozen function in the globals of those that call it."""

    def __init__(self, frozen: Frozen) -> None:
        self.frozen = frozen
        self.clone = _clone(frozen, f"{APART if _stays_apart(frozen) else 'a'}_helper_{frozen.digest[:24]}")
        self.compiled: dict[tuple[Any, ...], Any] = {}
        parameters = inspect.signature(self.clone)

        def generic(template: Any, args: Any, keywords: Any) -> Any:
            try:
                bound = parameters.bind(*args, **keywords)
            except TypeError as error:
                raise errors.TypingError(f"{error} in the call to {frozen.function.__name__}") from None
            bound.apply_defaults()
            return self._for(tuple(map(_widened, bound.args))).signature.replace(pysig=parameters)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            result = self._for(tuple(signature.args))
            context.add_linking_libs([result.library])
            if getattr(context, "catches", True) or isinstance(result.signature.return_type, types.Optional):
                return context.call_internal(builder, result.fndesc, result.signature, values)
            callee = context.declare_function(builder.module, result.fndesc)
            return call_function(context, builder, callee, result.signature, values)

        self._numba_type_ = types.Function(type("Template", (AbstractTemplate,), {"key": self, "generic": generic}))
        cpu_target.target_context.insert_func_defn([(lower, self, (types.VarArg(types.Any),))])

    def _for(self, kinds: tuple[Any, ...]) -> Any:
        if kinds not in self.compiled:
            self.compiled[kinds] = _compile(self.frozen, self.clone, kinds, None)
        return self.compiled[kinds]


_HELPERS: dict[tuple[str, str, int], _Helper] = {}


def _is_kernel(frozen: Frozen) -> bool:
    """The kernel's indices are the engine's own, so they go unchecked, and it allocates nothing.

    It is known by its files, since a user's module or function can have any name.
    """
    return Path(frozen.function.__code__.co_filename).is_relative_to(KERNEL)


def _is_small(frozen: Frozen) -> bool:
    """Whether to force inlining. Doing so for every function multiplies a large game's compile time."""
    if frozen.is_engines:
        return frozen.function.__name__ not in UNFORCED
    leaf = all(callee.is_engines for callee in frozen.callees)
    return leaf and len(frozen.function.__code__.co_code) <= SMALL


def _stays_apart(frozen: Frozen) -> bool:
    """Whether never to inline. LLVM would make all the functions that ask into one, which is slow to optimise."""
    if "_at" not in frozen.function.__code__.co_varnames:
        return False
    return sum(len(f.function.__code__.co_code) for f in frozen.reached if not f.is_engines) > LARGE


def _thawed(value: Any) -> Any:
    """A frozen value as Numba should see it."""
    if isinstance(value, Frozen):
        code = value.function.__code__
        key = (value.digest, code.co_filename, code.co_firstlineno)  # its place too, so that errors name it
        if key not in _HELPERS:
            _HELPERS[key] = _Helper(value)
        return _HELPERS[key]
    if isinstance(value, Intrinsic):
        return (INTRINSICS | VECTOR_INTRINSICS)[value.name]
    if isinstance(value, Namespace):
        module = ModuleType("namespace")
        vars(module).update({name: _thawed(attribute) for name, attribute in value.attributes.items()})
        return module
    return value


def _clone(frozen: Frozen, name: str) -> FunctionType:
    code = frozen.function.__code__
    names = {key: _thawed(value) for key, value in frozen.names.items()}
    cells = tuple(CellType(names.get(variable)) for variable in code.co_freevars)
    clone = FunctionType(code, {**names, "__name__": __name__}, name, frozen.defaults, cells)
    clone.__qualname__ = name
    vars(clone)["frozen"] = frozen
    return clone


def _compile(frozen: Frozen, clone: FunctionType, kinds: Any, returns: Any) -> Any:
    """Only an entry point is told what it `returns`."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = not _is_kernel(frozen)
    flags.forceinline = returns is None and _is_small(frozen)
    flags.error_model = "python"
    library = _Unlinked(cpu_target.target_context.codegen(), clone.__qualname__)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", errors.NumbaWarning)
            return compiler.compile_extra(*contexts(), clone, kinds, returns, flags, {}, library, _Compiler)
    except Broken:
        raise
    except Exception as error:
        # When the engine's own code fails to compile, the fault lies in what an author passed or returned.
        own = [callee for callee in frozen.callees if not callee.is_engines]
        if frozen.is_engines and not own and returns is None:
            raise
        blamed = own[0] if own and frozen.is_engines else frozen
        raise explain(error, blamed.function, kinds) from error


@contextmanager
def _uncollected() -> Iterator[None]:
    """Numba makes many objects that last, and looking through them for garbage is much of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # count them as old, or the next look would be through them all
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def start_numba() -> None:
    """Load its tables, and make its runtime known to LLVM."""
    with global_compiler_lock, default_settings():
        cpu_target.target_context.refresh()


def lower_entry(frozen: Frozen, arguments: tuple[Any, ...]) -> Lowered:
    """The LLVM of a function that returns a whole number. `arguments` are as `numba_type` reads them."""
    with _uncollected(), global_compiler_lock, default_settings():
        start_numba()
        result = _compile(frozen, _clone(frozen, ENTRY), tuple(map(numba_type, arguments)), types.int64)
        module, libraries = result.library._final_module, list(dict.fromkeys(result.library._linking_libraries))
        for library in libraries:  # the list grows as it is walked
            if isinstance(library, _Unlinked):
                libraries += [other for other in dict.fromkeys(library._linking_libraries) if other not in libraries]
        # LLVM takes from each only what has been called so far, so Numba's runtime, which all may call, comes last.
        for library in sorted(libraries, key=lambda one: (one is rtsys.library, not isinstance(one, _Unlinked))):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if function.name == result.fndesc.llvm_func_name:
                function.name = ENTRY
            elif not function.is_declaration:
                function.linkage = "internal"  # never confused with another entry's
        environments = filter(None, (lookup_environment(variable.name) for variable in module.global_variables))
        return Lowered(module.as_bitcode(), pickle.dumps([one for one in environments if one.can_cache()]))
