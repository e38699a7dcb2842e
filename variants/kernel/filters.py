"""Rules that forbid moves which the pieces would allow."""

from variants.kernel.attacks import in_check, royals_face
from variants.kernel.candidates import find_candidates
from variants.kernel.encoding import DROP, cell_of
from variants.kernel.hooks import call_move_filter
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import is_capture, make_move
from variants.kernel.records import Moves, Position, Tables, scratch_like


@inlined
def _has_reply(tables: Tables, position: Position, replies: Moves) -> bool:
    after = scratch_like(position)
    for index in range(replies.count):
        if tables.royals_may_face:
            return True
        make_move(tables, position, replies.list[index] + 0, after)
        if not royals_face(tables, after):
            return True
    return False


@inlined
def _is_allowed(tables: Tables, position: Position, move: int, moves: Moves) -> bool:
    if tables.move_filter and not call_move_filter(tables.move_filter, tables, position, move):
        return False
    drop = move & DROP != 0
    no_check = not tables.allow_checks or (drop and not tables.drop_checks)
    no_mate = drop and not tables.cells[cell_of(move)].drop_mate
    if tables.royals_may_face and not (no_check or no_mate):
        return True
    after = scratch_like(position)
    make_move(tables, position, move, after)
    after.turn = 1 - position.turn
    if not tables.royals_may_face and royals_face(tables, after):
        return False
    if not (no_check or no_mate) or not in_check(tables, after, after.turn + 0):
        return True
    if no_check:
        return False
    replies = scratch_like(moves)
    find_candidates(tables, after, replies)
    return _has_reply(tables, after, replies)


@inlined
def _keep_forced(position: Position, moves: Moves, drops: bool) -> None:
    """Keep only the drops, or only the captures, if there are any."""
    kept = 0
    for index in range(moves.count):
        move = moves.list[index] + 0
        if move & DROP != 0 if drops else is_capture(position, move):
            moves.list[kept] = move
            kept += 1
    if kept:
        moves.count = kept


@kernel
def apply_filters(tables: Tables, position: Position, moves: Moves) -> None:
    kept = 0
    for index in range(moves.count):
        move = moves.list[index] + 0
        if _is_allowed(tables, position, move, moves):
            moves.list[kept] = move
            kept += 1
    moves.count = kept
    side = tables.sides[position.turn]
    if side.must_capture:
        _keep_forced(position, moves, drops=False)
    if side.must_drop:
        _keep_forced(position, moves, drops=True)
