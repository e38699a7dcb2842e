"""How a game ended."""

from dataclasses import dataclass
from enum import StrEnum

from variants.kernel.records import Ending


class Termination(StrEnum):
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient-material"
    REPETITION = "repetition"
    PERPETUAL_CHECK = "perpetual-check"
    MOVE_CLOCK = "move-clock"
    BARE_KING = "bare-king"
    EXTINCTION = "extinction"
    GOAL = "goal"
    CHECKS = "checks"
    ROW = "row"
    HOOK = "hook"
    TWO_PASSES = "two-passes"
    FULL_BOARD = "full-board"
    FACING_ROYALS = "facing-royals"
    PERPETUAL_CHASE = "perpetual-chase"
    COUNTING = "counting"


@dataclass(frozen=True)
class Outcome:
    termination: Termination
    white_score: float

    @property
    def winner(self) -> bool | None:
        """True for White, False for Black, None for a draw. The larger share of the point wins."""
        return None if self.white_score == 0.5 else self.white_score > 0.5

    def result(self) -> str:
        """As PGN writes it, which knows no other shares: `white_score` has the exact one."""
        return result_text(self.white_score)


def result_text(white_score: float) -> str:
    if white_score > 0.5:
        return "1-0"
    if white_score < 0.5:
        return "0-1"
    return "1/2-1/2" if white_score == 0.5 else "*"


def from_kernel(ending: int, white_score: float) -> Outcome | None:
    return Outcome(Termination[Ending(ending).name], white_score) if ending else None
