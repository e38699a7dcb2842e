"""Read the values of an ini file. A reader raises ValueError, saying what it expected."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from variants.schema import MAX_FILES, MAX_RANKS

FILE_LETTERS = "abcdefghijkl"
ANY_PIECE = "*"
SWITCHED_OFF = ("false", "none", "-", "0")

# (file, rank), both from 0. Regions are kept on the largest board, because a child may enlarge
# the board that it inherits them for.
Square = tuple[int, int]
Squares = frozenset[Square]
# The letter of each kind of piece in the game, by Fairy-Stockfish's name for the kind.
Letters = Mapping[str, str]
Reader = Callable[[str, Letters], Any]


def ranks(*numbers: int) -> Squares:
    """Whole ranks, counted from 1."""
    return frozenset((file, number - 1) for number in numbers for file in range(MAX_FILES))


EVERYWHERE = ranks(*range(1, MAX_RANKS + 1))
NOWHERE: Squares = frozenset()


def text(value: str, _: Letters) -> str:
    return value


def one_of(*words: str) -> Reader:
    def read(value: str, _: Letters) -> str:
        if value.lower() not in words:
            raise ValueError(f"write {', '.join(words[:-1])} or {words[-1]}")
        return value.lower()

    return read


def boolean(value: str, letters: Letters) -> bool:
    return bool(one_of("true", "false")(value, letters) == "true")


def or_off(read: Reader, off: Any) -> Reader:
    """As `read`, but any word for "off" gives that value."""
    return lambda value, letters: off if value.lower() in SWITCHED_OFF else read(value, letters)


def number(lowest: int, highest: int) -> Reader:
    def read(value: str, _: Letters) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", value) or not lowest <= int(value) <= highest:
            raise ValueError(f"write a whole number from {lowest} to {highest}")
        return int(value)

    return read


rank = number(1, MAX_RANKS)


def file(value: str, _: Letters) -> int:
    """A file, counted from 1."""
    for index, letter in enumerate(FILE_LETTERS, start=1):
        if value.lower() in (letter, str(index)):
            return index
    raise ValueError(f"write a file from a to {FILE_LETTERS[-1]}, or from 1 to {MAX_FILES}")


def region(value: str, _: Letters) -> Squares:
    if value == "-":
        return NOWHERE
    squares: set[Square] = set()
    for word in value.split():
        match = re.fullmatch(r"([a-l*])(10|[1-9*])", word.lower())
        if not match or word == "**":
            raise ValueError(
                f"`{word}` is not a square (e4), a rank (*4) or a file (e*) between a1 and l10. "
                "Separate them by spaces, or write - for none"
            )
        squares.update(
            (column, row)
            for column, row in EVERYWHERE
            if match[1] in ("*", FILE_LETTERS[column]) and match[2] in ("*", str(row + 1))
        )
    return frozenset(squares)


def pieces(value: str, letters: Letters) -> tuple[str, ...]:
    if value == "-":
        return ()
    return tuple(dict.fromkeys(_kind(letter, letters) for letter in "".join(value.split())))


def pieces_or_any(value: str, letters: Letters) -> tuple[str, ...]:
    return (ANY_PIECE,) if value == ANY_PIECE else pieces(value, letters)


def piece(value: str, letters: Letters) -> str | None:
    if len(value) != 1:
        raise ValueError("write the letter of one piece")
    return None if value == "-" else _kind(value, letters)


def piece_or_any(value: str, letters: Letters) -> str | None:
    return ANY_PIECE if value == ANY_PIECE else piece(value, letters)


def piece_map(read: Reader, example: str) -> Reader:
    """Pairs like `q:1 r:2`."""

    def read_pairs(value: str, letters: Letters) -> dict[str, Any]:
        pairs = {}
        for word in value.split():
            if len(word) < 3 or word[1] != ":":
                raise ValueError(f"`{word}` is not a pair. Write pairs like `{example}`")
            pairs[_kind(word[0], letters)] = read(word[2:], letters)
        return pairs

    return read_pairs


def _kind(letter: str, letters: Letters) -> str:
    for kind, known in letters.items():
        if known == letter.lower():
            return kind
    raise ValueError(
        f"no piece has the letter `{letter}`. The letters are {' '.join(letters.values())}"
    )
