"""The map of rule sets by fairness and decisiveness."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from analysis.report.atlas.places import across, up
from analysis.report.figures import COLOURS, GREY, INK, WIDTH, Painter, panel, short, svg

_KEYS = ("white_score", "draw_rate")
_SCORES = (0, 0.2, 0.4, 0.45, 0.5, 0.55, 0.6, 0.8, 1)
_DRAWS = (0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1)
_DIRECTIONS = np.radians([0, 180, 25, -25, 155, -155, 50, -50, 130, -130, 90, -90])
_BESIDE, _FARTHEST = 6, 110  # points from a mark to its name


def whole_map(known: pd.DataFrame) -> str:
    """Every rule set with its name, for a wide page."""
    with panel(10, 1.9 * WIDTH) as axes:
        names = _Names(axes, _draw(axes, known, known, COLOURS[0]))
        for row in _loneliest_first(known):
            names.add(*row, reach=_FARTHEST, color=INK, size=8.5)
        return svg(axes)


def among(known: pd.DataFrame, own: pd.DataFrame, painter: Painter) -> str:
    """`own` has intervals too. Of the `known`, those are named that have room."""
    with panel(4.2) as axes:
        bars = []
        for row in own.to_dict("records"):
            x, y = across(row["white_score"]), up(row["draw_rate"])
            scores, draws = ([row[f"{key}_low"], row[f"{key}_high"]] for key in _KEYS)
            colour, marker = painter.colours[row["variant"]], painter.markers[row["variant"]]
            bars += axes.plot(across(scores), [y, y], [x, x], up(draws), color=colour, lw=1.2)
            axes.plot(x, y, marker, color=colour, markersize=7, markeredgecolor="white", zorder=3)
        names = _Names(axes, _draw(axes, known, pd.concat([known, own]), "#b4b8bf"))
        names.taken += [it.get_window_extent() for it in bars]
        for name, point in _loneliest_first(own):
            style = {"color": painter.colours[name], "size": 9, "weight": "bold"}
            names.add(name, point, reach=_FARTHEST, **style)
        for name, point in _loneliest_first(known):
            names.add(name, point, reach=_BESIDE, color="#6b7078", size=7)
        return svg(axes)


def _points(table: pd.DataFrame) -> np.ndarray:
    return np.column_stack([across(table["white_score"]), up(table["draw_rate"])])


def _draw(axes: Axes, dots: pd.DataFrame, shown: pd.DataFrame, colour: str) -> np.ndarray:
    """The dots, and axes that hold all that is `shown`, whose points it returns."""
    axes.axvline(0, color=GREY, linestyle=(0, (3, 3)), linewidth=1)
    axes.plot(*_points(dots).T, "o", color=colour, markersize=4)
    axes.set_xticks(across(_SCORES), [f"{it:.0%}" for it in _SCORES])
    axes.set_yticks(up(_DRAWS), [f"{1 - it:.0%}" for it in _DRAWS])
    points = _points(shown)
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    axes.set(
        xlim=(min(left, 0) - 0.06, max(right, 0) + 0.06),
        ylim=(bottom - 0.05, top + 0.05),
        xlabel="White's score: 50% is fair",
        ylabel="Games that somebody wins",
    )
    return points


def _loneliest_first(table: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    points = _points(table)
    for row in np.argsort(-np.linalg.norm(points - np.median(points, axis=0), axis=1)):
        yield table["variant"].iloc[row], points[row]


class _Names:
    """Puts each name in the nearest place that covers no mark and no other name."""

    def __init__(self, axes: Axes, points: np.ndarray) -> None:
        axes.figure.canvas.draw()  # which settles the layout
        self.axes, self.pixels = axes, axes.figure.dpi / 72
        marks = axes.transData.transform(points)
        self.taken = [Bbox([it, it]).padded(3 * self.pixels) for it in marks]

    def add(self, name: str, point: np.ndarray, reach: int, **style: object) -> None:
        text = self.axes.text(0, 0, short(name), style, ha="center", va="center", in_layout=False)
        half = np.multiply(
            text.get_window_extent().size, [0.53, 0.5]
        )  # a reader's font may be wider
        mark, frame = self.axes.transData.transform(point), self.axes.bbox
        for distance, angle in product(range(_BESIDE, reach + 1, 6), _DIRECTIONS):
            way = np.array([np.cos(angle), np.sin(angle)])
            end = mark + distance * self.pixels * way
            centre = end + half * (way.round(3) * [9, 1]).clip(-1, 1)
            box = Bbox([centre - half, centre + half])
            if frame.count_contains(box.get_points()) == 2 and not box.count_overlaps(self.taken):
                self.taken.append(box)
                centre, end = self.axes.transData.inverted().transform([centre, end])
                text.set_position(tuple(centre))
                if distance > _BESIDE:
                    self.axes.plot(*np.transpose([point, end]), color=GREY, linewidth=0.5, zorder=1)
                return
        text.remove()
