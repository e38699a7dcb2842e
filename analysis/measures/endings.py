"""Games by result and cause."""

import numpy as np
import pandas as pd

from analysis.data import StudyData
from analysis.measures.stopping import result_weights
from analysis.statistics.estimates import Estimates, columns, run_means
from analysis.statistics.scales import Scale
from analysis.statistics.weighted import quantiles, whole_parts


def _result(score: pd.Series) -> pd.Series:
    return pd.Series(
        np.select([score.isna(), score == 0.5], ["cut off", "draw"], "win"), score.index
    )


def ending_share(data: StudyData, games: pd.DataFrame, happened: pd.Series) -> Estimates:
    """The share of games that end in some way, which `happened` tells of the whole games.

    A stopped game counts as the whole games do that have its forecast for their result.
    """
    happened = happened.reindex(games.index, fill_value=False).astype(float)
    weights, guesses = result_weights(games), None
    if games["forecast"].notna().any():
        # Where no whole game has a result, its stopped games speak for themselves.
        keys = [games["variant"], _result(games["white_score"])]
        weight = weights.where(weights.groupby(keys).transform("sum") > 0, 1)
        expected = (happened * weight).groupby(keys).sum() / weight.groupby(keys).sum()
        wanted = pd.MultiIndex.from_arrays([games["variant"], _result(games["forecast"])])
        guesses = expected.reindex(wanted, fill_value=0).set_axis(games.index)
        guesses = guesses.where(games["forecast"].notna())
    weighted = games[["variant", "run", "copies"]].assign(weight=weights)
    runs = run_means(weighted, happened, guesses=guesses, surprise=1)
    return Estimates(runs, Scale.RATE, paired=data.paired)


def endings(data: StudyData, games: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Each ending's number of games, median length and share of the variant's games.

    The whole games share out each result's `counts` among its causes. A result that no whole game
    has keeps the cause "stopped".
    """
    games = games.assign(result=_result(games["white_score"]))
    weighted = games[["variant", "result", "termination", "plies"]].assign(
        weight=result_weights(games)
    )
    totals = {
        "cut off": counts["cut_off"],
        "draw": counts["draws"],
        "win": counts["white_wins"] + counts["black_wins"],
    }
    rows = []
    for (name, result), part in weighted.groupby(["variant", "result"], observed=True):
        seen = part["weight"].any()
        part = part[part["weight"] > 0] if seen else part.assign(weight=1, plies=np.nan)
        causes = part.groupby("termination", observed=True)
        parts = causes["weight"].sum().to_numpy(float) / part["weight"].sum()
        numbers = whole_parts(parts * totals[str(result)][str(name)])
        for (cause, own), number in zip(causes, numbers, strict=True):
            (median,) = quantiles(own["plies"], own["weight"], [0.5])
            rows.append((name, result, cause, number, median))
    table = pd.DataFrame(
        rows, columns=["variant", "result", "termination", "games", "median_plies"]
    )
    shares = {
        (result, cause): ending_share(
            data, games, (games["result"] == result) & (games["termination"] == cause)
        )
        for result, cause in set(zip(table["result"], table["termination"], strict=True))
    }
    table = pd.DataFrame(
        row | columns("share", shares[row["result"], row["termination"]].level(name))
        for name in data.names
        for row in table[table["variant"] == name].to_dict("records")
    )
    return table if data.from_agents else table.replace({"result": {"cut off": "unfinished"}})
