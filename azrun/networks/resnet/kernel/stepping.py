"""One step of many searches: each takes in the network's answer, and goes on to its next leaf."""

import numpy as np

from azrun.kernel.jit import Floats, entry, float32, inlined, int64, kernel
from azrun.networks.resnet.kernel import games
from azrun.networks.resnet.kernel.encode import encode, policy_index, position_at
from azrun.networks.resnet.kernel.games import NO_EDGE
from azrun.networks.resnet.kernel.records import Method, Output, Slot, Stage, Trees
from azrun.search.kernel.evaluation import soften
from azrun.search.kernel.mcts import ANY_EDGE, back_up, best_edge, open_node, select
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.tree import Tree
from variants.kernel.play import play
from variants.kernel.records import Record


@kernel
def _ask(tree: Tree, out: Output) -> None:
    """Add the newest node to the batch."""
    state, node = tree.state, tree.nodes[tree.state.leaf]
    counts: Record = out.counts[0]
    state.stage = Stage.WAITING.value
    state.row, state.first_pick = counts.leaves, counts.picks
    encode(tree, state.depth, out.leaves, counts.leaves)
    start = counts.leaves * tree.encoding.squares * tree.encoding.move_planes
    counts.leaves += 1
    for number in range(node.first_edge, node.end_edge):
        edge: Record = tree.edges[number]
        out.picks[counts.picks] = start + policy_index(tree, node.position, int64(edge.move))
        counts.picks += 1


@kernel
def _finish_simulation(tree: Tree, depth: int, leaf: Record, newly_proven: bool) -> None:
    back_up(tree, depth, leaf, newly_proven, None)
    tree.state.simulations += 1
    tree.state.done += 1
    tree.state.stage = Stage.SEARCHING.value


@kernel
def _take_answer(tree: Tree, plan: Plan, logits: Floats, outcomes: Floats) -> None:
    state, node, most = tree.state, tree.nodes[tree.state.leaf], float32(-1e30)
    node.value, node.draw = outcomes[state.row, 0], outcomes[state.row, 1]
    for offset in range(int64(node.end_edge) - int64(node.first_edge)):
        most = max(most, logits[state.first_pick + offset])
    soften(tree, node, logits, state.first_pick, most)
    state.stage = Stage.SEARCHING.value
    if state.depth:
        _finish_simulation(tree, state.depth, node, node.proven)
    elif state.method == Method.GAME and state.root_ply == plan.max_plies:
        games.end(tree, plan)
    elif state.method == Method.GAME:
        games.begin_search(tree, plan)


@inlined
def _take_verdict(tree: Tree, plan: Plan, out: Output) -> None:
    """The newest node has just been opened."""
    state, node = tree.state, tree.nodes[tree.state.leaf]
    if node.proven and state.depth:
        _finish_simulation(tree, state.depth, node, node.proven)
    elif node.proven:
        games.end(tree, plan)
    elif state.depth or state.method != Method.GAME or not games.moves_at_random(tree, plan):
        _ask(tree, out)


@inlined
def _descend(tree: Tree, first_edge: int) -> None:
    """Walk to a new node, or to an old one that has no more to tell."""
    state, depth = tree.state, int64(0)
    node: Record = tree.nodes[0]
    while depth == 0 or not (node.proven or node.first_edge == node.end_edge):
        is_given = depth == 0 and first_edge != ANY_EDGE
        number = first_edge if is_given else select(tree, node, None)
        edge: Record = tree.edges[number]
        tree.line[depth] = number
        depth += 1
        if edge.child == 0:
            edge.child = state.leaf = state.nodes
            state.nodes += 1
            state.stage, state.depth, state.move = Stage.MOVING.value, depth, edge.move
            return
        node = tree.nodes[edge.child]
        tree.history[state.root_ply + depth] = node.key
    _finish_simulation(tree, depth, node, np.bool_(False))  # type: ignore[arg-type]


@inlined
def _next_edge(tree: Tree, plan: Plan) -> int:
    state, root = tree.state, tree.nodes[0]
    if state.method == Method.GAME:
        return games.next_edge(tree, plan)
    if state.method == Method.EACH_MOVE:
        if state.done < state.budget * root.end_edge:
            return int64(state.done // state.budget)
    elif state.done < state.budget and not root.proven:
        return int64(ANY_EDGE)
    state.chosen = best_edge(tree)
    return int64(NO_EDGE)


@inlined
def _search_on(tree: Tree, plan: Plan, out: Output) -> None:
    state = tree.state
    edge = _next_edge(tree, plan)
    if edge != NO_EDGE:
        _descend(tree, edge)
    elif state.method == Method.GAME:
        games.note_and_move(tree, plan, out)
    else:
        state.stage = Stage.IDLE.value


@entry
def step(trees: Trees, plan: Plan, logits: Floats, outcomes: Floats, out: Output) -> None:
    """Take every slot on until it waits for the network or has finished.

    `logits` and `outcomes` answer the last step's picks and leaves. Only games read `plan`.
    """
    counts: Record = out.counts[0]
    counts.leaves = counts.picks = counts.samples = counts.moves = counts.finished = 0
    for slot in range(len(trees.state)):
        tree: Tree = Slot(
            trees.tables[0],
            trees.encoding[0],
            trees.moves[0],
            trees.state[slot],
            trees.nodes[slot],
            trees.edges[slot],
            trees.line[slot],
            trees.history[slot],
            trees.past[slot],
            trees.contenders[slot],
            trees.spare[slot],
            trees.played[slot],
            trees.outcomes[slot],
            trees.movers[slot],
        )
        state = tree.state
        if state.stage == Stage.IDLE:
            continue
        if state.stage == Stage.WAITING:
            _take_answer(tree, plan, logits, outcomes)
        # The rules are called from here alone: each caller in between would compile them again.
        while state.stage != Stage.WAITING and state.stage != Stage.IDLE:
            if state.stage == Stage.SEARCHING:
                _search_on(tree, plan, out)
                continue
            if state.stage == Stage.MOVING:
                leaf: Record = tree.nodes[state.leaf]
                play(tree.tables, position_at(tree, state.depth - 1), state.move, leaf.position)
            open_node(tree, state.leaf, state.depth)
            _take_verdict(tree, plan, out)
        if state.stage == Stage.IDLE:
            out.finished[counts.finished] = slot
            counts.finished += 1
