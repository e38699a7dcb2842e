"""The atlas's figures that come with azrun, and the scales of its map."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.statistics.scales import Floats

PATH = Path(__file__).with_name("places.csv")
COLUMNS = ["variant", "budget", "positions", "simulations", "draw_rate", "white_score"]
# How many times more, or less, a study may have than the budget that it is compared with.
_TOLERANCES = {"positions": 5, "simulations": 2}
_EVEN = 0.05  # within this of 50%, the scale of White's score is about linear


def at_budget(positions: int, simulations: int) -> pd.DataFrame | None:
    """The rows of the nearest budget, unless none is near: a draw rate belongs to a strength."""
    table = pd.read_csv(PATH)
    ratios = table[list(_TOLERANCES)] / [max(positions, 1), simulations]
    gaps = ratios.apply(np.log).abs() / np.log(list(_TOLERANCES.values()))
    near = gaps[gaps.max(axis=1) <= 1].sum(axis=1)
    return None if near.empty else table[table["budget"] == table["budget"][near.idxmin()]]


# Most games are nearly fair, and many are nearly never drawn, so the scales give those more room.
# Each spans about 1.


def across(white_score: ArrayLike) -> Floats:
    return np.asarray(np.arcsinh(np.subtract(white_score, 0.5) / _EVEN) / 6)


def up(draw_rate: ArrayLike) -> Floats:
    return np.asarray(-np.sqrt(np.clip(draw_rate, 0, 1)))


def neighbours(known: pd.DataFrame, white_score: float, draw_rate: float) -> list[str]:
    """The nearest on the map first."""
    gaps = np.hypot(
        across(known["white_score"]) - across(white_score), up(known["draw_rate"]) - up(draw_rate)
    )
    return list(known["variant"].iloc[np.argsort(gaps, kind="stable")])
