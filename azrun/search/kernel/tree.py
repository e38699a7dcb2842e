"""The arrays of a search, and the network that guides it.

Values run from -1 to 1. A node's value is its mover's, and so are the values of its edges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.networks.fast.kernel.features import MAX_FEATURES, SIGHT
from azrun.networks.fast.kernel.move_features import MOVE_FIELDS
from azrun.networks.fast.kernel.vectors import GROUP
from variants.kernel.records import MAX_MOVES, POSITION, Moves, Record, Tables, record

VALUE_UNITS = 16
EDGES_PER_NODE = 256  # on average. A search that runs out stops growing, and still answers

# The ResNet's trees have these fields too, so that one search serves both networks.
NODE_FIELDS = (
    ("key", np.int64),  # its entry in the history
    ("weight", np.float64),  # of all that its value is the mean of
    ("first_edge", np.uint32),
    ("end_edge", np.uint32),
    ("visits", np.float32),
    ("value", np.float32),  # the mean over its visits, or the proven value
    ("draw", np.float32),  # the same, of the probability of a draw
    ("unproven_edges", np.int32),
    ("plies_to_end", np.int32),  # if proven
    ("proven", np.bool_),
    ("has_priors", np.bool_),
    ("position", POSITION),
)
NODE = record(*NODE_FIELDS, ("sight", SIGHT), ("instinct", np.float32))  # the network's own value

EDGE = record(
    ("move", np.int32),
    ("child", np.uint32),  # 0 until it is visited
    ("prior", np.float32),
    ("visits", np.float32),
    ("value", np.float32),  # the child's, negated
    ("kind", np.uint16),  # see `hindsight`
    ("lost", np.bool_),  # proven so
)

TALLY_FIELDS = (
    ("nodes", np.int64),
    ("edges", np.int64),
    ("root_ply", np.int64),
    ("simulations", np.int64),  # over all searches
    ("random", np.uint64),
    ("prior_power", np.float32),
    ("published", np.bool_),  # select, average and choose as AlphaZero does
)
TALLY = record(*TALLY_FIELDS)

# What the network was shown last.
SHOWN = record(
    ("count", np.int64),
    ("features", np.int32, MAX_FEATURES),
    *MOVE_FIELDS,
    ("products", np.float32, MAX_MOVES + GROUP),
)


class Network(NamedTuple):
    """The fast network. Integers are in units of `vectors.ONE`."""

    rows: NDArray[np.int16]  # (inputs, width). The first three sums also go straight to the outcome
    hidden: NDArray[np.int16]  # (VALUE_UNITS, width)
    head: NDArray[np.float32]  # (VALUE_UNITS, 4): a unit's weights to win, draw and loss; its bias
    policy: NDArray[np.int16]  # (policy rows, width)
    biases: NDArray[np.float32]


class Tree(NamedTuple):
    """All that a search reads and writes. Node 0 is the root."""

    tables: Tables
    layout: Record
    tally: Record
    moves: Moves
    shown: Record
    network: Network
    nodes: NDArray[np.void]
    edges: NDArray[np.void]
    bodies: NDArray[np.int16]  # (nodes, width): kept until the node needs its priors
    line: NDArray[np.uint32]  # the edges of the current simulation
    history: NDArray[np.int64]  # of the game, and then of the current simulation
