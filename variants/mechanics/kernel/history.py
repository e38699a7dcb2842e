"""The draw rules, where a side may move twice or pass, and checks and chases count.

The low bits of a history key are flags. Whether the last turn was passed makes another position for
a search, but the same one for repetition.
"""

from variants.kernel.draws import IN_CHECK, History, is_drawn_by_material, mix
from variants.kernel.endings import end
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import CHASES, Ending, Moves, Position, Tables
from variants.kernel.squares import read, word
from variants.mechanics.kernel.choices import WallKind
from variants.mechanics.kernel.groups import STATE_BITS
from variants.mechanics.kernel.turns import turn_length

_BLACK, _MID_TURN, _PASSED = 2, 4, 8
_FLAGS = IN_CHECK | _BLACK | _MID_TURN | _PASSED


@kernel
def full_key(tables: Tables, position: Position, key: int) -> int:
    """`history_key`, with what the mechanics add to a position."""
    shoots = position.walling and tables.mechanics.walls == WallKind.ARROW
    state = position.made | position.walling << 8 | turn_length(tables, position) << 16
    state |= position.passing[0] << 24 | position.passing[1] << 32 | shoots * position.arrival << 40
    state = mix(mix(state, word(read(position.gates), 0)), word(read(position.gates), 1))
    state = mix(state, (key ^ position.key) >> 1)
    if tables.mechanics.superko:
        state &= (1 << STATE_BITS) - 1
    flags = key & IN_CHECK | _BLACK * position.turn
    flags |= _MID_TURN * (position.made > 0) | _PASSED * (position.passes > 0)
    return int((position.key ^ state) & ~_FLAGS | flags)


@kernel
def _turns_in_check(history: History, since: int, ply: int, side: int) -> tuple[int, int]:
    """How many of a side's turns in these plies began in check, and how many it had."""
    checks = turns = 0
    for earlier in range(since, ply + 1):
        if history[earlier] & (_BLACK | _MID_TURN) == _BLACK * side:
            checks, turns = checks + (history[earlier] & IN_CHECK), turns + 1
    return checks, turns


@inlined
def _is_out_of_time(tables: Tables, position: Position, history: History, ply: int) -> bool:
    if not 0 < tables.clock_limit <= position.clock:
        return False
    most = 0
    for side in range(2 if tables.mechanics.clock_checks else 0):
        most = max(most, _turns_in_check(history, max(ply + 1 - position.clock, 0), ply, side)[0])
    spared = 2 * max(most - tables.mechanics.clock_checks, 0)
    return bool(position.clock - spared >= tables.clock_limit)


@inlined
def _judge_repetition(
    tables: Tables, position: Position, history: History, ply: int, moves: Moves
) -> None:
    since, needed = ply, tables.repetition_count - 1
    while needed and since > max(ply - position.reversible, 0):
        since -= 1
        needed -= history[since] | _PASSED == history[ply] | _PASSED
    if needed:
        return
    checked = chased = 0  # a bit for each side
    for side in range(2):
        checks, turns = _turns_in_check(history, since, ply, side)
        checked |= (tables.perpetual_check and checks == turns) << side
        turns -= since == 0 and side == position.turn  # no move led to the start
        for index in range(CHASES):
            chased |= (position.chase_lengths[side, index] >= turns) << side
    if checked in (1, 2):
        end(tables, moves, Ending.PERPETUAL_CHECK.value, checked & 1)
    elif chased in (1, 2) and not checked:
        end(tables, moves, Ending.PERPETUAL_CHASE.value, chased & 1)
    else:
        end(tables, moves, Ending.REPETITION.value, 1 - position.turn)


@kernel
def judge_draws(
    tables: Tables, position: Position, history: History, ply: int, moves: Moves
) -> None:
    if is_drawn_by_material(tables, position):
        moves.ending, moves.white_score = Ending.INSUFFICIENT_MATERIAL.value, tables.draw_score
    if moves.ending or position.made:
        return
    if _is_out_of_time(tables, position, history, ply):
        end(tables, moves, Ending.MOVE_CLOCK.value, 1 - position.turn)
    elif tables.repetition_count:
        _judge_repetition(tables, position, history, ply, moves)
    if not moves.ending and 0 < position.count_limit < position.count:
        moves.ending, moves.white_score = Ending.COUNTING.value, tables.draw_score
