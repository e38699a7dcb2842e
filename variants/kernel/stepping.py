"""One step of a `Board`, as a single call into compiled code.

Records travel as arrays of one. Passed bare, a record is described field by field on every call,
which takes far longer than generating the moves.
"""

import numpy as np
from numpy.typing import NDArray

from variants.kernel.draws import History, adjudicate
from variants.kernel.generate import generate
from variants.kernel.jit import entry
from variants.kernel.play import play

Boxed = NDArray[np.void]


def boxed(record: np.void) -> Boxed:
    """The array of one that holds `record`, or a copy in such an array."""
    owner = record.base
    if isinstance(owner, np.ndarray) and owner.shape == (1,) and owner.dtype == record.dtype:
        return owner
    return np.array([record])


@entry
def step(
    tables: Boxed, before: Boxed, move: int, after: Boxed, history: History, ply: int, moves: Boxed
) -> tuple[int, bool, int, float, int, float]:
    """Play `move` into `after`, unless `ply` is 0, and list the legal moves of `after`.

    Returns their count, whether the mover is in check, and the ending with White's score: first
    without the draw rules, then with them.
    """
    if ply:
        play(tables[0], before[0], move, after[0])
    found = moves[0]
    generate(tables[0], after[0], found)
    ending, white_score = found.ending, found.white_score
    adjudicate(tables[0], after[0], history, ply, found)
    return found.count, bool(found.in_check), ending, white_score, found.ending, found.white_score
