"""The arrays of a tree search. Node 0 is the root.

Values run from -1 to 1. A node's value is its mover's, and so are the values of its edges.
"""

from typing import Any, TypeAlias

import numpy as np

from variants.kernel.records import POSITION, record

EDGES_PER_NODE = 256  # on average. A search that runs out stops growing, and still answers

# Each network has a named tuple of its own, with at least `tables`, `moves`, `state`, `nodes`,
# `edges`, `line` and `history`; to keep subtrees, also `bodies`, with a row for each node.
# Its nodes and its state begin with the fields below.
Tree: TypeAlias = Any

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
    ("mover", np.int8),
    ("proven", np.bool_),
    ("has_priors", np.bool_),
    ("position", POSITION),
)

EDGE = record(
    ("move", np.int32),
    ("child", np.uint32),  # 0 until it is visited
    ("prior", np.float32),
    ("visits", np.float32),
    ("value", np.float32),  # the child's, for this node's mover
    ("kind", np.uint16),  # see `history_heuristic`
    ("lost", np.bool_),  # proven so
)

STATE_FIELDS = (
    ("nodes", np.int64),
    ("edges", np.int64),
    ("root_ply", np.int64),
    ("simulations", np.int64),  # over all searches
    ("random", np.uint64),
    ("prior_power", np.float32),
    ("published", np.bool_),  # select, average and choose as AlphaZero does
)
