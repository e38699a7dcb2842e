"""UCT with uniformly random playouts. It has no network, and knows only the rules.

Records travel as arrays of one, as in `variants.kernel.stepping`. Node 0 is the root.
"""

import math

import numpy as np

from azrun.kernel.jit import Records, entry, inlined, int64
from azrun.kernel.rng import below
from variants.kernel.draws import History, adjudicate
from variants.kernel.generate import generate
from variants.kernel.play import play
from variants.kernel.records import Moves, Record, assign, record

HORIZON = 200  # plies from the root, after which a playout counts as a draw
_EXPLORATION = math.sqrt(2)  # UCB1's constant, for scores from 0 to 1

NODE = record(
    ("move", np.int64),  # that leads here
    ("parent", np.int64),
    ("first_child", np.int64),  # 0: none
    ("next_sibling", np.int64),
    ("children", np.int64),
    ("visits", np.float64),
    ("points", np.float64),  # of the side that made the move
    ("draws", np.float64),
    ("mover", np.int64),
    ("ends_game", np.bool_),
)

SEARCH_STATE = record(("nodes", np.int64), ("random", np.uint64))


@inlined
def _select(nodes: Records, node: Record) -> int:
    best, best_score, index = int64(0), -1.0, node.first_child
    spread = math.log(node.visits)
    while index:
        child: Record = nodes[index]
        score = child.points / child.visits + _EXPLORATION * math.sqrt(spread / child.visits)
        if score > best_score:
            best, best_score = index, score
        index = child.next_sibling
    return best


@inlined
def _add_child(nodes: Records, parent: int, moves: Moves, state: Record) -> int:
    """A node for a random one of the moves that have none."""
    node: Record = nodes[parent]
    index = node.first_child
    while index:
        tried: Record = nodes[index]
        number = 0
        while moves.list[number] != tried.move:
            number += 1
        moves.count -= 1
        moves.list[number] = moves.list[moves.count]
        index = tried.next_sibling
    child: Record = nodes[state.nodes]
    child.move, child.parent = moves.list[below(state, moves.count)], parent
    child.next_sibling, node.first_child = node.first_child, state.nodes
    node.children += 1
    state.nodes += 1
    return int64(node.first_child)


@inlined
def _back_up(nodes: Records, index: int, white_score: float) -> None:
    while index:
        node: Record = nodes[index]
        node.visits += 1
        node.points += 1 - white_score if node.mover else white_score
        node.draws += 1 - abs(2 * white_score - 1)
        index = node.parent
    root: Record = nodes[0]
    root.visits += 1


@entry
def roll_out(
    tables: Records,
    positions: Records,
    lists: Records,
    history: History,
    ply: int,
    nodes: Records,
    states: Records,
    playouts: int,
) -> None:
    """Grow the tree by at most a node for each playout. Unused nodes must be zeros.

    `positions` holds the root and two more to work in. `history` has room for `HORIZON` more plies.
    """
    moves: Moves = lists[0]
    state: Record = states[0]
    for _ in range(playouts):
        assign(positions[1], positions[0])
        index, in_tree, white_score = int64(0), True, 0.5
        for depth in range(HORIZON):
            now: Record = positions[1 + depth % 2]
            generate(tables[0], now, moves)
            adjudicate(tables[0], now, history, ply + depth, moves)
            node: Record = nodes[index]
            if moves.ending:
                node.ends_game, white_score = in_tree, moves.white_score
                break
            in_tree = in_tree and (index == 0 or node.visits > 0)
            if not in_tree:
                move = int64(moves.list[below(state, moves.count)])
            else:
                is_full = node.children == moves.count
                index = _select(nodes, node) if is_full else _add_child(nodes, index, moves, state)
                node = nodes[index]
                node.mover, move = now.turn, node.move
            play(tables[0], now, move, positions[2 - depth % 2])
        _back_up(nodes, index, white_score)
