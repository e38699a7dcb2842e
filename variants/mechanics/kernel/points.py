"""Results that go to the side with more points."""

from variants.kernel.jit import inlined, kernel
from variants.kernel.records import Ending, Moves, Position, Tables
from variants.kernel.squares import read, size
from variants.mechanics.kernel.compass import empty_squares, spread


@kernel
def white_lead(tables: Tables, position: Position) -> float:
    lead: float = tables.mechanics.bonus
    for kind in range(tables.types):
        more = position.counts[0, kind] - position.counts[1, kind]
        lead += tables.mechanics.points[kind] * more
    if tables.mechanics.area:  # a square that both sides reach cancels out
        empty = empty_squares(tables, position)
        for side in range(2):
            reached = spread(tables, read(position.pieces[side]), empty) & empty
            lead += (1 - 2 * side) * size(reached)
    return lead


@inlined
def settle_by_points(tables: Tables, position: Position, moves: Moves) -> None:
    """After an ending has been found."""
    by_points, ending = tables.mechanics.by_points, moves.ending
    if not by_points[ending] and moves.white_score == 0.5:
        ending = Ending.NONE.value
    if by_points[ending]:
        lead = white_lead(tables, position)
        moves.white_score = tables.scores[ending, int(lead < 0)] if lead else tables.draw_score
