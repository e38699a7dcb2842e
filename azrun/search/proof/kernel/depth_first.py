"""A depth-first search of all the defender's moves, and of the attacker's until one wins."""

from azrun.kernel.jit import Records, entry, inlined, int64, kernel
from azrun.search.proof.kernel.records import HINT, HORIZON, OPEN, REFUTED, Stack
from azrun.search.proof.kernel.rows import (
    allows_row,
    as_stored,
    carry,
    evident_answer,
    row_priority,
)
from azrun.search.proof.kernel.table import entry_of, key_of, store, stored_answer
from variants.kernel.attacks import in_check
from variants.kernel.draws import adjudicate
from variants.kernel.encoding import cell_of, target_of
from variants.kernel.generate import generate
from variants.kernel.play import is_capture, play
from variants.kernel.records import Position, Record, Tables

_PRIORITY_SHIFT = 32
_HINTED, _KILLER, _CAPTURE = 1 << 30, 1 << 29, 1 << 28


@inlined
def _judge(state: Record, white_score: float) -> int:
    sign = 1 - 2 * state.attacker
    if sign * white_score <= sign * state.bar:
        return REFUTED
    if sign * white_score < sign * state.least_win:
        state.least_win = white_score
    return 0


@kernel
def _priority(tables: Tables, state: Record, position: Position, frame: Record, move: int) -> int:
    if state.only_rows:
        return row_priority(tables, state.rows, position, frame, move)
    if move == frame.killer:
        return _KILLER
    cutoffs = min(state.cutoffs[cell_of(move), target_of(move)], _CAPTURE - 1)
    return int64(cutoffs + (_CAPTURE if is_capture(position, move) else 0))


@inlined
def _list_moves(tables: Tables, stack: Stack, height: int, hint: int) -> None:
    state, generated = stack.state[0], stack.generated[0]
    position, frame = stack.positions[height], stack.frames[height]
    attacking = position.turn == state.attacker
    frame.answer, frame.untried = REFUTED if attacking else 0, 0
    prunes = state.only_rows and height > 0 and frame.depth >= 2
    for index in range(generated.count):
        move = generated.list[index] + 0
        if prunes and allows_row(tables, position, frame, move):
            frame.answer = REFUTED if attacking else 2
            continue
        is_hinted = hint != 0 and as_stored(state, frame, move) & HINT == hint
        priority = _HINTED if is_hinted else _priority(tables, state, position, frame, move)
        stack.moves[height, frame.untried] = priority << _PRIORITY_SHIFT | move
        frame.untried += 1


@inlined
def _open(tables: Tables, stack: Stack, height: int) -> int:
    """Answer for a position at once, or list its moves. The root is always searched, for a move."""
    state, generated = stack.state[0], stack.generated[0]
    position, frame = stack.positions[height], stack.frames[height]
    frame.first_node = state.nodes
    state.nodes += 1
    if frame.depth == 0 and state.needs_check and not in_check(tables, position, position.turn + 0):
        return HORIZON
    generate(tables, position, generated)
    ply = state.ply + height if state.needs_history else 0
    adjudicate(tables, position, stack.history, ply, generated)
    if generated.ending:
        return _judge(state, generated.white_score)
    if frame.depth == 0:
        return HORIZON
    if state.only_rows:
        answer = evident_answer(tables, state, position, frame) if height else OPEN
        if answer != OPEN:
            return answer
        frame.key = min(frame.row_keys[0], frame.row_keys[1]) ^ state.salt
    else:
        frame.key = key_of(tables, stack, position, frame.depth, ply)
    found = entry_of(stack, frame.key)
    is_known = found.key == frame.key
    if is_known and height and stored_answer(found, frame.depth) != OPEN:
        return stored_answer(found, frame.depth)
    _list_moves(tables, stack, height, int64(found.hint) if is_known else 0)
    return OPEN if frame.untried else int64(frame.answer)


@inlined
def _descend(tables: Tables, stack: Stack, height: int) -> None:
    """Play the untried move of the highest priority."""
    state, frame, child = stack.state[0], stack.frames[height], stack.frames[height + 1]
    frame.untried -= 1
    best = frame.untried
    for index in range(frame.untried):
        best = index if stack.moves[height, index] > stack.moves[height, best] else best
    frame.move = stack.moves[height, best] & (1 << _PRIORITY_SHIFT) - 1
    stack.moves[height, best] = stack.moves[height, frame.untried]
    play(tables, stack.positions[height], frame.move, stack.positions[height + 1])
    child.depth = frame.depth - 1
    if state.only_rows:
        carry(state.rows, stack.positions[height + 1], frame, child)


@inlined
def _back_up(stack: Stack, height: int, below: int) -> int:
    """Take in the answer after the frame's move, and give the frame's own."""
    state, position, frame = stack.state[0], stack.positions[height], stack.frames[height]
    answer, is_won = below + 1 if below >= 0 else below, below >= 0
    if is_won == (position.turn == state.attacker):
        frame.killer = frame.move
        state.cutoffs[cell_of(frame.move), target_of(frame.move)] += frame.depth * frame.depth
        move = as_stored(state, frame, frame.move)
    else:
        answer = frame.answer = max(frame.answer, answer)  # the longest win, or `HORIZON`
        if frame.untried:
            return OPEN
        move = 0
    store(stack, frame, answer, move)
    return answer


@entry
def search(boxed_tables: Records, stack: Stack, limit: int) -> None:
    """Go on until the state has an answer, or has counted `limit` nodes."""
    tables, state = boxed_tables[0], stack.state[0]
    height = state.height
    while state.nodes < limit:
        answer = _open(tables, stack, height)
        while answer != OPEN:
            if height == 0:
                state.answer = answer
                return
            height -= 1
            answer = _back_up(stack, height, answer)
        _descend(tables, stack, height)
        height += 1
    state.height = height
