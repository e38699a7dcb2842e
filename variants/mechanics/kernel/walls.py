"""Squares that nothing enters or rides over."""

from variants.kernel.attacks import in_check, occupied_squares, reached_by, royals_face
from variants.kernel.encoding import DROP, WALL, encode, origin_of
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import make_move
from variants.kernel.records import Moves, Position, Tables, scratch_like
from variants.kernel.squares import Squares, contains, first, nothing, only, read, rest, write
from variants.mechanics.kernel.choices import WallKind
from variants.mechanics.kernel.compass import empty_squares
from variants.mechanics.kernel.turns import turn_length


@kernel
def toggle_walls(tables: Tables, position: Position, squares: Squares) -> None:
    write(position.walls, read(position.walls) ^ squares)
    while squares:
        position.key ^= tables.reach[WALL, first(squares)].key
        squares = rest(squares)


@inlined
def place_wall(tables: Tables, position: Position, square: int) -> None:
    duck = read(position.walls) & ~read(tables.mechanics.holes)
    moves_on = tables.mechanics.walls == WallKind.DUCK
    toggle_walls(tables, position, only(square) | (duck if moves_on else nothing()))


@kernel
def wall_squares(tables: Tables, position: Position) -> Squares:
    """Where the mover may put one, after its piece has arrived."""
    free = empty_squares(tables, position) & read(tables.mechanics.wall_regions[position.turn])
    if tables.mechanics.walls != WallKind.ARROW:
        return free
    cell = position.cells[position.arrival] + 0
    reach = tables.reach[cell, position.arrival]
    shots = read(reach.quiet)
    for index in range(reach.first_path, reach.end_path):
        if tables.paths[index].quiet:
            path = tables.paths[index]
            shots |= reached_by(tables, position, cell, path, occupied_squares(position))
    return free & shots


@inlined
def leaves_room(tables: Tables, after: Position, move: int) -> bool:
    """Whether a wall can follow the move that has been made."""
    if tables.mechanics.walls != WallKind.TRAIL:
        return bool(wall_squares(tables, after))
    region = read(tables.mechanics.wall_regions[after.turn])
    return move & DROP != 0 or contains(region, origin_of(move))


@kernel
def list_walls(tables: Tables, position: Position, moves: Moves) -> None:
    """In place of the moves. A duck that leaves, or a new screen, could expose a royal piece."""
    after, us, targets = scratch_like(position), position.turn + 0, wall_squares(tables, position)
    has_royals = bool(read(position.royals))
    is_early = tables.mechanics.checks_last and position.made < turn_length(tables, position)
    moves.count = 0
    while targets:
        target, targets = first(targets), rest(targets)
        move = encode(target, target, WALL) | DROP
        if has_royals:
            make_move(tables, position, move, after)
            if (
                in_check(tables, after, us)
                or ((is_early or not tables.allow_checks) and in_check(tables, after, 1 - us))
                or (not tables.royals_may_face and royals_face(tables, after))
            ):
                continue
        moves.list[moves.count] = move
        moves.count += 1
