"""The arrays of a tablebase.

A *table* has a value for each placement of some men, with each side to move. A value is the
mover's: `WIN` less the plies to the end, the negative of that for a loss, or 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import Records
from variants.kernel.records import MAX_SQUARES, MOVES, POSITION, record
from variants.kernel.squares import SQUARES

MOST_MEN = 4
WIN = 30_000
ILLEGAL = -WIN - 1
PASSING = -1  # in place of a count of moves: one of them allows a capture en passant
CELL_BITS = 7

# Symmetry takes the first man to one of the table's `homes`, and the others along with it.
TABLE = record(
    ("material", np.int64),  # the cells, `CELL_BITS` each
    ("men", np.int64),
    ("start", np.int64),  # among the values
    ("size", np.int64),  # for one side to move
    ("playable", np.int64),  # positions with White to move and the game not over, images included
    ("longest", np.int64),  # plies of any value so far
    ("cells", np.int64, MOST_MEN),  # from the highest
    ("strides", np.int64, MOST_MEN),
    ("standing", SQUARES, MOST_MEN),  # where each man can be
    ("origins", SQUARES, (MOST_MEN, MAX_SQUARES)),  # of its plain moves to a square, if unblocked
    ("home_squares", SQUARES),
    ("homes", np.int64, MAX_SQUARES),
    ("images", SQUARES, MAX_SQUARES),  # of a home
    # By the first man's square:
    ("home_number", np.int64, MAX_SQUARES),
    ("homewards", np.int8, (MAX_SQUARES, MAX_SQUARES)),
    ("outwards", np.int8, (MAX_SQUARES, MAX_SQUARES)),
)

SCRATCH = record(
    ("positions", POSITION, 3),  # one, and two plies after it
    ("moves", MOVES, 2),
    ("squares", np.int64, MOST_MEN),  # of the men in the first
    ("image", np.int64, MOST_MEN),
    ("sorted", np.int64, MOST_MEN),
    ("best_move", np.int64),
)


class Base(NamedTuple):
    directory: Records  # of tables
    values: NDArray[np.int16]
    unknown: NDArray[np.int16]  # for the table in hand: each position's moves that lack a value
    scratch: Records  # of one
