"""The fast network's gradient steps. A step costs only as much as the rows that its batch uses.

The adaptive step is RMSProp with one mean square for each row and one for each column, where a
square for each weight would double the memory that a step must read.
"""

import math
from typing import NamedTuple

from azrun.kernel.jit import Floats, entry, float32, inlined, int64
from azrun.networks.fast.kernel.float_vectors import combine, dot
from azrun.networks.fast.kernel.gradients import (
    Batch,
    Indices,
    Terms,
    Workspace,
    forwards,
    outcome_loss,
    policy_loss,
)

_FRESH = float32(0.01)  # the share of each step in a mean square
_TINY = float32(1e-12)  # keeps a mean square from 0, and from the slow numbers near it


class Optimiser(NamedTuple):
    """SGD has no squares, and RMSProp no velocities."""

    adaptive: bool
    rate: float
    momentum: float
    value_weight: float
    batch: int
    steps: int  # before this pass
    row_squares: Floats
    column_squares: Floats
    number_squares: Floats
    row_velocities: Floats
    number_velocities: Floats


class Room(NamedTuple):
    terms: Terms  # sorted by row
    ends: Indices  # of each row's terms
    spare: Floats  # two rows


@inlined
def _sort(terms: Terms, count: int, room: Room) -> None:
    ends, total = room.ends, 0
    for row in range(len(ends)):
        ends[row] = 0
    for term in range(count):
        ends[terms.rows[term]] += 1
    for row in range(len(ends)):
        ends[row], total = total, total + int64(ends[row])
    for term in range(count):
        place = ends[terms.rows[term]]
        ends[terms.rows[term]] = place + 1
        room.terms.layers[place], room.terms.factors[place] = (
            terms.layers[term],
            terms.factors[term],
        )


@inlined
def _level_columns(work: Workspace, positions: int, how: Optimiser, spare: Floats) -> None:
    """Divide the slopes of each sum by their root mean square."""
    layers, squares, columns = work.layers, how.column_squares, work.layers.shape[1]
    for column in range(columns):
        spare[1, column] = _TINY
    for position in range(positions):
        for column in range(columns):
            spare[1, column] += layers[2 * position + 1, column] ** 2
    for column in range(columns):
        squares[column] += _FRESH * (spare[1, column] - squares[column])
        spare[1, column] = 1 / math.sqrt(squares[column])
    for position in range(positions):
        for column in range(columns):
            layers[2 * position + 1, column] *= spare[1, column]


@inlined
def _move_rows(work: Workspace, how: Optimiser, room: Room, rate: float) -> None:
    rows, gradient, start = work.rows, room.spare, 0
    columns = rows.shape[1]
    for row in range(len(rows)):
        end = int64(room.ends[row])
        if how.adaptive:
            how.row_squares[row] += _TINY - _FRESH * how.row_squares[row]
            if start == end:
                continue
        combine(gradient, 0, work.layers, room.terms.layers, room.terms.factors, start, end)
        start, stride = end, rate
        if how.adaptive:
            how.row_squares[row] += _FRESH * dot(gradient, 0, gradient, 0) / float32(columns)
            stride = rate / math.sqrt(how.row_squares[row])
        else:
            for column in range(columns):
                gradient[0, column] += float32(how.momentum) * how.row_velocities[row, column]
                how.row_velocities[row, column] = gradient[0, column]
        for column in range(columns):
            rows[row, column] -= stride * gradient[0, column]


@inlined
def _move_numbers(work: Workspace, how: Optimiser, rate: float) -> None:
    squares, velocities = how.number_squares, how.number_velocities
    for index in range(len(work.numbers)):
        gradient, work.number_gradients[index] = work.number_gradients[index], 0
        if how.adaptive:
            squares[index] += _FRESH * (gradient**2 - squares[index]) + _TINY
            work.numbers[index] -= rate * gradient / math.sqrt(squares[index])
        else:
            velocities[index] = float32(how.momentum) * velocities[index] + gradient
            work.numbers[index] -= rate * velocities[index]


@entry
def descend(work: Workspace, batch: Batch, how: Optimiser, room: Room) -> tuple[float, float]:
    """One pass, in steps of `how.batch`. Returns the summed losses of policy and outcome."""
    feature, move, steps, policy_total, outcome_total = 0, 0, how.steps, 0.0, 0.0
    for first in range(0, len(batch.outcomes), how.batch):
        positions, term = min(how.batch, len(batch.outcomes) - first), 0
        for position in range(positions):
            sample, body = first + position, 2 * position
            features, moves = batch.feature_counts[sample] + 0, batch.move_counts[sample] + 0
            start = forwards(work, batch, feature, features, body, term)
            policy, term = policy_loss(work, batch, move, moves, body, start)
            outcome, term = outcome_loss(
                work, batch, sample, body, start, term, float32(how.value_weight)
            )
            feature, move = feature + features, move + moves
            policy_total, outcome_total = policy_total + policy, outcome_total + outcome

        # Gradients are sums over the batch, and mean squares start from 0.
        steps += 1
        rate = (
            how.rate * math.sqrt(1 - (1 - _FRESH) ** steps)
            if how.adaptive
            else how.rate / how.batch
        )
        if how.adaptive:
            _level_columns(work, positions, how, room.spare)
        _sort(work.terms, term, room)
        _move_rows(work, how, room, float32(rate))
        _move_numbers(work, how, float32(rate))
    return policy_total, outcome_total
