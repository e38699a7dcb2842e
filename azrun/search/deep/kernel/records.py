"""The arrays of a deep search.

A score is the mover's, in units of 1 / `SCALE` of the log-odds of its expected result. So margins
mean the same in every game, and no piece has a value. The frame at each height of the stack has its
position and moves in the tree's node of that number.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from azrun.kernel.jit import Records, inlined
from variants.kernel.records import Record, record

SCALE = 200
MATE = 30_000  # less the plies from the root
PROVEN = MATE - 1_000  # no score beyond this rests on the network, on pruning or on the path
SURE = 5_000  # a win by repetition or the clock, which holds only after the moves that led to it
NO_SCORE = -32_000
_SUREST = 0.999_99

HEIGHT = 96  # of the stack
DEEPEST = 60
LONGEST_LINE = 32
SLOTS = 1 << 14  # of each history
CORRECTIONS = 3


class Stage(IntEnum):
    """What a frame waits for."""

    OPENING = 0
    NULL_MOVE = 1
    SINGULAR = 2  # the same position, without the table's move
    REDUCED = 3
    SCOUT = 4  # at full depth, with an empty window
    FULL = 5


class Style(NamedTuple):
    """Margins are scores and depths are plies. A *gap* is a move's log-prior below the best."""

    window: float  # of aspiration
    # Futility: a node is given up where its value lies so far above beta, or a move below alpha.
    above: float
    above_per_ply: float
    above_if_rising: float  # less, if the value is higher than two plies ago
    above_depth: float
    below: float
    below_per_ply: float
    # The null move.
    null_moves: float  # that the mover must have, lest it be in zugzwang
    null_reduction: float
    null_share: float  # of the depth
    # Late moves are pruned, or else reduced.
    gap: float
    gap_per_ply: float
    moves: float
    moves_per_square: float  # of the depth
    reduction: float
    reduction_by_gap: float
    reduction_by_gap_and_depth: float
    reduction_by_count: float
    reduction_off_line: float  # more, outside the principal variation
    reduction_at_cut: float  # more, where a cutoff is expected
    # Extensions.
    obvious: float  # a move that has all of the prior costs this much less than a ply
    singular_depth: float
    singular_margin: float  # for each ply
    singular: float
    # Quiescence.
    quiet_depth: float
    quiet_margin: float
    sacrifice: float  # ranks that it may give up by a capture
    # Histories.
    history: float  # its weight beside the log-prior
    replies: float
    follow_ups: float
    history_rate: float
    correction_rate: float
    by_last_move: float
    by_last_two: float
    by_material: float


ENTRY = record(
    ("check", np.int32),  # the part of the key that its place does not tell
    ("move", np.int32),
    ("score", np.int16),
    ("raw", np.int16),  # the network's
    ("quarters", np.uint8),  # of depth
    ("bound", np.uint8),
    ("age", np.uint8),
    ("prior", np.uint8),  # the move's, of 255
)

FRAME = record(
    ("key", np.int64),
    *((name, np.int64) for name in ("stage", "ply", "alpha", "beta", "first_alpha", "best")),
    *((name, np.int64) for name in ("raw", "static", "table_move", "table_score", "best_move")),
    *((name, np.int64) for name in ("excluded", "move", "tried", "next_edge", "length")),
    ("kind", np.int64),  # of the move in hand; 0 for the null move
    ("before", np.int64, 2),  # the kinds of the last two moves
    ("corrections", np.int64, CORRECTIONS),  # their slots
    *((name, np.float32) for name in ("depth", "child_depth", "extension", "draw")),
    *((name, np.float32) for name in ("prior", "best_prior", "table_prior", "top")),
    *((name, np.bool_) for name in ("on_line", "expects_cut", "forced", "quiescent")),
    *((name, np.bool_) for name in ("has_value", "is_ordered", "tries_null", "tries_singular")),
    ("line", np.int32, LONGEST_LINE),
)

# By the order of the legal moves.
ROOT_MOVE = record(
    ("move", np.int64),
    ("nodes", np.int64),
    ("score", np.int64),  # NO_SCORE unless it is among the best lines
    ("round", np.int64),  # in which it got that
    ("searched", np.int64),  # the latest round in which it was
    ("length", np.int64),
    ("prior", np.float32),
    ("draw", np.float32),
    ("allowed", np.bool_),
    ("line", np.int32, LONGEST_LINE),
)

STATE = record(
    ("nodes", np.int64),
    ("height", np.int64),  # -1 between two rounds
    ("round", np.int64),  # one search of the root, at some depth and window
    ("depth", np.int64),  # the last that was completed
    ("score", np.int64),  # at that depth
    ("deepest", np.int64),
    ("window", np.int64),
    ("lines", np.int64),  # root moves that get a score
    ("best", np.int64),  # among the root moves
    ("current", np.int64),
    ("generated", np.int64),  # the height whose moves the tree's scratch holds
    ("age", np.int64),
    ("finished", np.bool_),
    ("style", record(*((name, np.float32) for name in Style._fields))),
    ("histories", np.float32, (3, SLOTS)),  # of a move: alone, as a reply, and as a follow-up
    ("corrections", np.float32, (CORRECTIONS, SLOTS)),
)


class Stack(NamedTuple):
    state: Record
    frames: Records
    root_moves: Records
    table: Records  # a power of two of entries


@inlined
def score_of(value: float) -> int:
    value = min(max(value, -_SUREST), _SUREST)
    score = round(SCALE * math.log((1 + value) / (1 - value)))
    return min(max(score, -SURE // 2), SURE // 2)  # even if a broken network gives NaN
