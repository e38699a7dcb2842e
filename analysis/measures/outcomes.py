"""Results of games: draws, White's score, length and endings. Everything is counted by game."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.data import StudyData
from analysis.statistics.estimates import Estimates, run_means
from analysis.statistics.scales import Scale


def with_copies(games: pd.DataFrame) -> pd.DataFrame:
    """`games` with `identity`, which equal games share, and `copies`, their number in the run."""
    if "copies" in games:
        return games
    identity = pd.factorize(games["moves"])[0] * len(games) + pd.factorize(games["start_fen"])[0]
    games = games.assign(identity=identity)
    keys = ["variant", "run", "simulations", "identity"]
    return games.assign(copies=games.groupby(keys, observed=True)["game"].transform("size"))


def is_draw(games: pd.DataFrame) -> pd.Series:
    """1 for a draw, 0 for a decided game and NaN for one that was cut off."""
    return (games["white_score"] == 0.5).astype(float).where(games["white_score"].notna())


def white_score(games: pd.DataFrame) -> pd.Series:
    return games["white_score"]


VERDICT_MEASURES: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "draw_rate": is_draw,
    "white_score": white_score,
}


def estimate(data: StudyData, table: pd.DataFrame, values: pd.Series, scale: Scale) -> Estimates:
    """The mean of `values`, one for each row of `table`, compared across the study's variants."""
    return Estimates(run_means(table, values), scale, paired=data.paired, baseline=data.baseline)


@dataclass(frozen=True)
class Outcomes:
    """The results of games that were played under one set of conditions."""

    counts: pd.DataFrame  # by variant
    draws: Estimates
    score: Estimates
    length: Estimates


def outcomes(data: StudyData, games: pd.DataFrame) -> Outcomes:
    games = with_copies(games)
    score = games["white_score"]
    results = pd.DataFrame(
        {
            "white_wins": score > 0.5,
            "draws": score == 0.5,
            "black_wins": score < 0.5,
            "cut_off": score.isna(),
        }
    )
    counts = games.groupby("variant", observed=True).agg(
        runs=("run", "nunique"), games=("game", "size"), distinct_games=("identity", "nunique")
    )
    return Outcomes(
        counts.join(results.groupby(games["variant"], observed=True).sum()),
        estimate(data, games, is_draw(games), Scale.RATE),
        estimate(data, games, score, Scale.RATE),
        estimate(data, games, games["plies"].where(score.notna()), Scale.COUNT),
    )


def endings(games: pd.DataFrame) -> pd.DataFrame:
    """Games by result and cause, with their share of the variant's games and their lengths."""
    score = games["white_score"]
    result = np.select([score.isna(), score == 0.5], ["cut off", "draw"], "win")
    table = (
        games.assign(result=result)
        .groupby(["variant", "result", "termination"], observed=True)["plies"]
        .agg(games="size", median_plies="median")
        .reset_index()
    )
    return table.assign(share=table["games"] / table.groupby("variant")["games"].transform("sum"))


def pairwise(estimates: Estimates, names: list[str]) -> pd.DataFrame:
    """The probability that the row's variant has a higher level than the column's."""
    names = [name for name in names if name in estimates.names]
    rows = [
        [np.nan if row == column else estimates.probability_above(row, column) for column in names]
        for row in names
    ]
    return pd.DataFrame(rows, index=names, columns=names)
