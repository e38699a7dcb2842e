"""Betza notation: "fmWfceF" is a pawn, "BN" an archbishop, "mRcpR" a cannon.

A string is a run of terms. Each is some modifiers (lower case), one atom (upper case) and
perhaps a range. Whatever has no single agreed meaning is refused.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from variants.errors import VariantError
from variants.schema import MAX_FILES


class Hop(IntEnum):
    NONE = 0
    CANNON = 1  # over one piece, to any square beyond it
    GRASSHOPPER = 2  # over one piece, to the square just behind it


class Step(NamedTuple):
    """One direction of a piece, from White's view."""

    files: int  # to the right
    ranks: int  # forwards
    reach: int  # 1: a leap. 0: a ride without limit. n: a ride of at most n leaps
    moves: bool
    captures: bool
    en_passant: bool
    first_move: bool
    lame: bool
    hop: Hop


Vector = tuple[int, int]

# The longer and the shorter leg of each leap.
LEAPS: dict[str, tuple[Vector, ...]] = {
    "W": ((1, 0),),
    "F": ((1, 1),),
    "D": ((2, 0),),
    "N": ((2, 1),),
    "A": ((2, 2),),
    "H": ((3, 0),),
    "C": ((3, 1),),
    "L": ((3, 1),),
    "Z": ((3, 2),),
    "J": ((3, 2),),
    "G": ((3, 3),),
    "K": ((1, 0), (1, 1)),
}
RIDERS = {"R": "W", "B": "F", "Q": "K"}

_MODES = "mceinpg"
_DIRECTIONS = "fblrvsh"
_TERM = re.compile(r"([a-z]*)([A-Z])(\2?)([0-9]{0,4})")
_DIRECTION = re.compile(r"ff|bb|ll|rr|vv|ss|[fbvh][lrsh]|[lrsh][fbvh]|.")

_ORTHOGONAL = {"f": [(0, 1)], "b": [(0, -1)], "l": [(-1, 0)], "r": [(1, 0)]}
_ORTHOGONAL |= {"v": [(0, 1), (0, -1)], "s": [(-1, 0), (1, 0)]}

# The eight oblique leaps, by their names. The second letter gives the longer leg: "rf" is the
# right one of the two leaps that go furthest forwards.
_OBLIQUE = {
    "f": "lf rf",
    "b": "lb rb",
    "l": "fl bl",
    "r": "fr br",
    "v": "lf rf lb rb",
    "s": "fl bl fr br",
    "fs": "fl fr",
    "bs": "bl br",
    "lv": "lf lb",
    "rv": "rf rb",
    "fh": "lf rf fl fr",
    "bh": "lb rb bl br",
    "lh": "lf lb fl bl",
    "rh": "rf rb fr br",
    "hr": "rf br lb fl",
    "hl": "lf bl rb fr",
} | {name: name for name in ("lf", "rf", "lb", "rb", "fl", "fr", "bl", "br")}


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Step, ...]:
    """The steps of a piece, each once. Different steps may reach one square, as in "RW"."""
    steps: list[Step] = []
    for word in text.split():
        position = 0
        while position < len(word):
            term = _TERM.match(word, position)
            if term is None:
                raise VariantError(_leftover(text, word[position:]))
            try:
                steps += _steps(*term.groups())
            except VariantError as error:
                within = "" if term[0] == text else f' of "{text}"'
                raise VariantError(f'cannot read "{term[0]}"{within}: {error}') from None
            position = term.end()
    return tuple(dict.fromkeys(steps))


def _leftover(text: str, rest: str) -> str:
    letters = re.match(r"[a-z]+", rest)
    if letters:
        return (
            f'"{letters[0]}" in "{text}" is not followed by a capital letter. Moves are written in '
            'Betza notation, such as "N" for a knight or "fR" for a rook that only goes forwards'
        )
    return (
        f'cannot read "{rest[0]}" in "{text}". Write the parts one after another, '
        'such as "BN" for a piece that moves as bishop or knight'
    )


