"""Self-play of many games at once. When one ends, the next takes its slot."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from azrun.networks.interface import SelfPlayResult, game_of
from azrun.networks.resnet.forest import Forest, Judge
from azrun.networks.resnet.kernel.records import Method
from azrun.networks.samples import Samples
from azrun.seeds import Seeds
from azrun.settings import SelfPlaySettings
from variants import Variant

_NO_OUTCOMES = np.zeros((0, 2), np.float32)


class Games:
    def __init__(
        self, variant: Variant, judge: Judge, settings: SelfPlaySettings, seeds: Seeds
    ) -> None:
        slots = min(settings.parallel_games, len(seeds))
        self.forest = forest = Forest(variant, judge, slots, settings)
        forest.make_room(settings.simulations, settings.max_plies)
        forest.trees.state["prior_power"] = settings.prior_power
        forest.trees.state["published"] = settings.search == "puct"
        self._seeds: list[int] = seeds.tolist()
        self._waiting = deque(range(len(seeds)))
        self._left = len(seeds)
        self._move_type = judge.planes.no_samples().moves.dtype
        # The samples of all games come mixed, a few at each step.
        self._notes = [self._noted()]
        self._outcomes = [_NO_OUTCOMES] * len(seeds)
        self._plies, self._scores = np.zeros(len(seeds), np.int64), np.zeros(len(seeds))
        self._last_moves: list[int] = []
        for slot in range(slots):
            self._begin(slot)

    def step(self) -> bool:
        """Evaluate one batch. Returns whether any game goes on."""
        finished = self.forest.step()
        if self.forest.out.counts["samples"][0]:
            self._notes.append(self._noted())
        for slot in finished:
            self._end(slot)
            if self._waiting:
                self._begin(slot)
        return self._left > 0

    def play(self) -> SelfPlayResult:
        while self.step():
            pass
        games, rows, move_counts, moves = map(np.concatenate, zip(*self._notes, strict=True))
        order = np.argsort(games, kind="stable")
        outcomes = np.empty((len(games), 2), np.float32)
        outcomes[order] = np.concatenate([_NO_OUTCOMES, *self._outcomes])
        samples = Samples(np.ones(len(games), np.int32), rows, move_counts, moves, outcomes)
        variant, simulations = self.forest.variant, self.forest.trees.state["simulations"].sum()
        last = game_of(variant, self._seeds[-1], self._last_moves) if self._seeds else None
        return SelfPlayResult(
            samples.take(order), self._plies, self._scores, int(simulations), last
        )

    def _noted(self) -> tuple[NDArray[np.integer], ...]:
        out = self.forest.out
        _, _, samples, moves, _ = out.counts.item()
        by_sample = (it[:samples].copy() for it in (out.games, out.samples, out.move_counts))
        return *by_sample, out.moves[:moves].astype(self._move_type)

    def _begin(self, slot: int) -> None:
        game = self._waiting.popleft()
        seed = self._seeds[game]
        state = self.forest.plant(slot, self.forest.variant.start(seed), 0, Method.GAME)
        state["game"], state["random"], state["random_plies"] = game, seed, -1

    def _end(self, slot: int) -> None:
        trees = self.forest.trees
        state = trees.state[slot]
        game, score = int(state["game"]), state["white_score"]
        self._outcomes[game] = trees.outcomes[slot, : state["samples"]].copy()
        self._plies[game], self._scores[game] = state["root_ply"], score if score >= 0 else math.nan
        if game == len(self._seeds) - 1:
            self._last_moves = trees.played[slot, : state["root_ply"]].tolist()
        self._left -= 1
