"""The arrays of many searches that wait for one network.

A search lives in a *slot*. Its tree has the fields that `azrun.search.kernel` asks for.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import Records
from azrun.search.kernel.tree import NODE_FIELDS, STATE_FIELDS
from variants.kernel.records import MAX_CELLS, MAX_SQUARES, MAX_TYPES, Moves, Record, Tables, record


class Stage(IntEnum):
    IDLE = 0
    MOVING = 1  # a new node waits for its position: the one before it, after the state's move
    PLANTED = 2  # it has its position, and waits for the rules' verdict
    WAITING = 3  # for the network's opinion of it
    SEARCHING = 4


class Method(IntEnum):
    BEST_MOVE = 0
    EACH_MOVE = 1
    GAME = 2  # a whole game of self-play


NODE = record(*NODE_FIELDS)

SEARCH_STATE = record(
    *STATE_FIELDS,
    ("stage", np.int64),
    ("method", np.int64),
    ("budget", np.int64),  # simulations, in all or for each move
    ("done", np.int64),
    ("chosen", np.int64),  # the root edge that the search ended on
    # The newest node, which at depth 0 is the root, and where the batch has it and its moves.
    ("leaf", np.int64),
    ("depth", np.int64),
    ("move", np.int64),
    ("row", np.int64),
    ("first_pick", np.int64),
    # Sequential halving.
    ("contenders", np.int64),
    ("at_first", np.int64),
    ("turn", np.int64),
    ("turns", np.int64),
    # A game.
    ("game", np.int64),
    ("random_plies", np.int64),  # -1 until it is drawn
    ("samples", np.int64),
    ("raw_value", np.float64),  # the network's own value of the root
    ("white_score", np.float64),  # -1 if it was cut off
)

# How positions and moves are numbered. `azrun.networks.resnet.planes` fills it in.
ENCODING = record(
    ("squares", np.int64),
    ("history", np.int64),
    ("repetitions", np.int64),
    ("hand_count", np.int64),
    ("move_planes", np.int64),
    ("no_step", np.int64),  # the column of `planes` for a move that goes nowhere
    ("castling", np.bool_),
    ("clock", np.bool_),
    ("checks", np.bool_),
    ("passing", np.bool_),
    ("wall", np.int64),  # in place of a cell
    # The first of each among a row's numbers, or 0.
    *((name, np.int64) for name in ("turn", "passes", "lead", "count", "gates")),
    ("hand_types", np.int8, MAX_TYPES),
    ("views", np.int8, (2, MAX_SQUARES)),  # by mover
    ("places", np.int16, MAX_SQUARES),  # of a seen square, such that each step has one difference
    ("promotions", np.int8, (MAX_CELLS, MAX_CELLS)),  # by moving and arriving cell; 0: plain
    ("planes", np.int16, (MAX_TYPES + 2, 4 * MAX_SQUARES)),  # by promotion and step
    ("drop_planes", np.int16, MAX_CELLS),  # by cell: with passes and walls
    ("gate_planes", np.int64, MAX_TYPES),  # added to the move's own
    ("castling_planes", np.int16, 2),  # -1: the plane of the step from king to rook
)
PASSED = 1  # in place of a cell: a square on which a piece can be taken en passant


class Slot(NamedTuple):
    tables: Tables
    encoding: Record
    moves: Moves
    state: Record
    nodes: Records
    edges: Records
    line: NDArray[np.uint32]
    history: NDArray[np.int64]
    past: Records  # the positions before the root, each at its ply modulo the length
    contenders: Records
    spare: NDArray[np.float32]
    played: NDArray[np.int32]  # the game's moves
    outcomes: NDArray[np.float32]  # the game's value targets
    movers: NDArray[np.int8]


class Trees(NamedTuple):
    """The same with a row for each slot. The first three are shared, as arrays of one."""

    tables: Records
    encoding: Records
    moves: Records
    state: Records
    nodes: Records
    edges: Records
    line: NDArray[np.uint32]
    history: NDArray[np.int64]
    past: Records
    contenders: Records
    spare: NDArray[np.float32]
    played: NDArray[np.int32]
    outcomes: NDArray[np.float32]
    movers: NDArray[np.int8]


# How much of each array of `Output` a step has filled.
COUNTS = record(*((name, np.int64) for name in ("leaves", "picks", "samples", "moves", "finished")))


class Output(NamedTuple):
    """What one step gives. A slot adds at most one leaf and one sample."""

    counts: Records
    leaves: NDArray[np.uint8]  # a row for each
    picks: NDArray[np.int64]  # for each legal move, its place in the batch's flattened policy
    samples: NDArray[np.uint8]  # the rows of positions that self-play has searched
    games: NDArray[np.int32]  # by sample
    move_counts: NDArray[np.int32]  # by sample
    moves: NDArray[np.int32]  # (moves, 2): its place in the policy, and its target
    finished: NDArray[np.int64]  # slots
