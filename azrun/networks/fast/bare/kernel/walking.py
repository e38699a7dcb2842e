"""Games whose moves are given, or drawn from the prior, with what the network was shown of them."""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import Records, entry, inlined, int64
from azrun.kernel.rng import below, uniform
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.networks.fast.kernel.records import FastTree
from azrun.networks.fast.kernel.selfplay import Buffer, _note_inputs
from azrun.search.kernel.evaluation import set_priors
from azrun.search.kernel.mcts import expand, plant
from azrun.search.kernel.targets import stored
from variants.kernel.play import play
from variants.kernel.records import POSITION, Record, assign, record, scratch_like
from variants.notation.kernel.patterns import READINGS, fits

NOBODY = 2
GAME = record(
    ("start", POSITION),
    ("seed", np.uint64),
    ("rival", np.int64),  # the side that the other network plays, or NOBODY
    ("random_plies", np.int64),  # the most
    ("first_ply", np.int64),  # among the patterns
    ("plies", np.int64),  # the most, and afterwards those that were played
    ("white_score", np.float64),  # afterwards; -1 if the rules did not end it
    ("samples", np.int64),  # afterwards
)
DECISION = record(("chosen", np.int64), ("value", np.float32), ("is_white", np.bool_))


@inlined
def _drawn(tree: FastTree, state: Record) -> int:
    left, last = uniform(state), int64(tree.nodes[0].end_edge) - 1
    for number in range(last):
        left -= tree.edges[number].prior
        if left < 0:
            return number
    return last


@inlined
def _written(tree: FastTree, patterns: Records, ply: int) -> int:
    """-1 if that is no legal move."""
    root: Record = tree.nodes[0]
    for reading in range(ply * READINGS, (ply + 1) * READINGS):
        for number in range(int64(root.end_edge)):
            move = int64(tree.edges[number].move)
            if fits(patterns[reading], move, root.position.cells, tree.tables.files):
                return number
    return -1


@inlined
def _note(tree: FastTree, chosen: int, buffer: Buffer, decisions: Records) -> None:
    """The moves' targets are the priors, for now."""
    root: Record = tree.nodes[0]
    filled, count = buffer.filled, int64(root.end_edge)
    _note_inputs(tree, buffer)
    for number in range(count):
        buffer.moves[filled.moves + number, COLUMNS] = stored(tree.edges[number].prior)
    decision: Record = decisions[filled.samples]
    decision.chosen, decision.value, decision.is_white = chosen, root.value, root.mover == 0
    buffer.move_counts[filled.samples] = count
    filled.samples += 1
    filled.moves += count


@entry
def walk(
    ours: FastTree, theirs: FastTree, games: Records, patterns: Records, buffer: Buffer,
    decisions: Records, played: NDArray[np.int64],
) -> int:  # fmt: skip
    """Play games for as long as `buffer` is sure to hold one more, and return their number.

    The trees share one history. Without `patterns`, moves are drawn. `played` gets the last game's.
    """
    filled, state, position = buffer.filled, ours.state, scratch_like(games[0].start)
    for number in range(len(games)):
        game: Record = games[number]
        if (
            filled.samples + game.plies > len(decisions)
            or filled.features + game.plies * MAX_FEATURES > len(buffer.features)
            or filled.moves + game.plies * ours.tables.move_bound > len(buffer.moves)
        ):
            return number
        state.random, first, ply = game.seed, filled.samples, int64(0)
        random_plies = below(state, game.random_plies + 1)
        assign(position, game.start)
        while True:
            is_ours = position.turn != game.rival
            tree = ours if is_ours else theirs
            root: Record = tree.nodes[0]
            plant(tree, position, ply)
            expand(tree, int64(0), int64(0))
            if root.proven or ply == game.plies:
                break
            set_priors(tree, int64(0))
            if len(patterns):
                chosen = _written(tree, patterns, game.first_ply + ply)
            elif ply < random_plies:
                chosen = below(state, int64(root.end_edge))
            else:
                chosen = _drawn(tree, state)
            if chosen < 0:
                break
            if is_ours and ply >= random_plies:
                _note(tree, chosen, buffer, decisions)
            played[ply] = tree.edges[chosen].move
            play(tree.tables, root.position, played[ply], position)
            ply += 1
        game.plies, game.samples = ply, filled.samples - first
        game.white_score = tree.moves.white_score if root.proven else -1.0
    return len(games)
