"""What a ResNet is shown of a position, and where its policy has a move.

A position is one row of bytes, from the mover's view: the cells of each position of its history,
newest first, and then one number for each plane that is the same all over the board. The network
spreads the row out on its own device. Play and training both use these rows.
"""

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import inlined, int64, kernel
from azrun.networks.resnet.kernel.records import PASSED
from azrun.search.kernel.tree import Tree
from variants.kernel.draws import occurrence
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    GATE_AT_ROOK,
    GATING,
    PROMOTION,
    cell_of,
    gated_type,
    origin_of,
    target_of,
)
from variants.kernel.records import Position, Record
from variants.kernel.squares import first, only, read, rest
from variants.mechanics.kernel.points import white_lead
from variants.mechanics.kernel.turns import turn_length

Rows = NDArray[np.uint8]


@inlined
def node_at(tree: Tree, depth: int) -> Record:
    """The node that the current simulation reached after so many moves."""
    edge: Record = tree.edges[tree.line[max(depth - 1, 0)]]
    return tree.nodes[edge.child if depth else np.uint32(0)]


@inlined
def position_at(tree: Tree, depth: int) -> Position:
    if depth < 0:
        return tree.past[(tree.state.root_ply + depth) % len(tree.past)]
    return node_at(tree, depth).position


@inlined
def _encode_moment(tree: Tree, depth: int, age: int, us: int, rows: Rows, row: int) -> None:
    """The pieces, repetitions and hands of `age` plies before the leaf."""
    encoding, position = tree.encoding, position_at(tree, depth - age)
    start = age * encoding.squares
    for side in range(2):
        pieces = read(position.pieces[side])
        while pieces:
            square, pieces = first(pieces), rest(pieces)
            rows[row, start + encoding.views[us, square]] = position.cells[square] ^ us
    walls = read(position.walls)
    while walls:
        rows[row, start + encoding.views[us, first(walls)]] = encoding.wall
        walls = rest(walls)
    at = encoding.history * encoding.squares
    at += age * (encoding.repetitions + 2 * encoding.hand_count)
    for count in range(encoding.repetitions):
        if occurrence(position, tree.history, tree.state.root_ply + depth - age, count + 1) < 0:
            break
        rows[row, at + count] = 1
    at += encoding.repetitions
    for index in range(2 * encoding.hand_count):
        rows[row, at + index] = position.hands[us ^ index & 1, encoding.hand_types[index >> 1]]


@inlined
def _encode_state(tree: Tree, position: Position, rows: Rows, row: int) -> None:
    encoding, us = tree.encoding, int64(position.turn)
    at = encoding.history * (encoding.squares + encoding.repetitions + 2 * encoding.hand_count)
    rows[row, at], rows[row, at + 1] = us, min(position.move_number, 255)
    at += 2
    for owner in range(2 if encoding.castling else 0):
        king = position.castling_king[us ^ owner]
        rooks = read(position.castlers) & read(position.pieces[us ^ owner]) & ~only(king)
        while rooks:
            rows[row, at + int(first(rooks) > king)] = 1
            rooks = rest(rooks)
        at += 2
    if encoding.clock:
        rows[row, at] = min(100 * position.clock // tree.tables.clock_limit, 100)
        at += 1
    for owner in range(2 if encoding.checks else 0):
        rows[row, at + owner] = position.checks_left[us ^ owner]
    passed = read(position.passed)
    while passed and encoding.passing:
        rows[row, encoding.views[us, first(passed)]] = PASSED
        passed = rest(passed)


@inlined
def _encode_mechanics(tree: Tree, position: Position, rows: Rows, row: int) -> None:
    encoding, tables, us = tree.encoding, tree.tables, int64(position.turn)
    at = encoding.history * encoding.squares
    if encoding.turn:
        rows[row, at + encoding.turn] = max(turn_length(tables, position) - position.made, 0)
        rows[row, at + encoding.turn + 1] = position.walling
    if encoding.passes:
        rows[row, at + encoding.passes] = position.passes
    if encoding.lead:
        lead = white_lead(tables, position) * (1 - 2 * us)
        rows[row, at + encoding.lead + int(lead < 0)] = min(int(2 * abs(lead) + 0.999), 255)
    if encoding.count and position.count_limit:
        left = position.count_limit - position.count
        rows[row, at + encoding.count] = 255 - min(max(left, 0), 128)
    gates = read(position.gates)
    while gates:
        owner, file = (position.cells[first(gates)] ^ us) & 1, first(gates) % tables.files
        rows[row, at + encoding.gates + owner * tables.files + file] = 1
        gates = rest(gates)


@kernel
def encode(tree: Tree, depth: int, rows: Rows, row: int) -> None:
    """Write the row of the current simulation's node at `depth`. Before the game all is 0."""
    position = node_at(tree, depth).position
    for column in range(np.uint64(rows.shape[1])):
        rows[row, column] = 0
    for age in range(min(tree.encoding.history, tree.state.root_ply + depth + 1)):
        _encode_moment(tree, depth, age, int64(position.turn), rows, row)
    _encode_state(tree, position, rows, row)
    _encode_mechanics(tree, position, rows, row)


@inlined
def policy_index(tree: Tree, position: Position, move: int) -> int:
    """`square * move_planes + plane`. The square is the move's origin, or a drop's target."""
    encoding, origin, target = tree.encoding, origin_of(move), target_of(move)
    seen_from, seen_to = (
        encoding.views[position.turn, origin],
        encoding.views[position.turn, target],
    )
    if move & DROP:
        plane = encoding.drop_planes[cell_of(move)]
        seen_from = seen_to if cell_of(move) else encoding.views[0, 0]
    elif move & CASTLING and encoding.castling_planes[0] >= 0:
        plane = encoding.castling_planes[int(target > origin)]
    else:
        promotion = encoding.promotions[position.cells[origin], cell_of(move)]
        step = encoding.no_step + encoding.places[seen_to] - encoding.places[seen_from]
        plane = encoding.planes[promotion if move & PROMOTION else 0, step]
    if move & GATING:
        seen_from = seen_to if move & GATE_AT_ROOK else seen_from
        return int64(
            seen_from * encoding.move_planes + plane + encoding.gate_planes[gated_type(move)]
        )
    return int64(seen_from * encoding.move_planes + plane)
