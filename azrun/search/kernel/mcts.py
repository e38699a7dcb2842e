"""Tree search: PUCT, with values and proven results carried towards the root."""

import math
from typing import NamedTuple

import numpy as np

from azrun.kernel.exponential import bits_of, rough_exp, rough_log
from azrun.kernel.jit import float32, inlined, int64, kernel, uint64
from azrun.search.kernel import history_heuristic
from azrun.search.kernel.evaluation import set_priors, set_value
from azrun.search.kernel.reuse import NO_MOVE, keep_subtree
from azrun.search.kernel.tree import Tree
from variants.kernel.draws import adjudicate, occurrence
from variants.kernel.generate import generate
from variants.kernel.play import play
from variants.kernel.records import Ending, Position, Record, assign

ANY_EDGE = -1
_LAST_EDGE = 0xFFFFFFFF
_PROOF_BONUS = 0.25  # for a win on the next move; less for a later one


class Style(NamedTuple):
    exploration: float  # PUCT's constant
    growth: float  # of that, with the logarithm of the visits
    first_play_cost: float  # an untried move is taken to be this much worse than its position
    least_doubt: float  # the share of those three that holds where the result is certain
    favour_for_value: float
    favour_for_visits: float
    own_weight: float  # of the network's value of a node, beside that of a child with one visit


# Each was tuned as a whole, in games of the fast network against itself. At 800 simulations, tree
# reuse, the weighted mean, less exploration when certain and choosing by value gain 142 ± 34 Elo
# together, and the history heuristic 112 ± 22. A third to a half of that shows against Stockfish.
_USUAL = Style(*map(float32, (0.97, 0, 0.07, 0.2, 1.55, 0.33, 1.85)))
_WITH_HISTORY = Style(*map(float32, (0.75, 0.07, 0.11, 0.34, 1.3, 0.12, 1.6)))
_TRUST_IN_VALUE = 25.0  # in choosing a move, a value higher by 1 / this is worth e times the visits
_TRUST_AS_PUBLISHED = 1e-7  # it only breaks ties


@inlined
def settle(node: Record, white_score: float) -> None:
    """Give a node the value of a finished game. A score of 3/4 is half a win and half a draw."""
    node.value = (2 * white_score - 1) * (1 - 2 * node.position.turn)
    node.draw = 1 - abs(node.value)
    node.proven = True


@inlined
def repeats_for_a_draw(tree: Tree, position: Position, ply: int) -> bool:
    if not tree.tables.plain_repetition or tree.tables.scores[Ending.REPETITION.value, 0] != 0.5:
        return False
    return occurrence(position, tree.history, ply, 1) >= 0


@inlined
def open_node(tree: Tree, index: int, depth: int) -> bool:
    """Find the moves of a new node, whose position is in place. Return whether it needs a value."""
    node: Record = tree.nodes[index]
    tables, moves, state, ply = tree.tables, tree.moves, tree.state, tree.state.root_ply + depth
    generate(tables, node.position, moves)
    adjudicate(tables, node.position, tree.history, ply, moves)
    node.key, node.visits, node.plies_to_end = tree.history[ply], 1, 0
    node.mover, node.proven, node.has_priors = node.position.turn, False, False
    node.first_edge = node.end_edge = state.edges
    if moves.ending:
        settle(node, moves.white_score)
    elif depth and repeats_for_a_draw(tree, node.position, ply):
        settle(node, 0.5)  # what was worth repeating once is worth repeating again
    elif state.edges + moves.count <= len(tree.edges):  # or else it stays a leaf
        for number in range(uint64(moves.count)):
            edge: Record = tree.edges[node.first_edge + number]
            edge.move = moves.list[number]
        state.edges += moves.count
        node.end_edge, node.unproven_edges = state.edges, moves.count
    return not node.proven


@kernel
def expand(tree: Tree, index: int, depth: int) -> None:
    if open_node(tree, index, depth):
        set_value(tree, index)


@inlined
def _published_exploration(visits: float) -> float:
    """AlphaZero's constant, which grows with the visits. Doubled, since its values span 0 to 1."""
    return float32(2 * (1.25 + math.log((visits + 19653) / 19652)))


