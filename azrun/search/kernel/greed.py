"""What a one-move material grabber sees."""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import entry
from variants.kernel.play import play
from variants.kernel.records import Position, Tables, scratch_like


@entry
def material_after(tables: Tables, position: Position, move: int, worth: NDArray[np.int64]) -> int:
    """The mover's lead in material after a move, given the worth of each piece type."""
    after, us, lead = scratch_like(position), position.turn, 0
    play(tables, position, move, after)
    for kind in range(tables.types):
        ours = after.counts[us, kind] + after.hands[us, kind]
        lead += worth[kind] * (ours - after.counts[1 - us, kind] - after.hands[1 - us, kind])
    return lead
