"""The moves that the pieces allow, less those that leave a royal piece attacked."""

from variants.kernel.attacks import (
    blast_squares,
    in_check,
    is_attacked,
    occupied_squares,
    royal_squares,
)
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    EN_PASSANT,
    PROMOTION,
    cell_of,
    encode,
    origin_of,
    target_of,
)
from variants.kernel.endings import is_wiped_out
from variants.kernel.jit import inlined, kernel
from variants.kernel.piece_moves import add_en_passant, add_moves, add_piece_moves
from variants.kernel.play import is_capture, make_move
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
from variants.kernel.threats import (
    clear_attacks,
    find_threats,
    lines_to,
)


@kernel
def is_safe(tables: Tables, position: Position, move: int) -> bool:
    """Whether the mover's royal pieces are safe after `move`, found by playing it."""
    us, blast = position.turn + 0, nothing()
    if tables.explosions and is_capture(position, move):
        blast = blast_squares(tables, position, target_of(move))
        blast |= only(origin_of(move)) | only(target_of(move))
        if blast & royal_squares(tables, position, us):
            return False
        blast &= royal_squares(tables, position, 1 - us)
    after = scratch_like(position)
    make_move(tables, position, move, after)
    if tables.explosions:  # a wall that the explosion leaves shields nothing yet
        write(after.walls, read(position.walls))
    elif move & PROMOTION and not tables.flips_escape_check:
        royals = royal_squares(tables, position, us) & read(after.pieces[us])
        flips = tables.cells[position.cells[origin_of(move)]].flips
        if flips and is_attacked(tables, after, royals, 1 - us, occupied_squares(after)):
            return False
    # Blowing up a royal piece excuses a check only if it ends the game.
    if blast and is_wiped_out(tables, after, 1 - us):
        return True
    return not in_check(tables, after, us)


@kernel
def _keep_safe(
    tables: Tables, position: Position, start: int, delicate: Squares, moves: Moves
) -> None:
    """From `start` on, drop the unsafe moves. A plain move that avoids `delicate` is safe."""
    kept = start
    for index in range(start, moves.count):
        move = moves.list[index] + 0
        doubtful = contains(delicate, origin_of(move)) or contains(delicate, target_of(move))
        doubtful |= move & PROMOTION != 0 or is_capture(position, move)
        doubtful |= move & DROP != 0 and tables.cells[cell_of(move)].royal_up_to != 0
        if not doubtful or is_safe(tables, position, move):
            moves.list[kept] = move
            kept += 1
    moves.count = kept


@inlined
def span(one: int, other: int) -> Squares:
    """Two squares of a rank, and those between."""
    return only(max(one, other) + 1) - only(min(one, other))


@kernel
def _add_castling(tables: Tables, position: Position, moves: Moves) -> None:
    us = position.turn + 0
    side, king = tables.sides[us], position.castling_king[us] + 0
    rooks = read(position.castlers) & read(position.pieces[us]) & ~only(king)
    others = occupied_squares(position) ^ only(king)
    while rooks:
        rook, rooks = first(rooks), rest(rooks)
        wing = 1 if rook > king else 0
        king_to, rook_to = side.castling_king_to[wing] + 0, side.castling_rook_to[wing] + 0
        walk = span(king, king_to)
        if (walk | span(rook, rook_to)) & others & ~only(rook):
            continue
        if not (
            contains(read(tables.cells[position.cells[king]].region), king_to)
            and contains(read(tables.cells[position.cells[rook]].region), rook_to)
        ):
            continue
        if contains(royal_squares(tables, position, us), king) and (
            moves.in_check or is_attacked(tables, position, walk ^ only(king_to), 1 - us, others)
        ):
            continue
        cell = tables.cells[position.cells[king]].moved
        add_moves(moves, encode(king, 0, cell) | CASTLING, only(rook))


@kernel
def _full_files(tables: Tables, position: Position, cell: int) -> Squares:
    """The files that hold as many of a piece as drops may bring there."""
    alike = full = nothing()
    pieces = read(position.pieces[position.turn])
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        if tables.cells[position.cells[square]].type == tables.cells[cell].type:
            alike |= only(square)
            if size(alike & read(tables.file_of[square])) >= tables.cells[cell].drop_file_limit:
                full |= read(tables.file_of[square])
    return full


@kernel
def _add_drops(tables: Tables, position: Position, moves: Moves) -> None:
    us, occupied = position.turn, occupied_squares(position)
    free = read(moves.evasions) & ~occupied
    if tables.gravity:
        free &= occupied << tables.files | read(tables.bottom)
    for kind in range(tables.types):
        cell = tables.sides[us].drop_cells[kind] + 0
        piece = tables.cells[cell]
        if position.hands[us, kind] == 0 and not piece.unlimited:
            continue
        room = free & ~_full_files(tables, position, cell) if piece.drop_file_limit else free
        while cell:
            targets = room & read(tables.cells[cell].drop_region)
            while targets:
                target, targets = first(targets), rest(targets)
                moves.list[moves.count] = encode(target, target, cell) | DROP
                moves.count += 1
            cell = tables.cells[cell].flipped_drop + 0


@inlined
def _holds_royal(tables: Tables, position: Position) -> bool:
    for kind in range(tables.types):
        piece = tables.cells[tables.sides[position.turn].drop_cells[kind]]
        if piece.royal_up_to and (piece.unlimited or position.hands[position.turn, kind]):
            return True
    return False


@kernel
def find_candidates(tables: Tables, position: Position, moves: Moves) -> None:
    """Fill `moves`, with the attack maps and whether the mover is in check."""
    us = position.turn + 0
    royals = royal_squares(tables, position, us)
    drops = tables.sides[us].drops
    careful = tables.careful or size(royals) > 1 or (drops and _holds_royal(tables, position))
    king = nothing() if careful else royals

    moves.count = 0
    clear_attacks(tables, moves)
    find_threats(tables, position, king, moves)
    add_piece_moves(tables, position, king, moves)
    if drops:
        _add_drops(tables, position, moves)
    if careful:
        moves.in_check = in_check(tables, position, us)
        if tables.duple_check:
            royals = read(position.royals) & read(position.pieces[us])
        delicate = read(tables.board) if moves.in_check else lines_to(tables, position, royals)
        _keep_safe(tables, position, 0, delicate, moves)

    # These two move a second piece, so pins never tell whether they are safe.
    start = moves.count
    if read(position.passed):
        add_en_passant(tables, position, moves)
    if (
        read(position.castlers) & read(position.pieces[us])
        and position.move_number >= tables.castling_from_move
    ):
        _add_castling(tables, position, moves)
    if moves.count > start:
        _keep_safe(tables, position, start, read(tables.board), moves)


@kernel
def forget_unusable_passing(position: Position, moves: Moves) -> None:
    """Keep only the passed squares on which a capture is legal, so that positions compare equal."""
    usable = nothing()
    for index in range(moves.count):
        if moves.list[index] & EN_PASSANT:
            usable |= only(target_of(moves.list[index]))
    write(position.passed, usable)
    if not usable:
        position.passer = 0
