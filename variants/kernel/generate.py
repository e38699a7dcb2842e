"""The legal moves of a position, or the ending that leaves it none."""

from variants.kernel.candidates import find_candidates, forget_unusable_passing
from variants.kernel.endings import end, judge_special_endings
from variants.kernel.filters import apply_filters
from variants.kernel.hooks import invoke
from variants.kernel.jit import entry, inlined
from variants.kernel.records import Ending, Moves, Position, Tables
from variants.kernel.squares import read


@inlined
def end_without_moves(tables: Tables, position: Position, moves: Moves) -> None:
    if moves.ending:
        moves.count = 0
    elif moves.count == 0:
        ending = Ending.CHECKMATE.value if moves.in_check else Ending.STALEMATE.value
        end(tables, moves, ending, position.turn + 0)
        if moves.in_check and position.mate_loses:
            moves.white_score = 1 - position.turn


@entry
def generate(tables: Tables, position: Position, moves: Moves) -> None:
    """Fill `moves`. The draw rules and superko, which need a history, are left to `adjudicate`.

    It also clears the position's passed squares, unless a capture on them is legal.
    """
    moves.ending = Ending.NONE.value
    find_candidates(tables, position, moves)
    if tables.mechanics.restrict:
        invoke(tables.mechanics.restrict, (tables, position, moves))
    if tables.filters:
        apply_filters(tables, position, moves)
    if tables.special_endings:
        judge_special_endings(tables, position, moves)
    if tables.mechanics.conclude:
        invoke(tables.mechanics.conclude, (tables, position, moves))
    else:
        end_without_moves(tables, position, moves)
    if read(position.passed):
        forget_unusable_passing(position, moves)
