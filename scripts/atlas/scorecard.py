"""The scorecard's rows that follow from the atlas, at its strongest budget."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy import stats

from analysis.statistics import Interval
from analysis.statistics.estimates import gap_between
from analysis.wording import number, percent, points
from scripts.atlas import known
from scripts.atlas.report import strongest
from scripts.reference import quoted
from scripts.reference.agreement import among_samples, interval
from scripts.reference.tables import markdown, ranged

HEADER = ("Question", "Ours", "Theirs", "Source", "We")
CONFIRM, OPEN, CONTRADICT = "confirm", "cannot resolve", "contradict"
_RESULTS = {1.0: "White wins", 0.5: "A draw", 0.0: "Black wins"}
Row = tuple[str, str, str, str, str]


def judged(ours: Interval, even: float, above: bool = True) -> str:
    """Of a claim that the truth is above `even`, or below it."""
    if not (ours.low > even or ours.high < even):
        return OPEN
    return CONFIRM if (ours.low > even) == above else CONTRADICT


def _order(rows: pd.DataFrame) -> Iterator[Row]:
    ours, theirs = rows.loc[list(known.DRAWS), "draw_rate"], pd.Series(known.DRAWS) / 100
    found = among_samples(stats.spearmanr(ours, theirs).statistic, len(ours))
    spans = (f"{percent(it.min())} to {percent(it.max())}" for it in (ours, theirs))
    yield (
        f"The order of {len(ours)} variants by draws",
        f"{next(spans)}; the orders correlate at {ranged(found, lambda it: number(it, 2))}",
        next(spans),
        "Fairy-Stockfish's tests",
        judged(found, 0),
    )


def _edges(rows: pd.DataFrame) -> Iterator[Row]:
    chess = interval(rows.loc["classical"], "white_score")
    text, theirs = ranged(chess, percent), quoted.estimates("white_score").mean("classical")
    yield "White's score in chess", text, percent(theirs), "The paper", judged(chess, 0.5)
    for name in known.LARGER_EDGES:
        more = gap_between(interval(rows.loc[name], "white_score"), chess)
        yield (
            f"White's edge in {name}, over that in chess",
            f"{ranged(more, points)} points",
            "About a pawn more",
            "Fairy-Stockfish's search",
            judged(more, 0),
        )


def _solved(rows: pd.DataFrame) -> Iterator[Row]:
    for name, (result, source) in known.SOLVED.items():
        if result == 0.5:  # weak play wins drawn games, so few draws say nothing against it
            draws = interval(rows.loc[name], "draw_rate")
            ours, word = f"{ranged(draws, percent)} drawn", CONFIRM if draws.low > 0.5 else OPEN
        else:
            score = interval(rows.loc[name], "white_score")
            ours, word = f"White scores {ranged(score, percent)}", judged(score, 0.5, result > 0.5)
        yield f"Who wins {name}", ours, _RESULTS[result], source, word


def from_the_atlas(folder: Path) -> str:
    rows = strongest(pd.read_csv(folder / "summary.csv")).set_index("variant")
    return markdown(HEADER, [*_order(rows), *_edges(rows), *_solved(rows)])


TABLES = {"atlas": from_the_atlas}
