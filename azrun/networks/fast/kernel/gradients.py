"""One position through the fast network in float32, forwards and backwards.

The gradient of a row is a sum of *terms*, each a multiple of one position's body or of the slopes
of its sums. They are only listed here, so that `descent` can visit each row once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.exponential import rough_exp
from azrun.kernel.jit import Floats, float32, inlined, int64, uint64
from azrun.networks.fast.kernel.float_vectors import combine, dot
from azrun.networks.fast.kernel.move_features import COLUMNS, ROWS
from azrun.networks.fast.kernel.records import VALUE_UNITS
from azrun.search.kernel.targets import CERTAIN

Indices = NDArray[np.uint32]

HEAD = 4 * VALUE_UNITS  # the first of the single numbers. The policy's biases follow
BIAS_GAIN = float32(4)  # a bias is one number, and would otherwise learn far slower than a row does
_ZERO, _HALF, _ONE = float32(0), float32(0.5), float32(1)


class Batch(NamedTuple):
    """The arrays of `azrun.networks.samples.Samples`."""

    feature_counts: NDArray[np.int32]
    features: NDArray[np.int32]
    move_counts: NDArray[np.int32]
    moves: NDArray[np.uint16]
    outcomes: Floats


class Terms(NamedTuple):
    rows: Indices  # whose gradient each belongs to
    layers: Indices
    factors: Floats


class Workspace(NamedTuple):
    """The network, and what a batch leaves behind on its way through."""

    rows: Floats  # those of the inputs, of the value units and of the policy, then the shared ones
    numbers: Floats
    shared: Indices  # for each input of a piece, the two rows that come with it
    first_unit: int  # among the rows
    number_gradients: Floats
    layers: Floats  # each position's body, and then the slopes of its sums
    terms: Terms
    outputs: Floats  # one position's logits of its moves, and then its value units


@inlined
def _note(work: Workspace, term: int, row: int, layer: int, factor: float) -> None:
    terms, place = work.terms, uint64(term)
    terms.rows[place], terms.layers[place], terms.factors[place] = row, layer, factor


@inlined
def forwards(work: Workspace, batch: Batch, first: int, count: int, body: int, term: int) -> int:
    """Find the body from these features, and leave the sums after it. Returns the next term."""
    layers, start, sums = work.layers, term, uint64(body + 1)
    for index in range(uint64(first), uint64(first + count)):
        row = int64(np.uint32(batch.features[index]))
        is_piece = int(row < len(work.shared))
        _note(work, term, row, sums, _ONE)
        _note(work, term + 1, work.shared[row * is_piece, 0], sums, _ONE)
        _note(work, term + 2, work.shared[row * is_piece, 1], sums, _ONE)
        term += 1 + 2 * is_piece
    combine(layers, sums, work.rows, work.terms.rows, work.terms.factors, start, term)
    for column in range(layers.shape[1]):
        layers[uint64(body), column] = min(max(layers[sums, column], _ZERO), _ONE)
    return term


@inlined
def policy_loss(
    work: Workspace, batch: Batch, first: int, count: int, body: int, term: int
) -> tuple[float, int]:
    """The cross-entropy over these moves, and the next term."""
    moves, logits, policy = batch.moves, work.outputs, work.first_unit + VALUE_UNITS
    most, origin, from_origin = float32(-1e30), -1, _ZERO
    for number in range(count):
        move = uint64(first + number)
        if moves[move, 0] != origin:
            origin = int64(moves[move, 0])
            from_origin = dot(work.layers, body, work.rows, policy + origin)
        biases = _ZERO
        for column in range(ROWS, COLUMNS):
            biases += work.numbers[HEAD + moves[move, column]]
        to_target = dot(work.layers, body, work.rows, policy + moves[move, 1])
        logits[number] = from_origin + to_target + BIAS_GAIN * biases
        most = max(most, logits[number])
    total = loss = _ZERO
    for number in range(count):
        loss += float32(moves[uint64(first + number), COLUMNS]) * (most - logits[number])
        logits[number] = rough_exp(logits[number] - most)
        total += logits[number]

    origin, at_origin = -1, _ZERO
    origins = term + count - 1  # their terms follow the targets'
    for number in range(count):
        move = uint64(first + number)
        slope = logits[number] / total - float32(moves[move, COLUMNS]) / float32(CERTAIN)
        for column in range(ROWS, COLUMNS):
            work.number_gradients[HEAD + moves[move, column]] += BIAS_GAIN * slope
        _note(work, term + number, policy + moves[move, 1], body, slope)
        is_new, origin = int(moves[move, 0] != origin), int64(moves[move, 0])
        origins, at_origin = origins + is_new, at_origin * float32(1 - is_new) + slope
        _note(work, origins, policy + origin, body, at_origin)
    return loss / CERTAIN + math.log(total), origins + 1


@inlined
def outcome_loss(
    work: Workspace, batch: Batch, sample: int, body: int, start: int, term: int, weight: float
) -> tuple[float, int]:
    """The cross-entropy of win, draw and loss, and the next term.

    Then the slopes of the terms from `start` on go back through the body, and replace the sums.
    """
    head, units, layers = work.numbers, work.outputs, work.layers
    sums = uint64(body + 1)
    win, draw, loss = layers[sums, 0], layers[sums, 1], layers[sums, 2]
    for unit in range(VALUE_UNITS):
        total = dot(layers, body, work.rows, work.first_unit + unit) + head[4 * unit + 3]
        units[unit] = max(total, _ZERO)
        win += units[unit] * head[4 * unit]
        draw += units[unit] * head[4 * unit + 1]
        loss += units[unit] * head[4 * unit + 2]
    most = max(win, draw, loss)
    wins, draws, losses = rough_exp(win - most), rough_exp(draw - most), rough_exp(loss - most)
    total = wins + draws + losses
    value, drawn = batch.outcomes[sample, 0], batch.outcomes[sample, 1]
    won, lost = (_ONE - drawn + value) * _HALF, (_ONE - drawn - value) * _HALF
    slopes = (
        weight * (wins / total - won),
        weight * (draws / total - drawn),
        weight * (losses / total - lost),
    )

    for unit in range(VALUE_UNITS):
        slope, is_active = _ZERO, int(units[unit] > 0)
        for result in range(3):
            slope += slopes[result] * head[4 * unit + result]
            work.number_gradients[4 * unit + result] += slopes[result] * units[unit]
        work.number_gradients[4 * unit + 3] += slope * float32(is_active)
        _note(work, term, work.first_unit + unit, body, slope)
        term += is_active

    combine(layers, sums, work.rows, work.terms.rows, work.terms.factors, start, term)
    for column in range(layers.shape[1]):
        level = layers[uint64(body), column]
        layers[sums, column] *= float32((level > _ZERO) & (level < _ONE))
    for result in range(3):
        layers[sums, result] += slopes[result]
    return float(math.log(total) + most - (won * win + drawn * draw + lost * loss)), term
