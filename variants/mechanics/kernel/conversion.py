"""Enemy pieces that change sides when a piece arrives, and the drops that go with that."""

from variants.kernel.encoding import DROP
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import lift, put
from variants.kernel.records import Position, Tables
from variants.kernel.squares import Squares, first, nothing, only, read, rest
from variants.mechanics.kernel.choices import Conversion, DropWhere
from variants.mechanics.kernel.compass import ALL_WAYS, STRAIGHT, beside, empty_squares, stepped


@inlined
def _run(tables: Tables, starts: Squares, direction: int, through: Squares) -> Squares:
    """The unbroken lines of `through` that begin a step from the starts."""
    run = front = stepped(tables, starts, direction) & through
    while front:
        front = stepped(tables, front, direction) & through
        run |= front
    return run


@kernel
def convert(tables: Tables, position: Position, move: int) -> None:
    us, arrival, way = position.turn + 0, only(position.arrival + 0), tables.mechanics.conversion
    ours, theirs, won = read(position.pieces[us]), read(position.pieces[1 - us]), nothing()
    if way == Conversion.ENCLOSED:
        for direction in range(ALL_WAYS):
            run = _run(tables, arrival, direction, theirs)
            won |= run if stepped(tables, run, direction) & ours else nothing()
    else:
        around = read(tables.neighbours[position.arrival])
        is_alone = way == Conversion.ADJACENT_IF_SUPPORTED and move & DROP and not around & ours
        won = nothing() if is_alone else around & theirs
    won &= ~read(position.royals)
    while won:
        square, won = first(won), rest(won)
        cell = tables.cells[lift(tables, position, square) ^ 1].moved + 0
        put(tables, position, cell, square)


@kernel
def drop_squares(tables: Tables, position: Position) -> Squares:
    us, where = position.turn + 0, tables.mechanics.drop_where
    ours, theirs, found = read(position.pieces[us]), read(position.pieces[1 - us]), nothing()
    unfilled = read(tables.mechanics.first_drops[us]) & empty_squares(tables, position)
    if unfilled:
        return unfilled
    if where == DropWhere.BESIDE_OWN:
        return beside(tables, ours, ALL_WAYS)
    if where == DropWhere.CLEAR_OF_ENEMY:
        return ~beside(tables, theirs, STRAIGHT)
    if where == DropWhere.ANYWHERE:
        return ~found
    for direction in range(ALL_WAYS):
        found |= stepped(tables, _run(tables, ours, direction, theirs), direction)
    return found
