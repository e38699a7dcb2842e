"""The kernels that `Board` calls."""

import numpy as np
from numpy.typing import NDArray

from variants.kernel.attacks import in_check
from variants.kernel.draws import History, adjudicate
from variants.kernel.generate import generate
from variants.kernel.jit import entry
from variants.kernel.play import play
from variants.kernel.records import Moves, Position, Tables


@entry
def is_in_check(tables: Tables, position: Position, side: int) -> bool:
    return in_check(tables, position, side)


@entry
def perft(
    tables: Tables, positions: NDArray[np.void], lists: NDArray[np.void], history: History
) -> int:
    """Count the lines of `len(lists)` moves from `positions[0]`. The arrays are a stack."""
    leaves, depth, deepest, is_new = 0, 0, len(lists) - 1, True
    while depth >= 0:
        moves: Moves = lists[depth]
        if is_new:
            generate(tables, positions[depth], moves)
            if tables.mechanics.superko:
                adjudicate(tables, positions[depth], history, depth, moves)
        is_new = depth < deepest and moves.count > 0
        if is_new:
            moves.count -= 1
            play(tables, positions[depth], moves.list[moves.count] + 0, positions[depth + 1])
            depth += 1
        else:
            leaves += moves.count
            depth -= 1
    return leaves
