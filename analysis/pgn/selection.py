"""Which games are wanted, by their players' ratings and their clocks, and in which group."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from analysis.data import AnalysisError
from variants.text import as_typed, listed

# lichess's, each up to so many seconds for 40 moves.
SPEEDS = {"ultrabullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500, "classical": math.inf}
CORRESPONDENCE = "correspondence"
_DAY = 86_400
_NUMBER = r"([0-9]{1,9}(?:\.[0-9]+)?)"
_CLOCK = re.compile(rf"(?:([1-9][0-9]{{0,3}})/)?{_NUMBER}(?:\+{_NUMBER})?(:.*)?")
_RATING = re.compile(r"([1-9][0-9]{0,3})\??")  # pychess marks a provisional one


class _Clock(NamedTuple):
    moves: int  # 0 for the whole game
    seconds: float
    increment: float
    later: str  # periods


class Selection:
    """A game's rating is the mean of its players'. A range of ratings holds both its ends."""

    def __init__(
        self,
        min_rating: int | None,
        max_rating: int | None,
        time_controls: Sequence[str],
        splits: Sequence[int],
    ) -> None:
        self._least = -math.inf if min_rating is None else min_rating
        self._most = math.inf if max_rating is None else max_rating
        if self._least > self._most:
            raise AnalysisError(f"No rating is at least {min_rating} and at most {max_rating}.")
        self._splits = sorted(set(splits))
        self._needs_rating = bool(splits) or (min_rating, max_rating) != (None, None)
        self._clocks = {_wanted_clock(text) for text in time_controls}
        self.bands = [""]
        if edges := self._splits:
            between = [f"{low} to {high - 1}" for low, high in pairwise(edges)]
            names = [f"under {edges[0]}", *between, f"{edges[-1]} and up"]
            self.bands = [f" (rated {name})" for name in names]

    def band(self, tags: Mapping[str, str]) -> str | None:
        """What is added to the variant's name, or None for a game that is not wanted."""
        if self._clocks and self._clocks.isdisjoint(_kinds(tags.get("timecontrol", ""))):
            return None
        if not self._needs_rating:
            return ""
        mean = (rating(tags, "white") + rating(tags, "black")) / 2
        is_wanted = self._least <= mean <= self._most
        return self.bands[bisect_right(self._splits, mean)] if is_wanted else None


def rating(tags: Mapping[str, str], side: str) -> float:
    match = _RATING.fullmatch(tags.get(f"{side}elo", ""))
    return float(match[1]) if match else math.nan


def _clock(text: str) -> _Clock | None:
    if not (match := _CLOCK.fullmatch(text)):
        return None
    return _Clock(int(match[1] or 0), float(match[2]), float(match[3] or 0), match[4] or "")


def _wanted_clock(text: str) -> str | _Clock:
    word, names = as_typed(text).replace(" ", "").lower(), [*SPEEDS, CORRESPONDENCE]
    if (wanted := word if word in names else _clock(word)) is None:
        raise AnalysisError(
            f'"{text}" is no time control. Write seconds, as in 180+2, or {listed(names, "or")}.'
        )
    return wanted


@lru_cache(1024)
def _kinds(tag: str) -> tuple[str | _Clock, ...]:
    """All by which a TimeControl tag can be asked for."""
    if (clock := _clock(tag)) is None:
        return (CORRESPONDENCE,) if tag == "-" else ()
    if clock.moves and clock.seconds >= _DAY:
        return clock, CORRESPONDENCE
    seconds = clock.seconds * max(40 / (clock.moves or 40), 1) + 40 * clock.increment
    return clock, next(name for name, limit in SPEEDS.items() if seconds < limit)
