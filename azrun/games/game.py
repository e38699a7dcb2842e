"""The one loop that plays a game, for measuring, health checks, openings and matches."""

import copy
import math
import random
from typing import NamedTuple, Protocol, Self

from variants import Board, Variant
from variants.notation.moves import Move

CUT_OFF = "cut-off"


class Choice(NamedTuple):
    move: Move
    value: float = math.nan  # the mover's, from -1 to 1, if the player has an opinion
    draw: float = math.nan  # the chance of one


class Player(Protocol):
    def __call__(self, game: "Game", /) -> Choice:
        """A legal move in `game.board`. All chance comes from `game.generator`."""


class Game:
    """A board with its record. `values` are White's expected scores, before each ply."""

    def __init__(self, board: Board, generator: random.Random) -> None:
        self.board, self.generator, self.start_fen = board, generator, board.fen()
        self.san: list[str] = []
        self.values: list[float] = []
        self.last: Choice

    @classmethod
    def seeded(cls, variant: Variant, seed: int, fen: str | None = None) -> Self:
        """The seed also draws the start, where that is shuffled."""
        return cls(variant.board(fen, seed=seed), random.Random(seed))

    def play(self, white: Player, black: Player, until: int) -> Self:
        """To the end of the game, or to that ply. Nobody resigns."""
        while self.board.ply < until and not self.board.outcome():
            self.last = (white if self.board.turn else black)(self)
            self.push(self.last.move, self.last.value)
        return self

    def push(self, move: Move, value: float = math.nan) -> None:
        self.values.append((1 + value if self.board.turn else 1 - value) / 2)
        self.san.append(self.board.san_and_push(move))

    def fork(self, generator: random.Random) -> Self:
        """A game that goes on from here by itself."""
        other = copy.copy(self)
        other.board, other.generator = self.board.copy(), generator
        other.san, other.values = self.san.copy(), self.values.copy()
        return other

    @property
    def moves(self) -> list[str]:
        """In UCI."""
        return [move.uci() for move in self.board.move_stack]

    @property
    def termination(self) -> str:
        outcome = self.board.outcome()
        return outcome.termination.value if outcome else CUT_OFF

    def white_score(self, if_cut_off: float) -> float:
        outcome = self.board.outcome()
        return outcome.white_score if outcome else if_cut_off
