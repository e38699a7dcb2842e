"""What pieces and armies are worth, from games that began with unequal material."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from analysis.statistics import Interval
from analysis.statistics.odds import Odds, fit_odds
from analysis.statistics.scales import Floats

# A game's `case` lists White's advantages: always 1 for its army, 1 or -1 for the first move, and
# then its surplus of each kind of piece, beginning with the unit.
ARMY, FIRST_MOVE, UNIT = range(3)


def fit(games: pd.DataFrame, guess: Floats | None = None, pull: float = 0) -> Odds:
    scores = games["white_score"].to_numpy(float)
    return fit_odds(advantages(games), scores, games["run"].to_numpy(), guess, pull)


def advantages(games: pd.DataFrame) -> Floats:
    return np.array(games["case"].tolist(), float)


def in_units(odds: Odds, indices: dict[str, int]) -> pd.DataFrame:
    rows = [(name, *odds.ratio(index, UNIT)) for name, index in indices.items()]
    return pd.DataFrame(rows, columns=["piece", "pawns", "pawns_low", "pawns_high"])


def score_with(odds: Odds, index: int) -> Interval:
    """That of a side which has this one advantage."""
    return Interval(*map(float, expit(odds.interval(index))))


def by_run(games: pd.DataFrame, indices: dict[str, int]) -> pd.DataFrame:
    """Each run's own values, where it can tell the unit from nothing."""
    return pd.concat(
        in_units(fit(part), indices).assign(run=int(part["run"].iloc[0]))
        for _, part in games.groupby("run")
    )


def by_lead(games: pd.DataFrame, odds: Odds, edges: Sequence[float]) -> pd.DataFrame:
    """The scores that the model expects beside those that were made, by White's lead in units."""
    leads = advantages(games) @ odds.coefficients
    rows = games.assign(lead=leads / odds.coefficients[UNIT], expected=expit(leads))
    groups = rows.groupby(np.digitize(rows["lead"], edges))
    table = groups[["lead", "expected", "white_score"]].mean().assign(games=groups.size())
    reach = 1.96 * groups["white_score"].sem()
    return table.assign(
        white_score_low=(table["white_score"] - reach).clip(0, 1),
        white_score_high=(table["white_score"] + reach).clip(0, 1),
    )
