"""Making a move. Positions are copied, never unmade."""

from variants.kernel.attacks import blast_squares, in_check, occupied_squares, royal_squares
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    EN_PASSANT,
    PROMOTION,
    WALL,
    cell_of,
    origin_of,
    target_of,
)
from variants.kernel.hooks import invoke
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import MAX_IN_HAND, Position, Tables, assign
from variants.kernel.squares import Squares, contains, first, nothing, only, read, rest, write


@inlined
def is_capture(position: Position, move: int) -> bool:
    if move & (CASTLING | EN_PASSANT | DROP):
        return move & EN_PASSANT != 0
    return bool(position.cells[target_of(move)] != 0)


@inlined
def _toggle(tables: Tables, position: Position, cell: int, square: int, change: int) -> None:
    side, piece = cell & 1, tables.cells[cell]
    write(position.pieces[side], read(position.pieces[side]) ^ only(square))
    if piece.royal_up_to:
        write(position.royals, read(position.royals) ^ only(square))
    position.counts[side, piece.type] += change
    position.key ^= tables.reach[cell, square].key


@kernel
def put(tables: Tables, position: Position, cell: int, square: int) -> None:
    position.cells[square] = cell
    _toggle(tables, position, cell, square, 1)


@kernel
def lift(tables: Tables, position: Position, square: int) -> int:
    cell: int = position.cells[square] + 0
    position.cells[square] = 0
    _toggle(tables, position, cell, square, -1)
    return cell


@inlined
def change_hand(tables: Tables, position: Position, side: int, kind: int, change: int) -> None:
    held = position.hands[side, kind]
    if tables.cells[tables.sides[side].drop_cells[kind]].unlimited or held + change > MAX_IN_HAND:
        return
    key = tables.hand_keys[side, kind]
    position.key ^= key * held ^ key * (held + change)
    position.hands[side, kind] = held + change


@kernel
def capture(tables: Tables, position: Position, square: int, captor: int) -> None:
    cell = lift(tables, position, square)
    if tables.sides[captor].captures_to_hand:
        change_hand(tables, position, captor, tables.cells[cell].hand_type, 1)


@kernel
def _explode(tables: Tables, position: Position, centre: int) -> Squares:
    blast = victims = blast_squares(tables, position, centre) | only(centre)
    while victims:
        square, victims = first(victims), rest(victims)
        capture(tables, position, square, 1 - (position.cells[square] & 1))
    return blast


@kernel
def _castle(tables: Tables, position: Position, king_from: int, rook_from: int) -> None:
    side, wing = tables.sides[position.turn], 1 if rook_from > king_from else 0
    king, rook = lift(tables, position, king_from), lift(tables, position, rook_from)
    put(tables, position, tables.cells[king].moved + 0, side.castling_king_to[wing] + 0)
    put(tables, position, tables.cells[rook].moved + 0, side.castling_rook_to[wing] + 0)


@kernel
def lose_castling(before: Position, position: Position, touched: Squares) -> None:
    kept = nothing()
    for side in range(2):
        castlers = read(before.castlers) & read(before.pieces[side]) & ~touched
        if contains(castlers, before.castling_king[side]) and rest(castlers):
            kept |= castlers
    write(position.castlers, kept)


@kernel
def squares_passed(tables: Tables, origin: int, target: int) -> Squares:
    """The squares on the straight line between two."""
    steps = abs(target % tables.files - origin % tables.files)
    remainder = abs(target // tables.files - origin // tables.files)
    while remainder:
        steps, remainder = remainder, steps % remainder
    passed = nothing()
    for step in range(1, steps):
        passed |= only(origin + (target - origin) // steps * step)
    return passed


@kernel
def make_move(tables: Tables, before: Position, move: int, position: Position) -> None:
    """As `play`, but the turn is not yet handed over."""
    assign(position, before)
    us, origin, target, cell = before.turn + 0, origin_of(move), target_of(move), cell_of(move)
    touched = only(origin) | only(target)
    write(position.passed, nothing())
    position.passer = 0
    position.mate_loses = move & DROP != 0 and tables.cells[cell].drop_mate_loses
    resets_clock = final = False

    if move & DROP:
        touched, resets_clock = nothing(), cell > WALL
        if cell > WALL:
            change_hand(tables, position, us, tables.cells[cell].drop_type, -1)
            put(tables, position, cell, target)
    elif move & CASTLING:
        _castle(tables, position, origin, target)
        final = True
    else:
        mover = lift(tables, position, origin)
        reach = tables.reach[mover, origin]
        captures = is_capture(before, move)
        if captures:
            victim = before.passer + 0 if move & EN_PASSANT else target
            touched |= only(victim)
            capture(tables, position, victim, us)
        put(tables, position, cell, target)
        if captures and tables.explosions:
            touched |= _explode(tables, position, target)
        if contains(read(reach.exposed), target) and not (captures or move & PROMOTION):
            passed = squares_passed(tables, origin, target) & ~occupied_squares(position)
            passed &= read(tables.sides[us].en_passant)
            if passed and not contains(royal_squares(tables, position, us), target):
                write(position.passed, passed)
                position.passer = target
        resets_clock = captures or contains(read(reach.resets_clock), target)
        if move & PROMOTION and tables.promotion_resets_clock:
            resets_clock = True
        final = tables.captures_are_final and (captures or tables.cells[mover].one_way)

    if read(before.castlers) & touched:
        lose_castling(before, position, touched)
    position.clock = 0 if resets_clock else before.clock + 1
    position.reversible = 0 if final else before.reversible + 1
    if tables.mechanics.aftermath:
        invoke(tables.mechanics.aftermath, (tables, before, move + 0, position))


@inlined
def end_turn(tables: Tables, position: Position) -> None:
    us = position.turn + 0
    position.move_number += us
    position.turn = 1 - us
    if tables.counts_checks and in_check(tables, position, 1 - us):
        position.checks_left[us] -= 1


@inlined
def play(tables: Tables, before: Position, move: int, position: Position) -> None:
    """Write the position after `move` into `position`, which must be another record."""
    make_move(tables, before, move, position)
    if tables.mechanics.hand_over:
        invoke(tables.mechanics.hand_over, (tables, before, move + 0, position))
    else:
        end_turn(tables, position)
