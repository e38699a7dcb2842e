"""A piece's moves on a grid: the squares that its steps reach, and Betza notation for steps."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal

from variants import VariantError
from variants.language import betza
from variants.language.betza import Hop, Step, Vector

RADIUS = 3  # of the grid, and of the longest leap

Mode = Literal["both", "moves", "captures"]
Symmetry = Literal["all", "mirror", "none"]

_ATOMS = {betza.LEAPS[atom][0]: atom for atom in "WFDNAHCZG"}
_RIDERS = {leap: rider for rider, leap in betza.RIDERS.items()}
_STRAIGHT = ["", "v", "s", "f", "b", "l", "r"]
_DIAGONAL = ["", "f", "b", "l", "r", "fl", "fr", "bl", "br"]
_OBLIQUE = ["", "fh", "bh", "lh", "rh", "v", "s", "ff", "bb", "fs", "bs", "ll", "rr", "lv", "rv"]
_OBLIQUE += ["lf", "rf", "lb", "rb", "fl", "fr", "bl", "br"]


def marks(notation: str) -> list[dict[str, Any]]:
    """One for each square of the grid that the piece reaches from its middle."""
    reaching: dict[Vector, list[Step]] = defaultdict(list)
    for step in betza.parse(notation):
        for square in _squares(step):
            reaching[square].append(step)
    return [
        {
            "square": square,
            "moves": any(it.moves for it in steps),
            "captures": any(it.captures for it in steps),
            "slides": any(it.reach != 1 for it in steps),
            "special": all(it.hop or it.lame or it.first_move for it in steps),
        }
        for square, steps in reaching.items()
    ]


def toggled(notation: str, square: Vector, slides: bool, mode: Mode, symmetry: Symmetry) -> str:
    """Without whatever reaches that square; or, if nothing does, with a move to it."""
    steps, images = betza.parse(notation), _images(square, symmetry)
    if any(square in _squares(it) for it in steps):
        return spell(it for it in steps if images.isdisjoint(_squares(it)))
    unit = math.gcd(*square) if slides else 1
    modes = mode != "captures", mode != "moves", False, False, False, Hop.NONE
    added = {Step(x // unit, y // unit, int(not slides), *modes) for x, y in images}
    return spell({it for it in steps if it._replace(reach=0) not in added} | added)


def spell(steps: Iterable[Step]) -> str:
    """Short Betza notation that means exactly these steps."""
    kinds: dict[tuple[str, str, int], set[Step]] = defaultdict(set)
    for step in steps:
        short, long = sorted([abs(step.files), abs(step.ranks)])
        kinds[_modifiers(step), _ATOMS[long, short], step.reach].add(step)
    for modifiers, atom, reach in list(kinds):
        both = [(modifiers, it, reach) for it in "WF"]
        if atom == "W" and all(len(kinds.get(it, ())) == 4 for it in both):
            kinds[modifiers, "K", reach] = kinds.pop(both[0]) | kinds.pop(both[1])
    order = sorted(kinds, key=lambda it: (it[2] == 1, "KWFDNAHCZG".index(it[1]), it[0]))
    terms = [term for kind in order for term in _terms(*kind, kinds[kind])]
    # A letter twice in a row would be read as a rider.
    spaced = (
        " " * (last[-1:] == it[0]) + it for last, it in zip(["", *terms], terms, strict=False)
    )
    return "".join(spaced)


def _terms(modifiers: str, atom: str, reach: int, steps: set[Step]) -> Iterator[str]:
    long, short = betza.LEAPS[atom][0]
    rider = _RIDERS.get(atom, atom if reach else 2 * atom)
    tail = modifiers + (atom if reach == 1 else f"{rider}{reach or ''}")
    left = set(steps)
    for direction in _STRAIGHT if not short else _DIAGONAL if short == long else _OBLIQUE:
        with suppress(VariantError):
            if (meant := set(betza.parse(direction + tail))) <= left:
                left -= meant
                yield direction + tail


def _modifiers(step: Step) -> str:
    only = "m" if not step.captures else "c" if not step.moves else "mc" * step.en_passant
    others = "e" * step.en_passant + "i" * step.first_move + "n" * step.lame
    return only + others + {Hop.NONE: "", Hop.CANNON: "p", Hop.GRASSHOPPER: "g"}[step.hop]


def _squares(step: Step) -> list[Vector]:
    line = [(n * step.files, n * step.ranks) for n in range(1, (step.reach or RADIUS) + 1)]
    return [it for it in line if max(map(abs, it)) <= RADIUS]


def _images(square: Vector, symmetry: Symmetry) -> set[Vector]:
    x, y = square
    if symmetry == "all":
        return {(a * i, b * j) for a, b in [(x, y), (y, x)] for i in (1, -1) for j in (1, -1)}
    return {square, (-x, y)} if symmetry == "mirror" else {square}
