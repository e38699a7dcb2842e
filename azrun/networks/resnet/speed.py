"""Timing a ResNet: for the benchmark, and for the estimate before a long study."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from azrun.arrays import Arrays
from azrun.events import Listener, Notice
from azrun.kernel.jit import CACHE
from azrun.networks.interface import Network, Pace, SelfPlayResult, bytes_of
from azrun.networks.resnet import require_torch
from azrun.networks.resnet.forest import Forest, Indifferent, Judge
from azrun.networks.resnet.kernel.records import NODE
from azrun.networks.resnet.planes import planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.networks.samples import Samples
from azrun.search.kernel.tree import EDGE
from azrun.settings import NetworkSettings, SelfPlaySettings
from variants import Variant
from variants.kernel import cache

Clock = Callable[[], float]

_PACE_BATCH = 32  # a CPU is no faster with more, and a large network's timing would take long
_SAMPLE_GAMES = SelfPlaySettings(simulations=2, random_plies=0, max_plies=120)
TIMED_SECONDS = 1.0

NETWORK = NetworkSettings(kind="resnet", blocks=6, filters=128)
PLAY = SelfPlaySettings(
    search="puct", policy_target="visits", value_target="result", simulations=800, max_plies=512
)
CPU_BATCH, GPU_BATCH = 64, 512
_ENOUGH_GAMES = 200  # for each slot, so that none falls idle while the clock runs


@dataclass(frozen=True)
class ResNetSpeed:
    """Leaves a second, with the published search at 800 simulations a move."""

    network: str
    device: str
    batch: int
    self_play: float
    bare_network: float
    share: float  # self-play's rate over the bare network's
    driver: float  # with a network that costs nothing
    driver_batch: int

    def lines(self) -> dict[str, str]:
        return {
            "ResNet": (
                f"{self.self_play:,.0f} leaves a second in self-play, {self.share:.0%} of the bare "
                f"network's {self.bare_network:,.0f}; {self.network} on {self.device}, in batches "
                f"of {self.batch}"
            ),
            "Driver": (
                f"{self.driver:,.0f} leaves a second from one core with a network that costs "
                f"nothing, in batches of {self.driver_batch}"
            ),
        }


def is_compiled() -> bool:
    cache.remove_damaged(CACHE)
    return any(CACHE.glob(f"resnet_kernel/stepping.step-*{cache.SUFFIX}"))


def warm_up(variant: Variant) -> None:
    Forest(variant, Indifferent(planes_of(variant, 1)), 1).step()


def compile_once(variant: Variant, listener: Listener) -> None:
    """A ResNet's search has kernels of its own, which would otherwise compile in silence."""
    require_torch()
    if not is_compiled():
        listener(Notice("Compiling the ResNet's search. This takes half a minute, once."))
        warm_up(variant)


def measure(variant: Variant, seconds: float) -> ResNetSpeed:
    """Self-play and the bare network take turns. What runs on the CPU is timed by CPU time."""
    import torch

    from azrun.networks.resnet import devices
    from azrun.networks.resnet.evaluator import Evaluator
    from azrun.networks.resnet.model import ResNet

    with devices.running():
        model = ResNet(planes_of(variant, NETWORK.history), NETWORK.blocks, NETWORK.filters)
        model.initialise(0)
        judge = Evaluator(variant, model.fold())
        device = judge.device
        on_cpu = device.where.type == "cpu"
        batch, clock = (CPU_BATCH, time.process_time) if on_cpu else (GPU_BATCH, time.perf_counter)
        games = endless(variant, judge, PLAY, batch)
        rows = torch.tensor(games.forest.out.leaves, device=device.where)

        @torch.inference_mode()
        def forward() -> None:
            judge.network(rows, device.layout)[1][0].item()  # which waits for the device

        forward()
        playing = bare = 0.0
        before, passes = games.forest.evaluated, 0
        while playing + bare < 2 * seconds:
            playing += _timed(games.step, clock)
            bare += _timed(forward, clock)
            passes += 1
    self_play, bare_network = (games.forest.evaluated - before) / playing, passes * batch / bare

    # A whole move at least, since a tree that is still small is quicker to walk.
    alone = endless(variant, Indifferent(judge.planes), PLAY, GPU_BATCH)
    driver = leaves_a_second(alone, seconds, PLAY.simulations + 1, time.process_time)
    return ResNetSpeed(
        network=f"{NETWORK.blocks} x {NETWORK.filters}",
        device=devices.describe(device),
        batch=batch,
        self_play=round(self_play, 1),
        bare_network=round(bare_network, 1),
        share=round(self_play / bare_network, 3),
        driver=float(round(driver)),
        driver_batch=GPU_BATCH,
    )


