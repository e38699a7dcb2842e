"""The moves of the pieces on the board, as far as checks and pins allow them."""

from variants.kernel.attacks import (
    cell_at,
    follow,
    occupied_squares,
    reached_by,
    royal_squares,
)
from variants.kernel.encoding import (
    EN_PASSANT,
    PROMOTION,
    TARGET_SHIFT,
    encode,
    origin_of,
)
from variants.kernel.jit import inlined, kernel
from variants.kernel.rays import slide
from variants.kernel.records import MAX_MOVES, MOVES_AT_ONCE, Moves, Position, Tables
from variants.kernel.squares import (
    Squares,
    bit_count,
    contains,
    first,
    lowest,
    nothing,
    read,
    rest,
    word,
    write,
)
from variants.kernel.threats import (
    note_attacks,
    total_attacks,
)


@inlined
def _add_word(moves: Moves, template: int, targets: int) -> None:
    """A loop of one move at a time would end where the processor cannot guess it."""
    place = moves.count & 2 * MAX_MOVES - 1
    moves.count = place + bit_count(targets)
    while True:
        for _ in range(MOVES_AT_ONCE):
            moves.list[place] = template | lowest(targets) << TARGET_SHIFT
            place, targets = place + 1, targets & targets - 1
        if not targets:
            break


@inlined
def add_moves(moves: Moves, template: int, targets: Squares) -> None:
    _add_word(moves, template, word(targets, 0))
    if word(targets, 1):
        _add_word(moves, template | 64 << TARGET_SHIFT, word(targets, 1))


@kernel
def _add_promotions(
    tables: Tables, position: Position, template: int, targets: Squares, moves: Moves
) -> None:
    piece = tables.cells[position.cells[origin_of(template)]]
    for index in range(piece.promotion_count):
        cell = piece.promotions[index]
        promoted = tables.cells[cell]
        if position.counts[position.turn, promoted.type] < promoted.promotion_limit:
            add_moves(moves, template | encode(0, 0, cell) | PROMOTION, targets)


@inlined
def _add_arrivals(
    tables: Tables, position: Position, origin: int, targets: Squares, flags: int, moves: Moves
) -> None:
    """Add a move to each target, with every promotion that it may or must make."""
    piece = tables.cells[cell_at(position, origin)]
    zone = read(piece.promotion_zone)
    promoting = targets if piece.flips and contains(zone, origin) else targets & zone
    if promoting:
        if piece.promotes_on_capture and not flags:
            promoting &= occupied_squares(position)
        _add_promotions(tables, position, origin | flags, promoting, moves)
        if piece.must_promote:
            targets ^= promoting
    add_moves(moves, encode(origin, 0, piece.moved) | flags, targets & read(piece.livable))


@kernel
def _en_passant_targets(tables: Tables, position: Position, origin: int) -> Squares:
    cell = position.cells[origin]
    reach = tables.reach[cell, origin]
    targets = read(reach.en_passant)
    for index in range(reach.first_path, reach.end_path):
        if tables.paths[index].en_passant:
            targets |= follow(tables.paths[index], occupied_squares(position))
    return targets & read(position.passed) & read(tables.cells[cell].region)


@inlined
def _find_targets(tables: Tables, position: Position, moves: Moves) -> None:
    """Fill in the mover's attacks, and where each of its pieces could go."""
    us = position.turn & 1
    pieces, occupied = read(position.pieces[us]), occupied_squares(position)
    victims, once, twice = read(position.pieces[us ^ 1]), nothing(), nothing()
    if tables.sides[us].self_capture:
        victims |= pieces & ~royal_squares(tables, position, us)
    for half in range(2):
        origins = word(pieces, half)
        while origins:
            origin, origins = 64 * half + lowest(origins), origins & origins - 1
            cell = cell_at(position, origin)
            reach = tables.reach[cell, origin]
            reached = slide(tables.fans[reach.fan], occupied)
            quiet, attacks = read(reach.quiet) | reached, read(reach.captures) | reached
            for index in range(reach.first_path, reach.end_loose):
                path = tables.paths[index]
                reached = reached_by(tables, position, cell, path, occupied)
                quiet |= reached if path.quiet else nothing()
                attacks |= reached if path.captures else nothing()
            attacks &= read(reach.threats)
            note_attacks(moves, us, tables.cells[cell], attacks)
            once, twice = once | attacks, twice | once & attacks
            write(moves.targets[origin], quiet & read(reach.steps) & ~occupied | attacks & victims)
    write(moves.attacks_twice, twice)
    total_attacks(tables, moves, us)


@kernel
def _spare_en_passant(tables: Tables, position: Position, moves: Moves) -> None:
    """Where a piece can capture en passant, it has no plain move."""
    pieces = read(position.pieces[position.turn])
    while pieces:
        origin, pieces = first(pieces), rest(pieces)
        taken = _en_passant_targets(tables, position, origin)
        write(moves.targets[origin], read(moves.targets[origin]) & ~taken)


@inlined
def add_piece_moves(tables: Tables, position: Position, king: Squares, moves: Moves) -> None:
    us = position.turn & 1
    pieces, evasions = read(position.pieces[us]), read(moves.evasions)
    _find_targets(tables, position, moves)
    if read(position.passed):
        _spare_en_passant(tables, position, moves)
    restricted = pieces if moves.in_check else pieces & read(moves.pinned)
    restricted &= ~king
    while restricted:
        origin, restricted = first(restricted), rest(restricted)
        allowed = read(moves.pins[origin]) if contains(read(moves.pinned), origin) else evasions
        write(moves.targets[origin], read(moves.targets[origin]) & allowed & evasions)
    if king:
        steps = moves.targets[first(king)]
        write(steps, read(steps) & ~read(moves.attacks[1 - us]))
    for half in range(2):
        origins = word(pieces, half)
        while origins:
            origin, origins = 64 * half + lowest(origins), origins & origins - 1
            _add_arrivals(tables, position, origin, read(moves.targets[origin]), 0, moves)


@kernel
def add_en_passant(tables: Tables, position: Position, moves: Moves) -> None:
    pieces = read(position.pieces[position.turn])
    while pieces:
        origin, pieces = first(pieces), rest(pieces)
        targets = _en_passant_targets(tables, position, origin)
        if not targets:
            continue
        if tables.en_passant_promotes:
            _add_arrivals(tables, position, origin, targets, EN_PASSANT, moves)
        else:
            cell = tables.cells[position.cells[origin]].moved
            add_moves(moves, encode(origin, 0, cell) | EN_PASSANT, targets)
