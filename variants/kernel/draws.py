"""The draw rules: dead material, the move clock and repetition, whatever result they are given.

A history is an array with the `history_key` of each position of a game, oldest first.
"""

import numpy as np
from numpy.typing import NDArray

from variants.kernel.attacks import occupied_squares
from variants.kernel.endings import end
from variants.kernel.hooks import invoke
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import Ending, Moves, Position, Tables
from variants.kernel.squares import first, read, rest, size

History = NDArray[np.int64]
IN_CHECK = 1  # the lowest bit of a key
_MULTIPLIER = 0x2545F4914F6CDD1D  # any large odd number with mixed bits


@inlined
def mix(key: int, value: int) -> int:
    key = (key ^ value) * _MULTIPLIER
    return key ^ key >> 32 & 0xFFFFFFFF


@inlined
def history_key(position: Position, moves: Moves) -> int:
    """A hash of all that makes two positions the same, once `generate` has run."""
    state = position.turn | position.passer << 8
    state |= position.checks_left[0] << 16 | position.checks_left[1] << 24
    state = mix(mix(state, 1), np.int64(position.castlers.low))  # type: ignore[arg-type]
    state = mix(state, np.int64(position.castlers.high))  # type: ignore[arg-type]
    key: int = position.key ^ state
    return key & ~IN_CHECK | (IN_CHECK if moves.in_check else 0)


@inlined
def _hands_are_empty(tables: Tables, position: Position) -> bool:
    held = 0
    for kind in range(tables.types):
        held += position.hands[0, kind] + position.hands[1, kind]
    return held == 0


@inlined
def _is_dead(tables: Tables, position: Position) -> bool:
    royals = read(position.royals)
    men = others = occupied_squares(position) & ~royals
    alone = size(men) == 1
    one_colour = not men & read(tables.light) or not men & ~read(tables.light)
    if not (alone or one_colour):
        return False
    while others:
        square, others = first(others), rest(others)
        piece = tables.cells[position.cells[square]]
        if not ((alone and piece.harmless_alone) or piece.harmless_on_one_colour):
            return False
    one_each = size(royals) == 2 and size(royals & read(position.pieces[0])) == 1
    return bool(one_each and _hands_are_empty(tables, position))


@inlined
def _never_meet(tables: Tables, position: Position) -> bool:
    light, dark = read(tables.light), read(tables.board) & ~read(tables.light)
    on_light, on_dark = read(position.pieces[0]), read(position.pieces[1])
    if on_light & dark:
        on_light, on_dark = on_dark, on_light
    if on_light & dark or on_dark & light:
        return False
    if not (on_light and on_dark and light & ~on_light and dark & ~on_dark):
        return False  # a side could be stalemated
    men = on_light | on_dark
    while men:
        square, men = first(men), rest(men)
        if not tables.cells[position.cells[square]].keeps_apart:
            return False
    return _hands_are_empty(tables, position)


@inlined
def occurrence(position: Position, history: History, ply: int, count: int) -> int:
    """The ply at which the position stood `count` occurrences ago, or -1."""
    oldest = max(ply - position.reversible, 0)
    for earlier in range(ply - 2, oldest - 1, -2):
        if history[earlier] == history[ply]:
            count -= 1
            if count == 0:
                return earlier
    return -1


@inlined
def _always_in_check(history: History, latest: int, earliest: int) -> bool:
    checks = IN_CHECK
    for ply in range(latest, earliest - 1, -2):
        checks &= history[ply]
    return checks != 0


@inlined
def _judge_repetition(
    tables: Tables, position: Position, history: History, ply: int, moves: Moves
) -> None:
    since = occurrence(position, history, ply, tables.repetition_count - 1)
    if since < 0:
        return
    mover = 1 - position.turn
    end(tables, moves, Ending.REPETITION.value, mover)
    if tables.perpetual_check:
        by_mover = _always_in_check(history, ply, since)
        if by_mover != _always_in_check(history, ply - 1, since):
            end(tables, moves, Ending.PERPETUAL_CHECK.value, mover if by_mover else 1 - mover)


@inlined
def is_drawn_by_material(tables: Tables, position: Position) -> bool:
    if tables.dead_kings and _is_dead(tables, position):
        return True
    return bool(tables.dead_apart and _never_meet(tables, position))


@kernel
def adjudicate(
    tables: Tables, position: Position, history: History, ply: int, moves: Moves
) -> None:
    """After `generate`, enter the position at `history[ply]` and apply the draw rules."""
    history[ply] = history_key(position, moves)
    if tables.mechanics.judge:
        invoke(tables.mechanics.judge, (tables, position, history, ply + 0, moves))
        return
    if moves.ending and moves.ending != Ending.STALEMATE:
        return
    if is_drawn_by_material(tables, position):
        moves.ending, moves.white_score = Ending.INSUFFICIENT_MATERIAL.value, tables.draw_score
    elif moves.ending:
        return
    elif 0 < tables.clock_limit <= position.clock:
        end(tables, moves, Ending.MOVE_CLOCK.value, 1 - position.turn)
    elif tables.repetition_count:
        _judge_repetition(tables, position, history, ply, moves)
