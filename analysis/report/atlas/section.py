"""The section that sets a study's rule sets among the atlas's."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.report.atlas import chart, places
from analysis.report.blocks import Block, Figure, Lead, LeftOut
from analysis.report.figures import Painter
from variants.text import listed

TITLE = "Among known games"
MOST_TOLD = 3  # rule sets, in words
_NEIGHBOURS = 2


def atlas(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    shown = [*data.focus[:1], data.baseline] if data.focus else findings.names
    names = [name for name in shown if name and findings.outcomes.score.has_enough(name)]
    if not (names and data.from_agents):
        return
    known = None if data.positions is None else places.at_budget(data.positions, data.budget)
    if known is None:
        yield LeftOut(TITLE, "The atlas has no games whose agents and openings are like these.")
        return
    own = findings.summary[findings.summary["headline"] & findings.summary["variant"].isin(names)]
    told = [name for name in names if name != data.baseline] or names
    if len(told) <= MOST_TOLD:
        yield Lead(
            " ".join(_in_words(row, known) for _, row in own.iterrows() if row["variant"] in told)
        )
    positions, simulations = known[["positions", "simulations"]].iloc[0]
    yield Figure(
        "atlas",
        "Fairness and decisiveness",
        f"The grey dots are azrun's built-in variants, after {positions:,} positions of training "
        f"and at {simulations} simulations a move; this study has {data.positions:,} and "
        f"{data.budget}. Neighbours end alike, but need not play alike. Bars are 95% intervals, "
        "and the dots are uncertain too. The scales are stretched around 50% and near the top.",
        chart.among(known[~known["variant"].isin(names)], own, painter),
    )


def _in_words(row: pd.Series, known: pd.DataFrame) -> str:
    others = known[known["variant"] != row["variant"]]
    nearest = places.neighbours(others, row["white_score"], row["draw_rate"])[:_NEIGHBOURS]
    drawn = (others["draw_rate"] > row["draw_rate"]).sum()
    tilted = ((others["white_score"] - 0.5).abs() > abs(row["white_score"] - 0.5)).sum()
    return (
        f"The results of {row['variant']} are most like those of {listed(nearest)}. Of "
        f"{len(others)} built-in variants, about {drawn} draw more, and {tilted} are less fair."
    )
