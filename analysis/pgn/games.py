"""Games from anywhere, replayed under our rules and grouped by their `Variant` tag."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from analysis.data import AnalysisError, StudyData
from analysis.measures.outcomes import with_copies
from analysis.pgn.library import Library, Unreadable
from analysis.pgn.replay import replay
from analysis.pgn.sampling import Sample
from analysis.pgn.selection import Selection, rating
from analysis.pgn.sources import Source, find_sources
from analysis.pgn.splitting import GameText, split_games
from variants.family import common_ancestor, derived
from variants.text import counted, excerpt
from variants.variant import Variant

Place = str | os.PathLike[str] | Source

NAMED_IN_A_NOTE = 3
MOST_LISTED = 100_000  # of the skipped games
TAG_COLUMNS = ("event", "site", "date", "round", "white", "black")


def read_pgn(
    paths: Place | Iterable[Place],
    *,
    rules: Sequence[Variant] = (),
    baseline: str | None = None,
    min_rating: int | None = None,
    max_rating: int | None = None,
    time_controls: Sequence[str] = (),
    split_by_rating: Sequence[int] = (),
    sample: int | None = None,
    advance: Callable[[int], None] = lambda count: None,
) -> StudyData:
    """The games of files, folders or "-", read one at a time. Unplayable ones go to `skipped`.

    `rules` adds variants, which tags may name. `baseline` is a name or "none"; by default it is
    the variants' common ancestor, if that has games. At each rating in `split_by_rating` a new
    group begins, which counts as a variant. Of a group with more than `sample` games, so many are
    drawn at random. `advance` hears of bytes as they are read.
    """
    sources = find_sources([paths] if isinstance(paths, str | os.PathLike | Source) else paths)
    clocks = [time_controls] if isinstance(time_controls, str) else time_controls
    if sample is not None and sample < 1:
        raise AnalysisError(f"A sample holds at least one game, not {sample}.")
    library, selection = Library(rules), Selection(min_rating, max_rating, clocks, split_by_rating)
    chosen = None if baseline in (None, "none") else _baseline(str(baseline), library, selection)
    reading = _Reading(library, selection, sample)
    for source in sources:
        for number, game in enumerate(split_games(source, advance), 1):
            reading.add(game, source.name, number)

    games, found = reading.games()
    if not found:
        raise AnalysisError(reading.nothing_read(sources))
    if chosen is not None:
        found.setdefault(chosen.name, chosen)
    elif baseline is None and len(found) > 1:
        ancestor = common_ancestor(list(found.values()))
        chosen = ancestor if ancestor and found.get(ancestor.name) is ancestor else None
    games = games.assign(run=0, simulations=0, game=games.index + 1)
    games["values"] = [()] * len(games)
    names = excerpt(", ".join(source.name for source in sources), 1000)
    return StudyData(
        variants=found,
        baseline=chosen.name if chosen else None,
        games=games,
        method={"Games": f"Read from {names}, and replayed."},
        notes=[*reading.notes(), *_notes(games)],
        skipped=pd.DataFrame(reading.skipped, columns=["file", "line", "game", "reason"]),
    )


def _baseline(name: str, library: Library, selection: Selection) -> Variant:
    try:
        variant = library.find(name)
    except Unreadable as reason:
        raise AnalysisError(f"The baseline cannot be used. {reason}") from None
    if (band := next((it for it in selection.bands if name.endswith(it)), None)) is None:
        example = variant.name + selection.bands[0]
        raise AnalysisError(
            f'Games are split by rating, so the baseline is one group: "{example}".'
        )
    return _group(variant, band)


def _group(variant: Variant, band: str) -> Variant:
    return derived(variant, variant.name + band) if band else variant


class _Reading:
    def __init__(self, library: Library, selection: Selection, sample: int | None) -> None:
        self._library, self._selection, self._size = library, selection, sample
        self._groups: dict[Variant, dict[str, Sample]] = {}
        self._seen = self._unwanted = self._unreadable = 0
        self.skipped: list[tuple[str, int, str, str]] = []

    def add(self, game: GameText, file: str, number: int) -> None:
        self._seen += 1
        try:
            if game.fault:
                raise Unreadable(game.fault)
            if (band := self._selection.band(game.tags)) is None:
                self._unwanted += 1
                return
            start = self._library.start(game.tags)
            bands = self._groups.setdefault(start.variant, {})
            sample = bands.get(band) or bands.setdefault(band, Sample(self._size))
            if sample.wants_next():
                row = {"variant": start.variant.name + band} | replay(game, start)
                row |= {"file": file, "line": game.line, "title": _title(game, number)}
                sample.add(row | _kept_tags(game) | {"order": self._seen})
        except Unreadable as reason:
            self._unreadable += 1
            if len(self.skipped) < MOST_LISTED:
                self.skipped.append((file, game.line, _title(game, number), str(reason)))

    def games(self) -> tuple[pd.DataFrame, dict[str, Variant]]:
        """In the order that they came in, and their groups with the lowest ratings first."""
        tables, found = [], {}
        for variant, bands in self._groups.items():
            for band in self._selection.bands:
                if band in bands and (some := bands[band].tables()):
                    tables += some
                    found[variant.name + band] = _group(variant, band)
        if not tables:
            return pd.DataFrame(), found
        games = pd.concat(tables, ignore_index=True)
        if len(found) > 1:
            games = games.sort_values("order", ignore_index=True)
        return games.drop(columns="order"), found

    def notes(self) -> list[str]:
        notes = [
            f"{variant.name}{band}: {sample.size:,} of {sample.offered:,} games, drawn at random."
            for variant, bands in self._groups.items()
            for band, sample in bands.items()
            if sample.is_thinned
        ]
        if self._unwanted:
            notes.append(f"{self._left_out()}.")
        if self._unreadable > len(self.skipped):
            notes.append(f"Of {self._unreadable:,} skipped games, {MOST_LISTED:,} are listed.")
        return notes

    def nothing_read(self, sources: list[Source]) -> str:
        if not self.skipped:
            cause = f": {self._left_out()}" if self._unwanted else ""
            return f"No games were found in {excerpt(', '.join(map(str, sources)), 1000)}{cause}."
        reason = Counter(row[3] for row in self.skipped).most_common(1)[0][0]
        name, line, *_ = next(row for row in self.skipped if row[3] == reason)
        return f"No game could be read ({self._unreadable:,} tried). {name}, line {line}: {reason}"

    def _left_out(self) -> str:
        return (
            f"{counted(self._unwanted, 'game')} left out, without a wanted rating or time control"
        )


def _title(game: GameText, number: int) -> str:
    players = [game.tags.get(side, "?") for side in ("white", "black")]
    name = game.tags.get("event", "?") if players == ["?", "?"] else " – ".join(players)
    return f"{number}" if name == "?" else f"{number}: {excerpt(name, 80)}"


def _kept_tags(game: GameText) -> dict[str, Any]:
    """As PGN has it, "?" is unknown."""
    tags = game.tags
    kept: dict[str, Any] = {name: excerpt(tags.get(name, "?"), 255) for name in TAG_COLUMNS}
    kept["date"] = excerpt(tags.get("date") or tags.get("utcdate") or "????.??.??")
    kept["time_control"] = excerpt(tags.get("timecontrol", "?"))
    return kept | {f"{side}_rating": rating(tags, side) for side in ("white", "black")}


def doubtful(games: pd.DataFrame) -> pd.DataFrame:
    """The games of `read_pgn` that are unfinished or repeat an earlier one, with their places."""
    games = with_copies(games)
    first = games.groupby(["variant", "identity"])[["file", "line"]].transform("first")
    repeats = games.duplicated(["variant", "identity"])
    places = games[["file", "line", "title"]].rename(columns={"title": "game"})
    earlier = first["file"][repeats] + ", line " + first["line"][repeats].astype(str)
    unfinished = places[games["white_score"].isna()].assign(kind="unfinished", same_as="")
    return pd.concat([unfinished, places[repeats].assign(kind="duplicate", same_as=earlier)])


def _notes(games: pd.DataFrame) -> list[str]:
    meanings = {
        "unfinished": "without a result: they count in no rate",
        "duplicate": "with the moves of an earlier one: they count in the rates, but do not "
        "narrow the intervals",
    }
    notes = []
    for kind, rows in doubtful(games).groupby("kind", sort=False):
        some = rows.head(NAMED_IN_A_NOTE)
        places = [f"{f}, line {n}" for f, n in zip(some["file"], some["line"], strict=True)]
        places += [f"and {len(rows) - len(some):,} more"] * (len(rows) > len(some))
        notes.append(f"{counted(len(rows), 'game')} {meanings[str(kind)]} ({'; '.join(places)}).")
    return notes
