"""Self-play in a slot: the fast network's steps, in a form that can wait for a leaf."""

from azrun.kernel.jit import inlined, int64, kernel
from azrun.kernel.rng import below
from azrun.networks.resnet.kernel.encode import encode, policy_index
from azrun.networks.resnet.kernel.records import Output, Stage
from azrun.search.kernel import gumbel, puct, targets
from azrun.search.kernel.mcts import ANY_EDGE
from azrun.search.kernel.plan import Plan
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record, assign

NO_EDGE = -2  # the search is over


@kernel
def _move(tree: Tree, number: int) -> None:
    root: Record = tree.nodes[0]
    edge: Record = tree.edges[number]
    state = tree.state
    assign(tree.past[state.root_ply % len(tree.past)], root.position)
    tree.played[state.root_ply] = state.move = edge.move
    state.root_ply += 1
    state.nodes, state.edges, state.leaf, state.depth = 1, 0, 0, 0
    state.stage = Stage.MOVING.value


@inlined
def moves_at_random(tree: Tree, plan: Plan) -> bool:
    """Play a random move from the opened root, if the game is still in that part."""
    state, root = tree.state, tree.nodes[0]
    if state.random_plies < 0:
        state.random_plies = below(state, plan.random_plies + 1)
    chosen = below(state, int64(root.end_edge))
    if state.root_ply >= min(state.random_plies, plan.max_plies):
        return False
    _move(tree, chosen)
    return True


@inlined
def _begin_round(state: Record) -> None:
    left = state.budget - state.done
    each = gumbel.visits_each(state.budget, left, state.contenders, state.at_first)
    state.turn, state.turns = 0, min(state.contenders * each, left)


@kernel
def begin_search(tree: Tree, plan: Plan) -> None:
    """The root has just been evaluated."""
    state, root = tree.state, tree.nodes[0]
    state.raw_value, state.budget, state.done = root.value, plan.simulations, 0
    if plan.puct:
        puct.add_noise(tree, plan, tree.spare)
    else:
        state.contenders = state.at_first = gumbel.draw_contenders(tree, tree.contenders)
        _begin_round(state)


@kernel
def next_edge(tree: Tree, plan: Plan) -> int:
    """Where the next simulation starts. With `NO_EDGE`, the state has the move to play."""
    state, root = tree.state, tree.nodes[0]
    if plan.puct:
        if state.done < state.budget and not root.proven:
            return int64(ANY_EDGE)
        state.chosen = puct.conclude(tree, plan, tree.spare)
        return int64(NO_EDGE)
    while state.turn == state.turns or root.proven:
        gumbel.rank_contenders(tree, tree.contenders, state.contenders, plan.value_scale)
        if state.contenders <= 2 or root.proven:
            state.chosen = tree.contenders[0].edge
            return int64(NO_EDGE)
        state.contenders = (state.contenders + 1) // 2
        _begin_round(state)
    state.turn += 1
    return int64(tree.contenders[(state.turn - 1) % state.contenders].edge)


@kernel
def note_and_move(tree: Tree, plan: Plan, out: Output) -> None:
    """Make a sample of the finished search, and play its move."""
    state, root = tree.state, tree.nodes[0]
    counts: Record = out.counts[0]
    value, draw = targets.set_policy(tree, plan, state.raw_value)
    tree.outcomes[state.samples, 0], tree.outcomes[state.samples, 1] = value, draw
    tree.movers[state.samples] = root.mover
    state.samples += 1

    encode(tree, int64(0), out.samples, counts.samples)
    out.games[counts.samples], out.move_counts[counts.samples] = state.game, root.end_edge
    counts.samples += 1
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        out.moves[counts.moves, 0] = policy_index(tree, root.position, int64(edge.move))
        out.moves[counts.moves, 1] = targets.stored(edge.prior)
        counts.moves += 1
    _move(tree, state.chosen)


@kernel
def end(tree: Tree, plan: Plan) -> None:
    """The root is the game's last position. If the rules end it there, it has just been opened."""
    root: Record = tree.nodes[0]
    tree.state.white_score = tree.moves.white_score if root.proven else -1.0
    targets.blend_outcomes(tree.outcomes, tree.movers, int64(0), tree.state.samples, root, plan)
    tree.state.stage = Stage.IDLE.value
