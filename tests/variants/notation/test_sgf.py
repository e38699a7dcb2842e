import math
import random
import shutil
import subprocess

import pytest

import variants
from variants.family import derived
from variants.language import reader
from variants.language.regions import square_name
from variants.notation import sgf
from variants.notation.points import deciding_points, points

GNUGO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")


def go(files, ranks):
    return derived(variants.load("builtin:go"), "small", files=files, ranks=ranks)


def random_game(variant, seed):
    board, chance, san = variant.board(), random.Random(seed), []
    while not board.outcome():
        san.append(board.san_and_push(chance.choice(board.legal_moves)))
    return board, san


def test_the_rules_tell_what_is_go():
    names = [it for it in variants.builtin_names() if sgf.is_go(reader.builtin(it).rules)]
    assert names == ["go"]
    assert sgf.is_go(go(5, 4).rules)
    assert not sgf.is_go(go(5, 5).rules.model_copy(update={"conversion": "adjacent"}))


def test_a_game_has_its_size_komi_setup_and_margin_and_names_stay_text():
    tags = {"White": "a]\\\n;B[aa", "Black": "?", "Date": "2020.01.02"}
    text = sgf.format_game(go(4, 3), "4/1p2/4 w", ["P@d3", "P@c3", "--", "--"], 1.0, tags)
    assert text == (
        "(;FF[4]GM[1]CA[UTF-8]GN[small]SZ[4:3]KM[7.5]RU[Chinese]RE[W+6.5]DT[2020-01-02]"
        "PW[a\\]\\\\ ;B[aa]AB[bb]PL[W]\n;W[da];B[ca];W[];B[])\n"
    )
    start = go(4, 3).start_fen
    assert "RE[Void]" in sgf.format_game(go(4, 3), start, [], math.nan, {})
    assert "RE[B+T]" in sgf.format_game(go(4, 3), start, [], 0, {"Termination": "time forfeit"})


@pytest.mark.parametrize("name", ["go", "othello"])
def test_the_side_with_more_points_is_the_one_that_wins(name):
    variant = go(4, 4) if name == "go" else variants.load(name)
    outcomes = set()
    for seed in range(20):
        board, _ = random_game(variant, seed)
        white, black = deciding_points(board)
        assert board.outcome().winner == (None if white == black else white > black)
        outcomes.add(board.outcome().winner)
    assert {True, False} <= outcomes
    assert points(variants.load("builtin:classical").board()) is None


@pytest.mark.skipif(not GNUGO, reason="needs GNU Go")
def test_gnu_go_reaches_the_same_position(tmp_path):
    variant, path = go(7, 7), tmp_path / "game.sgf"
    board, san = random_game(variant, 1)
    path.write_text(sgf.format_game(variant, variant.start_fen, san, 1.0, {"White": "]"}))
    asked = f"loadsgf {path}\nget_komi\nlist_stones white\nlist_stones black\n"
    said = subprocess.run([GNUGO, "--mode", "gtp"], input=asked, capture_output=True, text=True)
    _, komi, *stones = (it.lower().split()[1:] for it in said.stdout.strip().split("\n\n"))
    assert komi == ["7.5"]
    assert len(san) > len(board.piece_map()) + 10  # so some were captured
    for theirs, white in zip(stones, (True, False), strict=True):
        ours = [square_name(at, 7) for at, it in board.piece_map().items() if it.white == white]
        assert sorted(theirs) == sorted(ours)