@inlined
def _style(move_history: Record | None) -> Style:
    """`move_history` is a `MOVE_HISTORY`. For None, Numba compiles its use away."""
    return _USUAL if move_history is None else _WITH_HISTORY


@inlined
def select(tree: Tree, node: Record, move_history: Record | None) -> int:
    """Where the result is nearly certain, moves' values differ little, so it explores less."""
    deviation = math.sqrt(max(float32(1) - node.draw - node.value * node.value, float32(0)))
    style = _style(move_history)
    doubt = style.least_doubt + (float32(1) - style.least_doubt) * deviation
    exploration = (style.exploration + style.growth * rough_log(node.visits)) * doubt
    untried = node.value - style.first_play_cost * doubt
    if tree.state.published:
        exploration, untried = _published_exploration(node.visits), float32(-1)
    pull = exploration * float32(math.sqrt(node.visits))
    # A positive score and then the edge's number, to be compared without a branch. The first edge
    # stands if a broken network makes every score NaN.
    best = _LAST_EDGE - int64(node.first_edge)
    for number in range(int64(node.first_edge), int64(node.end_edge)):
        edge: Record = tree.edges[number]
        guess = untried + history_heuristic.promise(move_history, edge)
        score = float32(2) + edge.value + (float32(0) if edge.child else guess)
        score += pull * edge.prior / (float32(1) + edge.visits)
        best = max(best, (bits_of(score) & int(edge.lost) - 1) << 32 | _LAST_EDGE - number)
    return _LAST_EDGE - (best & _LAST_EDGE)


@inlined
def merit(tree: Tree, edge: Record) -> float:
    """A visited edge's value, stretched so that a proven win is the better the sooner it comes."""
    child: Record = tree.nodes[edge.child]
    if child.proven and abs(child.value) == 1:
        return float(edge.value * (1 + _PROOF_BONUS / (1 + child.plies_to_end)))
    return float(edge.value)


@inlined
def _prove(tree: Tree, node: Record, edge: Record) -> bool:
    """Take in that an edge has just been proven, and return whether that proves the node."""
    edge.lost = edge.value == -1
    node.unproven_edges -= 1
    if node.proven or (edge.value < 1 and node.unproven_edges):
        return False
    if edge.value < 1:
        for number in range(node.first_edge, node.end_edge):
            if merit(tree, tree.edges[number]) > merit(tree, edge):
                edge = tree.edges[number]
    child: Record = tree.nodes[edge.child]
    node.value, node.draw, node.plies_to_end = edge.value, child.draw, child.plies_to_end + 1
    node.proven = True
    return True


@inlined
def _weight(tree: Tree, style: Style, visits: float, value: float) -> float:
    """More than its visits for a good move, since a refuted one will not be played."""
    favour = style.favour_for_value * value + style.favour_for_visits * rough_log(visits)
    return visits if tree.state.published else visits * rough_exp(favour)


@inlined
def back_up(
    tree: Tree, depth: int, child: Record, newly_proven: bool, move_history: Record | None
) -> None:
    """A node's value is a weighted mean of its network's and of its children's."""
    style, old_draw = _style(move_history), child.draw
    for level in range(depth - 1, -1, -1):
        edge: Record = tree.edges[tree.line[level]]
        above: Record = tree.edges[tree.line[max(level - 1, 0)]]
        node: Record = tree.nodes[above.child if level else np.uint32(0)]
        if node.visits == 1:
            own = 1 if tree.state.published else style.own_weight
            node.weight = own * _weight(tree, style, node.visits, node.value)
        old_value, old = edge.value, _weight(tree, style, edge.visits, edge.value)
        edge.visits += 1
        edge.value = child.value if child.mover == node.mover else -child.value
        new = _weight(tree, style, edge.visits, edge.value)
        node.visits += 1
        node.weight += new - old
        value = new * (edge.value - node.value) - old * (old_value - node.value)
        draw = new * (child.draw - node.draw) - old * (old_draw - node.draw)
        old_draw = node.draw
        newly_proven = newly_proven and _prove(tree, node, edge)
        if not node.proven:
            node.value = min(max(node.value + value / node.weight, -1), 1)
            node.draw = min(max(node.draw + draw / node.weight, 0), 1)
        child = node


