"""Carrying an agent to other rules, by the smallest coefficients that give its weights."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.networks.fast.carry import generalist
from azrun.networks.fast.carry.basis import Basis, Block, basis_of
from variants import Variant
from variants.compiler.forms import Form

_RIDGE = 0.01


def carry(
    variant: Variant, parent: Variant, weights: Arrays, is_kin: bool
) -> tuple[Floats, Floats]:
    """The rows and numbers of a learner.

    Kin of the generalist, which grew from it, carry only how they differ from it, and so gain
    what it knows of the new rules. What no trait explains stays with its piece and square.
    """
    old, new = (basis_of(it, weights["rows"].shape[1]) for it in (parent, variant))
    learned = _shared_out(old, weights)
    found = new.model.zeros() if old.model.layout.others else new.untaught()
    if is_kin:
        base = _shared_out(old, generalist.weights(parent))
        learned = learned[0] - base[0], learned[1] - base[1]
        found = generalist.parameters(variant)
    for name, block in new.blocks.items():
        if source := old.blocks.get(name):
            carried = _carry_block(block, source, source.read(*learned))
            block.write(*found, block.read(*found) + carried)
    return found


def coefficients_of(variant: Variant, weights: Arrays) -> Arrays:
    """Of the terms that hold in every game."""
    basis = basis_of(variant, weights["rows"].shape[1])
    learned, found = _shared_out(basis, weights), Arrays()
    for block in basis.blocks.values():
        if block.common:
            found |= _fit(block, block.read(*learned))
    return found


def _fit(block: Block, values: Floats) -> Arrays:
    used, shares = block.used.ravel(), np.zeros_like(values)
    likeness = np.sum([it.likeness(it) for it in block.common], axis=0)[np.ix_(used, used)]
    shares[used] = np.linalg.solve(likeness + _RIDGE * np.eye(len(likeness)), values[used])
    return {it.name: it.pull(shares)[None] for it in block.common}


def _carry_block(block: Block, source: Block, values: Floats) -> Floats:
    found = np.zeros((block.used.size, values.shape[1]), np.float32)
    coefficients = _fit(source, values) if source.common else {}
    for ours, theirs in zip(block.common, source.common, strict=True):
        found += ours.project(coefficients[ours.name])
        values = values - theirs.project(coefficients[ours.name])
    left = (values * source.used.reshape(-1, 1)).reshape(*source.used.shape, -1)
    (pieces, from_pieces), (places, from_places) = (
        _matches(block.pieces, source.pieces),
        _matches(block.places, source.places),
    )
    found.reshape(*block.used.shape, -1)[np.ix_(pieces, places)] += left[
        np.ix_(from_pieces, from_places)
    ]
    return found


def _matches(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> NDArray[np.int64]:
    """Our indices and theirs. A form that they lack goes by its plain piece."""
    known = {label: index for index, label in enumerate(theirs)}
    labels = (Form(it.name) if isinstance(it, Form) and it not in known else it for it in ours)
    pairs = [(index, known[it]) for index, it in enumerate(labels) if it in known]
    return np.array(pairs, np.int64).reshape(-1, 2).T


def _shared_out(basis: Basis, weights: Arrays) -> tuple[Floats, Floats]:
    """As `Model.unfold`, with as much as can be in the shared rows, which the traits describe."""
    (rows, numbers), at = basis.model.unfold(weights), basis.model.row_places
    whole = rows[at["pieces"]]
    by_square = whole[:, :, :, :2].mean(axis=3, keepdims=True)  # most pieces are not attacked
    used = np.stack([basis.blocks[f"squares.{it}"].used for it in range(2)], 1)[..., None, None]
    by_state = ((whole - by_square) * used).sum(axis=2, keepdims=True)
    by_state /= np.maximum(used.sum(axis=2, keepdims=True), 1)
    rows[at["pieces_by_square"]], rows[at["pieces_by_state"]] = by_square, by_state
    rows[at["pieces"]] = (whole - by_square - by_state) * used
    return rows, numbers
