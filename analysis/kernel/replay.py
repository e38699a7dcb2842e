"""One game under its own rules: its moves' codes, its branching and its material."""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from analysis.kernel.jit import entry, inlined
from variants.kernel.draws import History
from variants.kernel.encoding import CELL_SHIFT, DROP, EN_PASSANT, PROMOTION
from variants.kernel.records import Moves, Position
from variants.kernel.stepping import Boxed, step

Numbers = NDArray[np.int64]


@register_jitable(forceinline=True, _nrt=False)
def spelling(move: int) -> int:
    """The part of a move's code that its text fixes in any position."""
    return move if move & (DROP | PROMOTION) else move & ~(127 << CELL_SHIFT | EN_PASSANT)


@inlined
def _spelt(moves: Moves, wanted: int) -> int:
    for index in range(moves.count):
        move: int = moves.list[index] + 0
        if spelling(move) == wanted:
            return move
    return 0


@inlined
def _count_material(position: Position, material: Numbers, row: int) -> bool:
    """Fills the row, and tells whether it differs from the one before."""
    changed = row == 0
    for side in range(2):
        for kind in range(material.shape[2]):
            count = position.counts[side, kind] + position.hands[side, kind]
            material[row, side, kind] = count
            changed = changed or material[row - 1, side, kind] != count
    return changed


@entry
def replay(
    tables: Boxed,
    before: Boxed,
    after: Boxed,
    history: History,
    moves: Boxed,
    codes: Numbers,
    first_counted: int,
    material: Numbers,
    lengths: Numbers,
) -> tuple[int, int, int]:
    """Play `codes` from `before`. They come as spellings, and are left as whole codes.

    From the ply `first_counted` on, each stretch of equal material gets a row of `material`
    (stretches × sides × types) and its plies in `lengths`. Returns the plies played, the sum of
    their legal moves, and the stretches. It stops at a move that is none of those left in `moves`.
    """
    legal = stretches = 0
    step(tables, before, np.int64(0), before, history, np.int64(0), moves)  # type: ignore[arg-type]
    for ply in range(len(codes)):
        move = _spelt(moves[0], spelling(codes[ply]))
        if not move:
            return ply, legal, stretches
        codes[ply] = move
        legal += moves[0].count
        if ply >= first_counted:
            if _count_material(before[0], material, stretches):
                lengths[stretches] = 0
                stretches += 1
            lengths[stretches - 1] += 1
        step(tables, before, move, after, history, ply + 1, moves)
        before, after = after, before
    return len(codes), legal, stretches
