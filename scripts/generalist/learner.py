"""Gradient steps on the generalist's coefficients, through one rule set's network at a time."""

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.fast.carry.basis import Basis, Term
from azrun.networks.fast.learner import gradients
from azrun.networks.samples import Samples

FRESH = 0.01  # the share of each step in a mean square
SPECIAL = 3  # the rate of what one kind of game must learn anew, over that of what all share
TINY = 1e-12


class Learner:
    """RMSProp, with a mean square for each row of coefficients and for each column of the body."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays  # the coefficients, and the optimiser's state under "name/key"

    @property
    def coefficients(self) -> Arrays:
        return {name: it for name, it in self.arrays.items() if "/" not in name}

    def project(self, basis: Basis) -> tuple[np.ndarray, np.ndarray]:
        for block in basis.blocks.values():
            width = block.width(basis.model.width)
            for term in block.common + block.special:
                if term.name not in self.arrays:
                    self.arrays[term.name] = np.zeros(term.shape(width), np.float32)
        return basis.project(self.arrays)

    def step(
        self, basis: Basis, samples: Samples, rate: float, value_weight: float
    ) -> tuple[float, float]:
        """Returns the mean losses of policy and outcome."""
        model = basis.model
        rows, numbers, losses = gradients(model, *self.project(basis), samples, value_weight)
        shared = rows[model.row_places["pieces_by_square"].min() :]
        inputs = rows[: model.layout.inputs]
        squares = self.arrays.setdefault("columns/square", (shared**2).mean(axis=0) + TINY)
        squares += FRESH * ((shared**2).mean(axis=0) + TINY - squares)
        for part in (shared, inputs):
            part /= np.sqrt(squares)
        for block in basis.blocks.values():
            terms = [it for it in block.common + block.special if it.game.any()]
            slopes = block.read(rows, numbers) if terms else None
            for term in terms:
                speed = SPECIAL if len(term.game) > 1 else 1
                self._move(term, term.pull(slopes), speed * rate, block.is_rows)
        return losses

    def _move(self, term: Term, slopes: np.ndarray, rate: float, by_row: bool) -> None:
        values = self.arrays[term.name]
        fresh = np.einsum("abc,abc->ab", slopes, slopes)[..., None] / slopes.shape[-1]
        fresh = fresh if by_row else slopes**2
        shape = (len(values), *fresh.shape)
        squares = self.arrays.setdefault(f"{term.name}/square", np.zeros(shape, np.float32))
        steps = self.arrays.setdefault(f"{term.name}/steps", np.zeros(shape, np.float32))
        is_reached = fresh > 0
        for game in np.flatnonzero(term.game):
            steps[game] += is_reached
            share = is_reached * np.maximum(FRESH, 1 / (steps[game] + 1e-9)).clip(max=1)
            squares[game] += share * (term.game[game] ** 2 * fresh - squares[game])
            strides = np.float32(rate * term.game[game]) / np.sqrt(squares[game] + TINY)
            for trait in np.flatnonzero(is_reached.any(axis=(1, 2))):
                values[game, trait] -= strides[trait] * slopes[trait]
