"""Self-play in a slot: the fast network's steps, in a form that can wait for a leaf."""

from azrun.kernel.jit import int64
from azrun.kernel.rng import below
from azrun.networks.resnet.kernel.encode import encode, policy_index
from azrun.networks.resnet.kernel.jit import inlined, kernel
from azrun.networks.resnet.kernel.records import AnyTree, Stage, Yield
from azrun.search.kernel import gumbel, puct, targets
from azrun.search.kernel.mcts import ANY_EDGE
from azrun.search.kernel.plan import Plan
from variants.kernel.records import Record, assign

NO_EDGE = -2  # the search is over


@kernel
def _move(tree: AnyTree, number: int) -> None:
    root: Record = tree.nodes[0]
    edge: Record = tree.edges[number]
    tally = tree.tally
    assign(tree.past[tally.root_ply % len(tree.past)], root.position)
    tree.played[tally.root_ply] = tally.move = edge.move
    tally.root_ply += 1
    tally.nodes, tally.edges, tally.leaf, tally.depth = 1, 0, 0, 0
    tally.stage = Stage.MOVING.value


@inlined
def moves_at_random(tree: AnyTree, plan: Plan) -> bool:
    """Play a random move from the opened root, if the game is still in that part."""
    tally, root = tree.tally, tree.nodes[0]
    if tally.random_plies < 0:
        tally.random_plies = below(tally, plan.random_plies + 1)
    chosen = below(tally, int64(root.end_edge))
    if tally.root_ply >= min(tally.random_plies, plan.max_plies):
        return False
    _move(tree, chosen)
    return True


@inlined
def _begin_round(tally: Record) -> None:
    left = tally.budget - tally.done
    each = gumbel.visits_each(tally.budget, left, tally.contenders, tally.at_first)
    tally.turn, tally.turns = 0, min(tally.contenders * each, left)


@kernel
def begin_search(tree: AnyTree, plan: Plan) -> None:
    """The root has just been evaluated."""
    tally, root = tree.tally, tree.nodes[0]
    tally.instinct, tally.budget, tally.done = root.value, plan.simulations, 0
    if plan.puct:
        puct.add_noise(tree, plan, tree.spare)
    else:
        tally.contenders = tally.at_first = gumbel.draw_contenders(tree, tree.contenders)
        _begin_round(tally)


@kernel
def next_edge(tree: AnyTree, plan: Plan) -> int:
    """Where the next simulation starts. With `NO_EDGE`, the tally has the move to play."""
    tally, root = tree.tally, tree.nodes[0]
    if plan.puct:
        if tally.done < tally.budget and not root.proven:
            return int64(ANY_EDGE)
        tally.chosen = puct.conclude(tree, plan, tree.spare)
        return int64(NO_EDGE)
    while tally.turn == tally.turns or root.proven:
        gumbel.rank_contenders(tree, tree.contenders, tally.contenders, plan.value_scale)
        if tally.contenders <= 2 or root.proven:
            tally.chosen = tree.contenders[0].edge
            return int64(NO_EDGE)
        tally.contenders = (tally.contenders + 1) // 2
        _begin_round(tally)
    tally.turn += 1
    return int64(tree.contenders[(tally.turn - 1) % tally.contenders].edge)


@kernel
def note_and_move(tree: AnyTree, plan: Plan, out: Yield) -> None:
    """Make a sample of the finished search, and play its move."""
    tally, root = tree.tally, tree.nodes[0]
    counts: Record = out.counts[0]
    value, draw = targets.set_policy(tree, plan, tally.instinct)
    tree.outcomes[tally.samples, 0], tree.outcomes[tally.samples, 1] = value, draw
    tally.samples += 1

    encode(tree, int64(0), out.samples, counts.samples)
    out.games[counts.samples], out.move_counts[counts.samples] = tally.game, root.end_edge
    counts.samples += 1
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        out.moves[counts.moves, 0] = policy_index(tree, root.position, int64(edge.move))
        out.moves[counts.moves, 1] = targets.stored(edge.prior)
        counts.moves += 1
    _move(tree, tally.chosen)


@kernel
def end(tree: AnyTree, plan: Plan) -> None:
    """The root is the game's last position. If the rules end it there, it has just been opened."""
    root: Record = tree.nodes[0]
    tree.tally.white_score = tree.moves.white_score if root.proven else -1.0
    targets.blend_outcomes(tree.outcomes, int64(0), tree.tally.samples, root, plan)
    tree.tally.stage = Stage.IDLE.value
