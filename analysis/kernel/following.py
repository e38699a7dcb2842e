"""One game under two rule sets. Where the second cannot follow, its position is mended.

`cells` gives the follower's cell for each of the game's, or 0 if it has no such piece, and
`hand_types` does the same for types in hand, with -1.
"""

from enum import IntEnum

import numpy as np

from analysis.kernel.jit import entry, inlined, kernel
from analysis.kernel.replay import Numbers
from variants.kernel.api import is_in_check
from variants.kernel.draws import History
from variants.kernel.encoding import (
    CASTLING,
    CELL_SHIFT,
    DROP,
    EN_PASSANT,
    GATING,
    PROMOTION,
    WALL,
    cell_of,
    origin_of,
    target_of,
)
from variants.kernel.play import change_hand, lift, put
from variants.kernel.records import MAX_CELLS, MAX_SQUARES, MAX_TYPES, Moves, Position, Tables
from variants.kernel.squares import contains, nothing, only, read, rest, write
from variants.kernel.stepping import Boxed, step
from variants.mechanics.kernel.choices import WallKind
from variants.mechanics.kernel.turns import turn_length
from variants.mechanics.kernel.walls import toggle_walls

PATHS = 1 << CELL_SHIFT  # pairs of an origin and a target
_PATH = PATHS - 1


class Kind(IntEnum):
    """Of a new move. Its mark is the kind times `MAX_CELLS`, plus the cell that it names."""

    DROP = 1
    CASTLING = 2
    EN_PASSANT = 3
    MOVE = 4
    CAPTURE = 5
    OWN_CAPTURE = 6
    PASS = 7
    WALL = 8
    GATING = 9


@inlined
def _mark(position: Position, move: int) -> int:
    if move & GATING:
        return Kind.GATING.value * MAX_CELLS
    if cell_of(move) <= WALL:
        return (Kind.PASS.value + cell_of(move)) * MAX_CELLS
    if move & (DROP | CASTLING):
        return (Kind.DROP.value if move & DROP else Kind.CASTLING.value) * MAX_CELLS
    if move & EN_PASSANT:
        return Kind.EN_PASSANT.value * MAX_CELLS
    victim: int = position.cells[target_of(move)] + 0
    if not victim:
        return int(Kind.MOVE.value * MAX_CELLS + position.cells[origin_of(move)])
    own = victim & 1 == position.turn
    return (Kind.OWN_CAPTURE.value if own else Kind.CAPTURE.value) * MAX_CELLS + victim


@inlined
def _manner(tables: Tables, move: int, cell: int) -> int:
    """A bit that tells apart the moves of one path. `cell` is the follower's that arrives."""
    if move & GATING or cell_of(move) <= WALL:
        return 8 << MAX_TYPES + min(cell_of(move), 2)
    if not move & (DROP | PROMOTION):
        return 2 if move & CASTLING else 1
    return int(4 << (tables.cells[cell].type + 0 if cell else MAX_TYPES))


@inlined
def _twin(tables: Tables, theirs: Moves, move: int, cells: Numbers) -> int:
    """The same move among the follower's, or 0."""
    manner = _manner(tables, move, cells[cell_of(move)])
    for index in range(theirs.count):
        other: int = theirs.list[index] + 0
        if (
            not (other ^ move) & (_PATH | GATING)
            and _manner(tables, other, cell_of(other)) == manner
        ):
            return other
    return 0


@inlined
def _bars(tables: Tables, ours: Moves, theirs: Moves, cells: Numbers, manners: Numbers) -> bool:
    """Whether the follower has a move that the game lacks. `manners` is zero, and is left so."""
    for index in range(ours.count):
        move = ours.list[index] + 0
        manners[move & _PATH] |= _manner(tables, move, cells[cell_of(move)])
    barred = False
    for index in range(theirs.count):
        move = theirs.list[index] + 0
        barred |= not manners[move & _PATH] & _manner(tables, move, cell_of(move))
    for index in range(ours.count):
        manners[ours.list[index] & _PATH] = 0
    return barred


@inlined
def _alike(tables: Tables, first: int, second: int) -> bool:
    if first == second or not first or not second:
        return first == second
    return bool(first & 1 == second & 1 and tables.cells[first].type == tables.cells[second].type)


