"""What the side not to move attacks, checks and pins. Legality and the network both read it."""

from variants.kernel.attacks import attacks_from, cell_at, occupied_squares, ride
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import MAX_TYPES, Moves, PathKind, Position, Record, Tables
from variants.kernel.squares import (
    Squares,
    contains,
    first,
    lowest,
    nothing,
    only,
    read,
    rest,
    word,
    write,
)


@inlined
def clear_attacks(tables: Tables, moves: Moves) -> None:
    for side in range(2):
        for rank in range(tables.ranks_of_pieces + 1):
            write(moves.attacks_below[side, rank], nothing())


@inlined
def note_attacks(moves: Moves, side: int, piece: Record, attacks: Squares) -> None:
    slot = moves.attacks_below[side, (piece.rank & MAX_TYPES - 1) + 1]
    write(slot, read(slot) | attacks)


@inlined
def total_attacks(tables: Tables, moves: Moves, side: int) -> None:
    """Turn the attacks noted for each rank into those of all lower ranks, and of the side."""
    total = nothing()
    for rank in range(1, tables.ranks_of_pieces + 1):
        total |= read(moves.attacks_below[side, rank])
        write(moves.attacks_below[side, rank], total)
    write(moves.attacks[side], total)


@kernel
def _check_or_pin(
    tables: Tables, position: Position, attacker: int, king: Squares, moves: Moves
) -> None:
    """Narrow the evasions, or pin a piece, for each way in which `attacker` aims at the king."""
    reach = tables.reach[position.cells[attacker], attacker]
    if read(reach.captures) & king:
        moves.in_check = True
        write(moves.evasions, read(moves.evasions) & only(attacker))
    for index in range(reach.first_path, reach.end_path):
        path = tables.paths[index]
        low, high = read(path.low), read(path.high)
        if not path.captures:
            continue
        if high & king:
            between = low if path.kind == PathKind.LAME else ride(nothing(), high, king) ^ king
        elif low & king and path.kind != PathKind.LAME:
            between = ride(low, nothing(), king) ^ king
        else:
            continue
        blockers, answers = between & occupied_squares(position), between | only(attacker)
        if not blockers:
            moves.in_check = True
            write(moves.evasions, read(moves.evasions) & answers)
        elif not rest(blockers):
            square = first(blockers)
            if contains(read(moves.pinned), square):
                answers &= read(moves.pins[square])
            write(moves.pins[square], answers)
            write(moves.pinned, read(moves.pinned) | blockers)


@inlined
def find_threats(tables: Tables, position: Position, king: Squares, moves: Moves) -> None:
    """Fill in the opponent's attacks, and the checks and pins against `king`: one square or none.

    Attacks go through the king, since it cannot hide behind itself.
    """
    them = ~position.turn & 1
    moves.in_check = False
    write(moves.evasions, read(tables.board))
    write(moves.pinned, nothing())
    occupied = occupied_squares(position) ^ king
    aiming = 0  # at the king, so that the loop over all pieces has no branch to guess wrong
    for half in range(2):
        pieces = word(read(position.pieces[them]), half)
        while pieces:
            square = 64 * half + lowest(pieces)
            cell = cell_at(position, square)
            attacks = attacks_from(tables, position, cell, square, occupied)
            note_attacks(moves, them, tables.cells[cell], attacks)
            moves.list[aiming] = square
            aiming += 1 if read(tables.reach[cell, square].threats) & king else 0
            pieces &= pieces - 1
    for index in range(aiming):
        _check_or_pin(tables, position, moves.list[index] + 0, king, moves)
    total_attacks(tables, moves, them)


@kernel
def lines_to(tables: Tables, position: Position, royals: Squares) -> Squares:
    """The squares where a piece's coming or going may change whether `royals` are attacked."""
    lines = royals
    pieces = read(position.pieces[1 - position.turn])
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        reach = tables.reach[position.cells[square], square]
        if read(reach.threats) & royals:
            for index in range(reach.first_path, reach.end_path):
                line = read(tables.paths[index].low) | read(tables.paths[index].high)
                if line & royals:
                    lines |= line
    return lines
