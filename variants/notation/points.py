"""Each side's points, as people count them. The kernel knows only who leads."""

from typing import TYPE_CHECKING

from variants.kernel.records import Ending
from variants.schema import BLACK, WHITE, for_side

if TYPE_CHECKING:
    from variants.board import Board


def points(board: "Board") -> tuple[float, float] | None:
    """White's and Black's, with bonus and komi; None where no result goes by them."""
    tables, rules = board.variant.tables, board.variant.rules
    if not tables["mechanics"]["by_points"].any():
        return None
    totals = [for_side(rules.bonus, side) for side in (WHITE, BLACK)]
    for piece in board.piece_map().values():
        totals[not piece.white] += rules.pieces[piece.name].points
    if rules.area:
        totals[1 - tables["first_player"]] += rules.area.komi
        white, black = (_reached(board, side) for side in (True, False))
        totals[WHITE] += len(white - black)
        totals[BLACK] += len(black - white)
    return totals[WHITE], totals[BLACK]


def deciding_points(board: "Board") -> tuple[float, float] | None:
    """The same, if the game has ended in a way that they decide."""
    outcome, by_points = board.outcome(), board.variant.tables["mechanics"]["by_points"]
    return points(board) if outcome and by_points[Ending[outcome.termination.name]] else None


def _reached(board: "Board", white: bool) -> set[int]:
    """The empty squares that straight steps join to that side's pieces."""
    files, pieces = board.variant.rules.files, board.piece_map()
    empty = set(range(files * board.variant.rules.ranks)) - {*pieces, *board.walls()}
    found, edge = set[int](), {at for at, piece in pieces.items() if piece.white == white}
    while edge:
        beside = {at + step for at in edge for step in (files, -files)}
        beside |= {at + step for at in edge for step in (1, -1) if 0 <= at % files + step < files}
        edge = (beside & empty) - found
        found |= edge
    return found
