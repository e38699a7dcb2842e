"""The arrays of a proof search.

It asks whether the *attacker* can force a score above the *bar* within some plies. An answer is the
plies that this takes at most, or one of the three below.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import Records
from variants.kernel.records import MAX_CELLS, MAX_SQUARES, record
from variants.kernel.squares import SQUARES

OPEN = -1  # not known yet
HORIZON = -2  # not within these plies
REFUTED = -3  # not in any number

DEEPEST = 1000
FOREVER = DEEPEST + 1
BUCKET = 4  # entries, which fill a cache line
HINT = 0xFFFF  # the bits of a move that the table keeps
LONGEST_ROW = 12
DIRECTIONS = 4

ENTRY = record(
    ("key", np.int64),
    ("hint", np.uint16),
    ("won", np.int16),  # within so many plies; 0: not known
    ("safe", np.int16),  # not won within so many
    ("work", np.uint16),  # the nodes that it took, as far as they fit
)

FRAME = record(
    *((name, np.int64) for name in ("key", "depth", "first_node")),
    *((name, np.int64) for name in ("untried", "move", "killer")),
    ("answer", np.int64),  # if no untried move changes it
    ("threats", SQUARES, 2),  # where each side would complete a row
    ("row_keys", np.int64, 2),  # of the position, and of its mirror image
)

# A window is a set of squares that would make a row.
ROWS = record(
    ("windows", SQUARES, DIRECTIONS * MAX_SQUARES),
    ("through", SQUARES, (MAX_SQUARES, DIRECTIONS * LONGEST_ROW)),
    ("lower", SQUARES),  # the lower square of each pair, when files are paired from the top
    ("window_count", np.int64),
    ("through_count", np.int64, MAX_SQUARES),
    ("mirror", np.int64, MAX_SQUARES),
    # All that matters is which squares are full, and which windows each side has blocked.
    ("square_keys", np.int64, (MAX_SQUARES, 2)),
    ("block_keys", np.int64, (2, MAX_SQUARES, DIRECTIONS * LONGEST_ROW, 2)),  # as `through`
    # What a move is worth, for their order.
    ("building", np.int64, LONGEST_ROW),  # in a window with so many of the mover's pieces alone
    ("blocking", np.int64, LONGEST_ROW),  # or of the opponent's
    ("threatening", np.int64, (2, MAX_SQUARES)),
    ("spoiling", np.int64),  # below its own threat, which can then be blocked
)

STATE = record(
    *((name, np.int64) for name in ("attacker", "salt", "nodes", "height", "ply", "answer")),
    ("bar", np.float64),  # in White's score
    ("least_win", np.float64),  # the attacker's worst ending above the bar so far, likewise
    # What the rules allow: see `shortcuts`.
    *((name, np.bool_) for name in ("needs_check", "needs_clock", "needs_history")),
    *((name, np.bool_) for name in ("only_rows", "follow_up")),
    ("rows", ROWS),
    ("cutoffs", np.int64, (MAX_CELLS, MAX_SQUARES)),  # the history heuristic
)


class Stack(NamedTuple):
    state: Records  # of one
    generated: Records  # of one `MOVES`
    frames: Records  # by height, as are the next two
    positions: Records
    moves: NDArray[np.int64]  # those untried, each with its priority in the upper half
    history: NDArray[np.int64]
    table: Records  # a power of two of buckets
