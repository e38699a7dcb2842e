"""What every built-in variant must do, tried on seeded random games."""

import random
import re
from functools import cache
from itertools import islice

import pytest

import variants

pytestmark = pytest.mark.parametrize("name", variants.builtin_names())

UNEQUAL = ("racing-kings", "no-castling-10", "minishogi", "go", "janggi", "marseillais", "spartan")
GAMES = 3
LONGEST_GAME = 5000
SAMPLES = 20  # positions of each game that are examined move by move


@cache
def games(name):
    """Finished boards, each with the FEN before every move."""
    variant, chooser, played = variants.load(name), random.Random(name), []
    for seed in range(GAMES):
        board, fens = variant.board(seed=seed), []
        while board.outcome() is None and board.ply < LONGEST_GAME:
            fens.append(board.fen())
            board.push(chooser.choice(board.legal_moves))
        played.append((board, fens))
    return played


def positions(name):
    for finished, fens in games(name):
        board = finished.copy()
        yield board
        while board.ply:
            board.pop()
            if board.ply % (len(fens) // SAMPLES + 1) == 0:
                yield board


def uci_moves(board):
    return sorted("pass" if move.is_pass else move.uci() for move in board.legal_moves)


def test_games_end(name):
    for board, fens in games(name):
        assert fens
        assert board.outcome().result() in ("1-0", "0-1", "1/2-1/2")


def test_undo_restores_each_position(name):
    for finished, fens in games(name):
        board = finished.copy()
        for fen in reversed(fens):
            board.pop()
            assert board.fen() == fen
            assert board.outcome() is None
        for move in finished.move_stack:
            board.push(move)
        assert (board.fen(), board.outcome()) == (finished.fen(), finished.outcome())


def test_a_fen_holds_the_whole_position(name):
    for board in positions(name):
        again = board.variant.board(board.fen())
        assert again.fen() == board.fen()
        assert uci_moves(again) == uci_moves(board)
        assert again.perft(2) == board.perft(2)
        assert again.outcome(draw_rules=False) == board.outcome(draw_rules=False)


def test_each_move_has_its_own_uci_and_san(name):
    for board in islice(positions(name), 0, None, 4):
        moves = board.legal_moves
        assert len(set(uci_moves(board))) == len(moves)
        for move in moves:
            assert board.parse_uci(move.uci()) == move
            assert board.parse_san(board.san(move)) == move


def test_the_colour_mirror_has_the_mirrored_moves_and_result(name):
    variant = variants.load(name)
    if not variant.symmetric:
        assert name in UNEQUAL
        return
    mirror = Mirror(variant.rules)
    swapped = variant.rules.model_copy(update={"start": mirror.fen(variant.start_fen)})
    opposite = variants.Variant(name, swapped)
    for board in positions(name):
        other = opposite.board(mirror.fen(board.fen()))
        assert uci_moves(other) == sorted(map(mirror.squares, uci_moves(board)))
        assert other.perft(2) == board.perft(2)
        ours, theirs = board.outcome(draw_rules=False), other.outcome(draw_rules=False)
        assert (ours and 1 - ours.white_score) == (theirs and theirs.white_score)


class Mirror:
    """Swaps the colours, and turns the board upside down unless pieces fall."""

    def __init__(self, rules):
        self.ranks, self.flips = rules.ranks, not rules.gravity

    def squares(self, text):
        if not self.flips:
            return text
        return re.sub(r"(?<=[a-l])\d+", lambda rank: str(self.ranks + 1 - int(rank[0])), text)

    def fen(self, fen):
        placement, turn, rights, passed, *counters = fen.split()
        board, bracket, hands = placement.swapcase().partition("[")
        board = "/".join(board.split("/")[:: -1 if self.flips else 1])
        counters = ["+".join(reversed(self.squares(field).split("+"))) for field in counters]
        turn = "b" if turn == "w" else "w"
        fields = [board + bracket + hands, turn, rights.swapcase(), self.squares(passed)]
        return " ".join(fields + counters)
