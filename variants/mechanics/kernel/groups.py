"""Capture by surrounding. A group's liberties are the empty squares beside it."""

from variants.kernel.draws import History
from variants.kernel.encoding import DROP, WALL, cell_of, target_of
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import capture, make_move
from variants.kernel.records import Moves, Position, Tables, scratch_like
from variants.kernel.squares import (
    Squares,
    contains,
    first,
    nothing,
    only,
    read,
    rest,
    size,
    write,
)
from variants.mechanics.kernel.compass import STRAIGHT, beside, empty_squares, spread

STATE_BITS = 20  # of a history key. With superko, those above are of the board alone


@kernel
def remove_surrounded(tables: Tables, position: Position) -> None:
    """The enemy's groups beside the arrival, and then the mover's own."""
    us, arrival = position.turn + 0, only(position.arrival + 0)
    for side in (1 - us, us):
        stones, empty = read(position.pieces[side]), empty_squares(tables, position)
        seeds = stones & (arrival if side == us else beside(tables, arrival, STRAIGHT))
        while seeds:
            group = spread(tables, only(first(seeds)), stones)
            seeds &= ~group
            dead = nothing() if beside(tables, group, STRAIGHT) & empty else group
            while dead:
                capture(tables, position, first(dead), 1 - side)
                dead, position.clock = rest(dead), 0


@inlined
def _note_attacks(tables: Tables, moves: Moves, side: int, squares: Squares) -> None:
    write(moves.attacks[side], read(moves.attacks[side]) | squares)
    write(moves.attacks_below[side, tables.ranks_of_pieces], read(moves.attacks[side]))


@kernel
def breathing_squares(tables: Tables, position: Position, moves: Moves) -> Squares:
    """Where a drop is no suicide.

    It also adds to the attack maps: a side attacks a group that has one liberty, and that square.
    It defends its own that have three or more.
    """
    empty = empty_squares(tables, position)
    found = beside(tables, empty, STRAIGHT)
    for side in range(2):
        stones, attacked, defended = read(position.pieces[side]), nothing(), nothing()
        while stones:
            group = spread(tables, only(first(stones)), stones)
            stones, liberties = stones & ~group, beside(tables, group, STRAIGHT) & empty
            attacked |= group | liberties if size(liberties) == 1 else nothing()
            defended |= group if size(liberties) > 2 else nothing()
            found |= liberties if (size(liberties) == 1) != (side == position.turn) else nothing()
        _note_attacks(tables, moves, 1 - side, attacked)
        _note_attacks(tables, moves, side, defended)
    return found


@inlined
def _key_after(tables: Tables, position: Position, move: int, moves: Moves) -> int:
    cell, target = cell_of(move), target_of(move)
    takes = contains(read(moves.attacks[position.turn]), target)
    is_plain = not (takes or tables.mechanics.suicide or tables.mechanics.conversion)
    if is_plain and tables.cells[cell].unlimited:
        return int(position.key ^ tables.reach[cell, target].key)
    after = scratch_like(position)
    make_move(tables, position, move, after)
    return int(after.key)


@kernel
def bar_repeats(
    tables: Tables, position: Position, history: History, ply: int, moves: Moves
) -> None:
    """Take away the drops that bring back an earlier board.

    The position keeps the squares that this leaves without any.
    """
    kept, still_open = 0, nothing()
    for index in range(moves.count):
        move, repeats = moves.list[index] + 0, 0
        if move & DROP and cell_of(move) > WALL:
            board = _key_after(tables, position, move, moves) >> STATE_BITS
            for earlier in range(ply + 1):
                repeats += history[earlier & 0xFFFFFF] >> STATE_BITS == board
        if repeats:
            write(position.barred, read(position.barred) | only(target_of(move)))
        else:
            moves.list[kept] = move
            kept += 1
            is_drop = move & DROP and cell_of(move) > WALL
            still_open |= only(target_of(move)) if is_drop else nothing()
    moves.count = kept
    write(position.barred, read(position.barred) & ~still_open)
