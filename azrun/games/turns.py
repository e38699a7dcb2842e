"""Turns, which under some rules hold several of a board's moves."""

from collections.abc import Sequence

from azrun.search.interface import Line
from variants import Board
from variants.notation.moves import Move
from variants.schema import MAX_TURN, for_side, has_long_turns, places_walls


def turn_length(board: Board) -> int:
    """The moves of this turn, without its walls. A check or a pass may end it sooner."""
    if (turns := board.variant.rules.turns) is None:
        return 1
    side, first = int(not board.turn), int(board.variant.tables["first_player"])
    earlier = max(2 * (int(board.position["move_number"]) - 1) + side - first, 0)
    if turns.first and not earlier:
        return turns.first
    return min(for_side(turns.moves, side) + turns.growth * earlier, MAX_TURN)


def decisions(board: Board) -> int:
    """The most that this turn holds."""
    return turn_length(board) * (1 + places_walls(board.variant.rules))


def decisions_left(board: Board) -> int:
    """The most that this turn still holds, with the one that is due."""
    made = int(board.position["made"]) * (1 + places_walls(board.variant.rules))
    return max(decisions(board) - made + is_wall_due(board), 1)


def is_wall_due(board: Board) -> bool:
    return bool(board.position["walling"])


def goes_on(board: Board) -> bool:
    """Whether the side that moved last has more to decide."""
    return board.is_mid_turn() and not board.outcome()


def after(board: Board, moves: Sequence[Move]) -> Board:
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def at_start(board: Board) -> Board:
    board = board.copy()
    while board.ply:
        board.pop()
    return board


def turns_to_end(board: Board, line: Line, white: bool) -> int | None:
    """How many turns a side takes in a proven line. None where the line is too short to tell."""
    if line.plies_to_end is None:
        return None
    if not has_long_turns(board.variant.rules):
        return (line.plies_to_end + 1) // 2
    board, turns, mover = board.copy(), 0, None
    for move in line.moves:
        turns += board.turn == white and mover != white
        mover = board.turn
        board.push(move)
    return turns if board.outcome() else None


def last_squares(board: Board) -> list[int]:
    """Those that the latest turn has moved from or to, finished or not."""
    board, squares = board.copy(), list[int]()
    while board.ply:
        move = board.pop()
        squares += [] if move.is_pass else [move.to_square] + [move.from_square] * (not move.drop)
        if not board.is_mid_turn():
            break
    return squares
