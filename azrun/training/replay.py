"""The replay window: the newest positions, as one shard for each generation.

A shard never changes once it is written, so a snapshot only needs to list the shards.
"""

import math

import numpy as np

from azrun.networks.samples import Samples
from azrun.settings import LearnerSettings


class Replay:
    def __init__(self, settings: LearnerSettings, shards: dict[int, Samples] | None = None) -> None:
        self.settings = settings
        self.shards = shards or {}  # by generation, oldest first
        self._window = len(self)

    def __len__(self) -> int:
        return sum(map(len, self.shards.values()))

    def add(self, generation: int, samples: Samples, played: int) -> None:
        """Add a shard, and drop those that have left the window. `played` counts all positions."""
        self.shards[generation] = samples
        wanted = max(len(samples), math.ceil(self.settings.window_share * played))
        self._window = min(wanted, self.settings.window_limit, len(self))
        for oldest in list(self.shards)[:-1]:
            if len(self) - len(self.shards[oldest]) < self._window:
                break
            del self.shards[oldest]

    def draw(self, fresh: int, seed: int) -> Samples:
        """Whole batches in random order, `reuse` times as many positions as are `fresh`."""
        random = np.random.default_rng(seed)
        batches = max(1, round(self.settings.reuse * fresh / self.settings.batch))
        passes, rest = divmod(batches * self.settings.batch, self._window)

        # No position is drawn twice unless every other is drawn too.
        everything = np.tile(np.arange(self._window), passes)
        chosen = np.concatenate([everything, random.choice(self._window, rest, replace=False)])
        order = random.permutation(chosen) + len(self) - self._window
        return Samples.gather(list(self.shards.values()), order)
