"""Which squares a piece reaches, and who is in check."""

from variants.kernel.jit import inlined, kernel
from variants.kernel.rays import slide
from variants.kernel.records import MAX_CELLS, PathKind, Position, Record, Tables
from variants.kernel.squares import Squares, first, last, nothing, only, read, rest


@inlined
def occupied_squares(position: Position) -> Squares:
    """With the walls."""
    return read(position.pieces[0]) | read(position.pieces[1]) | read(position.walls)


@inlined
def last_mover(position: Position) -> int:
    return int(position.turn + 0 if position.made else 1 - position.turn)


@inlined
def cell_at(position: Position, square: int) -> int:
    """The mask tells the compiler that it is no index from the end, which saves a test each use."""
    return int(position.cells[square] & MAX_CELLS - 1)


@inlined
def ride(low: Squares, high: Squares, occupied: Squares) -> Squares:
    """The squares of two opposite rays, up to and including the first piece on each.

    Subtracting the nearest piece below from the pieces above flips just the bits between the two.
    """
    above = high & occupied
    nearest_below = only(last(low & occupied | only(0)))
    return (low | high) & (above ^ (above - nearest_below))


@inlined
def follow(path: Record, occupied: Squares) -> Squares:
    """The squares that a path leads to, whoever stands on them."""
    low, high = read(path.low), read(path.high)
    if path.kind == PathKind.LAME:
        return nothing() if low & occupied else high
    near = ride(low, high, occupied)
    if path.kind == PathKind.RIDE:
        return near
    stops = occupied & ~near if path.kind == PathKind.CANNON else ~near
    return ride(low, high, stops) & ~near


@kernel
def _hop_warily(
    tables: Tables, position: Position, cell: int, path: Record, occupied: Squares
) -> Squares:
    low, high, reached = read(path.low), read(path.high), follow(path, occupied)
    near = ride(low, high, occupied)
    met = (near | reached) & occupied
    while met:
        square, met = first(met), rest(met)
        other = position.cells[square]
        if other and tables.cells[other].type == tables.cells[cell].type:
            ray = low if low & only(square) else high
            reached &= ~(ray if near & only(square) else only(square))
    return reached


@inlined
def reached_by(
    tables: Tables, position: Position, cell: int, path: Record, occupied: Squares
) -> Squares:
    if path.wary:
        return _hop_warily(tables, position, cell + 0, path, occupied)
    return follow(path, occupied)


@inlined
def attacks_from(
    tables: Tables, position: Position, cell: int, square: int, occupied: Squares
) -> Squares:
    reach = tables.reach[cell, square]
    attacks = read(reach.captures) | slide(tables.fans[reach.fan], occupied)
    for index in range(reach.first_path, reach.end_loose):
        path = tables.paths[index]
        if path.captures:
            attacks |= reached_by(tables, position, cell, path, occupied)
    return attacks & read(reach.threats)


@inlined
def royal_squares(tables: Tables, position: Position, side: int) -> Squares:
    """The pieces that `side` may not leave under attack."""
    royals = read(position.royals) & read(position.pieces[side])
    if tables.changing_royals:
        candidates = royals
        while candidates:
            square, candidates = first(candidates), rest(candidates)
            piece = tables.cells[position.cells[square]]
            if position.counts[side, piece.type] > piece.royal_up_to:
                royals ^= only(square)
    return royals


@kernel
def is_attacked(
    tables: Tables, position: Position, targets: Squares, by: int, occupied: Squares
) -> bool:
    """Whether `by` could capture a royal piece on any of `targets`."""
    attackers = read(position.pieces[by])
    if tables.explosions:
        # Nobody may blow up their own royal piece, by capturing with it or next to it.
        royals = royal_squares(tables, position, by)
        attackers &= ~royals
        while royals:
            square, royals = first(royals), rest(royals)
            if not tables.cells[position.cells[square]].survives_explosions:
                targets &= ~read(tables.neighbours[square])
    while attackers:
        square, attackers = first(attackers), rest(attackers)
        cell = cell_at(position, square)
        if read(tables.reach[cell, square].threats) & targets and (
            attacks_from(tables, position, cell, square, occupied) & targets
        ):
            return True
    return False


@kernel
def in_check(tables: Tables, position: Position, side: int) -> bool:
    royals, occupied = royal_squares(tables, position, side), occupied_squares(position)
    if royals and is_attacked(tables, position, royals, 1 - side, occupied):
        return True
    heirs = read(position.royals) & read(position.pieces[side])
    if not (tables.duple_check and heirs):
        return False
    while heirs and is_attacked(tables, position, heirs ^ rest(heirs), 1 - side, occupied):
        heirs = rest(heirs)
    return not heirs


@kernel
def sight(tables: Tables, squares: Squares, occupied: Squares) -> Squares:
    """Along their ranks and files."""
    seen = nothing()
    while squares:
        square, squares = first(squares), rest(squares)
        below = only(square) - only(0)
        above = ~below ^ only(square)
        file, rank = read(tables.file_of[square]), read(tables.rank_of[square])
        seen |= ride(file & below, file & above, occupied)
        seen |= ride(rank & below, rank & above, occupied)
    return seen


@inlined
def royals_face(tables: Tables, position: Position) -> bool:
    """Whether two opposing royal pieces share a rank or a file with nothing between them."""
    whites, blacks = royal_squares(tables, position, 0), royal_squares(tables, position, 1)
    return bool(sight(tables, whites, occupied_squares(position)) & blacks)


@kernel
def blast_squares(tables: Tables, position: Position, centre: int) -> Squares:
    """The pieces next to `centre` that an explosion there removes."""
    pieces = read(position.pieces[0]) | read(position.pieces[1])
    blast = candidates = read(tables.neighbours[centre]) & pieces
    while candidates:
        square, candidates = first(candidates), rest(candidates)
        if tables.cells[position.cells[square]].survives_explosions:
            blast ^= only(square)
    return blast
