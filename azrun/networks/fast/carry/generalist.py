"""The coefficients that come with azrun, learned from many generated rule sets."""

import math
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.networks.fast.carry.basis import basis_of
from variants import Variant

PATH = Path(__file__).with_name("generalist.safetensors")
WIDTH = 256
_SCALE = "/scale"


def parameters(variant: Variant) -> tuple[Floats, Floats]:
    """Its rows and numbers under these rules."""
    rows, numbers = _projected(variant, PATH)
    return rows.copy(), numbers.copy()


@lru_cache(maxsize=3)
def _projected(variant: Variant, path: Path) -> tuple[Floats, Floats]:
    """A trait that is newer than the file counts for nothing."""
    basis, stored, coefficients = basis_of(variant, WIDTH), _stored(path), {}
    for block in basis.blocks.values():
        for term in block.common + block.special:
            shape = term.shape(block.width(WIDTH))
            coefficients[term.name] = found = np.zeros(shape, np.float32)
            if term.name in stored:
                values, scales = stored[term.name], stored[term.name + _SCALE]
                for game in np.flatnonzero(term.game[: len(values)]):
                    found[game][*map(slice, values.shape[1:])] = values[game] * scales[game]
    return basis.project(coefficients)


def weights(variant: Variant) -> Arrays:
    return basis_of(variant, WIDTH).model.fold(*parameters(variant))


def packed(coefficients: Arrays, played: int) -> bytes:
    """The file: a byte for each coefficient, and a scale for each row of them."""
    arrays: Arrays = {"positions": np.array([played])}
    for name, values in coefficients.items():
        scales = abs(values).max(axis=-1, keepdims=True) / 127
        arrays[name] = np.rint(values / np.where(scales, scales, math.inf)).astype(np.int8)
        arrays[name + _SCALE] = scales
    return bytes(save(arrays))


def unpacked(path: Path) -> tuple[Arrays, int]:
    """What `packed` was given, but for rounding."""
    stored = _stored(path)
    names = (name for name in stored if name + _SCALE in stored)
    return {it: stored[it] * stored[it + _SCALE] for it in names}, int(stored["positions"][0])


@cache
def _stored(path: Path) -> Arrays:
    return dict(load_file(path))
