"""The ResNet, behind the interface. torch is slow to load, so only what runs it imports it."""

from collections.abc import Callable, Sequence

import numpy as np

from azrun.arrays import Arrays
from azrun.events import Listener
from azrun.kernel.jit import Floats
from azrun.networks.interface import Learned, Network, Pace, RecordedGame, Result, SelfPlayResult
from azrun.networks.resnet import MARK, WEIGHTS_VERSION, require_torch, speed, using
from azrun.networks.resnet.observer import Observer, Turn
from azrun.networks.resnet.planes import Planes, planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.networks.samples import Samples, result_for
from azrun.search.interface import TreeSearch
from azrun.seeds import Key, seeds_for
from azrun.settings import NetworkSettings
from variants import Board, Variant

_LEAF_SECONDS = 12e-6  # around the network
_PRODUCT_SECONDS = 3e-11  # of a multiplication in it


class ResNetwork(Network):
    name = "ResNet"
    adaptive_optimiser = "AdamW"
    process_bytes = 500e6

    @staticmethod
    def owns(weights: Arrays) -> bool:
        return MARK in weights

    def describe(self, others: Sequence[NetworkSettings]) -> str:
        network = self.settings.network
        return f"A ResNet of {network.blocks} × {network.filters} filters"

    def compile(self, listener: Listener) -> None:
        speed.compile_once(self.variant, listener)

    def start(self, seed: int) -> Learned:
        from azrun.networks.resnet import learner

        return learner.start(self, seed % 2**32)

    def adopt(self, parent: Variant, state: Arrays) -> Learned:
        from azrun.networks.resnet import learner

        return learner.adopt(self, parent, state)

    def carry(self, parent: Variant, agent: Learned, is_kin: bool = False) -> Learned:
        from azrun.networks.resnet import carrying

        return carrying.carry(self, parent, agent.state)

    def self_play(self, weights: Arrays, key: Key, games: range) -> SelfPlayResult:
        from azrun.networks.resnet import devices, evaluator

        with using(self.settings.hardware), devices.running():
            judge = evaluator.Evaluator(self.variant, weights)
            return Games(self.variant, judge, self.settings.self_play, seeds_for(key, games)).play()

    def samples_of(self, weights: Arrays, games: Sequence[RecordedGame]) -> Samples:
        observer, parts = Observer(self.variant, self._planes), [self.no_samples()]
        for game in games:
            board = self.variant.board(game.start)
            if turns := list(observer.follow(game, board)):
                outcomes = result_for([it.is_white for it in turns], game.white_score)
                parts.append(self._samples_of(turns, outcomes, board))
        return Samples.concatenate(parts)

    def _samples_of(self, turns: Sequence[Turn], outcomes: Floats, last: Board) -> Samples:
        """Of one game, with the position that it ended in."""
        moves = np.concatenate([np.column_stack([it.seen.actions, it.policy]) for it in turns])
        return Samples(
            np.ones(len(turns), np.int32),
            np.stack([it.seen.row for it in turns]),
            np.array([len(it.policy) for it in turns], np.int32),
            moves.astype(self.no_samples().moves.dtype),
            outcomes,
        )

    def learn(self, state: Arrays, samples: Samples, rate: float) -> Learned:
        from azrun.networks.resnet import learner

        with using(self.settings.hardware):
            return learner.learn(self, state, samples, rate)

    def search(self, weights: Arrays, prior_power: float) -> TreeSearch:
        require_torch()
        from azrun.networks.resnet.search import ResNetSearch

        return ResNetSearch(self.variant, weights, prior_power)

    @property
    def games_per_task(self) -> int:
        return self.settings.self_play.games_per_task

    def together(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        from azrun.networks.resnet.search import together

        with using(self.settings.hardware):
            return together(jobs, self.settings.self_play.parallel_games)

    def weight_sizes(self, weights: Arrays) -> dict[tuple[str, int], int]:
        return {
            ("stem.conv.weight", 1): len(self._planes.inputs),
            ("moves.bias", 0): len(self._planes.moves),
            ("hidden.weight", 1): self._planes.squares,
        }

    def is_newer(self, weights: Arrays) -> bool:
        return bool(weights[MARK].ravel()[:1].tolist() > [WEIGHTS_VERSION])

    def no_samples(self) -> Samples:
        return self._planes.no_samples()

    def is_in_range(self, samples: Samples) -> bool:
        places = self._planes.squares * len(self._planes.moves)
        is_one_row_each = (samples.feature_counts == 1).all()
        return bool(is_one_row_each and samples.moves[:, 0].max(initial=0) < places)

    def guess_simulation_seconds(self) -> float:
        network = self.settings.network
        products = (2 * network.blocks + 2) * 9 * network.filters**2 * self._planes.squares
        return _LEAF_SECONDS + products * _PRODUCT_SECONDS

    def pace(self) -> Pace:
        with using(self.settings.hardware):
            return speed.pace(self)

    @property
    def _planes(self) -> Planes:
        return planes_of(self.variant, self.settings.network.history)
