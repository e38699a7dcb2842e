"""The fast network in the form that is best to train.

Each row of the compiled network is here a sum of its own weights and of shared ones, so that what
is learned about a piece on one square carries over to others. `fold` adds them up for play.
"""

import math

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.networks.fast.kernel.features import STATES
from azrun.networks.fast.kernel.gradients import BIAS_GAIN, HEAD
from azrun.networks.fast.kernel.records import VALUE_UNITS
from azrun.networks.fast.kernel.vectors import ONE
from azrun.networks.fast.layout import Layout
from azrun.networks.fast.names import fitted, names_of

FORMLESS = ("hidden", "head", "other_moves", "other_biases")
_FOLDED = ("rows", "hidden", "policy")


class Model:
    """Where each table lies in a learner's two matrices, `rows` and `numbers`.

    Every table but `extras` and those of `FORMLESS` has a piece's form for its first axis.
    """

    def __init__(self, layout: Layout, width: int) -> None:
        forms, squares = layout.forms, layout.squares
        self.layout, self.width = layout, width
        self.row_places, self.row_count = _places(
            pieces=(forms, 2, squares, STATES),
            extras=(len(layout.extras),),
            hidden=(VALUE_UNITS,),
            origins=(forms, squares + 1),
            targets=(forms, squares + 2),
            other_moves=(layout.others,),
            pieces_by_square=(forms, 2, squares, 1),
            pieces_by_state=(forms, 2, 1, STATES),
        )
        self.number_places, self.number_count = _places(head=(VALUE_UNITS, 4), **layout.bias_shapes)

    def shared(self) -> NDArray[np.uint32]:
        """For each input of a piece, the two rows that come with it."""
        both = np.broadcast_arrays(
            *(self.row_places[f"pieces_by_{it}"] for it in ("square", "state"))
        )
        return np.stack(both, axis=-1).reshape(-1, 2).astype(np.uint32)

    def zeros(self) -> tuple[Floats, Floats]:
        return np.zeros((self.row_count, self.width), np.float32), np.zeros(
            self.number_count, np.float32
        )

    def initialise(self, seed: int) -> tuple[Floats, Floats]:
        """The outputs start at zero: every move equally likely, and every position even."""
        (rows, numbers), at, width = self.zeros(), self.row_places, self.width
        random = np.random.default_rng(seed)
        for name in ("pieces_by_square", "pieces_by_state"):
            rows[at[name]] = random.normal(0, 0.02, (*at[name].shape, width))
        rows[at["extras"][0]] = 0.25  # the bias, which starts most units inside their range
        rows[:, :3] = 0  # the shortcut to the outcome
        rows[at["hidden"]] = random.normal(0, width**-0.5, (VALUE_UNITS, width))
        numbers[self.number_places["head"][:, 3]] = 0.1
        return rows, numbers

    def fold(self, rows: Floats, numbers: Floats) -> Arrays:
        """The arrays of `kernel.records.Layers`."""
        shared, inputs = self.shared(), self.layout.inputs
        folded = rows[: inputs + VALUE_UNITS + self.layout.policy_rows].copy()
        for column in shared.T:
            folded[: len(shared)] += rows[column]
        rounded = (ONE * folded).round().clip(-32767, 32767).astype(np.int16)
        parts = np.split(rounded, [inputs, inputs + VALUE_UNITS])
        return {
            **dict(zip(_FOLDED, parts, strict=True)),
            **names_of(self.layout),
            "head": numbers[self.number_places["head"]],
            "biases": BIAS_GAIN * numbers[HEAD:],
        }

    def unfold(self, weights: Arrays) -> tuple[Floats, Floats]:
        """The shared rows start at zero. Only sums are ever used, so nothing is lost by that."""
        (rows, numbers), weights = self.zeros(), fitted(self.layout, weights)
        folded = np.concatenate([weights[name] for name in _FOLDED])
        rows[: len(folded)] = folded / ONE
        numbers[self.number_places["head"]] = weights["head"]
        numbers[HEAD:] = weights["biases"] / BIAS_GAIN
        return rows, numbers


def _places(**shapes: tuple[int, ...]) -> tuple[dict[str, NDArray[np.int64]], int]:
    """Consecutive indices in each of these shapes, and their number."""
    places, count = {}, 0
    for name, shape in shapes.items():
        places[name] = count + np.arange(math.prod(shape)).reshape(shape)
        count += places[name].size
    return places, count
