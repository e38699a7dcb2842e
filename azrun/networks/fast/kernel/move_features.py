"""What the policy is shown of each move. Play and training both use this.

A move has two rows, which no other move of its position shares, and two biases. All four go by the
form of the piece, and by:

0. the origin, or that it is dropped
1. the target, or the wing that it castles on
2. the victim, its own state at the target, and whether it checks
3. both its states, and how many pieces it then threatens that are loose, or of a higher rank

A move that gates has the entering piece's form in its first row. Passes and walls, which no piece
makes, have the rows and biases that follow all those.
"""

import numpy as np

from azrun.kernel.jit import inlined, int64, kernel
from azrun.networks.fast.kernel.features import STATES, state_of
from azrun.networks.fast.kernel.vectors import GROUP
from variants.kernel.attacks import attacks_from, cell_at, occupied_squares
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    EN_PASSANT,
    GATE_AT_ROOK,
    GATING,
    WALL,
    cell_of,
    gated_type,
    origin_of,
    target_of,
)
from variants.kernel.records import MAX_MOVES, MAX_TYPES, Position, Record, Tables
from variants.kernel.squares import SQUARES, first, nothing, read, rest, size, write

ROWS, COLUMNS = 2, 4
OTHER_ROWS, OTHER_BIASES = 3, 2 + 2 * STATES  # besides a row for a wall on each square
THREATS = 3  # counts, of which the last stands for all higher ones

MOVE_FIELDS = (
    ("prey", SQUARES, MAX_TYPES),  # by rank: the enemies that such a piece would threaten
    ("attacks", SQUARES, MAX_MOVES),  # of each move's piece, once it has arrived
    ("moves", np.uint16, (MAX_MOVES + GROUP, COLUMNS)),
)


@inlined
def find_prey(tables: Tables, position: Position, maps: Record, inputs: Record) -> None:
    for rank in range(tables.ranks_of_pieces):
        write(inputs.prey[rank], nothing())
    pieces = read(position.pieces[~position.turn & 1]) & ~read(position.royals)
    prey = pieces & read(maps.loose)
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        slot = inputs.prey[tables.cells[cell_at(position, square)].rank & MAX_TYPES - 1]
        write(slot, read(slot) | read(tables.single[square]))
    for rank in range(tables.ranks_of_pieces - 1, -1, -1):
        equals = read(inputs.prey[rank])
        write(inputs.prey[rank], prey)
        prey |= equals


@inlined
def find_attacks(
    tables: Tables, position: Position, move: int, inputs: Record, number: int
) -> None:
    """In a short loop of its own, many moves' tables can be on their way from memory at once."""
    others = occupied_squares(position) & ~read(tables.single[origin_of(move)])
    attacks = attacks_from(tables, position, cell_of(move), target_of(move), others)
    write(inputs.attacks[number], attacks)


@kernel
def _encode_rare(
    tables: Tables, layout: Record, position: Position, maps: Record, move: int, inputs: Record,
    number: int,
) -> None:  # fmt: skip
    """Correct the entry of a gating, a pass or a wall. A wall's biases go by who attacks it."""
    squares, forms, moves, target = layout.squares, layout.forms, inputs.moves, target_of(move)
    view = layout.views[position.turn, maps.mirrored]
    if move & GATING:
        form = (tables.sides[0].drop_cells[gated_type(move)] >> 1) - 1
        gate = target if move & GATE_AT_ROOK else origin_of(move)
        moves[number, 0] = form * (squares + 1) + int64(view[gate])
        return
    rows, is_wall = forms * (2 * squares + 3), cell_of(move)
    biases = forms * STATES * (2 * (forms + 2) + THREATS * STATES)
    moves[number, 0] = rows + is_wall
    moves[number, 1] = rows + (OTHER_ROWS + int64(view[target]) if is_wall else 2)
    for owner in range(2):
        cover = 1 + min(int64(maps.cover[owner, target]), STATES - 1) if is_wall else 0
        moves[number, ROWS + owner] = biases + owner * (1 + STATES) + cover


@inlined
def encode_move(
    tables: Tables, layout: Record, position: Position, maps: Record, move: int, inputs: Record,
    number: int,
) -> None:  # fmt: skip
    """Fill in `inputs.moves[number]`, after `find_prey` and `find_attacks`."""
    us, mirrored = position.turn & 1, maps.mirrored & 1
    squares, forms = layout.squares, layout.forms
    origin, target, arriving = origin_of(move), target_of(move), cell_of(move)
    mover, taken = cell_at(position, origin), cell_at(position, target)
    victim = forms + 1 if (taken != 0) & (taken & 1 == us) else taken >> 1  # one of its own side
    seen_from = int64(layout.views[us, mirrored, origin])
    seen_to = int64(layout.views[us, mirrored, target])
    before = state_of(tables, mover, maps.cover[1, origin], maps.cover[0, origin])
    # If one of the attacks on the target is the mover's own, it takes two to defend it.
    guards = 2 if read(tables.reach[mover, origin].threats) & read(tables.single[target]) else 0
    if move & (DROP | CASTLING | EN_PASSANT):
        if move & DROP:
            mover, seen_from, before, guards = arriving, squares, 0, 0
        elif move & CASTLING:
            seen_to, victim, guards = squares + int(target > origin), 0, 0
        else:
            victim = cell_at(position, position.passer) >> 1
    after = state_of(tables, mover, maps.cover[1, target], maps.cover[guards, target])

    attacks, form = read(inputs.attacks[number]), (mover >> 1) - 1
    checks = 1 if attacks & read(position.royals) & read(position.pieces[us ^ 1]) else 0
    prey = read(inputs.prey[tables.cells[arriving].rank & MAX_TYPES - 1])
    threats = min(size(attacks & prey), THREATS - 1)

    moves, safety = inputs.moves, forms * (forms + 2) * STATES * 2
    moves[number, 0] = form * (squares + 1) + seen_from
    moves[number, 1] = forms * (squares + 1) + ((arriving >> 1) - 1) * (squares + 2) + seen_to
    moves[number, 2] = ((form * (forms + 2) + victim) * STATES + after) * 2 + checks
    moves[number, 3] = safety + ((form * THREATS + threats) * STATES + before) * STATES + after
    if move & GATING or arriving <= WALL:
        _encode_rare(tables, layout, position, maps, move + 0, inputs, number)
