"""A whole measured game: an opening, and then the search's best moves."""

from typing import NamedTuple

import numpy as np

from azrun.kernel.jit import Records, float32, inlined, int64
from azrun.kernel.rng import below, uniform
from azrun.search.kernel import mcts, stopping
from azrun.search.kernel.reuse import NO_MOVE
from azrun.search.kernel.tree import Tree
from variants.kernel.draws import adjudicate
from variants.kernel.encoding import CASTLING, DROP, origin_of, target_of
from variants.kernel.generate import generate
from variants.kernel.play import play
from variants.kernel.records import (
    MAX_SQUARES,
    Ending,
    Position,
    Record,
    assign,
    record,
    scratch_like,
)
from variants.kernel.squares import contains, only

OPENINGS = 1 << 10  # positions whose sound moves are remembered
REMEMBERED_MOVES = 128


class GamePlan(NamedTuple):
    simulations: int
    room: int  # nodes that are kept from one move to the next
    max_plies: int
    opening_plies: int
    opening_simulations: int  # for each move of a broad opening; 0 if it goes by visits
    margin: float
    may_stop: bool  # once it is decided


# What the record of a game needs of each ply, and its notation.
PLY = record(
    ("move", np.int32),
    ("value", np.float32),  # White's
    ("in_check", np.bool_),  # after it
    ("rival_count", np.int32),
    ("rivals", np.int32, MAX_SQUARES),  # moves to the same square: one from each other origin
    ("cells", np.int8, MAX_SQUARES),  # before it
)
OUTCOME = record(
    ("plies", np.int64),
    ("forecast", np.float64),  # White's score; -1 if it was never decided
    ("ending", np.int64),
    ("white_score", np.float64),
    ("is_mate", np.bool_),  # as SAN marks it
)
# The first plies of many games meet the same positions, after the same moves.
OPENING = record(
    ("path", np.int64),
    ("value", np.float32),
    ("count", np.int32),
    ("sound", np.int32, REMEMBERED_MOVES),
)


@inlined
def _sound_move(tree: Tree, plan: GamePlan, known: Record, path: int) -> tuple[int, float]:
    """After a search of each move. If the sound ones fit in `known`, they are remembered."""
    best, count = float32(-1), 0
    for number in range(int64(tree.nodes[0].end_edge)):
        best = max(best, tree.edges[number].value)
    for number in range(int64(tree.nodes[0].end_edge)):
        if tree.edges[number].value >= best - float32(plan.margin):
            tree.moves.list[count] = known.sound[count % REMEMBERED_MOVES] = tree.edges[number].move
            count += 1
    known.path, known.value, known.count = path, best, count if count <= REMEMBERED_MOVES else 0
    return int64(tree.moves.list[below(tree.state, count)]), float(best)


@inlined
def _edge_by_visits(tree: Tree) -> int:
    total, number = 0.0, 0
    for number in range(int64(tree.nodes[0].end_edge)):
        total += tree.edges[number].visits
    left = uniform(tree.state) * total
    for number in range(int64(tree.nodes[0].end_edge)):
        left -= tree.edges[number].visits
        if left < 0:
            break
    return number


@inlined
def _note(tree: Tree, position: Position, move: int, value: float, ply: Record) -> None:
    """The tree's scratch must hold the position's moves."""
    ply.move, ply.value, ply.rival_count = move, -value if position.turn else value, 0
    for square in range(MAX_SQUARES):
        ply.cells[square] = position.cells[square]
    seen = only(origin_of(move))
    for number in range(tree.moves.count):
        other = tree.moves.list[number] + 0
        if (
            target_of(other) == target_of(move)
            and not other & (CASTLING | DROP)
            and not contains(seen, origin_of(other))
        ):
            seen |= only(origin_of(other))
            ply.rivals[ply.rival_count] = other
            ply.rival_count += 1


@inlined
def play_game(
    tree: Tree, move_history: Record, plan: GamePlan, start: Position, openings: Records,
    plies: Records, outcome: Record,
) -> None:  # fmt: skip
    """Its chance comes from `tree.state.random`. It makes the moves that `Agent.think` would."""
    position, after, moves = scratch_like(start), scratch_like(start), tree.moves
    assign(position, start)
    ply, move, path, leaning, streak, outcome.forecast = int64(0), int64(NO_MOVE), 0, -1.0, 0, -1
    is_decided = False
    while True:
        generate(tree.tables, position, moves)
        outcome.is_mate = moves.ending and (
            moves.in_check or moves.ending == Ending.CHECKMATE.value
        )
        adjudicate(tree.tables, position, tree.history, ply, moves)
        outcome.plies, outcome.ending, outcome.white_score = ply, moves.ending, moves.white_score
        if ply:
            plies[ply - 1].in_check = moves.in_check
        if moves.ending or ply == plan.max_plies:
            return
        if is_decided:
            outcome.forecast = leaning
            if plan.may_stop:
                return

        is_broad = ply < plan.opening_plies and plan.opening_simulations > 0
        path = (
            path + tree.history[ply] + position.clock + position.move_number
        ) * 0x2545F4914F6CDD1D
        known: Record = openings[path >> 40 & OPENINGS - 1]
        if is_broad and known.count and known.path == path:
            move, value = int64(known.sound[below(tree.state, known.count)]), float(known.value)
        else:
            if ply <= plan.opening_plies:  # nothing is kept from the opening
                move = int64(NO_MOVE)
                mcts.forget(tree, move_history)
            budget = plan.opening_simulations if is_broad else plan.simulations
            played = move, int64(NO_MOVE)
            best = mcts.search(
                tree, move_history, position, ply, played, budget, plan.room, is_broad
            )
            edge: Record = tree.edges[best]
            move, value = (
                int64(edge.move),
                float(edge.value if edge.visits else tree.nodes[0].value),
            )
            if is_broad:
                move, value = _sound_move(tree, plan, known, path)
            elif ply < plan.opening_plies:
                if not tree.nodes[0].proven:  # a proof ends the search before its move has visits
                    move = int64(tree.edges[_edge_by_visits(tree)].move)
            elif not is_decided:
                lead, draw = -value if position.turn else value, float(tree.nodes[0].draw)
                leaning, streak, is_decided = stopping.follow(leaning, streak, lead, draw)
            generate(tree.tables, position, moves)

        _note(tree, position, move, value, plies[ply])
        play(tree.tables, position, move, after)
        assign(position, after)
        ply += 1
