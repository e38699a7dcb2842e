"""The tutorial's examples are run, and the reference is held against the schema."""

import doctest
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

import variants
from azrun.cli.variants import app
from variants import VariantError, hook_api
from variants.hook_api import Move, Position
from variants.language.entries import HEADER_KEYS
from variants.language.keys import every_key, shown
from variants.outcome import Termination

DOCS = Path(__file__).parents[3] / "docs"
REFERENCE = (DOCS / "rules.md").read_text(encoding="utf-8")
HEADINGS = {"pieces.NAME": "Pieces", "pieces.NAME.extra_moves.NAME": "Extra moves"}


def output_of(command):
    result = CliRunner().invoke(app, shlex.split(command), env={"COLUMNS": "100"})
    if isinstance(result.exception, VariantError):
        return f"Error: {result.exception}\n"
    assert result.exit_code == 0, result.exception
    return result.stdout


def test_the_tutorial_does_what_it_says(write):
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text)
    assert {kind for kind, _ in blocks} == {"console", "toml", "python", "pycon", "ini", "sh"}
    for kind, block in blocks:
        if kind == "console":
            for example in block.split("$ azrun variants ")[1:]:
                command, expected = example.split("\n", 1)
                pattern = "(?:.*\n)*".join(map(re.escape, expected.split("...\n")))
                output = output_of(command)
                assert re.fullmatch(pattern, output), output
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, {}, "tutorial", None, 0)
            assert doctest.DocTestRunner().run(test).failed == 0
        elif kind != "sh":
            write(block.split("\n")[0].removeprefix("# "), block)


def rows(heading=None):
    """The mark for sides and the default of each key under a heading, or in the other tables."""
    _, *parts = re.split(r"(?m)^#+ `?(.*?)`?\n", REFERENCE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    tables = {".".join(path[:-1]) for path in every_key()}
    others = sections.keys() - {HEADINGS.get(table, table) for table in tables}
    text = "".join(sections[name] for name in ([heading] if heading else others))
    found = re.findall(r"(?m)^\| `(\w+)`( †)? \| (.*?) \|", text)
    return {name: (bool(mark), default) for name, mark, default in found}


def test_the_reference_has_every_key_with_its_default():
    for path, key in every_key().items():
        table = ".".join(path[:-1])
        if key.table and not table:
            assert f"`{key.name}`" in REFERENCE
            continue
        by_side, default = rows(HEADINGS.get(table, table))[key.name]
        assert by_side == key.by_side, path
        if key.field.is_required():
            assert default == "required", path
        elif default.startswith("`"):
            assert default == f"`{shown(key.field.default)}`", path
    assert rows().keys() >= set(HEADER_KEYS)


def test_the_reference_has_every_builtin_and_all_that_a_hook_can_use():
    internal = {"tables", "record", "code"}
    offered = {name for name in (*vars(Position), *vars(Move)) if name[0] != "_"} - internal
    for name in (*variants.builtin_names(), *offered, *hook_api.__all__):
        assert re.search(f"`{name}[`(]", REFERENCE), name


def test_the_reference_has_every_public_name_and_termination():
    section = (DOCS / "python.md").read_text(encoding="utf-8").partition("## variants")[2]
    for name in (*variants.__all__, *Termination):
        assert re.search(f"`{name}[`(]", section), name
