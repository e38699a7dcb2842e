"""The fast network, for one position at a time."""

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import float32, implements, inlined, int64, kernel, uint64
from azrun.networks.fast.kernel.features import map_attacks, position_features
from azrun.networks.fast.kernel.move_features import (
    COLUMNS,
    ROWS,
    encode_move,
    find_attacks,
    find_prey,
)
from azrun.networks.fast.kernel.records import VALUE_UNITS, FastTree
from azrun.networks.fast.kernel.vectors import (
    GROUP,
    ONE,
    activate,
    multiply,
    multiply_pairs,
    sum_rows,
)
from azrun.search.kernel import evaluation
from azrun.search.kernel.evaluation import soften
from variants.kernel.records import Record

_PER_SUM = float32(1 / ONE)


@implements(evaluation.set_value, FastTree)
@inlined
def _set_value(tree: FastTree, index: int) -> None:
    """Evaluate the node whose moves were generated last."""
    node: Record = tree.nodes[index]
    network, bodies, inputs = tree.network, tree.bodies, tree.inputs
    map_attacks(tree.tables, tree.layout, node.position, tree.moves, node.maps)
    inputs.count = position_features(
        tree.tables, tree.layout, node.position, tree.moves, node.maps, inputs.features
    )
    sum_rows(network.rows, inputs.features, inputs.count, bodies, index)
    win = float32(bodies[index, 0]) * _PER_SUM
    draw = float32(bodies[index, 1]) * _PER_SUM
    loss = float32(bodies[index, 2]) * _PER_SUM
    activate(bodies, index)
    for unit in range(0, VALUE_UNITS, GROUP):
        multiply(bodies, index, network.hidden, unit, inputs.products)
    for unit in range(VALUE_UNITS):
        active = max(inputs.products[unit] + network.head[unit, 3], float32(0))
        win += active * network.head[unit, 0]
        draw += active * network.head[unit, 1]
        loss += active * network.head[unit, 2]
    most = max(win, draw, loss)
    wins, draws, losses = rough_exp(win - most), rough_exp(draw - most), rough_exp(loss - most)
    node.value = (wins - losses) / (wins + draws + losses)
    node.draw = draws / (wins + draws + losses)


@implements(evaluation.set_priors, FastTree)
@kernel
def _set_priors(tree: FastTree, index: int) -> None:
    """Most nodes are visited only once, so this waits for the second visit."""
    node: Record = tree.nodes[index]
    network, inputs, first = tree.network, tree.inputs, int64(node.first_edge)
    count, moves, logits = int64(node.end_edge) - first, inputs.moves, inputs.products
    for number in range(count):
        find_attacks(
            tree.tables, node.position, tree.edges[uint64(first + number)].move, inputs, number
        )
    find_prey(tree.tables, node.position, node.maps, inputs)
    for number in range(count):
        edge: Record = tree.edges[uint64(first + number)]
        encode_move(tree.tables, tree.layout, node.position, node.maps, edge.move, inputs, number)
    for group in range((count + GROUP - 1) // GROUP):  # the surplus is some earlier node's
        multiply_pairs(tree.bodies, index, network.policy, moves, group * GROUP, logits)
    most = float32(-1e30)
    for number in range(count):
        logit = logits[number]
        for column in range(ROWS, COLUMNS):
            logit += network.biases[moves[number, column]]
        logits[number], most = logit, max(most, logit)
    soften(tree, node, logits, 0, most)


@implements(evaluation.circumstances, FastTree)
@inlined
def _circumstances(tree: FastTree, number: int) -> int:
    """The move's victim, its safety, and whether it checks."""
    return int64(tree.inputs.moves[number, ROWS])
