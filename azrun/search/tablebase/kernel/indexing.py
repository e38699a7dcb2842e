"""Between positions and their places in a table: by the side to move, then by each man's square."""

from azrun.kernel.jit import Records, inlined, int64, kernel
from azrun.search.tablebase.kernel.records import CELL_BITS
from variants.kernel.attacks import occupied_squares
from variants.kernel.play import lift, put
from variants.kernel.records import Position, Record, Tables
from variants.kernel.squares import contains, first, nothing, only, read, rest

_SQUARE = (1 << CELL_BITS) - 1


@kernel
def find_squares(table: Record, index: int, scratch: Record) -> bool:
    """Fill in the men's squares. False if two share one, or a man cannot be on its own."""
    occupied, index = nothing(), index % table.size
    for man in range(table.men):
        digit, index = divmod(index, table.strides[man])
        square = scratch.squares[man] = digit if man else table.homes[digit]
        if not contains(read(table.standing[man]) & ~occupied, square):
            return False
        occupied |= only(square)
    return True


@kernel
def set_up(tables: Tables, table: Record, index: int, scratch: Record) -> None:
    """Make the first position that of `index`, once its squares are found."""
    position = scratch.positions[0]
    while occupied_squares(position):
        lift(tables, position, first(occupied_squares(position)))
    for man in range(table.men):
        put(tables, position, table.cells[man], scratch.squares[man])
    position.turn = index >= table.size


@kernel
def locate(directory: Records, position: Position, scratch: Record) -> tuple[int, int]:
    """The number of a position's table, and its index there."""
    men, occupied, order = 0, occupied_squares(position), scratch.sorted
    while occupied:
        square, occupied = first(occupied), rest(occupied)
        place, man = men, position.cells[square] << CELL_BITS | square
        while place and order[place - 1] < man:
            order[place], place = order[place - 1], place - 1
        order[place], men = man, men + 1
    number = _number_of(directory, scratch, men)
    table, leader = directory[number], order[0] & _SQUARE
    index = position.turn * table.size + (
        table.home_number[leader] * table.strides[0] if men else 0
    )
    for man in range(1, men):
        index += table.homewards[leader, order[man] & _SQUARE] * table.strides[man]
    return number, int64(index)


@inlined
def _number_of(directory: Records, scratch: Record, men: int) -> int:
    material = number = 0
    for man in range(men):
        material = material << CELL_BITS | scratch.sorted[man] >> CELL_BITS
    while directory[number].material != material:
        number += 1
    return number
