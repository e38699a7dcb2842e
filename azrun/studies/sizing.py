"""Fitting a study's positions and games to the minutes that it was given."""

import time
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import NamedTuple

from azrun.measuring.playing import play_games
from azrun.measuring.table import Setup
from azrun.settings import FEWEST_POSITIONS, StudySettings
from azrun.store.folder import Study
from azrun.training import candidates
from variants import Variant

TRAINING_SHARE = 0.25  # of the first command's time
FEWEST_GAMES, MOST_GAMES = 10, 20_000  # for each run, in one command
_REPORT_SECONDS = 15  # and the start of the process
_PROBE_SECONDS = 0.8
_POSITION_SIMULATIONS = 30  # of a measured game, that take as long as a position to play and learn
_OVERHEAD = 1.25  # the other measures, files, and workers that wait


@dataclass(frozen=True)
class Time:
    minutes: float
    workers: int
    began: float = field(default_factory=time.monotonic)

    @property
    def cores(self) -> float:
        """That are free for self-play and measured games."""
        return max(self.workers, 1) / _OVERHEAD

    def spent(self) -> float:
        return time.monotonic() - self.began

    def on_the_clock(self) -> float:
        """The seconds until the report must be begun."""
        return max(60 * self.minutes - _REPORT_SECONDS - self.spent(), 0)

    def left(self) -> float:
        """In seconds of one core."""
        return self.on_the_clock() * self.cores


class Cost(NamedTuple):
    """In seconds of one core."""

    position: float
    game: float


def costs(
    variants: Mapping[str, Variant], settings: StudySettings, pool: Executor
) -> dict[str, Cost]:
    timings = {name: pool.submit(_cost, it, settings) for name, it in variants.items()}
    return {name: it.result() for name, it in timings.items()}


def positions(costs: Mapping[str, Cost], settings: StudySettings, allowed: Time) -> int:
    """For each run."""
    each = settings.training.runs * sum(it.position for it in costs.values())
    return max(int(round(TRAINING_SHARE * allowed.left() / each, -3)), 4 * FEWEST_POSITIONS)


def games(study: Study, costs: Mapping[str, Cost], allowed: Time) -> int:
    """That each run of these variants can add, after what is left of its training."""
    runs = [(it, costs[it.variant]) for it in study.runs if it.variant in costs]
    training = sum((run.positions - run.played) * cost.position for run, cost in runs)
    found = (allowed.left() - training) / sum(cost.game for _, cost in runs)
    return min(max(int(round(found, -1)), FEWEST_GAMES), MOST_GAMES)


def _cost(variant: Variant, settings: StudySettings) -> Cost:
    """A task. It times the generalist, whose games are about as long as a trained agent's."""
    weights, measure = candidates.generalist().carrying(variant)().weights, settings.measure
    setup = Setup(
        variant, weights, settings.opening, measure.max_plies, None, measure.finish_decided
    )
    rows = play_games(setup, {"simulations": measure.simulations}, zip(count(), repeat(None)))
    next(rows)  # it loads the kernels
    began, plies = time.monotonic(), list[int]()
    while len(plies) < 4 or time.monotonic() - began < _PROBE_SECONDS:
        plies.append(max(next(rows)[0]["plies"], 1))
    seconds = time.monotonic() - began
    position = _POSITION_SIMULATIONS * seconds / (sum(plies) * measure.simulations)
    return Cost(position, seconds / len(plies))
