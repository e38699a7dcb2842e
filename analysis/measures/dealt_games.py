"""What each game of a valuation or a sweep adds to a mean, where decided games may have stopped."""

import numpy as np
import pandas as pd


def contributions(games: pd.DataFrame, by: str) -> pd.DataFrame:
    """With `white_score`, `draw_rate` and `plies` such that plain means of them are unbiased.

    A game adds guess + weight * (result - guess). One that was cut off counts as a draw. The guess
    of a length is the mean among the games that are the same `by` that column.
    """
    weight, score = games["weight"], games["white_score"].fillna(0.5)
    forecast = games["forecast"].fillna(score)
    totals = pd.DataFrame({"plies": weight * games["plies"], "weight": weight})
    totals = totals.groupby(games[by]).transform("sum")
    usual = (totals["plies"] / totals["weight"].replace(0, np.nan)).fillna(games["plies"])

    def adding(result: pd.Series, guess: pd.Series) -> pd.Series:
        return guess + weight * (result - guess)

    return games.assign(
        white_score=adding(score, forecast),
        draw_rate=adding((score == 0.5).astype(float), (forecast == 0.5).astype(float)),
        plies=adding(games["plies"], usual),
    )
