"""Compiled code is cached under a name that follows every source it was made from."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import grimp
import pytest
from filelock import FileLock

import azrun
from azrun.kernel import jit
from azrun.workers import warmup
from variants.kernel import cache
from variants.kernel.jit import Compiler

ROOT = Path(azrun.__file__).parents[1]
PACKAGES = ("variants", "azrun")
DECORATORS = {"kernel", "inlined", "entry", "intrinsic"}
SMALL = """
from pathlib import Path
from variants.kernel.jit import Compiler

@Compiler(Path(__file__).parents[1]).entry
def twice(number):
    return 2 * number

assert twice(21) == 42
print(sum(twice.stats.cache_misses.values()))
"""


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A script that says how often it had to compile its kernel."""
    monkeypatch.setenv("AZRUN_CACHE", str(tmp_path / "cache"))
    (tmp_path / "own" / "kernel").mkdir(parents=True)
    (tmp_path / "own" / "kernel" / "small.py").write_text(SMALL)
    return str(tmp_path / "own" / "kernel" / "small.py")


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
    packages = *PACKAGES, "analysis"
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    kernels = {it for it in graph.modules if "kernel" in it.split(".")}
    assert {
        it for name in kernels for it in graph.find_modules_directly_imported_by(name)
    } <= kernels


@pytest.mark.parametrize(
    "damage",
    [
        lambda it: b"",
        lambda it: it[: len(it) // 2],
        lambda it: bytes(len(it)),
        lambda it: it[:-2000] + bytes(500) + it[-1500:],
    ],
)
def test_a_damaged_file_is_compiled_again(small, tmp_path, capsys, damage):
    runpy.run_path(small)
    (path,) = tmp_path.rglob(f"*{cache.SUFFIX}")
    path.write_bytes(damage(path.read_bytes()))
    runpy.run_path(small)
    runpy.run_path(small)
    assert capsys.readouterr().out.split() == ["1", "1", "0"]


def test_two_processes_compile_once(small):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    both = [subprocess.Popen([sys.executable, small], stdout=-1, env=environment) for _ in "ab"]
    assert sorted(int(it.communicate()[0]) for it in both) == [0, 1]


def test_a_second_command_says_that_it_waits_and_damage_is_announced(tmp_path, monkeypatch):
    notices, waiting = [], threading.Event()

    def listen(notice):
        notices.append(notice.text.split()[0])
        waiting.set()

    monkeypatch.setattr(warmup, "CACHE", tmp_path)
    monkeypatch.setattr(warmup, "_FOLDERS", [tmp_path])
    monkeypatch.setattr(warmup, "warm_up", (tmp_path / "complete").touch)
    with FileLock(tmp_path / "compiling.lock"):
        (second := threading.Thread(target=warmup.compile_kernels, args=[listen])).start()
        assert waiting.wait(60)
        warmup.warm_up()
    second.join()
    assert notices == ["Another"]

    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel" / f"step{cache.SUFFIX}").touch()
    warmup.compile_kernels(listen)
    warmup.compile_kernels(listen)
    assert notices == ["Another", "Compiling"]


def test_another_processor_has_a_folder_of_its_own(small, monkeypatch):
    package, codegen = Path(small).parents[1], "numba.core.codegen.JITCPUCodegen.magic_tuple"
    ours = Compiler(package).cache
    monkeypatch.setattr(codegen, lambda _: ("x86_64-unknown-linux-gnu", "another", "+sse2"))
    assert Compiler(package).cache != ours


def test_only_our_folders_that_nobody_uses_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("AZRUN_CACHE", str(tmp_path))
    unused, opened, read, foreign = (letter * 16 for letter in "abcd")
    long_ago = time.time() - cache.UNUSED_SECONDS - 1000
    for name in (unused, opened, read, foreign):
        path = tmp_path / name / ("photos" if name == foreign else "fast_kernel") / "file"
        path.parent.mkdir(parents=True)
        path.touch()
        os.utime(path, (time.time() if name == read else long_ago, long_ago))
        os.utime(tmp_path / name, (long_ago, long_ago))
    cache.open_folder(opened)
    cache.open_folder("e" * 16)
    assert sorted(it.name for it in tmp_path.iterdir()) == [opened, read, foreign, "e" * 16]
