import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import variants
from azrun.cli.variants import app
from variants import VariantError

INI = "[slow:chess]\ndoubleStep = false\n\n[odd:chess]\nnoSuchKey = true\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).output

    return run


def test_list_names_every_builtin(run):
    listed = {line.split()[0] for line in run("list").splitlines() if line}
    assert listed >= set(variants.builtin_names())
    assert " gothic," in run("list")


def test_show_draws_the_board_and_says_the_difference(run):
    output = run("show", "capablanca")
    assert " 1  R N A B Q K B C N R" in output
    assert "The archbishop (A) moves" in output
    assert "The rook (R) moves" not in output
    assert "The rook (R) moves" in run("show", "capablanca", "--full")


def test_the_keys_in_force_are_a_rule_file(run):
    Path("copy.toml").write_text(run("show", "minishogi", "--toml"))
    assert variants.load("copy.toml").digest == variants.load("minishogi").digest


def test_a_users_text_is_neither_markup_nor_an_escape(run):
    Path("mine.toml").write_text('extends = "classical"\ndescription = "[/red] \\u001b[2J"')
    assert "[/red]  [2J" in run("show", "mine.toml")


def test_new_writes_a_file_that_check_accepts(run):
    run("new", "fast-pawns", "--extends", "torpedo,stalemate-win")
    output = run("check", "fast-pawns.toml", "--games", "2")
    assert "fast-pawns (extends torpedo and stalemate-win)" in output
    assert "Nothing looks unintended." in output


@pytest.mark.parametrize("name", ["duck", "gothic"])
def test_new_may_take_a_later_builtins_name(run, name):
    assert f'The built-in is "builtin:{name}"' in run("new", name, "--extends", name)
    assert f"{name} (extends {name})" in run("show", name)


def test_every_suggestion_of_a_new_file_works(run):
    run("new", "mine")
    path = Path("mine.toml")
    header, suggestions = path.read_text().split("\n\n", 1)
    path.write_text(header + "\n" + re.sub("(?m)^# ", "", suggestions))
    rules = variants.load(path).rules
    assert (rules.move_clock, rules.pieces["newcomer"].moves) == (30, "BN")


def test_a_new_kind_of_go_is_offered_its_size_and_komi(run):
    run("new", "mine", "--extends", "go")
    assert "# files = 9\n# ranks = 9\n# area.komi = 7.5\n" in Path("mine.toml").read_text()


def test_new_finds_its_parent_and_its_hooks_from_another_folder(run):
    run("new", "base")
    run("new", "ideas/child", "--extends", "base.toml", "--hooks")
    child = variants.load("ideas/child.toml")
    assert (child.ancestors, child.board().perft(2)) == (("base", "classical"), 400)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine"], "exists"),
        (["mine", "--force", "--extends", "mine.toml"], "cannot extend itself"),
        (["torpedo"], "built-in"),
        (["other", "--extends", "torpedoe"], 'Did you mean "torpedo"'),
    ],
)
def test_new_loses_nothing_and_leaves_nothing_behind(run, arguments, message):
    Path("mine.toml").write_text('extends = "atomic"')
    with pytest.raises(VariantError, match=message):
        run("new", *arguments)
    assert [path.read_text() for path in Path().iterdir()] == ['extends = "atomic"']


def test_import_converts_what_it_can_and_names_the_rest(run):
    Path("variants.ini").write_text(INI)
    output = run("import", "variants.ini", "--out", "rules")
    assert "noSuchKey" in output
    assert [path.name for path in Path("rules").iterdir()] == ["slow.toml"]
    assert variants.load("rules/slow.toml").digest == variants.load("variants.ini:slow").digest
    with pytest.raises(VariantError, match="noSuchKey"):
        run("import", "variants.ini", "odd")
    with pytest.raises(VariantError, match="exists"):
        run("import", "variants.ini", "--name", "slow", "--out", "rules")


def test_an_ini_section_is_listed_shown_and_extended(run):
    Path("variants.ini").write_text(INI)
    assert re.search(r"slow +8 x 8\nodd +cannot be loaded", run("list", "variants.ini"))
    assert "no double step" in run("show", "variants.ini", "--name", "slow")
    run("new", "mine", "--extends", "variants.ini:slow", "--extends", "self-capture")
    mine = variants.load("mine.toml")
    assert (mine.rules.self_capture, mine.rules.pieces["pawn"].double_step) == (True, "none")
