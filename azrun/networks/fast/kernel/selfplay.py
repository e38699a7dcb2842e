"""Self-play games of the fast network, from their first moves to their training targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import entry, inlined, int64
from azrun.kernel.rng import below
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.networks.fast.kernel.records import FastTree
from azrun.search.kernel import gumbel, puct, targets
from azrun.search.kernel.evaluation import set_priors
from azrun.search.kernel.mcts import ANY_EDGE, expand, plant, simulate
from azrun.search.kernel.plan import Plan
from variants.kernel.play import play
from variants.kernel.records import Record, record, scratch_like

_ANY_PLACE = (1 << 62) - 1  # as a mask, it tells the compiler that an index is not from the end
GAME = record(
    ("seed", np.uint64),
    ("plies", np.int64),
    ("white_score", np.float64),  # -1 if it was cut off
)
FILLED = record(*((name, np.int64) for name in ("samples", "features", "moves")))


class Buffer(NamedTuple):
    """Room for samples, in the arrays of `azrun.networks.samples.Samples`."""

    filled: Record
    feature_counts: NDArray[np.int32]
    features: NDArray[np.int32]
    move_counts: NDArray[np.int32]
    moves: NDArray[np.uint16]
    outcomes: NDArray[np.float32]


@inlined
def _note_inputs(tree: FastTree, buffer: Buffer) -> None:
    """Store what the network was shown of the root, straight after it."""
    root: Record = tree.nodes[0]
    inputs, filled = tree.inputs, buffer.filled
    features, moves = filled.features & _ANY_PLACE, filled.moves & _ANY_PLACE
    for index in range(inputs.count):
        buffer.features[features + index] = inputs.features[index]
    for number in range(int64(root.end_edge)):
        for column in range(COLUMNS):
            buffer.moves[moves + number, column] = inputs.moves[number, column]
    buffer.feature_counts[filled.samples] = inputs.count
    filled.features += inputs.count


@inlined
def _note_search(tree: FastTree, plan: Plan, raw_value: float, buffer: Buffer) -> None:
    root: Record = tree.nodes[0]
    filled, count = buffer.filled, int64(root.end_edge)
    value, draw = targets.set_policy(tree, plan, raw_value)
    buffer.outcomes[filled.samples, 0], buffer.outcomes[filled.samples, 1] = value, draw
    moves = filled.moves & _ANY_PLACE
    for number in range(count):
        edge: Record = tree.edges[number]
        buffer.moves[moves + number, COLUMNS] = targets.stored(edge.prior)
    buffer.move_counts[filled.samples] = count
    filled.samples += 1
    filled.moves += count


@inlined
def _search_by_puct(tree: FastTree, plan: Plan, spare: NDArray[np.float32]) -> int:
    root: Record = tree.nodes[0]
    puct.add_noise(tree, plan, spare)
    for _ in range(plan.simulations):
        if not root.proven:
            simulate(tree, int64(ANY_EDGE), None)
    return puct.conclude(tree, plan, spare)


@entry
def play_games(
    tree: FastTree, plan: Plan, starts: NDArray[np.void], games: NDArray[np.void],
    contenders: NDArray[np.void], spare: NDArray[np.float32], buffer: Buffer,
    played: NDArray[np.int64], movers: NDArray[np.int8],
) -> int:  # fmt: skip
    """Play games for as long as `buffer` is sure to hold one more, and return their number.

    `spare` has room for a number for each legal move. `played` gets the last game's moves,
    and `movers` has as much room.
    """
    root: Record = tree.nodes[0]
    filled, after = buffer.filled, scratch_like(starts[0])
    for number in range(len(games)):
        if (
            filled.samples + plan.max_plies > len(buffer.outcomes)
            or filled.features + plan.max_plies * MAX_FEATURES > len(buffer.features)
            or filled.moves + plan.max_plies * len(spare) > len(buffer.moves)
        ):
            return number
        game: Record = games[number]
        tree.state.random = game.seed
        random_plies = below(tree.state, plan.random_plies + 1)
        first, ply = filled.samples, int64(0)
        plant(tree, starts[number], ply)
        while True:
            expand(tree, int64(0), int64(0))
            if root.proven or ply == plan.max_plies:
                break
            chosen = below(tree.state, int64(root.end_edge))
            if ply >= random_plies:
                raw_value = float(root.value)
                set_priors(tree, int64(0))
                _note_inputs(tree, buffer)
                if plan.puct:
                    chosen = _search_by_puct(tree, plan, spare)
                else:
                    chosen = gumbel.choose(tree, contenders, plan.simulations, plan.value_scale)
                movers[filled.samples - first] = root.mover
                _note_search(tree, plan, raw_value, buffer)
            edge: Record = tree.edges[chosen]
            play(tree.tables, root.position, int64(edge.move), after)
            played[ply] = int64(edge.move)
            ply += 1
            plant(tree, after, ply)
        targets.blend_outcomes(buffer.outcomes, movers, first, filled.samples, root, plan)
        game.plies, game.white_score = ply, tree.moves.white_score if root.proven else -1.0
    return len(games)
