import textwrap
from pathlib import Path

import pytest

import variants


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def define(write):
    """Loads a variant whose first line extends `parent`, so that `text` begins on line 2."""

    def define(text, parent="classical"):
        body = textwrap.dedent(text).lstrip("\n")
        return variants.load(write("mine.toml", f"extends = {parent!r}\n{body}"))

    return define
