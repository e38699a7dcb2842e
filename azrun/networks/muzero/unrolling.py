"""A game as MuZero's samples: each position, with what the next few moves led to.

A sample's feature is the ResNet's row. Its moves are the legal ones of all its steps, each as
step, action and target probability. Its outcomes have a row of `Column`s for each step.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from azrun.kernel.jit import Floats
from azrun.networks.resnet.observer import Turn
from azrun.networks.resnet.planes import Planes
from azrun.networks.samples import Samples, result_for
from variants import Board


class Column(IntEnum):
    VALUE = 0  # the mover's
    DRAW = 1
    ACTION = 2  # that led here
    NEW_MOVER = 3  # 1 if that was the other side's
    ENDED = 4
    IS_REAL = 5  # 0 after the last position


def no_samples(planes: Planes, unroll: int) -> Samples:
    plain, steps = planes.no_samples(), np.zeros((0, unroll + 1, len(Column)), np.float32)
    moves = np.zeros((0, 3), plain.moves.dtype)
    return Samples(plain.feature_counts, plain.features, plain.move_counts, moves, steps)


def unrolled(
    turns: Sequence[Turn], outcomes: Floats, last: Board, planes: Planes, unroll: int
) -> Samples:
    """`outcomes` are the value targets of the turns. The `last` position counts if it is an end."""
    empty, count = no_samples(planes, unroll), len(turns)
    if not turns:
        return empty
    table = np.zeros((count + unroll, len(Column)), np.float32)
    table[:count, : Column.ACTION], table[:count, Column.IS_REAL] = outcomes, 1
    table[1 : count + 1, Column.ACTION] = [it.seen.actions[it.chosen] for it in turns]
    table[1 : count + 1, Column.NEW_MOVER] = np.diff([*(it.is_white for it in turns), last.turn])
    if outcome := last.outcome():
        table[count, : Column.ACTION] = result_for(last.turn, outcome.white_score)
        table[count, Column.ENDED :] = 1

    plies = np.repeat(np.arange(count), [len(it.policy) for it in turns])
    actions = np.concatenate([it.seen.actions for it in turns])
    moves = np.column_stack([plies, actions, np.concatenate([it.policy for it in turns])])
    firsts = np.arange(count)
    spans = zip(firsts, *np.searchsorted(plies, [firsts, firsts + unroll + 1]), strict=True)
    ahead = [moves[start:end] - (first, 0, 0) for first, start, end in spans]
    return Samples(
        np.ones(count, np.int32),
        np.stack([it.seen.row for it in turns]),
        np.array([len(it) for it in ahead], np.int32),
        np.concatenate(ahead).astype(empty.moves.dtype),
        table[firsts[:, None] + np.arange(unroll + 1)],
    )
