import json
import signal

import pytest

from azrun.search.proof.prover import Prover

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"


def test_a_sentence_comes_first_then_the_board_and_the_line(cli):
    code, out, _ = cli("solve", "classical", "--fen", MATE_IN_TWO)
    assert (code, out.splitlines()[0]) == (0, "White wins by force in 2.")
    assert out.index("  8  k  .") < out.index("\n1. K") < out.index("#")


def test_json_of_an_ini_section(cli, tmp_path):
    (tmp_path / "my.ini").write_text(f"[rook:chess]\ncastling = false\nstartFen = {MATE_IN_TWO}\n")
    found = json.loads(cli("solve", f"{tmp_path / 'my.ini'}:rook", "--json")[1])
    assert (found["result"], found["plies"], len(found["line"])) == ("1-0", 3, 3)


def test_what_is_not_proven_says_how_far_it_looked(cli):
    assert (
        "Not proven: White cannot force a win within" in cli("solve", "shogi", "--minutes", 1e-3)[1]
    )
    found = json.loads(cli("solve", "classical", "--minutes", 1e-3, "--json")[1])
    assert (found["result"], found["plies"], found["line"]) == (None, None, [])
    assert found["no_win_within"]["white"] >= 1


def test_a_game_that_is_over(cli):
    out = cli("solve", "classical", "--fen", "k6R/8/1K6/8/8/8/8/8 b")[1]
    assert out.startswith("The game is already over: 1-0.")


def test_material(cli):
    out = cli("solve", "classical", "--material", "KRvK")[1]
    assert out.startswith("In KRvK, White to move wins 100% of the positions, in 16 moves at most.")
    assert "The move clock of 50 moves is left out." in out
    found = json.loads(cli("solve", "classical", "--material", "KNvK", "--json")[1])
    assert (found["longest_win"], found["share_won"]) == (None, 0)


def test_ctrl_c_leaves_what_was_found(cli, monkeypatch):
    status = Prover.status

    def interrupted(prover):
        if prover.nodes > 1000:
            signal.raise_signal(signal.SIGINT)
        return status(prover)

    monkeypatch.setattr(Prover, "status", interrupted)
    code, out, err = cli("solve", "classical")
    assert (code, out) == (130, "")
    assert "Not proven: White cannot" in err
    assert err.endswith("Stopped.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clasical"], 'Did you mean "classical"'),
        (["classical", "--fen", "8/8"], "2 ranks"),
        (["classical", "--minutes", "0"], "above 0"),
        (["classical", "--minutes", "nan"], "above 0"),
        (["classical", "--material", "KRvK", "--fen", MATE_IN_TWO], "Leave out --fen"),
        (["crazyhouse", "--material", "KRvK"], "`drops`"),
    ],
)
def test_bad_input_gets_its_cause(cli, arguments, message):
    code, out, err = cli("solve", *arguments)
    assert (code, out) == (1, "")
    assert message in err


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ('extends = "classical"\nchecks.count = 1', "White wins by force in 5."),
        ('extends = "connect-four"\nfiles = 6\nranks = 4', "Black wins by force in 12."),
    ],
)
def test_variants_check_opens_with_a_forced_win(cli, tmp_path, text, sentence):
    (tmp_path / "mine.toml").write_text(text)
    out = cli("variants", "check", tmp_path / "mine.toml", "--games", 1)[1]
    assert out.splitlines()[0] == sentence
    assert "Nothing looks unintended" not in out
