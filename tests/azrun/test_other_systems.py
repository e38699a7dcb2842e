"""Windows and macOS, as far as mocks can stand for them."""

import errno
import os
import shlex
import sys
import tomllib
from functools import partial
from pathlib import Path

import oslex
import pandas as pd
import pytest
from packaging.requirements import Requirement

import azrun
from analysis.report.files import write_csv
from azrun import shell
from azrun.arena import entrants
from azrun.store import files

ROOT = Path(azrun.__file__).parents[1]


@pytest.fixture
def cmd(monkeypatch):
    monkeypatch.setattr(oslex, "join", oslex.join_ms)
    monkeypatch.setattr(oslex, "split", oslex.split_ms)


@pytest.fixture
def held(monkeypatch):
    """Makes the next so many replacements fail, as they do on Windows while a file is open."""
    replace, refusals = os.replace, []

    def refusing(source, target):
        if refusals:
            raise PermissionError(errno.EACCES, refusals.pop(), source)
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return lambda count: refusals.extend(["Access is denied"] * count)


def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path, held):
    held(3)
    files.write_atomically(tmp_path / "manifest.toml", b"new")
    assert (tmp_path / "manifest.toml").read_bytes() == b"new"


@pytest.mark.parametrize(
    "write",
    [
        lambda path: files.write_atomically(path, b"new"),
        partial(write_csv, pd.DataFrame({"a": [1]})),
    ],
)
def test_a_file_that_stays_open_is_called_by_its_own_name(tmp_path, held, write):
    (path := tmp_path / "summary.csv").write_bytes(b"old")
    held(100)
    with pytest.raises(PermissionError, match="has it open, close it") as caught:
        write(path)
    assert caught.value.filename == str(path)
    assert {it.name: it.read_bytes() for it in tmp_path.iterdir()} == {"summary.csv": b"old"}


def test_a_limit_on_file_sizes_names_the_file(tmp_path, in_a_child):
    def write():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        with pytest.raises(OSError, match=r"too large.*big\.csv'"):
            files.write_atomically(tmp_path / "big.csv", bytes(2000))

    assert in_a_child(write) == 0


def test_commands_are_printed_for_cmd(cmd):
    assert shell.join(["azrun", "report", r"runs\mine"]) == r"azrun report runs\mine"
    stored = shlex.join(["azrun", "study", r"C:\My studies\a.toml"])
    assert shell.from_stored(stored) == r'azrun study "C:\My studies\a.toml"'


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (r"C:\engines\sf.exe", (r"C:\engines\sf.exe",)),
        (r"C:\engines\sf.exe load a&b.ini", (r"C:\engines\sf.exe", "load", "a&b.ini")),
        (r'"C:\Program Files\sf.exe" -v', (r"C:\Program Files\sf.exe", "-v")),
        (r"C:\a,b\c=d\sf.exe", (r"C:\a,b\c=d\sf.exe",)),
    ],
)
def test_an_engines_path_keeps_its_backslashes(cmd, monkeypatch, text, command):
    monkeypatch.setattr(entrants, "find_program", lambda name: name if name == command[0] else None)
    _, (engine,) = entrants.read_entrants([f"uci:{text},nodes=1"], None, False)
    assert engine.command == command


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        *[("linux", "x86_64", True), ("linux", "aarch64", True), ("darwin", "arm64", True)],
        *[("win32", "AMD64", True), ("win32", "ARM64", False), ("darwin", "x86_64", False)],
    ],
)
def test_torch_is_needed_wherever_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (torch,) = (it for it in map(Requirement, project["dependencies"]) if it.name == "torch")
    assert torch.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel


def test_without_torch_only_the_resnet_is_refused(lab, no_workers, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    lab.run(variants=["gardner"])
    assert len(azrun.results(lab.out).games) == 7
    with pytest.raises(azrun.StudyError, match="A ResNet needs torch"):
        lab.run(lab.folder / "other", network={"kind": "resnet", "width": 128})
