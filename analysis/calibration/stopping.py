"""A check on the estimates from stopped games: studies simulated from known results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.measures.outcomes import VERDICT_MEASURES
from analysis.measures.stopping import result_means
from analysis.statistics.estimates import Estimates
from analysis.statistics.scales import Scale

_SCORES = np.array([1, 0.5, 0])
_UNDECIDED, _FORECASTS = (0.25, 0.55, 0.2), (0.55, 0.1, 0.35)  # the chance of each score


@dataclass(frozen=True)
class Stopping:
    """A world in which wrong forecasts err one way: a win is drawn, or a draw is won by White."""

    wrong: float  # of the forecasts
    finished: float  # of the decided games
    games: int = 3000  # of a variant, over its runs
    decided: float = 0.7
    cut_off: float = 0.01  # of the games that are played on

    @property
    def truth(self) -> dict[str, float]:
        white, draws, black = _FORECASTS
        moved = np.array([draws - white, white + black - draws, -black])
        chances = self.decided * (np.array(_FORECASTS) + self.wrong * moved)
        chances += (1 - self.decided) * np.array(_UNDECIDED)
        return {"draw_rate": float(chances[1]), "white_score": float(chances @ _SCORES)}

    def play(self, random: np.random.Generator) -> pd.DataFrame:
        """One variant's games, with the `full_score` that each would have had if finished."""
        count = self.games
        chances = np.array([[self.decided], [self.wrong], [self.finished], [self.cut_off]])
        decided, wrong, finished, cut_off = random.random((4, count)) < chances
        forecast = np.where(decided, random.choice(_SCORES, count, p=_FORECASTS), np.nan)
        score = np.where(wrong, np.where(forecast == 0.5, 1, 0.5), forecast)
        score = np.where(decided, score, random.choice(_SCORES, count, p=_UNDECIDED))
        score[cut_off] = np.nan
        weight = np.where(decided, finished / self.finished, 1)
        return pd.DataFrame(
            {"variant": "a", "run": 0, "weight": weight}
            | {"forecast": forecast, "full_score": score}
            | {"white_score": np.where(weight > 0, score, forecast)}
        )


def simulate_stopping(world: Stopping, studies: int, seed: int = 0) -> pd.DataFrame:
    """For each measure: the `bias` and its standard `error`, the `coverage`, the variance over that
    of full games (`cost`), and the bias and coverage of a naive estimate that trusts the forecasts.

    A study is one run, so that no spread between runs widens an interval.
    """
    random = np.random.default_rng(seed)
    games = pd.concat(
        [world.play(random).assign(variant=str(study)) for study in range(studies)],
        ignore_index=True,
    )
    naive = games.assign(weight=1.0, forecast=np.nan)
    full = naive.assign(white_score=games["full_score"])
    rows = {}
    for key, measure in VERDICT_MEASURES.items():
        own, trusting, whole = (
            _levels(result_means(table, measure)) - world.truth[key]
            for table in (games, naive, full)
        )
        rows[key] = {
            "bias": own["estimate"].mean(),
            "error": own["estimate"].sem(),
            "coverage": (own["low"] * own["high"] <= 0).mean(),
            "cost": np.var(own["estimate"]) / np.var(whole["estimate"]),
            "naive_bias": trusting["estimate"].mean(),
            "naive_coverage": (trusting["low"] * trusting["high"] <= 0).mean(),
        }
    return pd.DataFrame(rows).T


def _levels(runs: pd.DataFrame) -> pd.DataFrame:
    estimates = Estimates(runs, Scale.RATE)
    return pd.DataFrame(map(estimates.level, estimates.names))
