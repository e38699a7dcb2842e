"""The history heuristic: what a search has learned of each kind of move, for use in other lines.

A network misjudges the same move in many lines: a threat that it missed, or a sacrifice that it
fears. Self-play's searches are too short to gain by this.
"""

import numpy as np

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import float32, inlined, int64
from azrun.search.kernel.evaluation import circumstances
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record, record

# Running means by the kind of a move, of the value that the search found less the network's own.
KINDS = 8192
MOVE_HISTORY = record(
    ("gains", np.float32, KINDS),  # the move's value, less that of the position before it
    ("errors", np.float32, KINDS),  # of the position after it
)

_FRESH = float32(0.14)  # the share of each simulation in a running mean
# The weight of a kind's gain in the logarithm of a prior, and in the value of an untried move.
_GAIN_IN_PRIOR, _GAIN_IN_VALUE = float32(1.2), float32(0.32)
_ERROR_IN_VALUE = float32(0.36)  # the share of a kind's error by which a new node is corrected


@inlined
def adjust_priors(move_history: Record, tree: Tree, node: Record) -> None:
    """Straight after `set_priors`. A kind is a hash of the move and its circumstances."""
    first, total = int64(node.first_edge), float32(0)
    for number in range(first, int64(node.end_edge)):
        edge: Record = tree.edges[number]
        seen = circumstances(tree, number - first)
        edge.kind = ((int64(edge.move) * 4099 + seen) * 0x9E3779B1 >> 24) % KINDS
        edge.prior *= rough_exp(_GAIN_IN_PRIOR * move_history.gains[edge.kind])
        total += edge.prior
    for number in range(first, int64(node.end_edge)):
        tree.edges[number].prior /= total


@inlined
def promise(move_history: Record | None, edge: Record) -> float:
    """How much more than others an untried move is taken to be worth."""
    if move_history is None:
        return float32(0)
    return float32(_GAIN_IN_VALUE * move_history.gains[edge.kind])


@inlined
def correct(move_history: Record, edge: Record, node: Record) -> None:
    """Shift the network's value of the new node after an edge; less so where it is sure."""
    node.raw_value = node.value
    if node.proven:
        return
    shift = _ERROR_IN_VALUE * move_history.errors[edge.kind]
    value = node.value + shift * (float32(1) - node.value * node.value)
    node.value = min(max(value, float32(-1)), float32(1))


@inlined
def learn(move_history: Record, tree: Tree, depth: int) -> None:
    """From a simulation that has been backed up."""
    gains, errors = move_history.gains, move_history.errors
    node: Record = tree.nodes[np.uint32(0)]
    for level in range(depth):
        edge: Record = tree.edges[tree.line[level]]
        gains[edge.kind] += _FRESH * (edge.value - node.raw_value - gains[edge.kind])
        node = tree.nodes[edge.child]
        if level < depth - 1:
            errors[edge.kind] += _FRESH * (node.value - node.raw_value - errors[edge.kind])
