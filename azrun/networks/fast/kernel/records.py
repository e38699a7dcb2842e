"""The arrays of the fast network, and of a search that it guides."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.networks.fast.kernel.features import ATTACK_MAPS, MAX_FEATURES
from azrun.networks.fast.kernel.move_features import MOVE_FIELDS
from azrun.networks.fast.kernel.vectors import GROUP
from azrun.search.kernel.tree import NODE_FIELDS, STATE_FIELDS
from variants.kernel.records import MAX_MOVES, Moves, Record, Tables, record

VALUE_UNITS = 16
NODE = record(*NODE_FIELDS, ("maps", ATTACK_MAPS), ("raw_value", np.float32))
SEARCH_STATE = record(*STATE_FIELDS)

# What the network was shown last.
INPUTS = record(
    ("count", np.int64),
    ("features", np.int32, MAX_FEATURES),
    *MOVE_FIELDS,
    ("products", np.float32, MAX_MOVES + GROUP),
)


class Layers(NamedTuple):
    """The fast network. Integers are in units of `vectors.ONE`."""

    rows: NDArray[np.int16]  # (inputs, width). The first three sums also go straight to the outcome
    hidden: NDArray[np.int16]  # (VALUE_UNITS, width)
    head: NDArray[np.float32]  # (VALUE_UNITS, 4): a unit's weights to win, draw and loss; its bias
    policy: NDArray[np.int16]  # (policy rows, width)
    biases: NDArray[np.float32]


class FastTree(NamedTuple):
    """A `Tree`, with the network."""

    tables: Tables
    layout: Record
    state: Record
    moves: Moves
    inputs: Record
    network: Layers
    nodes: NDArray[np.void]
    edges: NDArray[np.void]
    bodies: NDArray[np.int16]  # (nodes, width): kept until the node needs its priors
    line: NDArray[np.uint32]  # the edges of the current simulation
    history: NDArray[np.int64]  # of the game, and then of the current simulation
