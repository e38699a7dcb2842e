"""MuZero, behind the interface. torch is slow to load, so only what runs it imports it."""

import time
from collections.abc import Sequence
from dataclasses import replace

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.networks.interface import Learned, Pace, SelfPlayResult, bytes_of
from azrun.networks.muzero import MARK, WEIGHTS_VERSION, unrolling
from azrun.networks.muzero.unrolling import Column
from azrun.networks.resnet import require_torch, speed, using
from azrun.networks.resnet.network import ResNetwork
from azrun.networks.resnet.observer import Turn
from azrun.networks.samples import Samples
from azrun.search.interface import TreeSearch
from azrun.seeds import Key, seeds_for
from azrun.settings import NetworkSettings
from variants import Board, Variant

_TIMED_GAMES, _TIMED_SIMULATIONS, _TIMED_PLIES = 32, 4, 8


class MuZeroNetwork(ResNetwork):
    name = "MuZero network"
    playing_power = 0.55

    @staticmethod
    def owns(weights: Arrays) -> bool:
        return MARK in weights

    def describe(self, others: Sequence[NetworkSettings]) -> str:
        size = self.settings.network
        return (
            f"MuZero, which searches a learned model of the rules: towers of {size.blocks} × "
            f"{size.filters} filters, unrolled over {size.unroll} moves"
        )

    def start(self, seed: int) -> Learned:
        from azrun.networks.muzero import learner

        return learner.start(self, seed % 2**32)

    def adopt(self, parent: Variant, state: Arrays) -> Learned:
        from azrun.networks.muzero import learner

        return learner.adopt(self, parent, state)

    def carry(self, parent: Variant, agent: Learned, is_kin: bool = False) -> Learned:
        from azrun.networks.muzero import learner
        from azrun.networks.resnet.carrying import likes

        return learner.adopt(self, parent, agent.state, likes(self.variant, parent))

    def self_play(self, weights: Arrays, key: Key, games: range) -> SelfPlayResult:
        from azrun.networks.muzero.selfplay import play_games

        return play_games(self, weights, seeds_for(key, games))

    def _samples_of(self, turns: Sequence[Turn], outcomes: Floats, last: Board) -> Samples:
        return unrolling.unrolled(turns, outcomes, last, self._planes, self.settings.network.unroll)

    def learn(self, state: Arrays, samples: Samples, rate: float) -> Learned:
        from azrun.networks.muzero import learner

        with using(self.settings.hardware):
            return learner.learn(self, state, samples, rate)

    def search(self, weights: Arrays, prior_power: float) -> TreeSearch:
        require_torch()
        from azrun.networks.muzero.search import MuZeroSearch

        return MuZeroSearch(self.variant, weights, prior_power)

    def weight_sizes(self, weights: Arrays) -> dict[tuple[str, int], int]:
        planes = self._planes
        return {("stem.conv.weight", 1): len(planes.inputs), ("moves.bias", 0): len(planes.moves)}

    def is_newer(self, weights: Arrays) -> bool:
        return bool(weights[MARK].ravel()[:1].tolist() > [WEIGHTS_VERSION])

    def no_samples(self) -> Samples:
        return unrolling.no_samples(self._planes, self.settings.network.unroll)

    def is_in_range(self, samples: Samples) -> bool:
        places = self._planes.squares * len(self._planes.moves)
        played = samples.outcomes[..., Column.ACTION]
        return bool(
            (samples.feature_counts == 1).all()
            and (samples.moves[:, :2] < (self.settings.network.unroll + 1, places)).all()
            and ((played >= 0) & (played < places)).all()
        )

    def pace(self) -> Pace:
        """From the first moves of a few games, with short searches."""
        from azrun.networks.muzero import learner
        from azrun.networks.resnet import devices
        from azrun.networks.resnet.learner import piece_size

        settings, play, agent = self.settings, self.settings.self_play, self.start(0)
        changes = {"simulations": _TIMED_SIMULATIONS, "max_plies": _TIMED_PLIES, "random_plies": 0}
        brief = settings.model_copy(update={"self_play": play.model_copy(update=changes)})
        self_play = replace(self, settings=brief).self_play
        self_play(agent.weights, ("timing",), range(1))  # loads the kernels
        started = time.perf_counter()
        samples = self_play(agent.weights, ("timing",), range(_TIMED_GAMES)).samples
        leaves = len(samples) * (_TIMED_SIMULATIONS + 1) / (time.perf_counter() - started)
        with using(settings.hardware):
            device = devices.choose()
            cards = devices.cards_shared(device)
        activations = learner.activations(self)
        state = self._planes.squares * settings.network.filters
        kept = 2 * piece_size(activations, settings.learner.batch) * activations
        return Pace(
            device=devices.describe(device),
            cards=cards,
            simulations=leaves,
            played=leaves / (play.simulations + 1),
            learned=speed.learned_a_second(self, agent.state, samples, speed.TIMED_SECONDS / 2),
            plies=speed.random_games(self).plies.mean(),
            position_bytes=bytes_of(samples.arrays()) / len(samples),
            state_bytes=3 * bytes_of(agent.state),
            weights_bytes=bytes_of(agent.weights),
            tree_bytes=play.parallel_games * play.simulations * state * device.playing.itemsize,
            step_bytes=kept * device.learning.itemsize,
        )
