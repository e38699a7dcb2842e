"""Stepping whole sets of squares."""

from variants.kernel.attacks import occupied_squares
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import Position, Tables
from variants.kernel.squares import Squares, nothing, read

STRAIGHT, ALL_WAYS = 4, 8  # directions


@inlined
def empty_squares(tables: Tables, position: Position) -> Squares:
    return read(tables.board) & ~occupied_squares(position)


@inlined
def stepped(tables: Tables, squares: Squares, direction: int) -> Squares:
    step: int = tables.mechanics.compass_steps[direction]
    squares &= read(tables.mechanics.compass_origins[direction])
    return squares << step if step > 0 else squares >> -step


@kernel
def beside(tables: Tables, squares: Squares, directions: int) -> Squares:
    found = nothing()
    for direction in range(directions):
        found |= stepped(tables, squares, direction)
    return found


@kernel
def spread(tables: Tables, seeds: Squares, through: Squares) -> Squares:
    """The seeds, and all of `through` that straight steps join to them."""
    found = seeds
    while seeds:
        seeds = beside(tables, seeds, STRAIGHT) & through & ~found
        found |= seeds
    return found
