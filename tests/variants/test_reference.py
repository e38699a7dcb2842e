"""Every row of the reference positions. Their format is in reference/README.md."""

import json
from pathlib import Path

import pytest

import variants

REFERENCE = Path(__file__).parent / "reference"
PUBLISHED = Path(__file__).parents[3] / "shared" / "outside" / "perft"


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def check_positions(path):
    variant = variants.load(f"builtin:{path.stem}")
    for row in rows(path):
        board = variant.board(row["fen"])
        ending = board.outcome(draw_rules=False)
        assert sorted(move.uci() for move in board.legal_moves) == row["moves"], row["fen"]
        assert (ending and ending.result()) == row["result"], row["fen"]
        assert board.fen() == row["fen"]
        for depth, count in enumerate(row["perft"], 1):
            assert board.perft(depth) == count, (row["fen"], depth)


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("*.jsonl")), ids=lambda path: path.stem)
def test_positions(path):
    check_positions(path)


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="other projects' perft files are not at hand")
def test_published_positions():
    for path in PUBLISHED.glob("*.jsonl"):
        check_positions(path)


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("after/*.jsonl")), ids=lambda p: p.stem)
def test_single_moves(path):
    variant = variants.load(f"builtin:{path.stem}")
    for row in rows(path):
        board = variant.board(row["fen"])
        board.push_uci(row["move"])
        assert board.fen() == row["after"], row


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("shogi", {1: 30, 2: 900, 3: 25470, 4: 719731, 5: 19861490}),
        ("minishogi", {5: 533203}),
        ("connect-four", {8: 5673234}),
        ("othello", {1: 4, 2: 12, 3: 56, 4: 244, 5: 1396, 6: 8200, 7: 55092, 8: 390216}),
        ("ataxx", {1: 16, 2: 256, 3: 6460, 4: 155888, 5: 4752668}),
        # From Fairy-Stockfish's tests/perft.sh
        ("makruk", {4: 273026}),
        ("seirawan", {4: 782599}),
        ("xiangqi", {4: 3290240}),
        ("janggi", {4: 1065277}),
    ],
)
def test_published_counts_from_the_start(name, counts):
    board = variants.load(f"builtin:{name}").board()
    assert {depth: board.perft(depth) for depth in counts} == counts
