"""The searches with the fast network, as Python calls them. `boxes` is a tree of boxed records."""

from typing import Any

from azrun.kernel.jit import Records, entry, int64
from azrun.networks.fast.kernel.records import FastTree
from azrun.search.deep.kernel import alpha_beta
from azrun.search.deep.kernel.records import Stack
from azrun.search.kernel import games, mcts
from azrun.search.kernel.evaluation import set_priors, set_value
from azrun.search.kernel.games import GamePlan
from variants.kernel.generate import generate
from variants.kernel.stepping import Boxed

_PASSES = 10  # over a tree, in one call


@entry
def search(
    boxes: Any, move_history: Boxed, position: Boxed, ply: int, played: tuple[int, int],
    simulations: int, room: int, each_move: bool,
) -> int:  # fmt: skip
    tree = FastTree(
        boxes.tables[0], boxes.layout[0], boxes.state[0], boxes.moves[0], boxes.inputs[0],
        *boxes[5:],
    )  # fmt: skip
    return mcts.search(
        tree, move_history[0], position[0], ply, played, simulations, room, each_move
    )


@entry
def deepen(boxes: Any, stack: Any, limit: int) -> None:
    tree = FastTree(
        boxes.tables[0], boxes.layout[0], boxes.state[0], boxes.moves[0], boxes.inputs[0],
        *boxes[5:],
    )  # fmt: skip
    alpha_beta.search(
        tree, Stack(stack.state[0], stack.frames, stack.root_moves, stack.table), limit
    )


@entry
def play_game(
    boxes: Any, move_history: Boxed, plan: GamePlan, start: Boxed, openings: Records,
    plies: Records, outcome: Boxed,
) -> None:  # fmt: skip
    tree = FastTree(
        boxes.tables[0], boxes.layout[0], boxes.state[0], boxes.moves[0], boxes.inputs[0],
        *boxes[5:],
    )  # fmt: skip
    games.play_game(tree, move_history[0], plan, start[0], openings, plies, outcome[0])


@entry
def revisit(tree: FastTree, with_value: bool, with_policy: bool) -> int:
    """Work through every position of a finished search again, which spoils it. Counts them."""
    for _ in range(_PASSES):
        for index in range(tree.state.nodes):
            generate(tree.tables, tree.nodes[index].position, tree.moves)
            if with_value:
                set_value(tree, index)
            if with_policy:
                set_priors(tree, index)
    return int64(_PASSES * tree.state.nodes)
