"""What a valuation or a sweep must tell the code that conducts it."""

import math
from abc import ABC, abstractmethod
from concurrent.futures import Executor
from typing import ClassVar

import pandas as pd

from azrun.events import Listener
from azrun.measuring.dealt import Dealer
from azrun.store.experiment import Experiment, Round, Step, Sweep, Valuation
from variants import Variant


class Design(ABC):
    command: ClassVar[str]
    runs: ClassVar[int]

    variant: Variant  # as the user gave it
    hosts: dict[str, Variant]  # the rules that agents are kept under, by name
    words: list[str]  # of the command line, that put the question
    identity: object  # as JSON: all that the answer depends on
    steps: list[Step]
    later_hosts = 0  # finalists, whose training must be left time for
    enough_games = math.inf  # beyond which the agents' spread, not the games', limits the answer
    counts_choices = False

    @abstractmethod
    def question(self, pool: Executor, listener: Listener) -> Valuation | Sweep:
        """For the manifest."""

    @abstractmethod
    def dealer(self, host: str, played: Round | None) -> Dealer:
        """For a round, or else for self-play."""

    @abstractmethod
    def next_round(
        self, experiment: Experiment, games: pd.DataFrame, count: int, is_fresh: bool
    ) -> Round:
        """Of about `count` games for each run's number, given the `games` so far."""

    def with_finalists(self, experiment: Experiment, games: pd.DataFrame) -> Experiment:
        return experiment

    def variants(self, experiment: Experiment) -> dict[str, Variant]:
        """The hosts, and any finalists."""
        return self.hosts
