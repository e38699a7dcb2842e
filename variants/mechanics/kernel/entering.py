"""Pieces that enter from the hand in special ways: through gates, or to set up an army."""

from variants.kernel.candidates import is_safe
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    GATE_AT_ROOK,
    GATE_SHIFT,
    cell_of,
    gated_type,
    origin_of,
    target_of,
)
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import change_hand, put
from variants.kernel.records import Moves, Position, Tables
from variants.kernel.squares import contains, first, last, nothing, only, read, rest, size, write
from variants.mechanics.kernel.compass import empty_squares


@inlined
def _can_enter(tables: Tables, position: Position, kind: int) -> bool:
    piece = tables.cells[tables.sides[position.turn].drop_cells[kind]]
    return bool(position.hands[position.turn, kind] or piece.unlimited)


@kernel
def add_gatings(tables: Tables, position: Position, moves: Moves) -> None:
    side = tables.sides[position.turn]
    for index in range(moves.count):
        move = moves.list[index] + 0
        gates = nothing() if move & DROP else only(origin_of(move))
        if move & CASTLING:
            wing = int(target_of(move) > origin_of(move))
            landings = only(side.castling_king_to[wing] + 0) | only(side.castling_rook_to[wing] + 0)
            gates = (gates | only(target_of(move))) & ~landings
        gates &= read(position.gates)
        while gates:
            gate, gates = first(gates), rest(gates)
            for kind in range(tables.types):
                gating = move | kind + 1 << GATE_SHIFT | GATE_AT_ROOK * (gate != origin_of(move))
                piece = tables.cells[side.drop_cells[kind]]
                is_doubtful = tables.careful or piece.royal_up_to != 0
                if (
                    _can_enter(tables, position, kind)
                    and contains(read(piece.drop_region), gate)
                    and (not is_doubtful or is_safe(tables, position, gating))
                ):
                    moves.list[moves.count] = gating
                    moves.count += 1


@kernel
def use_gates(tables: Tables, before: Position, move: int, position: Position) -> None:
    us, kind = before.turn + 0, gated_type(move)
    gates = read(before.gates) & ~only(origin_of(move)) & ~only(target_of(move))
    gates &= ~(read(before.pieces[0]) ^ read(position.pieces[0]))
    gates &= ~(read(before.pieces[1]) ^ read(position.pieces[1]))
    if kind >= 0:
        gate = target_of(move) if move & GATE_AT_ROOK else origin_of(move)
        change_hand(tables, position, us, kind, -1)
        put(tables, position, tables.sides[us].drop_cells[kind] + 0, gate)
    has_more = tables.sides[us].captures_to_hand
    for other in range(tables.types):
        has_more |= _can_enter(tables, position, other)
    write(position.gates, gates if has_more else gates & ~read(position.pieces[us]))


@kernel
def grant_castling(tables: Tables, position: Position, dropped: int) -> None:
    """To a king on its square and a rook in a corner, if one of them has just been dropped."""
    us, rules = position.turn + 0, tables.mechanics
    king, ours = rules.dropped_king[us], read(position.pieces[us])
    if (
        not contains(ours, king)
        or tables.cells[position.cells[king]].type != rules.castling_kings[us]
    ):
        return
    rank = read(tables.rank_of[king])
    for rook in (first(rank), last(rank)):
        is_rook = rules.castling_rooks[us] >> tables.cells[position.cells[rook]].type & 1
        if is_rook and rook != king and contains(ours, rook) and dropped in (king, rook):
            write(position.castlers, read(position.castlers) | only(king) | only(rook))
            position.castling_king[us] = king


@kernel
def keeps_colours_even(tables: Tables, position: Position, move: int) -> bool:
    """Whether, after this drop, the pieces that must stand on both colours still can."""
    us, target, light = position.turn + 0, only(target_of(move)), read(tables.light)
    for kind in range(tables.types):
        if not tables.mechanics.on_both_colours >> kind & 1:
            continue
        total = position.counts[us, kind] + position.hands[us, kind]
        pieces, alike = read(position.pieces[us]), nothing()
        while pieces:
            square, pieces = first(pieces), rest(pieces)
            alike |= (
                only(square) if tables.cells[position.cells[square]].type == kind else nothing()
            )
        if tables.cells[cell_of(move)].type == kind:
            if size(alike & (light if light & target else ~light)) >= (total + 1) // 2:
                return False
        elif position.hands[us, kind]:
            region = read(tables.cells[tables.sides[us].drop_cells[kind]].drop_region)
            room = alike | region & empty_squares(tables, position) & ~target
            if min(size(room & light), size(room & ~light)) < total // 2:
                return False
    return True
