"""Gradient steps on the generalist's coefficients, through one rule set's network at a time.

Traits overlap, so a step of one size on each coefficient would move their common direction far too
fast, and their differences too slowly. As in Shampoo, each axis of a gradient is whitened first.
"""

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.fast.carry.basis import Basis, Term
from azrun.networks.fast.learner import gradients
from azrun.networks.samples import Samples

FRESH = 0.02  # the share of each new value in a running mean
SPECIAL = 2  # the rate of what one kind of game must learn anew, over that of what all share
DAMPING = 0.01  # of the mean eigenvalue
EVERY = 4  # steps, between two looks at how the gradients spread
TINY = 1e-20
# By block. One that a position reads once can move faster than one that it reads for each piece.
SPEEDS = {
    **{"squares": 1.3, "origins": 1.3, "targets": 1.3, "nearness": 2, "states": 2.5, "pieces": 3},
    **{"hidden": 2.5, "head": 2.5, "checks": 20},
}
USUAL_SPEED = 5


class Learner:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays  # the coefficients, and running means under "name/key"
        self._whiteners: Arrays = {}
        self._steps = 0

    @property
    def coefficients(self) -> Arrays:
        return {name: it for name, it in self.arrays.items() if "/" not in name}

    def project(self, basis: Basis) -> tuple[np.ndarray, np.ndarray]:
        for block in basis.blocks.values():
            for term in block.common + block.special:
                if term.name not in self.arrays:
                    shape = term.shape(block.width(basis.model.width))
                    self.arrays[term.name] = np.zeros(shape, np.float32)
        return basis.project(self.arrays)

    def step(
        self, basis: Basis, samples: Samples, rate: float, value_weight: float
    ) -> tuple[float, float]:
        """Returns the mean losses of policy and outcome."""
        model, self._steps = basis.model, self._steps + 1
        rows, numbers, losses = gradients(model, *self.project(basis), samples, value_weight)
        shared = rows[model.row_places["pieces_by_square"].min() :]
        inputs = rows[: model.layout.inputs]
        scale = np.sqrt(self._mean("body/columns", (shared**2).mean(axis=0)) + TINY)
        shared /= scale
        inputs /= scale
        for block in basis.blocks.values():
            terms = [it for it in block.common + block.special if it.game.any() and it.pieces.any()]
            if terms and (slopes := block.read(rows, numbers)).any():
                for term in terms:
                    self._move(term, slopes, rate, block.is_rows)
        return losses

    def _move(self, term: Term, slopes: np.ndarray, rate: float, is_rows: bool) -> None:
        keys = f"{term.name}/pieces", f"{term.name}/places"
        if self._steps % EVERY == 0 or keys[0] not in self._whiteners:
            plain = term.pull(slopes)
            for axis, key in enumerate(keys):
                self._look(key, plain.swapaxes(0, axis).reshape(plain.shape[axis], -1))
        pieces, places = (self._whiteners[key] for key in keys)
        step = term._replace(pieces=term.pieces @ pieces, places=term.places @ places).pull(slopes)
        if not is_rows:
            step /= np.sqrt(self._mean(f"{term.name}/columns", (step**2).mean(axis=(0, 1))) + TINY)
        square, speed = np.vdot(step, step) / step.size, SPECIAL if len(term.game) > 1 else 1
        speed *= SPEEDS.get(term.name.partition(".")[0], USUAL_SPEED)
        for game in np.flatnonzero(term.game):
            fresh = term.game[game] ** 2 * square
            size = np.sqrt(max(self._mean(f"{term.name}/{game}", fresh), fresh / 4) + TINY)
            self.arrays[term.name][game] -= np.float32(speed * rate * term.game[game] / size) * step

    def _look(self, key: str, slopes: np.ndarray) -> None:
        """A whitener is the inverse root of the running mean of the products of these rows."""
        products = slopes @ slopes.T
        products = self._mean(f"{key}/products", products / (products.trace() + TINY))
        values, vectors = np.linalg.eigh(products)
        scales = (values.clip(0) / (values.mean() + TINY) + DAMPING) ** -0.5
        self._whiteners[key] = (vectors * scales) @ vectors.T

    def _mean(self, key: str, fresh: np.ndarray) -> np.ndarray:
        count = self.arrays[f"{key}/count"] = self.arrays.get(f"{key}/count", np.zeros(1)) + 1
        before = self.arrays.get(key, fresh)
        self.arrays[key] = np.asarray(before + max(FRESH, 1 / count.item()) * (fresh - before))
        return self.arrays[key]
