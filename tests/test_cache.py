"""Compiled code is cached under a name that follows every source it was made from."""

import ast
import shutil
from pathlib import Path

import grimp
import pytest

import azrun
from azrun.kernel import jit
from variants.kernel.jit import Compiler

ROOT = Path(azrun.__file__).parents[1]
PACKAGES = ("variants", "azrun")
DECORATORS = {"kernel", "inlined", "entry", "intrinsic"}


def is_compiled(source):
    """By what it does, and not by where it lies."""
    functions = [
        it
        for it in ast.walk(ast.parse(source.read_text("utf-8")))
        if isinstance(it, ast.FunctionDef)
    ]
    names = {ast.unparse(it).partition("(")[0] for one in functions for it in one.decorator_list}
    return bool(names & DECORATORS)


def test_an_edit_to_any_kernel_source_changes_the_name(tmp_path, monkeypatch):
    monkeypatch.setenv("AZRUN_CACHE", str(tmp_path / "cache"))
    leave_out = shutil.ignore_patterns("__pycache__", "shipped")
    copies = [shutil.copytree(ROOT / it, tmp_path / it, ignore=leave_out) for it in PACKAGES]
    names = [Compiler(*copies).cache.name]
    assert names == [jit.CACHE.name]

    sources = [it for copy in copies for it in copy.rglob("*.py")]
    kernels = [it for it in sources if is_compiled(it) or it.parent.name == "kernel"]
    assert len(kernels) > 40
    for source in kernels:
        source.write_bytes(source.read_bytes() + b"# edited\n")
        name = Compiler(*copies).cache.name
        assert name not in names, source
        names.append(name)


def test_a_kernel_elsewhere_is_refused():
    with pytest.raises(TypeError, match="folder named kernel"):
        jit.entry(lambda: 0)


def test_kernels_import_nothing_of_ours_that_the_name_leaves_out():
    """A constant from elsewhere would be compiled in, and then go stale."""
    graph = grimp.build_graph(*PACKAGES, exclude_type_checking_imports=True, cache_dir=None)
    kernels = {it for it in graph.modules if "kernel" in it.split(".")}
    assert {
        it for name in kernels for it in graph.find_modules_directly_imported_by(name)
    } <= kernels
