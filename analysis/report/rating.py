"""The figure of an agent's Elo over its training."""

import math
from collections.abc import Mapping

import pandas as pd

from analysis.report.figures import COLOURS, GREY, panel, short, svg


def rating_figure(curve: pd.DataFrame, title: str, marks: Mapping[str, float]) -> str:
    """SVG. `curve` has `minutes` and `elo` with its limits; `marks` are other players' Elo."""
    with panel(3.4) as axes:
        for name, level in marks.items():
            if math.isfinite(level):
                axes.axhline(level, color=GREY, linestyle=(0, (3, 3)), linewidth=1)
                place = axes.get_yaxis_transform()
                axes.text(0.01, level, short(name), color=GREY, va="bottom", transform=place)
        minutes, colour = curve["minutes"], COLOURS[0]
        axes.vlines(minutes, curve["elo_low"], curve["elo_high"], color=colour, alpha=0.45)
        axes.plot(minutes, curve["elo"], "o-", color=colour, markersize=4.5, linewidth=1.4)
        axes.set(xlabel="Minutes of training", ylabel="Elo above the first checkpoint")
        axes.set_title(short(title, 60), loc="left")
        axes.set_xlim(left=0)
        axes.margins(y=0.1)
        axes.grid(False, axis="x")
        return svg(axes)
