"""The parts of Numba that the engine leans on are still there, and the user's settings for Numba change nothing."""

import ast
import importlib
import inspect
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import codegen, compiler, config, cpu, ir, lowering, typed_passes, typing
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext

import balance as bl
from balance.engine import native
from balance.engine.linking import Linker
from balance.engine.native import compiler as ours, contexts, loader, lowering as lean, narrowing

# Were Numba to rename one of these, ours would never be called, and nothing else need say so.
OVERRIDDEN = [
    (ours._Unlinked, codegen.JITCodeLibrary, ["_optimize_functions", "finalize"]),
    (ours._Compiler, compiler.CompilerBase, ["define_pipelines"]),
    (ours._ArrayExpressions, typed_passes.NopythonRewrites, ["run_pass"]),
    (contexts._Counting, NRTContext, ["_call_incref_decref"]),
    (contexts._Target, cpu.CPUContext, ["nrt"]),
    (contexts._Typing, typing.Context, ["resolve_function_type"]),
    (lean.Lower, lowering.Lower, ["init", "setup_function", "emit_environment_object", "alloca", "incref", "decref"]),
    (lean.Lower, lowering.Lower, ["lower_inst", "lower_expr"]),
    (lean.LeanLowering, typed_passes.NativeLowering, ["lowering_class"]),
    (narrowing.NarrowingContext, cpu.CPUContext, ["cast", "get_ufunc_info"]),
    (narrowing._Lower, lowering.Lower, ["lower_inst"]),
    (narrowing.CheckedLowering, typed_passes.NativeLowering, ["lowering_class"]),
]


@pytest.mark.parametrize(("mine", "theirs", "names"), OVERRIDDEN, ids=[row[0].__name__ for row in OVERRIDDEN])
def test_what_we_override_is_there_with_as_many_arguments(mine, theirs, names):
    for name in names:
        assert name in vars(mine)
        original = getattr(theirs, name)
        if inspect.isfunction(original):
            assert len(inspect.signature(original).parameters) == len(inspect.signature(vars(mine)[name]).parameters)


def test_the_private_attributes_that_we_use_are_there():
    context = cpu_target.target_context
    library = context.codegen().create_library("empty")
    used = [
        (library, ["_codegen", "_final_module", "_finalized", "_get_module_for_linking", "_linking_libraries"]),
        (context.codegen(), ["_data_layout"]),
        (context, ["call_internal", "declare_function", "insert_func_defn"]),
        (context.call_conv, ["_get_arg_packer", "_get_excinfo_argument", "return_user_exc"]),
        (lowering.Lower, ["_cast_var", "getvar", "storevar"]),
        (compiler.run_frontend(lambda: 0), ["_definitions"]),
        (config._env_reloader, ["process_environ"]),
        (ir.Inst, ["list_vars"]),
    ]
    assert [name for owner, names in used for name in names if not hasattr(owner, name)] == []


@pytest.mark.parametrize("file", sorted(Path(native.__file__).parent.glob("[a-z]*.py")), ids=lambda file: file.name)
def test_every_name_that_we_take_from_one_of_numbas_modules_is_there(file):
    names = vars(importlib.import_module(f"{native.__name__}.{file.stem}"))
    modules = {name: value for name, value in names.items() if inspect.ismodule(value)}
    uses = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Attribute)]
    taken = {(node.value.id, node.attr) for node in uses if getattr(node.value, "id", None) in modules}
    theirs = [pair for pair in taken if modules[pair[0]].__name__.startswith(("numba", "llvmlite"))]
    assert [(module, name) for module, name in theirs if not hasattr(modules[module], name)] == []


def element(grid, column):
    return grid[0, column] + grid[column][0]


SETTINGS = [{"BOUNDSCHECK": "0"}, {"BOUNDSCHECK": "1"}, {"DEBUG_JIT": "1", "DUMP_IR": "1", "DEBUGINFO": "1"}]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_numbas_variables_leave_our_code_alone_and_stay_set(settings, monkeypatch, tmp_path, capfd):
    loaded = {}  # code stays in memory only while it is here
    try:
        with monkeypatch.context() as patch:
            patch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
            patch.setattr(loader, "_LOADED", loaded)
            patch.setattr(ours, "_HELPERS", {})
            for name, value in settings.items():
                patch.setenv(f"NUMBA_{name}", value)
            compiled, grid = Linker().kernel(element, (2, int), jit=True), np.arange(9).reshape(3, 3)
            name, value = next(iter(settings.items()))
            assert getattr(numba.config, name) == int(value)
    finally:
        config.reload_config()
    assert compiled(grid, -1) == 2 + 6
    with pytest.raises(IndexError):
        compiled(grid, 3)
    assert capfd.readouterr().out == ""


def test_numbas_switch_for_plain_python_plays_the_same_games_with_nothing_compiled(monkeypatch):
    options = {"rules": {"goal": 10}, "games": 20}
    plain = bl.run("pig", jit=False, **options).data["seats"]
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.delattr(loader, "load")
    assert bl.run("pig", **options).data["seats"] == plain
