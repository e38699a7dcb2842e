"""The transposition table. A key covers all that an answer depends on, the path too if it does."""

from azrun.kernel.jit import inlined, int64, uint64
from azrun.search.proof.kernel.records import (
    BUCKET,
    FOREVER,
    HINT,
    HORIZON,
    OPEN,
    REFUTED,
    Stack,
)
from variants.kernel.records import Position, Record, Tables
from variants.kernel.squares import read, word

_MULTIPLIER = 0x2545F4914F6CDD1D
_MOST_WORK = 0xFFFF


@inlined
def _mix(key: int, value: int) -> int:
    key = (key ^ value) * _MULTIPLIER
    return key ^ key >> 32 & 0xFFFFFFFF


@inlined
def key_of(tables: Tables, stack: Stack, position: Position, depth: int, ply: int) -> int:
    """Once the position is in the history, at `ply`."""
    state = stack.state[0]
    key = _mix(state.salt + state.needs_history, int64(1))
    for earlier in range(max(ply - position.reversible, 0), ply + 1):
        key = _mix(key, stack.history[earlier])
    if read(position.passed):
        key = _mix(_mix(key, word(read(position.passed), 0)), word(read(position.passed), 1))
    if tables.mechanics.counting:
        key = _mix(key, position.count_limit << 16 | position.count)
    hooked = tables.move_filter | tables.ending_hook
    if hooked or state.needs_clock or 0 < tables.clock_limit <= position.clock + depth:
        key = _mix(key, position.clock + 1)
    number = position.move_number + 0
    return _mix(key, number if hooked else min(number, tables.castling_from_move))


@inlined
def entry_of(stack: Stack, key: int) -> Record:
    """The key's own entry, or else the cheapest of its bucket."""
    start = key & len(stack.table) - BUCKET
    cheapest = start
    for place in range(start, start + BUCKET):
        if stack.table[uint64(place)].key == key:
            return stack.table[uint64(place)]
        if stack.table[uint64(place)].work < stack.table[uint64(cheapest)].work:
            cheapest = place
    return stack.table[uint64(cheapest)]


@inlined
def stored_answer(entry: Record, depth: int) -> int:
    if 0 < entry.won <= depth:
        return int64(entry.won)
    if entry.safe == FOREVER:
        return REFUTED
    return HORIZON if entry.safe >= depth else OPEN


@inlined
def store(stack: Stack, frame: Record, answer: int, move: int) -> None:
    """`move` is the one that settled the answer, or 0."""
    entry = entry_of(stack, frame.key)
    if entry.key != frame.key:
        entry.key = frame.key
        entry.hint = entry.won = entry.safe = entry.work = 0
    if answer >= 0:
        entry.won = answer
    elif entry.safe != FOREVER:
        entry.safe = FOREVER if answer == REFUTED else frame.depth
        move = move if entry.won == 0 else 0
    if move:
        entry.hint = move & HINT
    entry.work = min(entry.work + stack.state[0].nodes - frame.first_node, _MOST_WORK)
