"""Results of games: draws, White's score and length. Everything is counted by game."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.data import StudyData, with_defaults
from analysis.measures.stopping import Measure, continued_moves, result_counts, result_means
from analysis.statistics.estimates import Estimates, run_means
from analysis.statistics.scales import Scale


def with_copies(games: pd.DataFrame) -> pd.DataFrame:
    """`games` with `identity`, which equal games share, and `copies`, their number in the run."""
    if "copies" in games:
        return games
    games = with_defaults(games)
    moves = continued_moves(games)
    identity = pd.factorize(moves)[0] * len(games) + pd.factorize(games["start_fen"])[0]
    games = games.assign(identity=identity)
    keys = ["variant", "run", "simulations", "nodes", "identity"]
    return games.assign(copies=games.groupby(keys, observed=True)["game"].transform("size"))


def is_draw(score: pd.Series) -> pd.Series:
    """1 for a draw, 0 for a win and NaN for a game that was cut off."""
    return (score == 0.5).astype(float).where(score.notna())


def white_score(score: pd.Series) -> pd.Series:
    return score


def black_score(score: pd.Series) -> pd.Series:
    return 1 - score


VERDICT_MEASURES: dict[str, Measure] = {
    "draw_rate": is_draw,
    "white_score": white_score,
}


def rates(games: pd.DataFrame) -> pd.DataFrame:
    """The `estimate` and `variance` of each verdict measure, taking `games` as independent.

    It needs only `white_score`, and `weight` and `forecast` if games were stopped.
    """
    games = with_defaults(games).assign(variant="", run=0)
    runs = pd.concat({key: result_means(games, it) for key, it in VERDICT_MEASURES.items()})
    table = pd.DataFrame({"estimate": runs["mean"], "variance": runs["scatter"] / runs["size"]})
    return table.droplevel(1).reindex(list(VERDICT_MEASURES))


def estimate(
    data: StudyData, table: pd.DataFrame, values: pd.Series, scale: Scale, least: float = 0
) -> Estimates:
    """The mean of `values`, one for each row of `table`, compared across the study's variants."""
    runs = run_means(table, values)
    return Estimates(runs, scale, paired=data.paired, baseline=data.baseline, least=least)


@dataclass(frozen=True)
class Outcomes:
    """The results of games that were played under one set of conditions."""

    counts: pd.DataFrame  # by variant
    draws: Estimates
    score: Estimates
    length: Estimates


def outcomes(data: StudyData, games: pd.DataFrame) -> Outcomes:
    games = with_copies(games)
    counts = games.groupby("variant", observed=True).agg(
        runs=("run", "nunique"), games=("game", "size"), distinct_games=("identity", "nunique")
    )
    draws, score = (
        Estimates(result_means(games, it), Scale.RATE, paired=data.paired, baseline=data.baseline)
        for it in (is_draw, white_score)
    )
    plies = games["plies"].where(games["white_score"].notna())
    length = estimate(data, games, plies, Scale.COUNT, least=1)
    return Outcomes(counts.join(result_counts(games)), draws, score, length)


def pairwise(estimates: Estimates, names: list[str]) -> pd.DataFrame:
    """The probability that the row's variant has a higher level than the column's."""
    names = [name for name in names if estimates.has_enough(name)]
    table = np.full((len(names), len(names)), np.nan)
    for row, column in combinations(range(len(names)), 2):
        table[row, column] = estimates.probability_above(names[row], names[column])
        table[column, row] = 1 - table[row, column]
    return pd.DataFrame(table, index=names, columns=names)
