"""The fast network, behind the interface."""

from collections.abc import Sequence

from azrun.arrays import Arrays
from azrun.networks.fast import learner, selfplay, speed
from azrun.networks.fast.bare import recorded
from azrun.networks.fast.carry import generalist
from azrun.networks.fast.kernel.move_features import COLUMNS, ROWS
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.names import stored_inputs
from azrun.networks.fast.search import FastSearch
from azrun.networks.interface import Learned, Network, Pace, RecordedGame, SelfPlayResult
from azrun.networks.samples import Samples
from azrun.networks.traits import is_near
from azrun.search.compiled_games import CompiledGames
from azrun.search.deep.search import DeepSearch
from azrun.search.deep.style import PRIOR_POWER
from azrun.search.kernel.games import GamePlan
from azrun.seeds import Key, seeds_for
from azrun.settings import NetworkSettings
from variants import Variant
from variants.text import listed

_MOST_NODES = 200_000


class FastNetwork(Network):
    name = "fast network"
    adaptive_optimiser = "RMSProp"
    # Self-play's few simulations teach a sharp prior. A longer search wants a flatter one.
    playing_power = 0.55
    searches_deeply = True
    needs_state = False
    generalist_size = NetworkSettings(width=generalist.WIDTH)
    process_bytes = 200e6
    overhead = 1.1  # replay, messages, snapshots and health games

    @staticmethod
    def owns(weights: Arrays) -> bool:
        return True

    def describe(self, others: Sequence[NetworkSettings]) -> str:
        widths = sorted({it.width for it in (self.settings.network, *others)})
        return f"One body of {listed(map(str, widths), 'or')} units"

    def start(self, seed: int) -> Learned:
        return learner.start(self.variant, self.settings.network, seed % 2**32)

    def adopt(self, parent: Variant, state: Arrays) -> Learned:
        return learner.adopt(self.variant, self.settings.network, parent, state)

    def can_share(self, other: Variant) -> bool:
        return (
            self.variant.symmetry == other.symmetry
            and self.variant.forms.forms == other.forms.forms
            and layout_of(self.variant)[1:] == layout_of(other)[1:]
        )

    def take_over(self, parent: Variant, weights: Arrays) -> Learned:
        return self.adopt(parent, learner.state_behind(parent, self.settings.network, weights))

    def carry(self, parent: Variant, agent: Learned, is_kin: bool = False) -> Learned:
        if self.can_adopt(parent) and is_near(self.variant, parent):
            return self.take_over(parent, agent.weights)  # a fit would only add its noise
        return learner.carry(self.variant, parent, agent.weights, is_kin)

    def generalist(self) -> Arrays:
        return generalist.weights(self.variant)

    def self_play(self, weights: Arrays, key: Key, games: range) -> SelfPlayResult:
        settings = self.settings.self_play
        return selfplay.play_games(self.variant, weights, settings, seeds_for(key, games))

    def samples_of(self, weights: Arrays, games: Sequence[RecordedGame]) -> Samples:
        return recorded.samples_of(self.variant, weights, games)

    def learn(self, state: Arrays, samples: Samples, rate: float) -> Learned:
        settings = self.settings
        return learner.learn(self.variant, settings.network, settings.learner, state, samples, rate)

    def search(self, weights: Arrays, prior_power: float) -> FastSearch:
        return FastSearch(self.variant, weights, prior_power)

    def deep_search(self, weights: Arrays) -> DeepSearch:
        return DeepSearch(self.variant, self.search(weights, PRIOR_POWER))

    def compiled_games(self, weights: Arrays, plan: GamePlan) -> CompiledGames | None:
        if plan.opening_simulations * self.variant.tables["move_bound"] > _MOST_NODES:
            return None  # its tree must be ready for any position, and Python's share is nothing
        return CompiledGames(self.variant, self.search(weights, self.playing_power), plan)

    def weight_sizes(self, weights: Arrays) -> dict[tuple[str, int], int]:
        layout = layout_of(self.variant)
        return {("rows", 0): len(stored_inputs(layout, weights)), ("policy", 0): layout.policy_rows}

    def no_samples(self) -> Samples:
        return selfplay.room_for()

    def is_in_range(self, samples: Samples) -> bool:
        layout = layout_of(self.variant)
        return bool(
            samples.features.min(initial=0) >= 0
            and samples.features.max(initial=0) < layout.inputs
            and samples.moves[:, :ROWS].max(initial=0) < layout.policy_rows
            and samples.moves[:, ROWS:COLUMNS].max(initial=0) < layout.biases
        )

    def guess_simulation_seconds(self) -> float:
        return 2e-6

    def pace(self) -> Pace:
        return speed.pace(self)
