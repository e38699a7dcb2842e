"""The headline figure: what each rule change does to draws, here and in the paper."""

import pandas as pd

from analysis.report.figures import COLOURS, GREY, INK, panel, svg
from analysis.wording import percent
from scripts.reference import quoted
from scripts.reference.agreement import difference


def draw_differences(rows: pd.DataFrame) -> str:
    paper, names = quoted.estimates("draw_rate"), rows.index.drop(quoted.BASELINE)
    studies = (
        (
            f"azrun ({percent(rows['draw_rate'][quoted.BASELINE], 0)} draws in chess)",
            [difference(rows.loc[name], "draw_rate") for name in names],
            {"color": COLOURS[0], "marker": "o"},
        ),
        (
            f"As quoted from the paper ({percent(paper.mean(quoted.BASELINE), 0)})",
            [paper.difference(name) for name in names],
            {"color": INK, "marker": "D", "markerfacecolor": "white", "markersize": 4.5},
        ),
    )
    with panel(1.1 + 0.33 * len(names)) as axes:
        axes.axvline(0, color=GREY, linestyle=(0, (3, 3)), linewidth=1)
        for shift, (label, changes, style) in zip((-0.15, 0.15), studies, strict=True):
            table = 100 * pd.DataFrame(changes)
            places = table.index + shift
            axes.hlines(places, table["low"], table["high"], color=style["color"], linewidth=1.6)
            axes.plot(table["estimate"], places, linestyle="", label=label, **style)
        axes.set_yticks(range(len(names)), names)
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel="Draws against classical chess, in points")
        axes.grid(False, axis="y")
        axes.figure.legend(loc="outside lower center", ncols=2, columnspacing=1, handletextpad=0.2)
        return svg(axes)
