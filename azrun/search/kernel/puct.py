"""The root of AlphaZero's self-play search: Dirichlet noise before it, and a move by visits after.

`spare` keeps the network's own priors meanwhile.
"""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import inlined, int64, kernel
from azrun.kernel.rng import gamma, uniform
from azrun.search.kernel.mcts import best_edge
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record

_TRACE = 1e-6  # of a visit, which keeps the total above 0 when every tried move is lost
_LEAST_NOISE = 1e-30  # a draw of a small shape can underflow


@kernel
def add_noise(tree: Tree, plan: Plan, spare: NDArray[np.float32]) -> None:
    root: Record = tree.nodes[0]
    total = 0.0
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        spare[number] = edge.prior
        edge.prior = max(gamma(tree.state, plan.noise_alpha), _LEAST_NOISE)
        total += edge.prior
    for number in range(root.end_edge):
        edge = tree.edges[number]
        edge.prior = spare[number] + plan.noise_weight * (edge.prior / total - spare[number])


@inlined
def counted_visits(edge: Record) -> float:
    """Visits that only went to prove a move lost do not speak for it."""
    return 0.0 if edge.lost else float(edge.visits) + _TRACE * float(edge.prior)


@kernel
def conclude(tree: Tree, plan: Plan, spare: NDArray[np.float32]) -> int:
    """Take the noise out again, and return the edge to play."""
    root: Record = tree.nodes[0]
    total = 0.0
    for number in range(int64(root.end_edge)):
        edge: Record = tree.edges[number]
        edge.prior = spare[number]
        total += counted_visits(edge)
    if tree.state.root_ply < plan.sampled_plies and not root.proven:
        left = uniform(tree.state) * total
        for number in range(int64(root.end_edge)):
            left -= counted_visits(tree.edges[number])
            if left < 0:
                return number
    return best_edge(tree)
