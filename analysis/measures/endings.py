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


def endings(data: StudyData, games: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Each ending's number of games, median length and share of the variant's games.

    The whole games share out each result's `counts` among its causes. A result that no whole game
    has keeps the cause "stopped".
    """
    games = games.assign(result=_result(games["white_score"]), weight=result_weights(games))
    totals = {
        "cut off": counts["cut_off"],
        "draw": counts["draws"],
        "win": counts["white_wins"] + counts["black_wins"],
    }
    rows = []
    for (name, result), part in games.groupby(["variant", "result"], observed=True):
        seen = part["weight"].any()
        part = part[part["weight"] > 0] if seen else part.assign(weight=1, plies=np.nan)
        causes = part.groupby("termination", observed=True)
        parts = causes["weight"].sum().to_numpy(float) / part["weight"].sum()
        numbers = whole_parts(parts * totals[str(result)][str(name)])
        for (cause, own), share, number in zip(causes, parts, numbers, strict=True):
            (median,) = quantiles(own["plies"], own["weight"], [0.5])
            rows.append((name, result, cause, number, median, share))
    table = pd.DataFrame(
        rows, columns=["variant", "result", "termination", "games", "median_plies", "of_result"]
    )

    forecast, decided = _result(games["forecast"]), games["forecast"].notna()
    shares: dict[object, Estimates] = {}
    for ending, part in table.groupby(["result", "termination"]):
        expected = part.set_index("variant")["of_result"].reindex(games["variant"], fill_value=0)
        runs = run_means(
            games,
            (games["result"] == ending[0]) & (games["termination"] == ending[1]),
            guesses=((forecast == ending[0]) * expected.to_numpy()).where(decided),
            surprise=1,
        )
        shares[ending] = Estimates(runs, Scale.RATE, paired=data.paired)
    return pd.DataFrame(
        row | columns("share", shares[row["result"], row["termination"]].level(name))
        for name in data.names
        for row in table[table["variant"] == name].drop(columns="of_result").to_dict("records")
    )
