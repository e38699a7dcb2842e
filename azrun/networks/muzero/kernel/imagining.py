"""One step of many searches in a model. Their trees hold neither rules nor positions.

A root's edges are the legal moves. Any other edge's `move` is an *action*: a place in the policy.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import Floats, Records, entry, inlined, int64
from azrun.networks.resnet.kernel import games
from azrun.networks.resnet.kernel.records import Method, Stage
from azrun.networks.resnet.kernel.stepping import _descend, _finish_simulation, _next_edge
from azrun.search.kernel import targets
from azrun.search.kernel.evaluation import soften
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.tree import NODE_FIELDS, Tree
from variants.kernel.records import Record, record

NODE = record(*(field for field in NODE_FIELDS if field[0] != "position"))


class Slot(NamedTuple):
    state: Record
    nodes: Records
    edges: Records
    line: NDArray[np.uint32]
    history: NDArray[np.int64]  # written by the descent, and never read
    contenders: Records
    spare: Floats


class Trees(NamedTuple):
    """The same with a row for each slot."""

    state: Records
    nodes: Records
    edges: Records
    line: NDArray[np.uint32]
    history: NDArray[np.int64]
    contenders: Records
    spare: Floats
    actions: NDArray[np.int64]  # of the root's edges


class Answers(NamedTuple):
    """The model's, by question."""

    actions: NDArray[np.int64]  # the likeliest first
    logits: Floats  # of those
    counts: NDArray[np.int64]  # how many of them it takes for legal: 0 where it sees the game end
    outcomes: Floats  # the mover's value, the chance of a draw, and 1 if the mover has changed


@inlined
def _parent(tree: Tree) -> int:
    depth = tree.state.depth
    return int64(tree.edges[tree.line[depth - 2]].child if depth > 1 else 0)


@inlined
def _take_answer(tree: Tree, answers: Answers, logits: Floats) -> None:
    state, node, row = tree.state, tree.nodes[tree.state.leaf], tree.state.row
    node.value, node.draw = answers.outcomes[row, 0], answers.outcomes[row, 1]
    node.mover = tree.nodes[_parent(tree)].mover ^ int64(answers.outcomes[row, 2])
    node.visits, node.first_edge = 1, state.edges
    for number in range(answers.counts[row]):
        tree.edges[state.edges].move = answers.actions[row, number]
        state.edges += 1
    node.end_edge = state.edges
    soften(tree, node, logits, int64(0), logits[0])
    node.has_priors = False  # so that nobody reads its actions as a line of moves
    _finish_simulation(tree, state.depth, node, node.proven)


@inlined
def _search_on(tree: Tree, plan: Plan) -> None:
    """At its end, a search of self-play leaves its targets in the root's priors and value."""
    state, root = tree.state, tree.nodes[0]
    edge = _next_edge(tree, plan)
    if edge != games.NO_EDGE:
        _descend(tree, edge)
        return
    if state.method == Method.GAME:
        root.value, root.draw = targets.set_policy(tree, plan, state.raw_value)
    state.stage = Stage.IDLE.value


@entry
def step(
    trees: Trees, plan: Plan, answers: Answers, questions: NDArray[np.int64],
    finished: NDArray[np.int64],
) -> tuple[int, int]:  # fmt: skip
    """Take every slot on to its next leaf. Returns how many ask, and how many have finished.

    A question is a slot, one of its nodes, an action, and the node that this leads to.
    """
    asking = done = 0
    for slot in range(len(trees.state)):
        tree: Tree = Slot(
            trees.state[slot], trees.nodes[slot], trees.edges[slot], trees.line[slot],
            trees.history[slot], trees.contenders[slot], trees.spare[slot],
        )  # fmt: skip
        state = tree.state
        if state.stage == Stage.IDLE:
            continue
        if state.stage == Stage.WAITING:
            _take_answer(tree, answers, answers.logits[state.row])
        elif state.stage == Stage.PLANTED and state.method == Method.GAME:
            games.begin_search(tree, plan)
        state.stage = Stage.SEARCHING.value
        while state.stage == Stage.SEARCHING:
            _search_on(tree, plan)
        if state.stage == Stage.IDLE:
            finished[done] = slot
            done += 1
            continue
        questions[0, asking], questions[1, asking] = slot, _parent(tree)
        questions[2, asking] = state.move if state.depth > 1 else trees.actions[slot, tree.line[0]]
        questions[3, asking] = state.leaf
        state.stage, state.row = Stage.WAITING.value, asking
        asking += 1
    return asking, done


@entry
def blend_outcomes(outcomes: Floats, movers: NDArray[np.int8], last: Records, plan: Plan) -> None:
    targets.blend_outcomes(outcomes, movers, int64(0), len(movers), last[0], plan)
