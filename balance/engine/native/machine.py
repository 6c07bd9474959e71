"""From LLVM to machine code, and into memory. None of this needs Numba, which is slow to import.

Lowered code reads some of the engine's fields through a function `known.FIELD`, which is written here. Giving it a
number, or the address of another part, leaves LLVM to drop all that the value rules out and to call the part directly.
"""

import ctypes
import pickle
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir

from balance.engine.limits import MAX_SEATS

ENTRY, KNOWN, APART = "entry", "known.", "apart"  # APART begins the name of a helper that is never inlined
IN_EVERY_PROCESS = frozenset({"sqrt", "exp", "log", "pow", "tanh"})  # from the C library
WORD = ir.IntType(64)


class Lowered(NamedTuple):
    """A function, named ENTRY, with all that it calls. `environments` is a pickle of Numba's objects for them."""

    bitcode: bytes
    environments: bytes


class Built(NamedTuple):
    """An object file, and the names that it takes from outside."""

    code: bytes
    outside: Sequence[str]
    environments: Sequence[bytes]

    @property
    def needs_numba(self) -> bool:
        """Whether it calls on Numba's runtime, as lists and print() do."""
        return not IN_EVERY_PROCESS.issuperset(self.outside)


class Code(NamedTuple):
    address: int
    kept: Any  # what must outlive every use of the address


@cache
def processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target() -> Any:
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    addresses = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=addresses, codemodel="jitdefault", jit=True)


def _definitions(names: Sequence[str], known: Mapping[str, int | Lowered]) -> str:
    module = ir.Module()
    for name in names:
        function = ir.Function(module, ir.FunctionType(WORD, [WORD]), KNOWN + name)
        function.attributes.add("alwaysinline")
        body, value = ir.IRBuilder(function.append_basic_block()), known.get(name)
        if isinstance(value, Lowered):
            body.ret(body.ptrtoint(ir.Function(module, ir.FunctionType(WORD, []), f"part.{name}"), WORD))
            continue
        if value is None and name in ("players", "seats"):
            body.assume(body.icmp_unsigned("<=", function.args[0], WORD(MAX_SEATS)))
        body.ret(function.args[0] if value is None else WORD(value))
    return str(module)


def _linked(main: Lowered, known: Mapping[str, int | Lowered], context: Any) -> Any:
    module = llvm.parse_bitcode(main.bitcode, context)
    for name, value in known.items():
        if isinstance(value, Lowered):
            part = llvm.parse_bitcode(value.bitcode, context)
            part.get_function(ENTRY).name = f"part.{name}"
            module.link_in(part)
    names = [function.name.removeprefix(KNOWN) for function in module.functions if function.name.startswith(KNOWN)]
    definitions = llvm.parse_assembly(_definitions(names, known), context)
    definitions.triple, definitions.data_layout = module.triple, module.data_layout
    module.link_in(definitions)
    for function in module.functions:
        if not function.is_declaration and function.name != ENTRY:
            function.linkage = "internal"  # free to inline or drop
            if f"{APART}_helper_" in function.name:
                function.add_function_attribute("noinline")
    return module


def build(main: Lowered, known: Mapping[str, int | Lowered], is_engines: bool) -> Built:
    """Link and optimise. `is_engines` says that none of the code is an author's."""
    target = _target()
    with llvm.create_context() as context, _linked(main, known, context) as module:
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        # The engine's own loops run over a few seats, where setting up a vector or unrolled loop only costs.
        tuning.loop_vectorization = tuning.loop_unrolling = not is_engines
        tuning.slp_vectorization = tuning.loop_interleaving = False
        with llvm.create_pass_builder(target, tuning) as builder, builder.getModulePassManager() as passes:
            passes.add_refprune_pass()
            passes.run(module, builder)
        declared = [part.name for part in (*module.functions, *module.global_variables) if part.is_declaration]
        outside = [name for name in declared if not name.startswith("llvm.")]
        parts = [main, *(value for value in known.values() if isinstance(value, Lowered))]
        return Built(target.emit_object(module), outside, [part.environments for part in parts])


def place(built: Built) -> Code:
    """Put code in memory. If it needs Numba, that must have been started."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    if missing := [name for name in built.outside if not llvm.address_of_symbol(name)]:  # LLVM would call address 0
        raise RuntimeError(f"compiled code needs {', '.join(missing)}, which this process doesn't have")
    engine.add_object_file(llvm.ObjectFileRef.from_data(built.code))
    engine.finalize_object()
    environments = [one for part in built.environments if built.needs_numba for one in pickle.loads(part)]
    for environment in environments:
        if address := engine.get_global_value_address(environment.env_name):
            ctypes.c_void_p.from_address(address).value = id(environment)
    return Code(engine.get_function_address(ENTRY), (engine, environments))
