"""What a search learns of the network's mistakes: in its policy, and in its value."""

from azrun.kernel.jit import float32, inlined, int64
from azrun.search.deep.kernel.records import CORRECTIONS, SLOTS
from variants.kernel.attacks import cell_at
from variants.kernel.encoding import target_of
from variants.kernel.records import Position, Record, Tables

_MIX = 0x2545F4914F6CDD1D
_MOST_WEIGHT = float32(7)  # plies; a deeper search teaches no more
_LARGEST_ERROR = 250


@inlined
def _slot(number: int) -> int:
    return number * _MIX >> 40 & SLOTS - 1


@inlined
def _weight(frame: Record) -> float:
    return float32(min(max(frame.depth, float32(0)) + float32(0.5), _MOST_WEIGHT))


@inlined
def kind_of(position: Position, move: int) -> int:
    """The move with its victim. Never 0."""
    return int64(move) << 7 | cell_at(position, target_of(move))


@inlined
def favour(state: Record, frame: Record, kind: int) -> float:
    """What is added to the logarithm of a move's prior."""
    style, histories = state.style, state.histories
    return float32(
        style.history * histories[0, _slot(kind)]
        + style.replies * histories[1, _slot(kind + (frame.before[0] << 21))]
        + style.follow_ups * histories[2, _slot(kind + (frame.before[1] << 21))]
    )


@inlined
def judge_move(state: Record, frame: Record, kind: int, goal: float) -> None:
    """`goal` is 1 for the move that refuted the position, and -1 for those tried before it."""
    rate = state.style.history_rate * _weight(frame)
    for index in range(3):
        slot = _slot(kind + (frame.before[index - 1] << 21 if index else 0))
        state.histories[index, slot] += rate * (goal - state.histories[index, slot])


@inlined
def correction(tables: Tables, state: Record, frame: Record, position: Position) -> int:
    """By how much searches have differed from the network in like positions. Notes their slots."""
    material, turn, style = 0, position.turn & 1, state.style
    for kind in range(tables.types):
        material = material * 4099 + position.counts[0, kind] * 61 + position.counts[1, kind]
    frame.corrections[0] = _slot(frame.before[0]) & ~1 | turn
    frame.corrections[1] = _slot(frame.before[0] + (frame.before[1] << 21)) & ~1 | turn
    frame.corrections[2] = _slot(material) & ~1 | turn
    weights = style.by_last_move, style.by_last_two, style.by_material
    total = float32(0)
    for index in range(CORRECTIONS):
        total += weights[index] * state.corrections[index, frame.corrections[index] & SLOTS - 1]
    return int(total)


@inlined
def judge_value(state: Record, frame: Record) -> None:
    error = float32(min(max(frame.best - frame.raw, -_LARGEST_ERROR), _LARGEST_ERROR))
    rate = state.style.correction_rate * _weight(frame)
    for index in range(CORRECTIONS):
        slot = frame.corrections[index] & SLOTS - 1
        state.corrections[index, slot] += rate * (error - state.corrections[index, slot])
