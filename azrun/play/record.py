"""What is said of a game: how it ended, and its PGN."""

import datetime
import math

from variants import Board
from variants.notation.pgn import format_game
from variants.outcome import Outcome, Termination

_CAUSES = {
    Termination.CHECKMATE: "checkmate",
    Termination.STALEMATE: "stalemate",
    Termination.INSUFFICIENT_MATERIAL: "lack of material",
    Termination.REPETITION: "repetition",
    Termination.PERPETUAL_CHECK: "perpetual check",
    Termination.MOVE_CLOCK: "the move clock",
    Termination.BARE_KING: "the bare king rule",
    Termination.EXTINCTION: "extinction",
    Termination.GOAL: "reaching the goal",
    Termination.CHECKS: "the count of checks",
    Termination.ROW: "a row",
    Termination.TWO_PASSES: "two passes",
    Termination.FULL_BOARD: "a full board",
    Termination.FACING_ROYALS: "facing kings",
    Termination.PERPETUAL_CHASE: "perpetual chase",
    Termination.COUNTING: "the count",
    Termination.HOOK: "a rule of the hooks",
}


def ending(outcome: Outcome) -> str:
    cause = _CAUSES[outcome.termination]
    if outcome.winner is None:
        return f"Drawn by {cause}"
    share = max(outcome.white_score, 1 - outcome.white_score)
    deed = "wins" if share == 1 else f"scores {share:g}"
    return f"{'White' if outcome.winner else 'Black'} {deed} by {cause}"


def pgn(board: Board, white: str, black: str, *, resigned: bool = False) -> str:
    """`resigned` means the side to move."""
    start = board.copy()
    while start.ply:
        start.pop()
    fen, san = start.fen(), [start.san_and_push(move) for move in board.move_stack]
    outcome = board.outcome()
    score = outcome.white_score if outcome else float(not board.turn) if resigned else math.nan
    date = f"{datetime.date.today():%Y.%m.%d}"
    tags = {"Event": "Casual game", "Site": "azrun", "Date": date, "White": white, "Black": black}
    return format_game(board.variant, fen, san, score, tags)
