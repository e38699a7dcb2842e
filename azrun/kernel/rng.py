"""Random numbers (SplitMix64). The state is in the tree, so a game depends on its seed alone."""

import math

import numpy as np

from azrun.kernel.jit import inlined, kernel
from variants.kernel.records import Record


@inlined
def uniform(state: Record) -> float:
    """A number strictly between 0 and 1."""
    state.random += np.uint64(0x9E3779B97F4A7C15)
    bits = state.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return (float((bits ^ bits >> np.uint64(31)) >> np.uint64(16)) + 0.5) / 2.0**48


@inlined
def below(state: Record, limit: int) -> int:
    return int(uniform(state) * limit)


@inlined
def exponential(state: Record) -> float:
    """Minus its logarithm is Gumbel noise."""
    return -math.log(uniform(state))


@kernel
def gamma(state: Record, shape: float) -> float:
    """Marsaglia and Tsang's method, for the shape plus one, and then scaled down to the shape."""
    offset = shape + 2 / 3
    while True:
        normal = math.sqrt(2 * exponential(state)) * math.cos(2 * math.pi * uniform(state))
        cube = (1 + normal / math.sqrt(9 * offset)) ** 3
        if cube > 0 and -exponential(state) < normal**2 / 2 + offset * (1 - cube + math.log(cube)):
            return offset * cube * math.exp(-exponential(state) / shape)
