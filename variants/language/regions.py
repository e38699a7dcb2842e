"""Regions of the board, in words: "rank 2", "last 3 ranks", "d4 e4", "all except file a".

"first" and "last" always count from the side's own end of the board. Numbered ranks and squares
are flipped for Black when one region serves both sides, and literal when each has its own.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

from variants.errors import VariantError
from variants.schema import BLACK, BySide, Region, for_side

_NUMBER = r"\d{1,3}"
_PART = re.compile(
    rf"""(?:
        (?P<word>all|none)
      | (?P<end>first|last)\ (?:(?P<depth>{_NUMBER})\ )?ranks?
      | ranks?\ ?(?P<ranks>{_NUMBER}(?:[- ]{_NUMBER})*)
      | files?\ (?P<files>[a-z](?:[- ][a-z]\b)*)
      | (?P<file>[a-z])(?P<rank>{_NUMBER})(?:-(?P<to_file>[a-z])(?P<to_rank>{_NUMBER}))?
    )(?:\ |$)""",
    re.VERBOSE | re.ASCII,
)
_EXAMPLES = (
    '"rank 2", "ranks 2-3", "last rank", "last 3 ranks", "file a", "d4 e4", "d1-f3", '
    '"all except first rank", "all" or "none"'
)


@lru_cache(maxsize=4096)
def squares(region: Region | BySide[Region], side: int, files: int, ranks: int) -> frozenset[int]:
    """The squares (rank * files + file) that a region means for one side."""
    text = for_side(region, side)
    words = re.sub(r"\band\b|,", " ", text.lower().replace("–", "-"))
    words = re.sub(r" ?(?:-|\bto\b) ?", "-", " ".join(words.split()))
    board = _Board(text, files, ranks, side, flipped=not isinstance(region, BySide))
    included, *excluded = words.split("except")
    found = board.read(included)
    for part in excluded:
        found -= board.read(part)
    return frozenset(found)


def square_name(square: int, files: int) -> str:
    return f"{ascii_lowercase[square % files]}{square // files + 1}"


def spell(members: Iterable[int], files: int, ranks: int) -> Region:
    """A short region that names exactly these squares, read literally."""
    chosen = set(members)
    if len(chosen) in (0, files * ranks):
        return "all" if chosen else "none"
    used_ranks = sorted({square // files for square in chosen})
    used_files = sorted({square % files for square in chosen})
    if len(chosen) == len(used_ranks) * files:
        return ", ".join(
            f"rank {low + 1}" if low == high else f"ranks {low + 1}-{high + 1}"
            for low, high in _runs(used_ranks)
        )
    if len(chosen) == len(used_files) * ranks:
        return ", ".join(
            f"file {ascii_lowercase[low]}"
            if low == high
            else f"files {ascii_lowercase[low]}-{ascii_lowercase[high]}"
            for low, high in _runs(used_files)
        )
    solid = len(_runs(used_ranks)) == len(_runs(used_files)) == 1
    if solid and len(chosen) == len(used_ranks) * len(used_files) > 4:
        return f"{square_name(min(chosen), files)}-{square_name(max(chosen), files)}"
    return " ".join(square_name(square, files) for square in sorted(chosen))


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return list(zip(starts, ends, strict=True))


class _Board:
    """Reads the parts of one region on one board."""

    def __init__(self, text: str, files: int, ranks: int, side: int, flipped: bool) -> None:
        self.text, self.files, self.ranks = text, files, ranks
        self.black = side == BLACK
        self.flipped = flipped and self.black

    def read(self, words: str) -> set[int]:
        words = words.strip()
        found: set[int] = set()
        position = 0
        while position < len(words) or position == 0:
            part = _PART.match(words, position)
            if part is None:
                rest = words[position:]
                within = f'"{rest}" in ' if rest and rest != self.text else ""
                raise VariantError(f'cannot read {within}"{self.text}". Write {_EXAMPLES}')
            files, ranks = self._rectangle(part)
            found |= {rank * self.files + file for rank in ranks for file in files}
            position = part.end()
        return found

    def _rectangle(self, part: re.Match[str]) -> tuple[Iterable[int], Iterable[int]]:
        every_file, every_rank = range(self.files), range(self.ranks)
        if part["word"]:
            return every_file, every_rank if part["word"] == "all" else []
        if part["end"]:
            depth = self._rank(part["depth"] or "1") + 1
            at_top = (part["end"] == "last") != self.black
            return every_file, every_rank[-depth:] if at_top else every_rank[:depth]
        if part["files"]:
            return self._files(part["files"]), every_rank
        if part["ranks"]:
            return every_file, self._ranks(part["ranks"])
        return (
            self._files(f"{part['file']}-{part['to_file'] or part['file']}"),
            self._ranks(f"{part['rank']}-{part['to_rank'] or part['rank']}"),
        )

    def _files(self, spans: str) -> list[int]:
        ends = [[self._file(name) for name in span.split("-")] for span in spans.split()]
        return [file for span in ends for file in range(min(span), max(span) + 1)]

    def _ranks(self, spans: str) -> list[int]:
        ends = [[self._rank(name) for name in span.split("-")] for span in spans.split()]
        ranks = [rank for span in ends for rank in range(min(span), max(span) + 1)]
        return [self.ranks - 1 - rank for rank in ranks] if self.flipped else ranks

    def _file(self, name: str) -> int:
        if ascii_lowercase.index(name) >= self.files:
            raise VariantError(
                f'"{self.text}" names file {name}, but the board has files '
                f"a to {ascii_lowercase[self.files - 1]}"
            )
        return ascii_lowercase.index(name)

    def _rank(self, name: str) -> int:
        if not 1 <= int(name) <= self.ranks:
            raise VariantError(
                f'"{self.text}" names rank {name}, but the board has ranks 1 to {self.ranks}. '
                '"first rank" and "last rank" fit any board'
            )
        return int(name) - 1
