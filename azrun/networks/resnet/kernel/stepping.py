"""One step of many searches: each takes in the network's answer, and goes on to its next leaf."""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import float32, int64
from azrun.networks.fast.kernel.inference import soften
from azrun.networks.resnet.kernel import games
from azrun.networks.resnet.kernel.encode import encode, policy_index, position_at
from azrun.networks.resnet.kernel.games import NO_EDGE
from azrun.networks.resnet.kernel.jit import entry, inlined, kernel
from azrun.networks.resnet.kernel.records import AnyTree, Method, Stage, Tree, Trees, Yield
from azrun.search.kernel.mcts import ANY_EDGE, back_up, best_edge, open_node, select
from azrun.search.kernel.plan import Plan
from variants.kernel.play import play
from variants.kernel.records import Record

Floats = NDArray[np.float32]


@kernel
def _ask(tree: AnyTree, out: Yield) -> None:
    """Add the newest node to the batch."""
    tally, node = tree.tally, tree.nodes[tree.tally.leaf]
    counts: Record = out.counts[0]
    tally.stage = Stage.WAITING.value
    tally.row, tally.first_pick = counts.leaves, counts.picks
    encode(tree, tally.depth, out.leaves, counts.leaves)
    start = counts.leaves * tree.encoding.squares * tree.encoding.move_planes
    counts.leaves += 1
    for number in range(node.first_edge, node.end_edge):
        edge: Record = tree.edges[number]
        out.picks[counts.picks] = start + policy_index(tree, node.position, int64(edge.move))
        counts.picks += 1


@kernel
def _finish_simulation(tree: AnyTree, depth: int, leaf: Record, newly_proven: bool) -> None:
    back_up(tree, depth, leaf, newly_proven, None)
    tree.tally.simulations += 1
    tree.tally.done += 1
    tree.tally.stage = Stage.SEARCHING.value


@kernel
def _take_answer(tree: AnyTree, plan: Plan, logits: Floats, outcomes: Floats) -> None:
    tally, node, most = tree.tally, tree.nodes[tree.tally.leaf], float32(-1e30)
    node.value, node.draw = outcomes[tally.row, 0], outcomes[tally.row, 1]
    for offset in range(int64(node.end_edge) - int64(node.first_edge)):
        most = max(most, logits[tally.first_pick + offset])
    soften(tree, node, logits, tally.first_pick, most)
    tally.stage = Stage.SEARCHING.value
    if tally.depth:
        _finish_simulation(tree, tally.depth, node, node.proven)
    elif tally.method == Method.GAME and tally.root_ply == plan.max_plies:
        games.end(tree, plan)
    elif tally.method == Method.GAME:
        games.begin_search(tree, plan)


@inlined
def _take_verdict(tree: AnyTree, plan: Plan, out: Yield) -> None:
    """The newest node has just been opened."""
    tally, node = tree.tally, tree.nodes[tree.tally.leaf]
    if node.proven and tally.depth:
        _finish_simulation(tree, tally.depth, node, node.proven)
    elif node.proven:
        games.end(tree, plan)
    elif tally.depth or tally.method != Method.GAME or not games.moves_at_random(tree, plan):
        _ask(tree, out)


@inlined
def _descend(tree: AnyTree, first_edge: int) -> None:
    """Walk to a new node, or to an old one that has no more to tell."""
    tally, depth = tree.tally, int64(0)
    node: Record = tree.nodes[0]
    while depth == 0 or not (node.proven or node.first_edge == node.end_edge):
        is_given = depth == 0 and first_edge != ANY_EDGE
        number = first_edge if is_given else select(tree, node, None)
        edge: Record = tree.edges[number]
        tree.line[depth] = number
        depth += 1
        if edge.child == 0:
            edge.child = tally.leaf = tally.nodes
            tally.nodes += 1
            tally.stage, tally.depth, tally.move = Stage.MOVING.value, depth, edge.move
            return
        node = tree.nodes[edge.child]
        tree.history[tally.root_ply + depth] = node.key
    _finish_simulation(tree, depth, node, np.bool_(False))  # type: ignore[arg-type]


@inlined
def _next_edge(tree: AnyTree, plan: Plan) -> int:
    tally, root = tree.tally, tree.nodes[0]
    if tally.method == Method.GAME:
        return games.next_edge(tree, plan)
    if tally.method == Method.EACH_MOVE:
        if tally.done < tally.budget * root.end_edge:
            return int64(tally.done // tally.budget)
    elif tally.done < tally.budget and not root.proven:
        return int64(ANY_EDGE)
    tally.chosen = best_edge(tree)
    return int64(NO_EDGE)


@inlined
def _search_on(tree: AnyTree, plan: Plan, out: Yield) -> None:
    tally = tree.tally
    edge = _next_edge(tree, plan)
    if edge != NO_EDGE:
        _descend(tree, edge)
    elif tally.method == Method.GAME:
        games.note_and_move(tree, plan, out)
    else:
        tally.stage = Stage.IDLE.value


@entry
def step(trees: Trees, plan: Plan, logits: Floats, outcomes: Floats, out: Yield) -> None:
    """Take every slot on until it waits for the network or has finished.

    `logits` and `outcomes` answer the last step's picks and leaves. Only games read `plan`.
    """
    counts: Record = out.counts[0]
    counts.leaves = counts.picks = counts.samples = counts.moves = counts.finished = 0
    for slot in range(len(trees.tally)):
        tree: AnyTree = Tree(
            trees.tables[0],
            trees.encoding[0],
            trees.moves[0],
            trees.tally[slot],
            trees.nodes[slot],
            trees.edges[slot],
            trees.line[slot],
            trees.history[slot],
            trees.past[slot],
            trees.contenders[slot],
            trees.spare[slot],
            trees.played[slot],
            trees.outcomes[slot],
        )
        tally = tree.tally
        if tally.stage == Stage.IDLE:
            continue
        if tally.stage == Stage.WAITING:
            _take_answer(tree, plan, logits, outcomes)
        # The rules are called from here alone: each caller in between would compile them again.
        while tally.stage != Stage.WAITING and tally.stage != Stage.IDLE:
            if tally.stage == Stage.SEARCHING:
                _search_on(tree, plan, out)
                continue
            if tally.stage == Stage.MOVING:
                leaf: Record = tree.nodes[tally.leaf]
                play(tree.tables, position_at(tree, tally.depth - 1), tally.move, leaf.position)
            open_node(tree, tally.leaf, tally.depth)
            _take_verdict(tree, plan, out)
        if tally.stage == Stage.IDLE:
            out.finished[counts.finished] = slot
            counts.finished += 1
