"""Self-play games of the fast network, from their first moves to their training targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import entry, inlined, int64
from azrun.kernel.rng import below
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.kernel.inference import set_priors
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.search.kernel import gumbel, puct, targets
from azrun.search.kernel.mcts import ANY_EDGE, expand, plant, simulate
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.tree import Tree
from variants.kernel.play import play
from variants.kernel.records import Record, record, scratch_like

_ANY_PLACE = (1 << 62) - 1  # as a mask, it tells the compiler that an index is not from the end
GAME = record(
    ("seed", np.uint64),
    ("plies", np.int64),
    ("white_score", np.float64),  # -1 if it was cut off
)
FILLED = record(*((name, np.int64) for name in ("samples", "features", "moves")))


class Notes(NamedTuple):
    """Room for samples, in the arrays of `azrun.networks.samples.Samples`."""

    filled: Record
    feature_counts: NDArray[np.int32]
    features: NDArray[np.int32]
    move_counts: NDArray[np.int32]
    moves: NDArray[np.uint16]
    outcomes: NDArray[np.float32]


@inlined
def _note_inputs(tree: Tree, notes: Notes) -> None:
    """Store what the network was shown of the root, straight after it."""
    root: Record = tree.nodes[0]
    shown, filled = tree.shown, notes.filled
    features, moves = filled.features & _ANY_PLACE, filled.moves & _ANY_PLACE
    for index in range(shown.count):
        notes.features[features + index] = shown.features[index]
    for number in range(int64(root.end_edge)):
        for column in range(COLUMNS):
            notes.moves[moves + number, column] = shown.moves[number, column]
    notes.feature_counts[filled.samples] = shown.count
    filled.features += shown.count


@inlined
def _note_search(tree: Tree, plan: Plan, instinct: float, notes: Notes) -> None:
    root: Record = tree.nodes[0]
    filled, count = notes.filled, int64(root.end_edge)
    value, draw = targets.set_policy(tree, plan, instinct)
    notes.outcomes[filled.samples, 0], notes.outcomes[filled.samples, 1] = value, draw
    moves = filled.moves & _ANY_PLACE
    for number in range(count):
        edge: Record = tree.edges[number]
        notes.moves[moves + number, COLUMNS] = targets.stored(edge.prior)
    notes.move_counts[filled.samples] = count
    filled.samples += 1
    filled.moves += count


@inlined
def _search_by_puct(tree: Tree, plan: Plan, spare: NDArray[np.float32]) -> int:
    root: Record = tree.nodes[0]
    puct.add_noise(tree, plan, spare)
    for _ in range(plan.simulations):
        if not root.proven:
            simulate(tree, int64(ANY_EDGE), None)
    return puct.conclude(tree, plan, spare)


@entry
def play_games(
    tree: Tree, plan: Plan, starts: NDArray[np.void], games: NDArray[np.void],
    contenders: NDArray[np.void], spare: NDArray[np.float32], notes: Notes,
    played: NDArray[np.int64],
) -> int:  # fmt: skip
    """Play games for as long as `notes` is sure to hold one more, and return their number.

    `spare` has room for a number for each legal move. `played` gets the last game's moves.
    """
    root: Record = tree.nodes[0]
    filled, after = notes.filled, scratch_like(starts[0])
    for number in range(len(games)):
        if (
            filled.samples + plan.max_plies > len(notes.outcomes)
            or filled.features + plan.max_plies * MAX_FEATURES > len(notes.features)
            or filled.moves + plan.max_plies * len(spare) > len(notes.moves)
        ):
            return number
        game: Record = games[number]
        tree.tally.random = game.seed
        random_plies = below(tree.tally, plan.random_plies + 1)
        first, ply = filled.samples, int64(0)
        plant(tree, starts[number], ply)
        while True:
            expand(tree, int64(0), int64(0))
            if root.proven or ply == plan.max_plies:
                break
            chosen = below(tree.tally, int64(root.end_edge))
            if ply >= random_plies:
                instinct = float(root.value)
                set_priors(tree, int64(0))
                _note_inputs(tree, notes)
                if plan.puct:
                    chosen = _search_by_puct(tree, plan, spare)
                else:
                    chosen = gumbel.choose(tree, contenders, plan.simulations, plan.value_scale)
                _note_search(tree, plan, instinct, notes)
            edge: Record = tree.edges[chosen]
            play(tree.tables, root.position, int64(edge.move), after)
            played[ply] = int64(edge.move)
            ply += 1
            plant(tree, after, ply)
        targets.blend_outcomes(notes.outcomes, first, filled.samples, root, plan)
        game.plies, game.white_score = ply, tree.moves.white_score if root.proven else -1.0
    return len(games)
