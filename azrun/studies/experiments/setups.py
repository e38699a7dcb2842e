"""`--starts`: a file of positions, or every shuffle."""

import csv
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from azrun.errors import StudyError
from azrun.games.positions import after_opening
from azrun.studies.openings import read_openings, tidy
from variants import FenError, Variant
from variants.notation.shuffling import Shuffler
from variants.schema import for_side
from variants.text import excerpt, listed, read_text

ALL = "all"
_COLUMNS = ("fen", "back_rank", "start")  # of a CSV file, of which the first that it has is read


class Start(NamedTuple):
    text: str  # a FEN, a back rank or a line of moves
    where: str


def is_all(starts: str | os.PathLike[str]) -> bool:
    return isinstance(starts, str) and starts.strip().lower() == ALL


def shuffler_of(variant: Variant) -> Shuffler:
    if variant.shuffler is None:
        raise StudyError(
            f"--starts all: the back ranks of {variant.name} cannot be shuffled alike. "
            "Give --starts a file of positions."
        )
    return variant.shuffler


def every_shuffle(variant: Variant) -> list[Start]:
    fens = map(variant.fens.format, shuffler_of(variant).every())
    return [Start(it, "--starts all") for it in fens]


def read_starts(path: Path) -> list[Start]:
    """One that is written twice counts once."""
    text = read_text(path, error=StudyError)
    if path.suffix.lower() == ".pgn" or text.lstrip().startswith("["):
        found = [Start(it, f"{path}, game {n}") for n, it in enumerate(read_openings(path), 1)]
    else:
        lines = _cells(text, path) if path.suffix.lower() == ".csv" else text.split("\n")
        plain = (" ".join(re.sub(r"(^|\s)#.*", "", it).split()).strip('"“”') for it in lines)
        found = [Start(it, f"{path}, line {n}") for n, it in enumerate(plain, 1) if it]
    if not found:
        raise StudyError(f"{path} holds no starts. Write a FEN or a back rank on each line.")
    first: dict[str, Start] = {}
    return [first.setdefault(it.text, it) for it in found if it.text not in first]


def fen_of(variant: Variant, start: Start) -> str:
    try:
        text = start.text
        fen = (
            _from_back_rank(variant, text) if text.isalpha() else after_opening(variant, tidy(text))
        )
        board = variant.board(fen)
        if board.outcome():
            raise FenError("the game is over there")
        checks = variant.rules.checks
        if checks and board.position["checks_left"].tolist() != [
            for_side(checks.count, side) for side in range(2)
        ]:
            raise FenError("its count of checks is not that of `checks.count`. Leave it out")
    except ValueError as error:
        raise StudyError(f'{start.where}: "{excerpt(start.text)}": {error}') from None
    return fen


def label_of(variant: Variant, start: Start) -> str:
    """White's back rank, if the start only rearranges both alike."""
    ours, theirs = _rows(start.text), _rows(variant.start_fen)
    if ours[1:-1] == theirs[1:-1] and len(ours) > 1 and ours[0].upper() == ours[-1]:
        return ours[-1]
    return start.text


def _cells(text: str, path: Path) -> Iterator[str]:
    """A cell for each line. It is empty down to the headings, which may stand below a title."""
    column, delimiter = None, ","
    for number, line in enumerate(text.split("\n"), 1):
        delimiter = max(",;\t", key=line.count) if column is None else delimiter
        try:
            row = next(csv.reader([line], delimiter=delimiter))
        except csv.Error as error:
            raise StudyError(f"{path}, line {number}: {error}.") from None
        yield "" if column is None else "".join(row[column : column + 1])
        if column is None:
            names = [it.strip().lower().replace(" ", "_") for it in row]
            column = next((names.index(it) for it in _COLUMNS if it in names), None)
    if column is None:
        raise StudyError(f"{path}, line 1: expected a column named {listed(_COLUMNS, 'or')}.")


def _rows(fen: str) -> list[str]:
    return re.split(r"[\s\[]", fen)[0].split("/")


def _from_back_rank(variant: Variant, letters: str) -> str:
    """For both sides. They castle on whichever wings they still can."""
    rows, fields = _rows(variant.start_fen), variant.start_fen.split()
    if rows[0].upper() != rows[-1] or not rows[-1].isalpha():
        raise FenError("the back ranks are not full and alike in these rules, so write a whole FEN")
    if sorted(letters.upper()) != sorted(rows[-1]):
        raise FenError(f"a back rank has the pieces {rows[-1]}, in any order. Or write a whole FEN")
    placement = "/".join([letters.lower(), *rows[1:-1], letters.upper()])
    head = f"{placement}{fields[0][len('/'.join(rows)) :]} {fields[1]}"
    rights = ""
    for wing in "KQkq" if fields[2] != "-" else "":
        with suppress(FenError):
            if wing in fields[2] or not set(fields[2]) & set("KQkq"):
                variant.board(f"{head} {wing}")
                rights += wing
    return variant.board(f"{head} {rights or '-'}").fen()
