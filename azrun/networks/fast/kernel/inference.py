"""The fast network, for one position at a time."""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import float32, inlined, int64, kernel, uint64
from azrun.networks.fast.kernel.features import look, position_features
from azrun.networks.fast.kernel.move_features import (
    COLUMNS,
    ROWS,
    find_attacks,
    find_prey,
    show_move,
)
from azrun.networks.fast.kernel.vectors import (
    GROUP,
    ONE,
    activate,
    multiply,
    multiply_pairs,
    sum_rows,
)
from azrun.search.kernel.tree import VALUE_UNITS, Tree
from variants.kernel.records import Record

_PER_SUM = float32(1 / ONE)


@inlined
def set_value(tree: Tree, index: int) -> None:
    """Evaluate the node whose moves were generated last."""
    node: Record = tree.nodes[index]
    network, bodies, shown = tree.network, tree.bodies, tree.shown
    look(tree.tables, tree.layout, node.position, tree.moves, node.sight)
    shown.count = position_features(
        tree.tables, tree.layout, node.position, tree.moves, node.sight, shown.features
    )
    sum_rows(network.rows, shown.features, shown.count, bodies, index)
    win = float32(bodies[index, 0]) * _PER_SUM
    draw = float32(bodies[index, 1]) * _PER_SUM
    loss = float32(bodies[index, 2]) * _PER_SUM
    activate(bodies, index)
    for unit in range(0, VALUE_UNITS, GROUP):
        multiply(bodies, index, network.hidden, unit, shown.products)
    for unit in range(VALUE_UNITS):
        active = max(shown.products[unit] + network.head[unit, 3], float32(0))
        win += active * network.head[unit, 0]
        draw += active * network.head[unit, 1]
        loss += active * network.head[unit, 2]
    most = max(win, draw, loss)
    wins, draws, losses = rough_exp(win - most), rough_exp(draw - most), rough_exp(loss - most)
    node.value = (wins - losses) / (wins + draws + losses)
    node.draw = draws / (wins + draws + losses)


@kernel
def set_priors(tree: Tree, index: int) -> None:
    """Most nodes are visited only once, so this waits for the second visit."""
    node: Record = tree.nodes[index]
    network, shown, first = tree.network, tree.shown, int64(node.first_edge)
    count, moves, logits = int64(node.end_edge) - first, shown.moves, shown.products
    for number in range(count):
        find_attacks(
            tree.tables, node.position, tree.edges[uint64(first + number)].move, shown, number
        )
    find_prey(tree.tables, node.position, node.sight, shown)
    for number in range(count):
        edge: Record = tree.edges[uint64(first + number)]
        show_move(tree.tables, tree.layout, node.position, node.sight, edge.move, shown, number)
    for group in range((count + GROUP - 1) // GROUP):  # the surplus is some earlier node's
        multiply_pairs(tree.bodies, index, network.policy, moves, group * GROUP, logits)
    most = float32(-1e30)
    for number in range(count):
        logit = logits[number]
        for column in range(ROWS, COLUMNS):
            logit += network.biases[moves[number, column]]
        logits[number], most = logit, max(most, logit)
    soften(tree, node, logits, 0, most)


@inlined
def soften(tree: Tree, node: Record, logits: NDArray[np.float32], start: int, most: float) -> None:
    """Give a node's edges their priors, from as many `logits`, of which `most` is the largest."""
    first, total, power = int64(node.first_edge), float32(0), tree.tally.prior_power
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
