"""The AlphaZero loop: play, add to the replay window, learn."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.networks.interface import Learned, Network, SelfPlayGame, SelfPlayResult
from azrun.networks.samples import Samples
from azrun.seeds import Key, seed_for
from azrun.settings import StudySettings
from azrun.training import gate
from azrun.training.generations import Generation
from azrun.training.replay import Replay
from azrun.workers import groups
from azrun.workers.scheduler import Steps, call

FEWEST_GAMES = 2
MOST_IN_VAIN = 1000  # games without a position to learn from

SelfPlay = Callable[[Arrays, Key, range], SelfPlayResult]


@dataclass
class Snapshot:
    """All that the next generation depends on."""

    agent: Learned
    replay: Replay
    positions: int
    positions_per_game: float
    generation: int = 0
    games: int = 0
    seconds: float = 0  # that have been spent of a budget in minutes
    saved_shards: tuple[int, ...] = ()  # those that the newest file on disk lists

    @classmethod
    def first(cls, agent: Learned, settings: StudySettings, inherited: int = 0) -> Self:
        guessed_length = settings.self_play.max_plies / 2
        return cls(agent, Replay(settings.learner), inherited, guessed_length)


class Summary(NamedTuple):
    """Of one generation, for those who watch."""

    seconds: float
    draw_rate: float
    gate_score: float | None
    last_game: SelfPlayGame | None


def train(
    network: Network,
    now: Snapshot,
    plan: Iterable[Generation],
    root: Key,
    after: Callable[[Generation, Summary], Steps[None]] | None = None,
    self_play: SelfPlay | None = None,
) -> Steps[None]:
    """Bring `now` through the planned generations. Each is followed by `after`."""
    for generation in plan:
        started, key, playing = time.monotonic(), (*root, generation.number), now.agent.weights
        players = network.players(now.agent)
        play = partial(self_play or network.at(generation.progress).self_play, players)

        # Games are played to their end, so each generation makes up for the last one's miss.
        games = round((generation.positions - now.positions) / now.positions_per_game)
        games = max(games, FEWEST_GAMES)
        played = yield from groups.spread(partial(play, key), games, network)
        while not (now.replay or any(len(it.samples) for it in played)) and games < MOST_IN_VAIN:
            # Very short games can all end within their random opening.
            more = partial(play, (*key, games))
            played, games = played + (yield from groups.spread(more, games, network)), 2 * games
        samples = Samples.concatenate([it.samples for it in played])

        now.generation, now.games = generation.number, now.games + games
        now.positions += len(samples)
        now.positions_per_game = max(len(samples) / games, 1)
        now.replay.add(generation.number, samples, now.positions)

        gate_score = None
        if now.replay:
            batch = now.replay.draw(len(samples), seed_for(*key, "replay"))
            now.agent = yield from call(network.learn, now.agent.state, batch, generation.rate)
            if not math.isfinite(now.agent.policy_loss + now.agent.value_loss):
                raise StudyError(
                    f"The loss turned NaN in generation {now.generation}. Lower the rate."
                )
            now.agent, gate_score = yield from gate.guard(network, now.agent, playing, key)

        if after:
            draws = sum(int((it.white_scores == 0.5).sum()) for it in played)
            seconds = time.monotonic() - started
            yield from after(
                generation, Summary(seconds, draws / games, gate_score, played[-1].last_game)
            )
