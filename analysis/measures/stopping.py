"""Results of games of which some were stopped early.

A game that the agents think decided gets a `forecast`. A random share p of those is finished, with
the `weight` 1 / p, and the rest stop with the weight 0. Results are the forecasts, corrected by the
finished games. Every other measure takes the whole games by their weights, as `run_means` does.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.statistics.estimates import run_means
from analysis.statistics.weighted import whole_parts

Measure = Callable[[pd.Series], pd.Series]  # of White's scores


def whole_games(games: pd.DataFrame) -> pd.DataFrame:
    return games[games["weight"] > 0]


def result_weights(games: pd.DataFrame, by: str = "variant") -> pd.Series:
    """The weights, but wrong forecasts overturn no more of a group's than were stopped.

    The estimate is then one that the stopped games could have given. Only tiny groups are touched.
    """
    weight, forecast = games["weight"], games["forecast"]
    if forecast.isna().all():
        return weight
    others = (weight - 1).where(games["white_score"] != forecast, 0)
    sums = pd.DataFrame({"stopped": weight == 0, "overturned": others})
    sums = sums.groupby([games[by], forecast], observed=True).transform("sum")
    excess = (1 - sums["stopped"] / sums["overturned"]).clip(lower=0).fillna(0)
    return weight - others * excess


def result_means(games: pd.DataFrame, measure: Measure, by: str = "variant") -> pd.DataFrame:
    """`run_means` of a measure of the result."""
    won, drawn = measure(pd.Series([1, 0.5]))
    return run_means(
        games.assign(weight=result_weights(games, by)),
        measure(games["white_score"]),
        by,
        guesses=measure(games["forecast"]),
        surprise=abs(won - drawn),
    )


def result_counts(games: pd.DataFrame, by: str = "variant") -> pd.DataFrame:
    """Each group's games by result, had all been finished, in whole numbers that add up."""

    def results(score: pd.Series) -> pd.DataFrame:
        return pd.DataFrame(
            {"white_wins": score > 0.5, "draws": score == 0.5, "black_wins": score < 0.5}
        )

    weight, score = result_weights(games, by), games["white_score"]
    parts = results(score).mul(weight, axis=0) + results(games["forecast"]).mul(1 - weight, axis=0)
    parts["cut_off"] = weight * score.isna()
    totals = parts.groupby(games[by], observed=True).sum()
    return pd.DataFrame(whole_parts(totals.to_numpy(float)), totals.index, totals.columns)


def continued_moves(games: pd.DataFrame) -> pd.Series:
    """The moves of each game; of a stopped one, those of a finished copy if its run has one."""
    if (games["weight"] > 0).all():
        return games["moves"]
    rows = list(zip(*(games[key] for key in ("variant", "run", "start_fen", "moves")), strict=True))
    finished = sorted(row for row, weight in zip(rows, games["weight"], strict=True) if weight > 1)

    def continued(row: tuple[str, int, str, str]) -> str:
        place = bisect_left(finished, row)
        other = finished[place] if place < len(finished) else row
        is_copy = other[:3] == row[:3] and other[3].startswith(f"{row[3]} ")
        return str(other[3]) if is_copy else row[3]

    return games["moves"].where(games["weight"] > 0, np.array(list(map(continued, rows)), object))


class Stops(NamedTuple):
    games: int
    stopped: int
    finished: int  # of the decided games
    wrong: int  # forecasts among those
    cut_off: int  # among those


def stops(games: pd.DataFrame) -> Stops:
    finished = whole_games(games).dropna(subset="forecast")
    cut_off = int(finished["white_score"].isna().sum())
    wrong = int((finished["white_score"] != finished["forecast"]).sum()) - cut_off
    return Stops(len(games), int((games["weight"] == 0).sum()), len(finished), wrong, cut_off)
