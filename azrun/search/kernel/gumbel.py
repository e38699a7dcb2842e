"""The root of a self-play search: Gumbel sampling with sequential halving.

After Danihelka and others, "Policy improvement by planning with Gumbel" (2022). It improves on the
prior with very few simulations, where visit counts would say nothing.
"""

import math

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import inlined, int64, kernel
from azrun.kernel.rng import exponential, uniform
from azrun.search.kernel.mcts import merit, simulate
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record, record

# A root move that is still in the running.
CONTENDER = record(("edge", np.int64), ("noisy_logit", np.float64), ("score", np.float64))
_UNVISITED = -2.0  # below any value
_VISIT_OFFSET = 50  # the paper's c_visit: the larger, the more values count against the prior


@inlined
def _value_weight(tree: Tree, value_scale: float) -> float:
    root: Record = tree.nodes[0]
    most = 0.0
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        most = max(most, edge.visits)
    return (_VISIT_OFFSET + most) * value_scale


@inlined
def _insert(
    contenders: NDArray[np.void], count: int, edge: int, logit: float, score: float
) -> None:
    """Add to the first `count`, which are sorted best first. The array has room for one more."""
    place = count
    while place:
        ahead: Record = contenders[place - 1]
        if ahead.score >= score:
            break
        contenders[place] = ahead
        place -= 1
    slot: Record = contenders[place]
    slot.edge, slot.noisy_logit, slot.score = edge, logit, score


@inlined
def draw_contenders(tree: Tree, contenders: NDArray[np.void]) -> int:
    """Sample up to `len(contenders) - 1` root moves from the prior, without replacement.

    Logits with Gumbel noise are minus the logarithms of the times in a race, in which each move
    finishes at the rate of its prior. So only the first few times are drawn, and whose they are.
    A move that has finished is marked, meanwhile, by a negative prior.
    """
    root: Record = tree.nodes[0]
    moves, time, rate = int64(root.end_edge), 0.0, 0.0
    count = min(moves, len(contenders) - 1)
    for place in range(count):
        rate = 0.0
        for number in range(moves):
            rate += max(tree.edges[number].prior, 0.0)
        left, chosen = uniform(tree.state) * rate, 0
        for number in range(moves):
            prior = max(tree.edges[number].prior, 0.0)
            chosen = number if (left > 0) & (prior > 0) else chosen
            left -= prior
        edge: Record = tree.edges[chosen]
        edge.prior = -edge.prior
        time += exponential(tree.state) / rate
        contender: Record = contenders[place]
        contender.edge, contender.noisy_logit = chosen, -math.log(time)
    for number in range(moves):
        edge = tree.edges[number]
        edge.prior = abs(edge.prior)
    return count


@inlined
def rank_contenders(tree: Tree, contenders: NDArray[np.void], count: int, scale: float) -> None:
    weight = _value_weight(tree, scale)
    root: Record = tree.nodes[0]
    for place in range(count):
        contender: Record = contenders[place]
        edge: Record = tree.edges[contender.edge]
        value = merit(tree, edge) if edge.child else _UNVISITED
        score = value if root.proven else contender.noisy_logit + weight * value
        _insert(contenders, place, contender.edge, contender.noisy_logit, score)


@inlined
def visits_each(simulations: int, left: int, contenders: int, at_first: int) -> int:
    """A round's simulations for each contender. Rounds share evenly; the last takes the rest."""
    if at_first == 1:
        return max(simulations // 8, 1)  # nothing to choose, but the value is still wanted
    if contenders <= 2:
        return left // contenders
    return max(simulations // (math.ceil(math.log2(at_first)) * contenders), 1)


@kernel
def choose(tree: Tree, contenders: NDArray[np.void], simulations: int, value_scale: float) -> int:
    """Search a root that has priors, halving the contenders after each round. Return the last."""
    root: Record = tree.nodes[0]
    count = at_first = draw_contenders(tree, contenders)
    left = simulations
    while True:
        for turn in range(min(count * visits_each(simulations, left, count, at_first), left)):
            if not root.proven:
                contender: Record = contenders[turn % count]
                simulate(tree, contender.edge, None)
                left -= 1
        rank_contenders(tree, contenders, count, value_scale)
        if count <= 2 or root.proven:
            contender = contenders[0]
            return int(contender.edge)
        count = (count + 1) // 2


@inlined
def improve_policy(tree: Tree, raw_value: float, value_scale: float) -> tuple[float, float]:
    """Replace the root's priors by the improved policy, and return the value and draw under it.

    `raw_value` is the network's own value of the root, which with the visited moves' values stands
    in for those of the others.
    """
    root: Record = tree.nodes[0]
    visited_prior = visited_value = 0.0
    for number in range(root.end_edge):
        edge: Record = tree.edges[number]
        if edge.child:
            visited_prior += edge.prior
            visited_value += edge.prior * edge.value
    unvisited = (raw_value + (root.visits - 1) * visited_value / visited_prior) / root.visits

    weight, best = _value_weight(tree, value_scale), unvisited
    for number in range(root.end_edge):
        edge = tree.edges[number]
        best = max(best, merit(tree, edge)) if edge.child else best
    total = visited = value = draw = 0.0
    for number in range(root.end_edge):
        edge = tree.edges[number]
        completed = merit(tree, edge) if edge.child else unvisited
        share = edge.prior * rough_exp(weight * (completed - best))
        edge.prior = share
        total += share
        if edge.child:
            child: Record = tree.nodes[edge.child]
            visited += share
            value += share * edge.value
            draw += share * child.draw
    for number in range(root.end_edge):
        edge = tree.edges[number]
        edge.prior /= total
    if root.proven:
        return float(root.value), float(root.draw)
    return value / visited, draw / visited
