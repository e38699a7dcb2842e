"""What the policy is shown of each move. Play and training both use this.

A move has two rows, which no other move of its position shares, and two biases. All four go by the
form of the piece, and by:

0. the origin, or that it is dropped
1. the target, or the wing that it castles on
2. the victim, its own state at the target, and whether it checks
3. both its states, and how many pieces it then threatens that are loose, or of a higher rank
"""

import numpy as np

from azrun.kernel.jit import inlined, int64
from azrun.networks.fast.kernel.features import STATES, state_of
from azrun.networks.fast.kernel.vectors import GROUP
from variants.kernel.attacks import attacks_from, cell_at, occupied_squares
from variants.kernel.encoding import CASTLING, DROP, EN_PASSANT, cell_of, origin_of, target_of
from variants.kernel.records import MAX_MOVES, MAX_TYPES, Position, Record, Tables
from variants.kernel.squares import SQUARES, first, nothing, read, rest, size, write

ROWS, COLUMNS = 2, 4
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
    write(inputs.attacks[number], attacks_from(tables, cell_of(move), target_of(move), others))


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
