"""Our PGN opens elsewhere as the game that was played."""

import io
import math
import random

import chess.pgn
import pytest

import variants
from analysis import read_pgn
from variants.family import derived, shuffled
from variants.notation.pgn import format_game

TAGS = {
    "classical": None,
    "no-castling": None,
    "chess960": "fischerandom",
    "antichess": "Antichess",
    "atomic": "Atomic",
    "crazyhouse": "Crazyhouse",
    "crazyhouse960": "Crazyhouse",
    "horde": "Horde",
    "king-of-the-hill": "King of the Hill",
    "racing-kings": "Racing Kings",
    "three-check": "Three-check",
}


@pytest.mark.parametrize("name", TAGS)
def test_python_chess_and_we_read_the_same_game(name, tmp_path):
    variant = (
        shuffled(variants.load("crazyhouse")) if name == "crazyhouse960" else variants.load(name)
    )
    board, chance, san, choices = variant.board(seed=5), random.Random(1), [], []
    fen = board.fen()
    while board.ply < 80 and not board.outcome():
        choices.append({move.uci() for move in board.legal_moves})
        san.append(board.san_and_push(chance.choice(board.legal_moves)))
    text = format_game(variant, fen, san, math.nan, {})

    opened = chess.pgn.read_game(io.StringIO(text))
    assert (opened.errors, opened.headers.get("Variant")) == ([], TAGS[name])
    assert ("FEN" in opened.headers) == (name == "no-castling" or name.endswith("960"))
    theirs = opened.board()
    for move, legal in zip(opened.mainline_moves(), choices, strict=True):
        assert {it.uci() for it in theirs.legal_moves} == legal
        theirs.push(move)

    (tmp_path / "a.pgn").write_text(text)
    assert read_pgn(tmp_path / "a.pgn").games[["variant", "san"]].to_numpy().tolist() == [
        [name, " ".join(san)]
    ]


def test_rules_decide_the_tag_and_not_the_name():
    chess_rules = variants.load("classical")
    other = derived(chess_rules, "classical", self_capture=True)
    odds = derived(variants.load("atomic"), "odds", start="4k3/8/8/8/8/8/8/3QK3 w - - 0 1")
    assert '[Variant "classical"]' in format_game(other, other.start_fen, [], 1, {})
    assert '[Variant "Atomic"]\n[AzrunVariant "odds"]\n[SetUp' in format_game(
        odds, odds.start_fen, [], 1, {}
    )
