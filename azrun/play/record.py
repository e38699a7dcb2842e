"""What is said of a game: what is awaited, how it ended, and its record."""

import datetime
import math

from azrun.arena.game_files import Written
from azrun.games import turns
from variants import Board
from variants.notation.points import deciding_points
from variants.notation.sgf import is_go
from variants.outcome import Termination
from variants.schema import Rules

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
_WALLS = {"duck": "place the duck", "arrow": "shoot an arrow"}


def walling(rules: Rules) -> str:
    return _WALLS.get(rules.walls.kind if rules.walls else "", "place a wall")


def awaited(board: Board) -> str:
    """Of the side to move: "move", "place the duck", "make move 2 of 3"."""
    length = turns.turn_length(board)
    if all(move.is_pass for move in board.legal_moves):
        return "pass"
    if turns.is_wall_due(board):
        return walling(board.variant.rules)
    return f"make move {board.position['made'] + 1} of {length}" if length > 1 else "move"


def ending(board: Board) -> str:
    outcome = board.outcome()
    assert outcome is not None
    cause = f"by {_CAUSES[outcome.termination]}"
    if counted := deciding_points(board):
        first, second = counted[:: -1 if outcome.winner is False else 1]
        cause = f"on points, {first:g} to {second:g}, after {_CAUSES[outcome.termination]}"
    if outcome.winner is None:
        return f"Drawn {cause}"
    share = max(outcome.white_score, 1 - outcome.white_score)
    deed = "wins" if share == 1 else f"scores {share:g}"
    return f"{'White' if outcome.winner else 'Black'} {deed} {cause}"


def written(board: Board, white: str, black: str, *, resigned: bool = False) -> Written:
    """`resigned` means the side to move."""
    start = turns.at_start(board)
    fen, san = start.fen(), [start.san_and_push(move) for move in board.move_stack]
    outcome = board.outcome()
    score = outcome.white_score if outcome else float(not board.turn) if resigned else math.nan
    date = f"{datetime.date.today():%Y.%m.%d}"
    tags = {"Event": "Casual game", "Site": "azrun", "Date": date, "White": white, "Black": black}
    if resigned and is_go(board.variant.rules):  # SGF's result says so
        tags["Termination"] = "resignation"
    return Written(board.variant, fen, san, score, tags)
