"""The page of `azrun sweep`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from analysis import wording
from analysis.measures.standings import GOALS, Standings
from analysis.report.blocks import MOST_ROWS, Column, Figure, Table, whole
from analysis.report.experiments import charts, sweep_words
from analysis.report.experiments.page import Brief, Proposal
from analysis.statistics.crossing import Crossing

_MOST_SHOWN = 100
_MEASURES = [
    Column("white_score", "White's score", wording.percent),
    Column("draw_rate", "Draws", wording.percent),
    Column("plies", "Plies", whole),
    Column("choices", "Opening choices", wording.number),
    Column("games", "Games", whole),
]
_METHOD = {
    "Rounds": (
        "All candidates get the same games at first. Later rounds go mostly to those that may be "
        "among the best. One agent plays all that differ only in the start, the count of checks or "
        "small details, and trains on a mix of them. Others have agents of their own."
    ),
    "Estimates": (
        "From four candidates on, each figure is drawn towards the others by as much as their "
        "differences look like luck. What is called clear allows for how many were compared."
    ),
}
_WEIGHTS = (
    "Five points of White's score away from 50% weigh as much as ten points of draws, a fifth more "
    "plies, or a fifth fewer choices in the opening."
)


def brief(
    candidates: pd.DataFrame,
    games: pd.DataFrame,
    want: Sequence[str],
    finalists: Mapping[int, str],
    fresh: pd.DataFrame,
    *,
    long_turns: bool = False,
) -> Brief:
    """`candidates` has `start`, `label`, `values` (by key), `proof` and `winner`.

    `finalists` are rule files by candidate, and `fresh` are their own agents' games. With
    `long_turns`, plies do not tell the number of moves.
    """
    goals, settings = want or ["fair"], pd.DataFrame(candidates["values"].tolist())
    standings = Standings.of(games, goals, candidates["winner"].tolist())
    about = pd.concat([candidates[["start"]], settings], axis=1)
    table = pd.concat([about, standings.table, candidates[["label", "proof"]]], axis=1)
    table["long_turns"] = long_turns
    ranked = table.sort_values("rank")
    crossings = [*_crossings(about, standings)]
    fair = pd.DataFrame(
        [(key, *it[1:], others) for key, others, it in crossings],
        columns=["key", "value", "value_low", "value_high", "given"],
    )

    if len(crossings) == 1:
        key, _, found = crossings[0]
        answer = sweep_words.of_curve(table, key, found)
        reading = "Bands are 95% intervals. A score of 50% is even."
        figures = [Figure("sweep", f"By {key}", reading, charts.curve(table, key, found))]
    else:
        answer = sweep_words.of_ranking(ranked, goals)
        title = f"All {len(table):,}, the {sweep_words.best(goals)} first"
        figures = [_ranking("sweep", title, ranked, goals)]
    proven = ranked[ranked["proof"] != ""]
    said = [f"With {it['label']}: {it['proof']}" for it in proven.head(3).to_dict("records")]
    said += [f"sweep.csv has {len(proven) - 3} more proofs."] * (len(proven) > 3)
    said += sweep_words.of_missed_wins(ranked)

    files = {"sweep": _for_file(ranked, [*settings]), "fair": fair}
    reading = (
        f"The {sweep_words.best(goals)} first. In brackets are the places that each could have, "
        "unless its place is settled."
    )
    tables = [_table("sweep", "The candidates", reading, ranked, files["sweep"], want)]
    if len(ranked) > MOST_ROWS:
        first = _table("first", "The first ten", reading, ranked.head(10), files["sweep"], want)
        tables.insert(0, first)
    if len(crossings) > 1 and (rows := fair["value"].notna()).any():
        columns = [Column("key", "Key"), Column("value", "Fair value", wording.number)]
        reading = "Where White's score may be 50%. An open end lies beyond the values tried."
        columns.append(Column("given", "Given"))
        tables.append(Table("fair", "Fair values", reading, fair, columns, fair[rows]))
    method = _METHOD | ({"Goals": _WEIGHTS} if len(goals) > 1 else {})
    plain = Brief("Which is best", answer, figures, tables, files, method, notes=said)
    if finalists and set(finalists) <= set(fresh["candidate"]):
        return _with_proposals(plain, table, [*settings], want, finalists, fresh)
    return plain


def _with_proposals(
    plain: Brief,
    table: pd.DataFrame,
    keys: list[Any],
    want: Sequence[str],
    finalists: Mapping[int, str],
    fresh: pd.DataFrame,
) -> Brief:
    numbers = {candidate: number for number, candidate in enumerate(finalists)}
    fresh = fresh[fresh["candidate"].isin(numbers)]
    fresh = fresh.assign(candidate=fresh["candidate"].map(numbers))
    again = Standings.of(fresh, want, [0] * len(numbers)).table.set_axis([*numbers])
    ranked = again.join(table[["start", *keys, "label", "proof", "long_turns"]]).sort_values("rank")
    proposals = [
        Proposal(f"proposals/proposal-{place}.toml", label, finalists[index])
        for place, (index, label) in enumerate(zip(ranked.index, ranked["label"], strict=True), 1)
    ]
    file = _for_file(ranked, keys).assign(file=[it.path for it in proposals])
    reading = "Fresh games by agents of their own, so the luck that picked them is gone."
    first, has_curve = plain.answer[0], len(plain.files["fair"]) == 1
    of_curve = [f"By the earlier games, {first[0].lower()}{first[1:]}"] * has_curve
    return replace(
        plain,
        answer=[*sweep_words.of_proposals(ranked, table, want), *of_curve],
        figures=[
            _ranking("proposals", "The best, in fresh games", ranked, want),
            *plain.figures,
        ],
        tables=[_table("proposals", "The proposals", reading, ranked, file, want), *plain.tables],
        files={**plain.files, "proposals": file},
        proposals=proposals,
    )


def _ranking(name: str, title: str, ranked: pd.DataFrame, goals: Sequence[str]) -> Figure:
    goal = GOALS[goals[0]]
    reading = "Lines are 95% intervals. Orange diamonds clearly favour a side."
    return Figure(name, title, reading, charts.ranking(ranked, goal.measure, goal.heading))


def _crossings(about: pd.DataFrame, standings: Standings) -> Iterator[tuple[str, str, Crossing]]:
    """For each key of numbers, under each combination of whatever else varies."""
    keys = [it for it in about.columns[1:] if about[it].astype(str).nunique() > 1]
    has_starts = about[keys].astype(str).duplicated().any() if keys else False
    for key in keys:
        is_number = about[key].map(lambda it: isinstance(it, int | float) and type(it) is not bool)
        others = ["start"] * bool(has_starts) + [it for it in keys if it != key]
        given = [", ".join(f"{it}={row[it]}" for it in others) for row in about.to_dict("records")]
        for said, part in about.groupby(pd.Series(given), sort=False) if is_number.all() else ():
            yield key, str(said), standings.fair_value(part.index.tolist(), part[key].tolist())


def _for_file(ranked: pd.DataFrame, keys: list[Any]) -> pd.DataFrame:
    measures = [
        f"{it.key}{end}" for it in _MEASURES for end in ("", "_low", "_high") if it.key != "games"
    ]
    last = ["rank_low", "rank_high", "settled", "favours", "proof"]
    sides = ranked["favours"].map({1: "white", -1: "black", 0: ""})
    columns = ["rank", "start", *keys, "games", *(it for it in measures if it in ranked), *last]
    return ranked.assign(favours=sides)[columns].reset_index(drop=True)


def _table(
    name: str,
    title: str,
    reading: str,
    ranked: pd.DataFrame,
    file: pd.DataFrame,
    want: Sequence[str],
) -> Table:
    places = [
        f"{it['rank']}, settled"
        if it["settled"]
        else f"{it['rank']} ({it['rank_low']} to {it['rank_high']})"
        for it in ranked.to_dict("records")
    ]
    shown = ranked.assign(place=places).head(_MOST_SHOWN)
    measures = [it for it in _MEASURES if it.key != "plies" or "short" in want]
    notes = [f"The CSV file has all {len(ranked):,}."] * (len(ranked) > _MOST_SHOWN)
    if "varied" in want:
        notes.append("Opening choices are the moves a turn that the agents hesitate between.")
    columns = [Column("label", "Candidate"), Column("place", "Place"), *measures]
    return Table(name, title, reading, file, columns, shown, notes=notes)
