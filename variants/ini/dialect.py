"""Fairy-Stockfish's dialect of Betza notation: read what it means there, and spell it in ours.

Every `Step` here either moves or captures, never both. `first_move` marks that dialect's `i`,
which means "from the double-step region".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from math import gcd

from variants.errors import VariantError
from variants.language import betza
from variants.language.betza import LEAPS, RIDERS, Hop, Step, Vector
from variants.schema import MAX_FILES, MAX_RANKS

_TERM = re.compile(r"([a-z]*)([A-Z])(\2|[0-9]?)")
_DIRECTION = re.compile(r"([fblrvsh])\1|[fbvh][lrsh]|[lrsh][fbvh]|[fblrvsh]")
_MODIFIERS = "mceinpgfblrvsh"
_PREFIXES = ("", *"fblrvs", "fs", "bs", "fh", "bh", "fl", "fr", "bl", "br", "lf", "rf", "lb", "rb")
_ATOMS = {leaps[0]: atom for atom, leaps in LEAPS.items() if atom not in "LJK"}


@lru_cache(maxsize=256)
def read(text: str) -> frozenset[Step]:
    """Raises ValueError for whatever Fairy-Stockfish would skip, or play other than written."""
    text = "".join(text.split())
    steps: dict[tuple[object, ...], tuple[Step, bool]] = {}
    position = 0
    while position < len(text):
        term = _TERM.match(text, position)
        if term is None:
            raise ValueError(f"cannot read `{text[position:]}` as Betza notation")
        try:
            for step, rides in _term_steps(*term.groups()):
                # A later term replaces an earlier one of the same sort in the same direction.
                steps[step[:2], step.moves, step.first_move, bool(step.hop), rides] = step, rides
        except ValueError as problem:
            raise ValueError(f"cannot read `{term[0]}`: {problem}") from None
        position = term.end()
    for role in product((True, False), repeat=2):
        _check_independent(
            [
                (step, rides)
                for step, rides in steps.values()
                if (step.moves, step.first_move) == role
            ]
        )
    return frozenset(step for step, _ in steps.values())


def offsets(step: Step) -> list[Vector]:
    """The squares along a step on the largest board, nearest first."""
    return [
        (step.files * count, step.ranks * count)
        for count in range(1, (step.reach or MAX_FILES) + 1)
        if abs(step.files * count) < MAX_FILES and abs(step.ranks * count) < MAX_RANKS
    ]


def _term_steps(modifiers: str, atom: str, suffix: str) -> Iterator[tuple[Step, bool]]:
    if atom not in LEAPS and atom not in RIDERS:
        raise ValueError(f"{atom} is no move. The moves are {' '.join([*LEAPS, *RIDERS])}")
    for letter in modifiers:
        if letter not in _MODIFIERS:
            raise ValueError(f"`{letter}` is none of the modifiers {' '.join(_MODIFIERS)}")
    base = RIDERS.get(atom, atom)
    rides = atom in RIDERS or bool(suffix)
    reach = int(suffix) if suffix.isdigit() else 0 if rides else 1
    hop = Hop.GRASSHOPPER if "g" in modifiers else Hop.CANNON if "p" in modifiers else Hop.NONE
    modes = [mode for mode in "mc" if mode in modifiers] or ["m", "c"]
    if rides and base not in "WFKN":
        raise ValueError("Fairy-Stockfish has riders only along W, F and N")
    if hop and (not rides or base == "N" or reach == 1 or (hop == Hop.GRASSHOPPER and reach)):
        raise ValueError("Fairy-Stockfish's hoppers are gR, gB, gQ and pR, pB, pQ with a range")
    if hop == Hop.GRASSHOPPER and "p" in modifiers:
        raise ValueError("`p` and `g` are two ways to hop. Write a part for each")
    if "n" in modifiers and (rides or base not in "DNAZJ"):
        raise ValueError("Fairy-Stockfish's lame leapers are nD, nN, nA and nZ")
    if "i" in modifiers and "c" in modes:
        raise ValueError("Fairy-Stockfish drops the captures of an `i` move. Write `im`")
    for (files, ranks), mode in product(_vectors(modifiers, LEAPS[base]), modes):
        flags = (mode == "m", mode == "c", False, "i" in modifiers, "n" in modifiers)
        yield Step(files, ranks, reach, *flags, hop), rides


def _vectors(modifiers: str, leaps: tuple[Vector, ...]) -> set[Vector]:
    words = [match[0] for match in _DIRECTION.finditer(modifiers)]
    if len(leaps) == 1 and leaps[0][1] == 0:  # straight moves take each letter alone
        words = list("".join(words))
    images = [image for leap in leaps for image in _images(*leap)]
    if not words:
        return {vector for vector, _ in images}
    vectors: set[Vector] = set()
    for word in words:
        chosen = {vector for vector, names in images if (word * 2)[:2] in names}
        if not chosen:
            raise ValueError(f"`{word}` is no direction of this move")
        vectors |= chosen
    return vectors


def _images(long: int, short: int) -> Iterator[tuple[Vector, set[str]]]:
    """The eight mirror images of a leap, each with the pairs of letters that select it."""
    for (x, side), (y, way) in product(((1, "r"), (-1, "l")), ((1, "f"), (-1, "b"))):
        halves = {way + "h", side + "h"}
        steep, flat = ("hr", "hl") if x == y else ("hl", "hr")
        yield (x * short, y * long), halves | {way * 2, "vv", side + way, side + "v", steep}
        yield (x * long, y * short), halves | {side * 2, "ss", way + side, way + "s", flat}


def _check_independent(steps: list[tuple[Step, bool]]) -> None:
    """Fairy-Stockfish applies each way of riding to every square that the piece has on such lines.

    So `fRbpR` also hops forwards and slides backwards. Pieces that this changes are refused.
    """
    written: dict[Vector, set[str]] = defaultdict(set)
    by_line: dict[Vector, set[str]] = defaultdict(set)
    for step, rides in steps:
        way = step.hop.name if step.hop else "slide" if rides else "lame" if step.lame else "leap"
        if rides:
            by_line[_line(step[:2])[0]].add(way)
        for offset in offsets(step):
            written[offset].add(way)
    lame_leaps = {_shape(step[:2]) for step, _ in steps if step.lame}
    for offset, ways in written.items():
        line, distance = _line(offset)
        played = ways | by_line[line] | ({"lame"} if _shape(offset) in lame_leaps else set())
        if _effect(played, distance) != _effect(ways, distance):
            raise ValueError(
                "Fairy-Stockfish mixes the directions and ranges of sliding, hopping and lame "
                "moves along the same lines, so it would not play this piece as written"
            )


def _shape(offset: Vector) -> Vector:
    return max(map(abs, offset)), min(map(abs, offset))


def _line(offset: Vector) -> tuple[Vector, int]:
    """The family of lines that an offset lies on, and its distance in leaps."""
    distance = gcd(*offset)
    long, short = (leg // distance for leg in _shape(offset))
    return ((long, short) if offset[0] else (0, 1)), distance


def _effect(ways: set[str], distance: int) -> set[str]:
    """Ways of reaching a square, less those that add nothing."""
    if "leap" in ways or (distance == 1 and "slide" in ways):
        return {"leap"}
    if distance == 1:
        return ways & {"lame"}
    ways = {"slide" if way == "lame" else way for way in ways}
    return ways - {Hop.GRASSHOPPER.name} if Hop.CANNON.name in ways else ways


def spell(steps: Iterable[Step], original: str = "") -> str:
    """These steps in our notation: the `original` text if it means the same to us."""
    wanted = frozenset(steps)
    if _meaning(original) == wanted:
        return original
    terms: dict[tuple[str, str], list[Vector]] = defaultdict(list)
    for step in sorted(wanted, key=lambda step: (step.captures, step)):
        quiet = step._replace(moves=True, captures=False, en_passant=False)
        if step.moves:
            mode = "" if step._replace(moves=False, captures=True) in wanted else "m"
        elif step.en_passant or quiet not in wanted:
            mode = "ce" if step.en_passant else "c"
        else:
            continue
        atom = _ATOMS[_shape(step[:2])]
        if step.reach != 1:
            rider = {"W": "R", "F": "B"}.get(atom)
            atom = (rider or atom) + (str(step.reach) if step.reach else "" if rider else atom)
        terms[mode + ("", "p", "g")[step.hop] + "n" * step.lame, atom].append(step[:2])
    return "".join(
        word + modifiers + atom
        for (modifiers, atom), vectors in terms.items()
        for word in _direction_words(atom, set(vectors))
    )


def _direction_words(atom: str, vectors: set[Vector]) -> list[str]:
    """Few direction prefixes, each for a term of its own, that together give the vectors."""
    meanings = {word: {step[:2] for step in _meaning(word + atom) or ()} for word in _PREFIXES}
    words = []
    for word, meaning in sorted(meanings.items(), key=lambda item: -len(item[1])):
        if meaning and meaning <= vectors:
            words.append(word)
            vectors = vectors - meaning
    return words


def _meaning(text: str) -> frozenset[Step] | None:
    try:
        steps = betza.parse(text)
    except VariantError:
        return None
    quiet = {s._replace(captures=False, en_passant=False) for s in steps if s.moves}
    return frozenset(quiet | {s._replace(moves=False) for s in steps if s.captures})
