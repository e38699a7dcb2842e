"""What a search asks of a network that runs inside it. Such a network `implements` each of these.

A network that answers in batches steps the search itself instead, from `mcts.select` and `back_up`.
"""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import float32, inlined, int64, uint64
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record


def set_value(tree: Tree, index: int) -> None:
    """Give the node whose moves were generated last its `value` and `draw`."""
    raise NotImplementedError


def set_priors(tree: Tree, index: int) -> None:
    """Give the edges of a node that has a value their priors, by way of `soften`."""
    raise NotImplementedError


def circumstances(tree: Tree, number: int) -> int:
    """A code for what goes with a move of the node that got priors last, such as its victim."""
    raise NotImplementedError


@inlined
def soften(tree: Tree, node: Record, logits: NDArray[np.float32], start: int, most: float) -> None:
    """Give a node's edges their priors, from as many `logits`, of which `most` is the largest."""
    first, total, power = int64(node.first_edge), float32(0), tree.state.prior_power
    count = int64(node.end_edge) - first
    for number in range(count):
        logits[start + number] = rough_exp((logits[start + number] - most) * power)
        total += logits[start + number]
    share = float32(1) / total
    for number in range(count):
        edge: Record = tree.edges[uint64(first + number)]
        edge.prior = logits[start + number] * share
        edge.child, edge.visits, edge.value, edge.lost = 0, 0, 0, False
    node.has_priors = True
