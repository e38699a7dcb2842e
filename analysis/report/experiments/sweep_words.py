"""The answer of a sweep, in sentences. Tables are those of `Standings`, with a `label`."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from analysis import wording
from analysis.measures.standings import GOALS
from analysis.statistics.crossing import Crossing
from variants.text import counted, excerpt, listed

Row = Mapping[Any, Any]

_CONVERTED = 0.9  # a score, from a forced win


def best(goals: Sequence[str]) -> str:
    return GOALS[goals[0]].best if len(goals) == 1 else "best"


def of_curve(table: pd.DataFrame, key: str, fair: Crossing) -> list[str]:
    first, *_, last = rows = table.sort_values(key).to_dict("records")
    fairest = min(rows, key=lambda it: (abs(it["winner"]), abs(it["white_score"] - 0.5)))
    side = "White" if table["favours"].sum() > 0 else "Black"
    tried, digits = f"from {first[key]:g} to {last[key]:g}", 1 + (last[key] - first[key] < 2)
    value, low, high = (wording.number(it, digits).removesuffix(".0") for it in fair[1:])
    within = [it for it in rows if fair.low <= it[key] <= fair.high]
    even = [f"{it[key]:g}" for it in [it for it in within if not it["favours"]] or [fairest]]
    has_gaps = len(even) < len(within)
    span = listed(even, "or") if has_gaps else " to ".join(dict.fromkeys((even[0], even[-1])))
    said = {
        "crosses": f"The game is fair where {key} is about {value} ({low} to {high}).",
        "nears": f"The game may be fair where {key} is {span}, and leans to {side} elsewhere.",
        "misses": f"No {key} {tried} looks fair: {side} is ahead throughout.",
        "flat": f"No {key} {tried} clearly favours a side.",
        "several": f"The lead changes sides more than once as {key} goes {tried}.",
    }[fair.kind]
    ends = (f"{wording.percent(it['white_score'], 0)} at {it[key]:g}" for it in (first, last))
    nearest = f"The nearest to even is {fairest[key]:g}, where {_figures(fairest, ['fair'])}."
    gaps = [(a[key], b[key]) for a, b in pairwise(rows) if a[key] < fair.low <= fair.high < b[key]]
    return [
        said,
        *(f"That assumes a steady change between {a:g} and {b:g}." for a, b in gaps),
        f"In these games White scores {listed(ends)}.",
        *[nearest] * (fair.kind != "flat"),
    ]


def of_ranking(ranked: pd.DataFrame, goals: Sequence[str]) -> list[str]:
    top, count = ranked.to_dict("records")[0], len(ranked)
    name, figures = _name(top), _figures(top, goals)
    if count == 1:
        return [f"With {name}, {figures}."]
    if ranked["rank_low"].max() == 1:
        return [*_no_finding(top, count, goals), _leanings(ranked)]
    verb = "is" if top["settled"] else "seems to be"
    said = [f"The {best(goals)} of the {count:,} {verb} {name}.", f"There {figures}."]
    if not top["settled"]:
        rivals = max(int((ranked["rank_low"] == 1).sum()) - 1, 1)
        said[1] += f" But {counted(rivals, 'other')} could still be first."
    return [*said, _leanings(ranked)]


def of_proposals(ranked: pd.DataFrame, every: pd.DataFrame, goals: Sequence[str]) -> list[str]:
    top, count = ranked.to_dict("records")[0], len(every)
    if every["rank_low"].max() == ranked["rank_low"].max() == 1 and count > 1:
        return [*_no_finding(top, count, goals), "So the proposals are only a sample."]
    said = [
        f"For {listed(goals)} games, try {_name(top)}.",
        f"In fresh games {_figures(top, goals)}.",
    ]
    if "fair" in goals and top["favours"]:
        said[1] += f" So even this favours {'White' if top['favours'] > 0 else 'Black'}."
    if len(ranked) > 1:
        how = "clearly" if top["settled"] else "not clearly"
        said.append(
            f"It is {how} {_better(goals)} than {'both' if len(ranked) > 2 else 'the'} other "
            f"proposal{'s' * (len(ranked) > 2)}. They were picked from {count:,} candidates."
        )
    return said


def of_missed_wins(table: pd.DataFrame) -> list[str]:
    """A forced win is the one place where the agents can be set against the truth."""
    won = table[table["winner"] != 0]
    scores = 0.5 + won["winner"] * (won["white_score"] - 0.5)
    if not (scores < _CONVERTED).any():
        return []
    return [
        f"With {_name(won.iloc[int(scores.argmin())].to_dict())} the winning side scores only "
        f"{wording.percent(scores.min(), 0)} in these games. So the computer players miss wins "
        "that take exact play, and other candidates may be less fair than they look."
    ]


def _no_finding(top: Row, count: int, goals: Sequence[str]) -> list[str]:
    return [
        f"None of the {count:,} is clearly {_better(goals)} than another.",
        f"The best guess is {_name(top)}, where {_figures(top, goals)}.",
    ]


def _name(row: Row) -> str:
    return excerpt(row["label"], 120)


def _better(goals: Sequence[str]) -> str:
    return GOALS[goals[0]].better if len(goals) == 1 else "better"


def _figures(row: Row, goals: Sequence[str]) -> str:
    low, high = (wording.number(100 * row[f"white_score_{it}"], 0) for it in ("low", "high"))
    parts = [
        f"White scores {wording.percent(row['white_score'], 0)} ({low} to {high})",
        f"{wording.percent(row['draw_rate'], 0)} of games are drawn",
    ]
    if "short" in goals:
        each, unit = (1, "plies") if row["long_turns"] else (2, "moves")
        parts.append(f"a game lasts {wording.number(row['plies'] / each, 0)} {unit}")
    if "varied" in goals:
        parts.append(f"the opening offers {wording.number(row['choices'])} moves a turn")
    return listed(parts)


def _leanings(table: pd.DataFrame) -> str:
    white, black = (int((table["favours"] == it).sum()) for it in (1, -1))
    usual = f"On average White scores {wording.percent(table['white_score'].mean(), 0)}."
    if not (white or black):
        return f"{usual} No single one clearly favours a side."
    return (
        f"{usual} White is clearly ahead in {white or 'none'} of them, and Black in "
        f"{black or 'none'}."
    )