def _steps(modifiers: str, atom: str, doubled: str, number: str) -> list[Step]:
    if atom not in LEAPS and atom not in RIDERS:
        raise VariantError(f"{atom} is no move. The moves are {' '.join([*LEAPS, *RIDERS])}")
    for letter in modifiers:
        if letter not in _MODES + _DIRECTIONS:
            known = " ".join(_MODES + _DIRECTIONS)
            raise VariantError(f'"{letter}" is not supported. The modifiers are {known}')
        if letter in _MODES and modifiers.count(letter) > 1:
            raise VariantError(f'"{letter}" is given twice')
    reach = _reach(atom, doubled, number)
    leaps = LEAPS[RIDERS.get(atom, atom)]
    _check_modes(modifiers, reach, longest=leaps[0][0])

    # A mode between two directions keeps them apart: "fmlF" is f and l, "flmF" is fl.
    runs = re.findall(f"[{_DIRECTIONS}]+", modifiers)
    directions = [name for run in runs for name in _DIRECTION.findall(run)]
    if len(leaps) > 1 and any(set(name) not in map(set, "fblr") for name in directions):
        raise VariantError(
            f"these directions have no single meaning for {atom}. "
            'Write the straight and the diagonal part apart, such as "fsWfF"'
        )
    either = "m" not in modifiers and "c" not in modifiers
    hop = Hop.CANNON if "p" in modifiers else Hop.GRASSHOPPER if "g" in modifiers else Hop.NONE
    return [
        Step(
            files,
            ranks,
            reach,
            moves=either or "m" in modifiers,
            captures=either or "c" in modifiers,
            en_passant="e" in modifiers,
            first_move="i" in modifiers,
            lame="n" in modifiers,
            hop=hop,
        )
        for leap in leaps
        for files, ranks in _select(leap, directions)
    ]


def _reach(atom: str, doubled: str, number: str) -> int:
    if doubled and atom in RIDERS:
        raise VariantError(f"{atom} already rides, so write it once")
    if not number:
        return 0 if doubled or atom in RIDERS else 1
    if int(number) > MAX_FILES:
        raise VariantError(f"a range is at most {MAX_FILES}. Write 0 for no limit")
    return int(number)


def _check_modes(modifiers: str, reach: int, longest: int) -> None:
    hops = [letter for letter in "pg" if letter in modifiers]
    if len(hops) == 2:
        raise VariantError('"p" and "g" are two ways to hop. Write a part for each')
    if hops and reach == 1:
        raise VariantError(f'only a rider can hop, as in "{hops[0]}R" or "{hops[0]}Q"')
    if "n" in modifiers and longest == 1:
        raise VariantError('"n" needs a leap that passes a square, as in "nN" or "nD"')
    if "n" in modifiers and reach != 1:
        raise VariantError('"n" is for single leaps, not for riders')
    if "e" in modifiers and "c" not in modifiers:
        raise VariantError('"e" adds en passant to a capture, so write "ce" or "mce"')
    if "e" in modifiers and hops:
        raise VariantError("a hopper cannot capture en passant")


def _select(leap: Vector, directions: list[str]) -> list[Vector]:
    """The vectors of a leap that go in any of the directions; all of them if none is given."""
    long, short = leap
    if not directions:
        directions = ["f", "b", "l", "r"]
    names = [name[0] if len(set(name)) == 1 else name for name in directions]
    if short == 0:
        vectors = [vector for name in names for vector in _orthogonal(name, long)]
    elif short == long:
        vectors = [vector for name in names for vector in _diagonal(name, long)]
    else:
        vectors = [vector for name in names for vector in _oblique(name, long, short)]
    return sorted(set(vectors))


def _orthogonal(name: str, length: int) -> list[Vector]:
    if "h" in name:
        raise VariantError("a straight move takes the directions f b l r v s")
    return [(x * length, y * length) for letter in name for x, y in _ORTHOGONAL[letter]]


def _diagonal(name: str, length: int) -> list[Vector]:
    letters = name[0] if name[1:] == "h" else name
    if not set(letters) <= set("fblr"):
        raise VariantError("a diagonal move takes the directions f b l r, or fl fr bl br")
    across = [-1] if "l" in letters else [1] if "r" in letters else [-1, 1]
    along = [-1] if "b" in letters else [1] if "f" in letters else [-1, 1]
    return [(x * length, y * length) for x in across for y in along]


def _oblique(name: str, long: int, short: int) -> list[Vector]:
    if name not in _OBLIQUE:
        raise VariantError(f'"{name}" is no direction here. Use {" ".join(_OBLIQUE)}')
    vectors = []
    for minor, major in map(tuple, _OBLIQUE[name].split()):
        (minor_x, minor_y), (major_x, major_y) = _ORTHOGONAL[minor][0], _ORTHOGONAL[major][0]
        vectors.append((major_x * long + minor_x * short, major_y * long + minor_y * short))
    return vectors