@inlined
def _agrees(follower: Position, position: Position) -> bool:
    """After the same move from the same position, the squares that each side holds tell."""
    white = read(follower.pieces[0]) ^ read(position.pieces[0])
    if follower.turn != position.turn or read(follower.walls) ^ read(position.walls):
        return False
    return not white | read(follower.pieces[1]) ^ read(position.pieces[1])


@kernel
def _mend(
    tables: Tables, follower: Position, position: Position, cells: Numbers, hand_types: Numbers
) -> bool:
    """Make `follower` the same position, and tell whether it has all the pieces."""
    whole, touched, kept = True, nothing(), nothing()
    for square in range(MAX_SQUARES):
        own = position.cells[square] + 0
        cell = cells[own]
        if own and not cell:
            whole = False
        if not _alike(tables, follower.cells[square] + 0, cell):
            touched |= only(square)
            if follower.cells[square]:
                lift(tables, follower, square)
            if cell:
                put(tables, follower, cell, square)
    for side in range(2):
        castlers = read(follower.castlers) & read(follower.pieces[side]) & ~touched
        if contains(castlers, follower.castling_king[side]) and rest(castlers):
            kept |= castlers
        for kind in range(len(hand_types)):
            theirs = hand_types[kind]
            if theirs >= 0:
                change = position.hands[side, kind] - follower.hands[side, theirs]
                change_hand(tables, follower, side, theirs, change)
    write(follower.castlers, kept)
    if touched:
        write(follower.passed, nothing())
        follower.passer = 0
    follower.turn, follower.clock = position.turn, position.clock
    follower.move_number, follower.reversible = position.move_number, 0
    has_walls = tables.mechanics.walls or tables.mechanics.petrifying
    if has_walls:
        toggle_walls(tables, follower, read(follower.walls) ^ read(position.walls))
    write(follower.gates, read(follower.gates) & ~touched)
    follower.walling = position.walling and 0 < tables.mechanics.walls < WallKind.TRAIL
    is_within = follower.walling or position.made < turn_length(tables, follower)
    follower.made, follower.arrival = position.made * is_within, position.arrival
    follower.passing[0] = follower.passing[1] = 0
    return whole


@entry
def follow(
    tables: Boxed,
    before: Boxed,
    after: Boxed,
    history: History,
    moves: Boxed,
    their_tables: Boxed,
    their_before: Boxed,
    their_after: Boxed,
    their_history: History,
    their_moves: Boxed,
    codes: Numbers,
    cells: Numbers,
    hand_types: Numbers,
    manners: Numbers,
    marks: Numbers,
) -> tuple[int, bool, bool, int, float, float]:
    """Play `codes` from `before`, followed from `their_before`. `marks` gets each new move's.

    Returns the plies compared, whether a move was barred, whether the follower would have ended
    the game sooner, the game's ending, its score for White, and the follower's (-1: it plays on).
    """
    rules = their_tables[0]
    zero: int = np.int64(0)  # type: ignore[assignment]
    compared = since = their_ending = zero
    held = followed = barred = played_on = False
    their_score = 0.0
    ending, score = step(tables, before, zero, before, history, zero, moves)[4:]
    for ply in range(len(codes) + 1):
        if not followed:
            since, held = zero, _mend(rules, their_before[0], before[0], cells, hand_types)
            if held:
                _, _, over, _, their_ending, their_score = step(
                    their_tables, their_before, zero, their_before, their_history, zero, their_moves
                )
                held = over != 0 or not is_in_check(rules, their_before[0], 1 - before[0].turn)
        if ply == len(codes):
            break
        move, twin = codes[ply], zero
        if held:
            compared += 1
            played_on |= their_ending != 0 and ending == 0
            barred = barred or _bars(rules, moves[0], their_moves[0], cells, manners)
            twin = _twin(rules, their_moves[0], move, cells)
        mark = _mark(before[0], move)
        ending, score = step(tables, before, move, after, history, ply + 1, moves)[4:]
        before, after = after, before
        if twin:
            since += 1
            their_ending, their_score = step(
                their_tables, their_before, twin, their_after, their_history, since, their_moves
            )[4:]
            their_before, their_after = their_after, their_before
        followed = twin != 0 and _agrees(their_before[0], before[0])
        marks[ply] = mark if held and not followed else 0
    return (
        compared,
        barred,
        played_on,
        ending,
        score,
        their_score if held and their_ending else -1.0,
    )
