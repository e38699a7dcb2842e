"""Carrying what a search has found over to a later move of the same game."""

import numpy as np

from azrun.kernel.jit import inlined, int64, kernel
from azrun.kernel.spans import copy_row
from azrun.search.kernel.tree import Tree
from variants.kernel.records import Record, assign

NO_MOVE = -1
_DROPPED = np.uint32(0xFFFFFFFF)


@inlined
def _follow(tree: Tree, index: int, move: int) -> int:
    """The node that a move leads to from another, or 0 if that has had no second visit."""
    node: Record = tree.nodes[index]
    for number in range(node.first_edge, node.end_edge if node.has_priors else 0):
        edge: Record = tree.edges[number]
        if edge.move == move and tree.nodes[edge.child].has_priors:
            return int64(edge.child)
    return 0


@inlined
def _number_anew(tree: Tree, root: int) -> int:
    """Write each node's index in the subtree of `root` to `tree.line`, and return their number."""
    places, kept = tree.line, 0
    for index in range(root, tree.state.nodes):
        places[index] = _DROPPED
    places[root] = 0
    for index in range(root, tree.state.nodes):
        node: Record = tree.nodes[index]
        if places[index] != _DROPPED:
            places[index], kept = kept, kept + 1
            for number in range(node.first_edge, node.end_edge if node.has_priors else 0):
                places[tree.edges[number].child] = 0
    return kept


@kernel
def keep_subtree(tree: Tree, move: int, reply: int, room: int) -> None:
    """Make the node after one or two moves the root, if its subtree has at most `room` nodes.

    Otherwise the tree is emptied. Nodes and their edges lie in the order of their making, so they
    can be moved to the front in place.
    """
    state, places = tree.state, tree.line
    root = _follow(tree, int64(0), move)
    if root and reply != NO_MOVE:
        root = _follow(tree, root, reply)
    kept = _number_anew(tree, root) if root else 0
    end, state.nodes, state.edges = state.nodes, kept if kept <= room else 0, 0
    for index in range(root, end if state.nodes else 0):
        if places[index] == _DROPPED:
            continue
        node: Record = tree.nodes[places[index]]
        assign(node, tree.nodes[index])
        copy_row(tree.bodies, places[index], index)
        first, last = int64(node.first_edge), int64(node.end_edge)
        node.first_edge, node.end_edge = state.edges, state.edges + last - first
        for number in range(first, last):
            edge: Record = tree.edges[state.edges]
            edge.move = tree.edges[number].move
            if node.has_priors:
                tree.edges[state.edges] = tree.edges[number]
                edge.child = places[edge.child] if edge.child else 0
            state.edges += 1
