"""Training positions, as the network sees them, with their targets."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.spans import copy_spans


@dataclass(frozen=True)
class Samples:
    """`features` and `moves` are flat: the counts say how many belong to each position.

    The comments are about the fast network. For a ResNet, a position has one feature, which is a
    row of bytes, and a move has two columns: its place in the policy, and its target probability.
    """

    feature_counts: NDArray[np.int32]
    features: NDArray[Any]  # input rows
    move_counts: NDArray[np.int32]
    moves: NDArray[Any]  # of each: its policy rows and biases, and then its target probability
    outcomes: NDArray[np.float32]  # (positions, 2): the mover's value, and the chance of a draw

    def __len__(self) -> int:
        return len(self.outcomes)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(*(arrays[field.name] for field in fields(cls)))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Of one part or more."""
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(part.arrays().values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def take(self, indices: NDArray[np.integer]) -> Self:
        return self.gather([self], indices)

    @classmethod
    def gather(cls, parts: Sequence[Self], indices: NDArray[np.integer]) -> Self:
        """`concatenate(parts).take(indices)`, without the copy in between."""
        features = _gather([(part.feature_counts, part.features) for part in parts], indices)
        moves = _gather([(part.move_counts, part.moves) for part in parts], indices)
        return cls(*features, *moves, np.concatenate([part.outcomes for part in parts])[indices])

    def batches(self, size: int) -> list[Self]:
        """Consecutive views, of which the last may be shorter."""
        cuts = np.arange(size, len(self), size)
        columns = (
            np.split(self.feature_counts, cuts),
            np.split(self.features, np.cumsum(self.feature_counts)[cuts - 1]),
            np.split(self.move_counts, cuts),
            np.split(self.moves, np.cumsum(self.move_counts)[cuts - 1]),
            np.split(self.outcomes, cuts),
        )
        return [type(self)(*batch) for batch in zip(*columns, strict=True)] if len(self) else []


def _gather(
    parts: Sequence[tuple[NDArray[np.int32], NDArray[Any]]], indices: NDArray[np.integer]
) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """The counts and the flat entries of the chosen positions, from those of all."""
    flats = [np.ascontiguousarray(flat) for _, flat in parts]
    kind, shape = flats[0].dtype, flats[0].shape[1:]
    entry_bytes = kind.itemsize * math.prod(shape)

    def addresses(counts: NDArray[np.int32], flat: NDArray[Any]) -> NDArray[np.int64]:
        ends = np.cumsum(counts, dtype=np.int64)
        if (flat.dtype, flat.shape) != (kind, (ends[-1:].sum(), *shape)):
            raise ValueError("the counts are not those of the entries")
        return flat.ctypes.data + (ends - counts) * entry_bytes

    sources = [addresses(counts, flat) for (counts, _), flat in zip(parts, flats, strict=True)]
    chosen = np.concatenate([counts for counts, _ in parts])[indices]
    entries = np.empty((chosen.sum(), *shape), kind)
    lengths = chosen.astype(np.int64) * entry_bytes
    copy_spans(addresses(chosen, entries), np.concatenate(sources)[indices], lengths)
    return chosen, entries


def result_for(is_white: Any, white_score: Any) -> NDArray[np.float32]:
    """The `outcomes` of results, for movers. A score of 3/4 is half a win and half a draw."""
    value = (2 * white_score - 1) * np.where(is_white, 1, -1)
    return np.stack([value, 1 - abs(value)], axis=-1).astype(np.float32)
