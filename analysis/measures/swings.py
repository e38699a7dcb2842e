"""Lead changes and comebacks, read from the agents' values during a game."""

import numpy as np
import pandas as pd

LEAD = 0.6  # an expected score that counts as being ahead
LOSING = 0.25  # a winner whose expected score was this low has come back


def swings(games: pd.DataFrame) -> pd.DataFrame:
    """For each game: `lead_changes`, the winner's `lowest` expected score, and `comeback`.

    The opening is left out, since its moves are drawn by lot. The last two are NaN without a
    winner, and all three without values.
    """
    changes, lowest = np.full((2, len(games)), np.nan)
    rows = zip(games["values"], games["opening_plies"], games["white_score"], strict=True)
    for index, (values, opening, score) in enumerate(rows):
        values = np.asarray(values[opening:], dtype=float)
        values = values[~np.isnan(values)]
        if not len(values):
            continue
        white_leads = values[np.abs(values - 0.5) >= LEAD - 0.5] > 0.5
        changes[index] = np.count_nonzero(white_leads[1:] != white_leads[:-1])
        if score > 0.5:
            lowest[index] = values.min()
        elif score < 0.5:
            lowest[index] = 1 - values.max()
    comeback = np.where(np.isnan(lowest), np.nan, lowest <= LOSING)
    return pd.DataFrame(
        {"lead_changes": changes, "lowest": lowest, "comeback": comeback}, index=games.index
    )
