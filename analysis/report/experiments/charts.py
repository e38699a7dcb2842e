"""The pictures of a valuation and of a sweep. Columns come with their `_low` and `_high`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.report.figures import COLOURS, GREY, INK, panel, short, svg
from analysis.statistics.crossing import Crossing

MOST_NAMED = 24  # rows. More are drawn without their names
_BLUE, _ORANGE, _GREEN = COLOURS[:3]
_DASHED = (0, (3, 3))


def _ends(table: pd.DataFrame, column: str) -> tuple[pd.Series, pd.Series]:
    return table[f"{column}_low"], table[f"{column}_high"]


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(False, axis="y")


def _around_even(axes: Axes, *, across: bool) -> None:
    axis = axes.xaxis if across else axes.yaxis
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    low, high = axes.get_xlim() if across else axes.get_ylim()
    limits = max(min(low, 0.45), -0.02), min(max(high, 0.55), 1.02)
    (axes.set_xlim if across else axes.set_ylim)(limits)
    (axes.axvline if across else axes.axhline)(0.5, color=GREY, linestyle=_DASHED, linewidth=1)


def worths(table: pd.DataFrame, runs: pd.DataFrame, label: str) -> str:
    """A bar for each `piece`, with each run's value as a tick below it."""
    with panel(0.8 + 0.42 * len(table)) as axes:
        rows = np.arange(len(table))
        axes.barh(rows, table["pawns"], 0.5, color=COLOURS[5], linewidth=0)
        axes.hlines(rows, *_ends(table, "pawns"), color=INK, linewidth=1.6)
        for row, it in enumerate(table.to_dict("records")):
            own = runs.loc[runs["piece"] == it["piece"], "pawns"].dropna()
            axes.plot(own, [row + 0.36] * len(own), "|", color=_BLUE, markersize=4)
            text, at = f"{it['pawns']:.1f}".replace("-", "−"), (max(it["pawns_high"], 0), row)
            axes.annotate(text, at, (5, 0), textcoords="offset points", va="center", weight="bold")
        _name_rows(axes, [short(it) for it in table["piece"]])
        low, high = min(table["pawns_low"].min(), 0), max(table["pawns_high"].max(), 1)
        axes.set(xlabel=label, xlim=(1.1 * low, high + 0.14 * (high - low)))
        return svg(axes)


def model_check(table: pd.DataFrame, label: str) -> str:
    with panel(2.9) as axes:
        axes.plot(table["lead"], table["expected"], color=GREY, label="The model")
        axes.vlines(table["lead"], *_ends(table, "white_score"), color=_BLUE)
        axes.plot(table["lead"], table["white_score"], "o", color=_BLUE, label="The games")
        axes.set(xlabel=label, ylabel="White's score")
        _around_even(axes, across=False)
        axes.legend(loc="upper left")
        return svg(axes)


def ranking(table: pd.DataFrame, column: str, label: str) -> str:
    """A row for each `label`, in the table's order. Those that `favours` a side stand out."""
    is_named = len(table) <= MOST_NAMED
    names = [_in_lines(it["label"], it.get("rank")) for it in table.to_dict("records")]
    row_height = 0.12 + 0.15 * max(it.count("\n") + 1 for it in names)
    with panel(0.8 + row_height * len(table) if is_named else 3.6) as axes:
        rows = np.arange(len(table)) + (not is_named)
        for is_clear, colour, marker in ((False, _BLUE, "o"), (True, _ORANGE, "D")):
            chosen = ((table["favours"] != 0) == is_clear).to_numpy()
            part, (width, size) = table[chosen], (2, 5.5) if is_named else (0.6, 2)
            ends = _ends(part, column)
            axes.hlines(rows[chosen], *ends, color=colour, linewidth=width, alpha=0.6)
            axes.plot(part[column], rows[chosen], marker, color=colour, markersize=size)
        if is_named:
            _name_rows(axes, names)
        else:
            axes.set(ylim=(1.02 * len(table), -0.02 * len(table)), ylabel="Place")
        axes.set_xlabel(label)
        if column == "white_score":
            _around_even(axes, across=True)
        elif column == "draw_rate":
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        return svg(axes)


def _in_lines(label: str, rank: int | None) -> str:
    lines = "\n".join(short(it, 28) for it in label.split(", ")[:4])
    return f"{rank}. {lines}" if rank else lines


def curve(table: pd.DataFrame, key: str, fair: Crossing) -> str:
    table = table.sort_values(key)
    x = table[key].astype(float)
    with panel(3.2) as axes:
        for column, name, colour, marker in (
            ("white_score", "White's score", _BLUE, "o"),
            ("draw_rate", "Draws", _ORANGE, "s"),
        ):
            axes.fill_between(x, *_ends(table, column), color=colour, alpha=0.18, linewidth=0)
            axes.plot(x, table[column], color=colour, marker=marker, markersize=4, label=name)
        if (won := table["winner"] != 0).any():
            scores = (1 + table["winner"][won]) / 2
            axes.plot(x[won], scores, "*", color=INK, clip_on=False, label="Forced win")
        if fair.kind in ("crosses", "nears"):
            span = max(fair.low, x.min()), min(fair.high, x.max())
            axes.axvspan(*span, color=_GREEN, alpha=0.15, linewidth=0, label="May be fair")
        if fair.kind == "crosses":
            axes.axvline(fair.value, color=_GREEN, linewidth=1.2)
        axes.xaxis.set_major_locator(MaxNLocator(9, integer=bool((x % 1 == 0).all())))
        axes.set_xlabel(short(key, 60))
        axes.grid(False, axis="x")
        _around_even(axes, across=False)
        axes.figure.legend(loc="outside lower center", ncols=2 if won.any() else 3)
        return svg(axes)