@kernel
def simulate(tree: Tree, first_edge: int, move_history: Record | None) -> None:
    """Walk from the root to a leaf, by `first_edge` unless that is `ANY_EDGE`, and back up."""
    state, index, depth, is_new = tree.state, 0, 0, False
    node: Record = tree.nodes[0]
    while depth == 0 or not (is_new or node.proven or node.first_edge == node.end_edge):
        if not node.has_priors:
            set_priors(tree, index)
            if move_history is not None:
                history_heuristic.adjust_priors(move_history, tree, node)
        number = (
            first_edge
            if depth == 0 and first_edge != ANY_EDGE
            else select(tree, node, move_history)
        )
        edge: Record = tree.edges[number]
        tree.line[depth] = number
        depth += 1
        is_new = edge.child == 0
        if is_new:
            edge.child = state.nodes
            state.nodes += 1
        parent, index = node, int64(edge.child)
        node = tree.nodes[index]
        if is_new:
            play(tree.tables, parent.position, int64(edge.move), node.position)
            expand(tree, index, depth)
            if move_history is not None:
                history_heuristic.correct(move_history, edge, node)
        tree.history[state.root_ply + depth] = node.key
    back_up(tree, depth, node, is_new and node.proven, move_history)
    if move_history is not None:
        history_heuristic.learn(move_history, tree, depth)
    state.simulations += 1


@inlined
def plant(tree: Tree, position: Position, ply: int) -> None:
    """Begin a search. The history must hold the game's earlier plies."""
    root: Record = tree.nodes[0]
    assign(root.position, position)
    tree.state.nodes, tree.state.edges, tree.state.root_ply = 1, 0, ply


@inlined
def best_edge(tree: Tree) -> int:
    """By visits and value, of the edges that are not lost; in a proven position, by merit."""
    root: Record = tree.nodes[0]
    best, best_score = 0, -1e30
    for number in range(int64(root.end_edge)):
        edge: Record = tree.edges[number]
        score = float(edge.prior) if not root.proven else -3.0
        if edge.child and (root.proven or edge.lost):
            score = merit(tree, edge)
        elif edge.child:
            trust = _TRUST_AS_PUBLISHED if tree.state.published else _TRUST_IN_VALUE
            score = 2 + math.log(edge.visits) + trust * (1 + edge.value)
        if score > best_score:
            best, best_score = number, score
    return best


@inlined
def forget(tree: Tree, move_history: Record) -> None:
    tree.state.nodes = 0
    for kind in range(history_heuristic.KINDS):
        move_history.gains[kind] = move_history.errors[kind] = 0


@kernel
def search(
    tree: Tree, move_history: Record, position: Position, ply: int, played: tuple[int, int],
    simulations: int, room: int, each_move: bool,
) -> int:  # fmt: skip
    """Search a position that has moves, and return the best root edge.

    With `each_move`, every legal move gets that many simulations of its own, without the history
    heuristic. A tree that has nodes already grows on. It must be of this position, or of the one
    before the `played` moves; then at most `room` nodes are kept.
    """
    if played[0] != NO_MOVE:
        keep_subtree(tree, played[0], played[1], room)
    tree.state.root_ply = ply
    root: Record = tree.nodes[0]
    if not tree.state.nodes:
        plant(tree, position, ply)
        expand(tree, int64(0), int64(0))
        set_priors(tree, int64(0))
        root.raw_value = root.value
        history_heuristic.adjust_priors(move_history, tree, root)
    moves = int64(root.end_edge)
    for done in range(simulations * moves if each_move else simulations):
        if each_move:
            simulate(tree, done // simulations, None)
        elif root.proven:
            break
        else:
            simulate(tree, int64(ANY_EDGE), move_history)
    return best_edge(tree)
