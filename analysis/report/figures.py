"""The few kinds of figure that the page uses, each returned as SVG text.

A figure is narrow enough to be read on a phone. Colour never stands alone: variants
also differ by marker, and the colours are Okabe and Ito's, which colour-blind readers tell apart.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator

from analysis.statistics.estimates import Estimates
from analysis.statistics.weighted import quantiles

INK = "#22252a"
GREY = "#8a8f98"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195", "#8c6d31")
MARKERS = "os^DvPX<>p*"
WIDTH = 4.8  # inches
MOST_LINES = 5  # that one panel can show apart
_STYLE = {
    **sns.axes_style("whitegrid"),
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "grid.color": "#e8e9ec",
    "axes.edgecolor": "#c9ccd2",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "legend.frameon": False,
}
_PERCENT = FuncFormatter(lambda value, _: f"{round(100 * value, 6):g}%" if value < 1.0001 else "")


@contextmanager
def _figure(height: float, width: float = WIDTH, *, by_hand: bool = False) -> Iterator[Figure]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts draw what ours lack.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout=None if by_hand else "constrained")
        FigureCanvasAgg(figure)
        yield figure


@contextmanager
def panel(height: float, width: float = WIDTH) -> Iterator[Axes]:
    with _figure(height, width) as figure:
        yield figure.subplots()


def svg(axes: Axes) -> str:
    text = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def short(label: object, limit: int = 22) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in str(label))
    return text if len(text) <= limit else f"{text[: limit - 9]}…{text[-8:]}"


def _rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set(ylim=(len(names) - 0.4, -0.6), ylabel="")
    axes.grid(False, axis="y")


def _legend_columns(labels: Sequence[str]) -> int:
    return max(1, min(len(labels), 4, 62 // (max(len(short(label)) for label in labels) + 6)))


def _legend_height(labels: Sequence[str]) -> float:
    return 0.2 * -(-len(labels) // _legend_columns(labels))


def _legend(axes: Axes, handles: Sequence[Line2D | Patch], labels: Sequence[str]) -> None:
    axes.figure.legend(
        handles,
        [short(label) for label in labels],
        loc="outside lower center",
        ncols=_legend_columns(labels),
        columnspacing=1.2,
        handletextpad=0.5,
    )


class Painter:
    """Draws each variant the same way in every figure. The baseline is black."""

    def __init__(self, names: Sequence[str], baseline: str | None) -> None:
        self.names = list(names)
        self.baseline = baseline
        others = [name for name in names if name != baseline]
        self.colours = dict.fromkeys(names, INK) | {
            name: COLOURS[index % len(COLOURS)] for index, name in enumerate(others)
        }
        self.markers = {name: MARKERS[index % len(MARKERS)] for index, name in enumerate(names)}

    def levels(
        self, estimates: Estimates, label: str, *, rate: bool = False, line: float | None = None
    ) -> str:
        """Each variant's level and interval, with its runs as ticks below."""
        names = [name for name in self.names if name in estimates.names]
        if line is None and estimates.baseline is not None:
            line = estimates.mean(estimates.baseline)
        with panel(0.75 + 0.36 * len(names)) as axes:
            if line is not None:
                axes.axvline(line, color=GREY, linestyle=(0, (3, 3)), linewidth=1)
            for row, name in enumerate(names):
                level, colour = estimates.level(name), self.colours[name]
                axes.plot([level.low, level.high], [row, row], color=colour, linewidth=2)
                axes.plot(level.estimate, row, self.markers[name], color=colour, markersize=7)
                runs = estimates.runs.loc[estimates.runs["group"] == name, "mean"]
                if len(runs) > 1:
                    axes.plot(runs, [row + 0.3] * len(runs), "|", color=colour, markersize=5)
            _rows(axes, names)
            axes.set_xlabel(label)
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            if rate:
                axes.xaxis.set_major_formatter(_PERCENT)
            return svg(axes)

    def trend(
        self,
        table: pd.DataFrame,
        x: str,
        y: str,
        labels: tuple[str, str],
        *,
        rate: bool = False,
        rungs: Sequence[str] = (),
    ) -> str:
        """A line for each variant. With `rungs`, `x` is an index into them, and intervals show.

        Many variants get a small panel each, beside the baseline.
        """
        table = table.dropna(subset=y)
        names = [name for name in self.names if (table["variant"] == name).any()]

        def draw(axes: Axes, shown: list[str], ticks: int) -> list[Line2D]:
            handles = []
            for index, name in enumerate(shown):
                part = table[table["variant"] == name].sort_values(x)
                across = part[x].to_numpy(float)
                if rungs:
                    across = across + (index - (len(shown) - 1) / 2) * 0.06
                    limits = part[f"{y}_low"], part[f"{y}_high"]
                    axes.vlines(across, *limits, color=self.colours[name], alpha=0.45, linewidth=1)
                handles += axes.plot(
                    across,
                    part[y],
                    color=self.colours[name],
                    marker=self.markers[name],
                    markersize=ticks - 0.5,
                    markevery=max(len(part) // (2 * ticks), 1),
                    linewidth=0.4 + ticks / 5,
                )
            if rungs:
                axes.set_xticks(range(len(rungs)), rungs)
                axes.set_xlim(-0.35, len(rungs) - 0.65)
            else:
                axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
                axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.yaxis.set_major_locator(MaxNLocator(ticks + 2, steps=[1, 2, 5, 10]))
            if rate:
                axes.yaxis.set_major_formatter(_PERCENT)
            axes.grid(False, axis="x")
            return handles

        if len(names) <= MOST_LINES:
            with panel(2.7 + _legend_height(names)) as axes:
                _legend(axes, draw(axes, names, 5), names)
                axes.set(xlabel=labels[0], ylabel=labels[1])
                return svg(axes)

        baseline = [name for name in names if name == self.baseline]
        others = [name for name in names if name != self.baseline]
        rows = -(-len(others) // 3)
        height = 0.6 + 1.1 * rows
        # Laid out by hand, since the layout engine and shared axes take seconds for many panels.
        with _figure(height, by_hand=True) as figure:
            foot = 0.5 + 0.13 * max((it.count("\n") for it in rungs), default=0)
            edges = {"left": 0.15, "right": 0.98, "bottom": foot / height, "top": 1 - 0.2 / height}
            grid = figure.add_gridspec(rows, 3, hspace=0.35, wspace=0.12, **edges)
            panels = [figure.add_subplot(grid[index]) for index in range(len(others))]
            for index, (axes, name) in enumerate(zip(panels, others, strict=True)):
                draw(axes, [*baseline, name], 3)
                axes.set_title(short(name, 19), fontsize=8.5, pad=3, y=1)
                axes.tick_params(
                    labelsize=7.5, labelleft=index % 3 == 0, labelbottom=index + 3 >= len(others)
                )
            limits = np.array([(it.get_xlim(), it.get_ylim()) for it in panels])
            across, up = zip(limits[..., 0].min(axis=0), limits[..., 1].max(axis=0), strict=True)
            for axes in panels:
                axes.set(xlim=across, ylim=up)
            black = "".join(f". Uncoloured: {short(name)}" for name in baseline)
            figure.supxlabel(labels[0] + black, fontsize=9, y=0.05 / height)
            figure.supylabel(labels[1], fontsize=9)
            return svg(axes)

    def shares(self, table: pd.DataFrame, label: str) -> str:
        """Stacked bars: a row for each variant, and a segment for each column."""
        table = table.reindex([name for name in self.names if name in table.index]).fillna(0)
        parts = [str(column) for column in table]
        with panel(0.85 + 0.33 * len(table) + _legend_height(parts)) as axes:
            handles, left = [], np.zeros(len(table))
            longest = table.sum(axis=1).max()
            for index, part in enumerate(parts):
                colour = COLOURS[index % len(COLOURS)]
                hatch = None if index < len(COLOURS) else "////"
                widths = table[part].to_numpy()
                bars = axes.barh(range(len(table)), widths, 0.7, left, color=colour, hatch=hatch)
                texts = [f"{100 * width:.0f}" if width > 0.07 * longest else "" for width in widths]
                ink = INK if index in (3, 4, 5) else "white"
                axes.bar_label(bars, texts, label_type="center", color=ink, fontsize=8)
                handles.append(Patch(facecolor=colour, hatch=hatch))
                left = left + widths
            _rows(axes, list(table.index))
            axes.set(xlabel=label, xlim=(0, longest))
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axes.xaxis.set_major_formatter(_PERCENT)
            _legend(axes, handles, parts)
            return svg(axes)

    def boxes(self, table: pd.DataFrame, x: str, label: str) -> str:
        """The weighted quartiles of `x` in each variant, with whiskers at 5% and 95%."""
        names = [name for name in self.names if (table["variant"] == name).any()]
        with panel(0.75 + 0.36 * len(names)) as axes:
            for row, name in enumerate(names):
                part = table[table["variant"] == name]
                levels = [0.05, 0.25, 0.5, 0.75, 0.95]
                first, low, median, high, last = quantiles(part[x], part["weight"], levels)
                axes.hlines(row, first, last, color=self.colours[name], linewidth=1.2)
                axes.barh(row, high - low, 0.5, low, color=self.colours[name], linewidth=0)
                # Where all games are about as long, the box is narrower than its mark.
                axes.vlines(median, row - 0.25, row + 0.25, color=self.colours[name], linewidth=5)
                axes.vlines(median, row - 0.25, row + 0.25, color="white", linewidth=2)
            _rows(axes, names)
            axes.set(xlabel=label, xlim=(0, None))
            return svg(axes)


def _chance(probability: float) -> str:
    """In percent. No sample makes anything certain."""
    return (
        ">99" if probability > 0.99 else "<1" if probability < 0.01 else f"{100 * probability:.0f}"
    )


def probabilities(table: pd.DataFrame) -> str:
    """A square table of probabilities as a heat map, with the columns named by number."""
    with panel(0.55 + 0.33 * len(table)) as axes:
        sns.heatmap(
            100 * table.reset_index(drop=True),
            ax=axes,
            vmin=0,
            vmax=100,
            cmap=sns.blend_palette([COLOURS[4], "#f7f7f5", COLOURS[5]], as_cmap=True),
            annot=table.map(_chance).to_numpy() if len(table) <= 14 else False,
            fmt="",
            annot_kws={"fontsize": 8 if len(table) <= 10 else 6, "color": INK},
            cbar=False,
            linewidths=1.5,
            xticklabels=False,
            yticklabels=False,
        )
        centres = np.arange(len(table)) + 0.5
        labels = [f"{short(name)} ({index})" for index, name in enumerate(table.index, 1)]
        axes.set_yticks(centres, labels)
        axes.set_xticks(centres, [f"({index + 1})" for index in range(len(table))])
        axes.xaxis.tick_top()
        axes.tick_params(length=0)
        axes.grid(False)
        return svg(axes)
