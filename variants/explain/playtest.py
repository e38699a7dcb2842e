"""Games of random moves, and a search for wins on the first moves."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from variants.board import Board
from variants.variant import Variant

MAX_PLIES = 1000
SEARCHED_PLIES = 4
SEARCHED_POSITIONS = 30_000


class Game(NamedTuple):
    plies: int
    white_score: float | None  # None: unfinished
    ending: str


@dataclass(frozen=True)
class Playtest:
    games: list[Game]

    @property
    def unfinished(self) -> int:
        return sum(game.white_score is None for game in self.games)

    def summary(self) -> list[str]:
        scores = [game.white_score for game in self.games if game.white_score is not None]
        lengths = sorted(game.plies for game in self.games)
        endings = Counter(game.ending for game in self.games).most_common()
        return [
            f"White won {sum(score > 0.5 for score in scores)}, Black won "
            f"{sum(score < 0.5 for score in scores)}, drawn {scores.count(0.5)}.",
            f"Length: {lengths[0]} to {lengths[-1]} plies, median {lengths[len(lengths) // 2]}.",
            f"Endings: {', '.join(f'{ending} {number}' for ending, number in endings)}.",
        ]


class Win(NamedTuple):
    winner: str
    moves: list[str]  # one line of it, in SAN


def play_randomly(variant: Variant, games: int, seed: int) -> Playtest:
    chooser = random.Random(seed)
    played = []
    for _ in range(games):
        board = variant.board(seed=chooser.getrandbits(32))
        while (outcome := board.outcome()) is None and board.ply < MAX_PLIES:
            board.push(chooser.choice(board.legal_moves))
        if outcome is None:
            played.append(Game(board.ply, None, "unfinished"))
        else:
            played.append(Game(board.ply, outcome.white_score, outcome.termination.value))
    return Playtest(played)


def forced_win(board: Board) -> Win | None:
    """A win that either side can force on the first moves, as far as a small search can tell."""
    search = _Search(board.copy(), SEARCHED_POSITIONS)
    for depth in range(1, SEARCHED_PLIES + 1):
        for white in (True, False):
            if (line := search.win(white, depth)) is not None:
                return Win("White" if white else "Black", line)
    return None


class _Search:
    def __init__(self, board: Board, positions: int) -> None:
        self.board, self.positions = board, positions

    def win(self, white: bool, depth: int) -> list[str] | None:
        """A line of a forced win for that side, with the longest defence."""
        board = self.board
        if outcome := board.outcome():
            return [] if outcome.white_score == float(white) else None
        if depth == 0 or self.positions <= 0:
            return None
        attacking, longest = board.turn == white, None
        for move in board.legal_moves:
            self.positions -= 1
            board.push(move)
            line = self.win(white, depth - 1)
            board.pop()
            if line is None:
                if not attacking:
                    return None
            elif attacking:
                return [board.san(move), *line]
            elif longest is None or len(line) >= len(longest):
                longest = [board.san(move), *line]
        return longest
