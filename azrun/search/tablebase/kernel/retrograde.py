"""Filling a table: first from its endings and smaller tables, then backwards, a ply at a time."""

from azrun.kernel.jit import Records, entry, inlined, int64, kernel
from azrun.search.tablebase.kernel.forwards import backed_up, best_exit, best_value
from azrun.search.tablebase.kernel.indexing import find_squares, set_up
from azrun.search.tablebase.kernel.records import ILLEGAL, PASSING, WIN, Base
from variants.kernel.attacks import follow, in_check, royals_face
from variants.kernel.endings import is_wiped_out
from variants.kernel.generate import generate
from variants.kernel.rays import slide
from variants.kernel.records import Position, Record, Tables
from variants.kernel.squares import Squares, contains, first, nothing, only, read, rest, size


@inlined
def _can_arise(tables: Tables, position: Position) -> bool:
    us = position.turn + 0
    if not tables.royals_may_face and royals_face(tables, position):
        return False
    if not tables.allow_checks and in_check(tables, position, us):
        return False
    if not in_check(tables, position, 1 - us):
        return True
    return bool(tables.explosions and is_wiped_out(tables, position, us))


@inlined
def _first_value(tables: Tables, base: Base, number: int, index: int) -> tuple[int, int]:
    """With the number of moves that may yet improve it."""
    table, scratch = base.directory[number], base.scratch[0]
    position, moves = scratch.positions[0], scratch.moves[0]
    if not find_squares(table, index, scratch):
        return ILLEGAL, 0
    set_up(tables, table, index, scratch)
    if not _can_arise(tables, position):
        return ILLEGAL, 0
    generate(tables, position, moves)
    if moves.ending:
        lead = (moves.white_score - 0.5) * (1 - 2 * position.turn)
        return WIN if lead > 0 else -WIN if lead < 0 else 0, 0
    if position.turn == 0:
        table.playable += size(read(table.images[scratch.squares[0]]))
    return best_exit(tables, base, number)


@inlined
def _note_length(table: Record, value: int) -> None:
    if value and value != ILLEGAL:
        table.longest = max(table.longest, WIN - abs(value))


@entry
def seed(boxed_tables: Records, base: Base, number: int, start: int, end: int) -> None:
    """Give these indices of a table their first values."""
    table = base.directory[number]
    for index in range(start, end):
        value, unknown = _first_value(boxed_tables[0], base, number, index)
        base.values[table.start + index], base.unknown[index] = value, unknown
        _note_length(table, value)


@inlined
def _is_unblocked(tables: Tables, cell: int, origin: int, target: int, occupied: Squares) -> bool:
    reach = tables.reach[cell, origin]
    if contains(read(reach.quiet), target):
        return True
    reached = slide(tables.fans[reach.fan], occupied)
    for index in range(reach.first_path, reach.end_loose):
        if tables.paths[index].quiet:
            reached |= follow(tables.paths[index], occupied)
    return contains(reached, target)


@kernel
def _take_back(tables: Tables, base: Base, table: Record, man: int, turn: int, value: int) -> None:
    """Give `value` to each position from which `man` makes the image by a plain move."""
    image, others, rest_of_index = base.scratch[0].image, nothing(), turn * table.size
    for other in range(table.men):
        if other != man:
            others |= only(image[other])
            digit = image[other] if other else table.home_number[image[0]]
            rest_of_index += digit * table.strides[other]
    origins = read(table.origins[man, image[man]]) & ~others
    if man == 0:
        origins &= read(table.home_squares)
    while origins:
        origin, origins = first(origins), rest(origins)
        if _is_unblocked(tables, table.cells[man], origin, image[man], others | only(origin)):
            digit = origin if man else table.home_number[origin]
            index = rest_of_index + digit * table.strides[man]
            if base.unknown[index] > 0:
                base.unknown[index] -= 1
                base.values[table.start + index] = max(base.values[table.start + index], value)


@kernel
def _pass_back(tables: Tables, base: Base, table: Record, index: int, value: int) -> None:
    """The first man may have come from its home to any image of the position."""
    scratch, turn = base.scratch[0], int64(index < table.size)
    find_squares(table, index, scratch)
    for man in range(table.men):
        if table.cells[man] & 1 != turn:
            continue
        leaders = only(scratch.squares[0]) if man else read(table.images[scratch.squares[0]])
        while leaders:
            leader, leaders = first(leaders), rest(leaders)
            for other in range(table.men):
                scratch.image[other] = table.outwards[leader, scratch.squares[other]]
            _take_back(tables, base, table, man, turn, value)


@kernel
def _try_again(tables: Tables, base: Base, number: int, index: int, plies: int) -> None:
    """No count of moves can follow a capture en passant, so such positions look ahead each time."""
    table, scratch = base.directory[number], base.scratch[0]
    find_squares(table, index, scratch)
    set_up(tables, table, index, scratch)
    generate(tables, scratch.positions[0], scratch.moves[0])
    value = best_value(tables, base, number, plies)
    _note_length(table, value)
    if WIN - abs(value) <= plies:
        base.values[table.start + index], base.unknown[index] = value, 0


@entry
def spread(boxed_tables: Records, base: Base, number: int, plies: int) -> None:
    """Pass back all the values of `plies`, which are final once those of fewer have been."""
    tables, table = boxed_tables[0], base.directory[number]
    start, win = table.start, WIN - plies
    for index in range(2 * table.size):
        if base.unknown[index] == PASSING:
            _try_again(tables, base, number, index, plies)
        value = int64(base.values[start + index])
        if value == win or (value == -win and base.unknown[index] == 0):
            table.longest = max(table.longest, plies + 1)
            _pass_back(tables, base, table, index, backed_up(value))


@entry
def probe(boxed_tables: Records, base: Base) -> int:
    """The value of the scratch's first position, which has moves, from finished tables."""
    scratch = base.scratch[0]
    generate(boxed_tables[0], scratch.positions[0], scratch.moves[0])
    return best_value(boxed_tables[0], base, int64(-1), int64(0))
