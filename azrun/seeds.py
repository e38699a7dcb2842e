"""Seeds that depend on what a game is for, and never on which worker plays it or when."""

import hashlib
import json
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Key = tuple[str | int, ...]
Seeds = NDArray[np.uint64]


def seed_for(*key: str | int) -> int:
    digest = hashlib.blake2b(json.dumps(key).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def seeds_for(key: Key, items: Iterable[int]) -> Seeds:
    return np.array([seed_for(*key, item) for item in items], dtype=np.uint64)