def endless(variant: Variant, judge: Judge, settings: SelfPlaySettings, batch: int) -> Games:
    """Self-play with full batches, after its first step."""
    full = settings.model_copy(update={"parallel_games": batch})
    games = Games(variant, judge, full, np.arange(_ENOUGH_GAMES * batch, dtype=np.uint64))
    games.step()
    return games


def leaves_a_second(
    games: Games, seconds: float, steps: int = 1, clock: Clock = time.perf_counter
) -> float:
    """Over at least so many seconds and steps."""
    before, started = games.forest.evaluated, clock()
    while games.step() and ((steps := steps - 1) > 0 or clock() - started < seconds):
        pass
    return (games.forest.evaluated - before) / (clock() - started)


def learned_a_second(network: Network, state: Arrays, samples: Samples, seconds: float) -> float:
    """Passes grow until one takes `seconds` more than loading and storing the network does."""

    def one_pass(size: int) -> float:
        chosen = samples.take(np.arange(size) % len(samples))
        return _timed(lambda: network.learn(state, chosen, 1e-6))

    one_pass(2)  # torch warms up
    fixed, size = one_pass(2), 8
    while (spent := one_pass(2 + size) - fixed) < seconds:
        size *= 4
    return size / spent


def _timed(function: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    started = clock()
    function()
    return clock() - started


def random_games(network: Network) -> SelfPlayResult:
    """A few, as an untrained agent would play them."""
    judge = Indifferent(planes_of(network.variant, network.settings.network.history))
    return Games(network.variant, judge, _SAMPLE_GAMES, np.arange(16, dtype=np.uint64)).play()


def pace(network: Network) -> Pace:
    from azrun.networks.resnet import devices, learner
    from azrun.networks.resnet.evaluator import Evaluator

    variant, settings, agent = network.variant, network.settings, network.start(0)
    play, seconds = settings.self_play, TIMED_SECONDS
    with devices.running():
        judge = Evaluator(variant, agent.weights)
        kind = judge.device.where.type
        batch = min(play.parallel_games, _PACE_BATCH) if kind == "cpu" else play.parallel_games
        leaves = leaves_a_second(endless(variant, judge, play, batch), seconds)

    games = random_games(network)
    samples = games.samples
    node_bytes = NODE.itemsize + samples.move_counts.mean() * EDGE.itemsize
    piece = learner.piece_size(learner.activations(network), settings.learner.batch)
    return Pace(
        device=devices.describe(judge.device),
        cards=devices.cards_shared(judge.device),
        simulations=leaves,
        played=leaves / (play.simulations + 1),
        learned=learned_a_second(network, agent.state, samples, seconds / 2),
        plies=float(games.plies.mean()),
        position_bytes=bytes_of(samples.arrays()) / len(samples),
        state_bytes=bytes_of(agent.state) * (2 if settings.learner.optimiser == "sgd" else 3),
        weights_bytes=bytes_of(agent.weights),
        tree_bytes=play.parallel_games * play.simulations * node_bytes,
        # Each layer keeps its convolution's output and its own.
        step_bytes=2 * piece * learner.activations(network) * judge.device.learning.itemsize,
    )
