"""What a self-play search teaches, whichever search and network it was."""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import inlined, kernel
from azrun.search.kernel.gumbel import improve_policy
from azrun.search.kernel.mcts import best_edge, merit
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.puct import counted_visits
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record

CERTAIN = 65535  # the stored probability of a move that has all of it
_ROUNDING = 1e-6


@inlined
def stored(probability: float) -> int:
    return int(probability * CERTAIN + 0.5)


@kernel
def _share_visits(tree: Tree) -> tuple[float, float]:
    """A proof ends the search early, so then the best moves share evenly, whatever their visits."""
    root: Record = tree.nodes[0]
    best, total = merit(tree, tree.edges[best_edge(tree)]), 0.0
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        if root.proven:
            edge.prior = 1.0 if edge.child and merit(tree, edge) > best - _ROUNDING else 0.0
        else:
            edge.prior = counted_visits(edge)
        total += edge.prior
    for number in range(root.end_edge):
        edge = tree.edges[number]
        edge.prior /= total
    return float(root.value), float(root.draw)


@inlined
def set_policy(tree: Tree, plan: Plan, raw_value: float) -> tuple[float, float]:
    """Replace the root's priors by the policy target, and return the search's value and draw.

    `raw_value` is the network's own value of the root.
    """
    if plan.learns_visits:
        return _share_visits(tree)
    return improve_policy(tree, raw_value, plan.value_scale)


@kernel
def blend_outcomes(
    outcomes: NDArray[np.float32],
    movers: NDArray[np.int8],
    first: int,
    end: int,
    last: Record,
    plan: Plan,
) -> None:
    """Turn a game's search values into its value targets, given the node of its last position.

    `movers` begins at the game's `first` sample.
    """
    value, draw, keep = np.float64(last.value), np.float64(last.draw), plan.td_lambda
    if plan.learns_result:
        keep = 1.0
        if not last.proven:
            value, draw = np.float64(0), np.float64(1)  # a game that is cut off is a draw
    after = last.mover
    for sample in range(end - 1, first - 1, -1):
        value, after = value if movers[sample - first] == after else -value, movers[sample - first]
        value = keep * value + (1 - keep) * outcomes[sample, 0]
        draw = keep * draw + (1 - keep) * outcomes[sample, 1]
        outcomes[sample, 0], outcomes[sample, 1] = value, draw
