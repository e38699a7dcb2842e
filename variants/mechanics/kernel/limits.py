"""Moves that the pieces allow, and a mechanic forbids."""

from variants.kernel.attacks import in_check, occupied_squares, royal_squares, royals_face, sight
from variants.kernel.candidates import span
from variants.kernel.encoding import CASTLING, DROP, origin_of, target_of
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import is_capture, lift, make_move
from variants.kernel.records import Moves, Position, Tables, assign, scratch_like
from variants.kernel.squares import contains, only, read
from variants.mechanics.kernel.conversion import drop_squares
from variants.mechanics.kernel.entering import keeps_colours_even
from variants.mechanics.kernel.groups import breathing_squares
from variants.mechanics.kernel.turns import turn_length
from variants.mechanics.kernel.walls import leaves_room


@inlined
def _flees(tables: Tables, position: Position, move: int) -> bool:
    """Whether a royal piece moves other than to take the one piece that checks it."""
    us, without = position.turn + 0, scratch_like(position)
    if not contains(royal_squares(tables, position, us), origin_of(move)):
        return False
    if not (is_capture(position, move) and position.cells[target_of(move)]):
        return True
    assign(without, position)
    lift(tables, without, target_of(move))
    return in_check(tables, without, us)


@inlined
def _castles_past_facing(tables: Tables, position: Position, move: int) -> bool:
    king, wing = origin_of(move), int(target_of(move) > origin_of(move))
    walk = span(king, tables.sides[position.turn].castling_king_to[wing] + 0) ^ only(king)
    theirs = royal_squares(tables, position, 1 - position.turn)
    return bool(sight(tables, theirs, occupied_squares(position) ^ only(king)) & walk)


@kernel
def _is_allowed(tables: Tables, position: Position, move: int, moves: Moves, faced: bool) -> bool:
    rules, is_drop = tables.mechanics, move & DROP != 0
    if (
        (is_drop and rules.on_both_colours and not keeps_colours_even(tables, position, move))
        or (rules.royals_stay and moves.in_check and _flees(tables, position, move))
        or (rules.facing_bars and move & CASTLING and _castles_past_facing(tables, position, move))
    ):
        return False
    is_early = rules.checks_last and position.made + 1 < turn_length(tables, position)
    must_live = rules.surrounding and not (rules.suicide or is_drop)
    if not (faced or is_early or must_live or rules.limits_walls):
        return True
    after = scratch_like(position)
    make_move(tables, position, move, after)
    return not (
        (faced and royals_face(tables, after))
        or (is_early and in_check(tables, after, 1 - position.turn))
        or (must_live and not after.cells[after.arrival] and not is_capture(position, move))
        or (rules.limits_walls and not leaves_room(tables, after, move))
    )


@kernel
def keep_allowed(tables: Tables, position: Position, moves: Moves) -> None:
    rules, kept = tables.mechanics, 0
    open_to_drops = drop_squares(tables, position) & ~read(position.barred)
    if rules.surrounding:
        breathing = breathing_squares(tables, position, moves)
        open_to_drops &= open_to_drops if rules.suicide else breathing
    faced = rules.facing_ends and royals_face(tables, position)
    for index in range(moves.count):
        move = moves.list[index] + 0
        if move & DROP and not contains(open_to_drops, target_of(move)):
            continue
        if not rules.restricts or _is_allowed(tables, position, move, moves, faced):
            moves.list[kept] = move
            kept += 1
    moves.count = kept
