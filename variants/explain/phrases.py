"""Moves, regions and results in plain English."""

from collections import defaultdict

from variants.language import betza, regions, results
from variants.language.betza import Hop, Step, Vector
from variants.schema import BLACK, WHITE, Betza, BySide, Region, Result, Rules
from variants.text import listed

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"

_STRAIGHT = {(0, 1), (0, -1), (-1, 0), (1, 0)}
_DIAGONAL = {(1, 1), (-1, 1), (1, -1), (-1, -1)}
# Larger sets come first, and take their directions out of those still to be named.
_DIRECTIONS: dict[str, set[Vector]] = {
    "in any direction": _STRAIGHT | _DIAGONAL,
    "orthogonally": _STRAIGHT,
    "diagonally": _DIAGONAL,
    "forwards": {(0, 1)},
    "backwards": {(0, -1)},
    "sideways": {(-1, 0), (1, 0)},
    "to its left": {(-1, 0)},
    "to its right": {(1, 0)},
    "diagonally forwards": {(-1, 1), (1, 1)},
    "diagonally backwards": {(-1, -1), (1, -1)},
    "diagonally forwards to its left": {(-1, 1)},
    "diagonally forwards to its right": {(1, 1)},
    "diagonally backwards to its left": {(-1, -1)},
    "diagonally backwards to its right": {(1, -1)},
}

_SUBJECTS = {
    "white": "White",
    "black": "Black",
    "mated-side": "the mated side",
    "stalemated-side": "the stalemated side",
    "repeater": "the side that repeated it",
    "checker": "the checking side",
    "last-mover": "the side that moved last",
    "bared-side": "that side",
    "extinct-side": "that side",
    "arriving-side": "that side",
    "row-maker": "that side",
    "passer": "that side",
    "chaser": "that side",
    results.LEADER: "the side with more points",
}


def count(number: int, noun: str) -> str:
    """Such as "one square" or "three checks"."""
    words = _NUMBERS.split()
    return f"{words[number] if number < len(words) else number} {noun}{'s' * (number != 1)}"


def a(noun: str) -> str:
    return f"{'an' if noun[:1] in tuple('aeio') else 'a'} {noun}"


def ordinal(number: int) -> str:
    return _ORDINALS.split()[number - 1]


def result(text: Result) -> str:
    """A clause, such as "the mated side loses"."""
    subject, score = results.split(text)
    if score == 0.5:
        return "the game is drawn"
    verb = {1.0: "wins", 0.0: "loses"}.get(score, f"scores {score:g} and the other {1 - score:g}")
    return f"{_SUBJECTS[subject]} {verb}"


def place(region: Region | BySide[Region], rules: Rules) -> str:
    """A region for both sides at once, such as "its second rank" or "d4 e4 d5 e5"."""
    files, ranks = rules.files, rules.ranks
    white, black = (regions.squares(region, side, files, ranks) for side in (WHITE, BLACK))
    if white == black and len(white) in (0, files * ranks):
        return "any square" if white else "no square"
    used = sorted({square // files for square in white})
    flipped = {(ranks - 1 - square // files) * files + square % files for square in black}
    if white == flipped and len(white) == files * (used[-1] - used[0] + 1):
        return _own_ranks(used[0] + 1, used[-1] + 1, ranks)
    spelt = [regions.spell(squares, files, ranks) for squares in (white, black)]
    names = [_in_a_sentence(text) for text in spelt]
    # A bare "rank 2" would be read as each side's own second rank.
    is_plain = white == black == flipped
    return names[0] if is_plain else f"{names[0]} for White and {names[1]} for Black"


def _in_a_sentence(region: Region) -> str:
    if region in ("all", "none"):
        return "any square" if region == "all" else "no square"
    return listed(region.split(", " if region.startswith(("rank", "file")) else " "), "or")


def _own_ranks(low: int, high: int, ranks: int) -> str:
    if high == ranks:
        return "its last rank" if low == high else f"its last {count(high - low + 1, 'rank')}"
    if low == high:
        return f"its {ordinal(low)} rank"
    return f"its {ordinal(low)} {'or' if high == low + 1 else 'to'} {ordinal(high)} rank"


def moves(text: Betza) -> str:
    """A predicate, such as "moves any distance diagonally or as a knight"."""
    manners: dict[Step, list[Step]] = defaultdict(list)
    for step in betza.parse(text):
        manners[step._replace(files=0, ranks=0, reach=0, lame=False, hop=Hop.NONE)].append(step)
    clauses = [_manner(manner, _ways(steps)) for manner, steps in manners.items()]
    return ", and ".join(clauses) or "does not move"


def _manner(manner: Step, ways: str) -> str:
    if manner.moves and manner.captures:
        clause = f"moves {ways}"
    elif manner.moves:  # after several ways, it would seem to hold for the last alone
        clause = f"moves {ways} without capturing"
        clause = f"moves without capturing {ways}" if ", or " in ways else clause
    else:
        clause = f"captures {ways}"
    clause += " (en passant too)" if manner.en_passant else ""
    return clause + (" if it has not yet moved" if manner.first_move else "")


def _ways(steps: list[Step]) -> str:
    shapes: dict[Step, set[Vector]] = defaultdict(set)
    for step in steps:
        short, long = sorted((abs(step.files), abs(step.ranks)))
        shape = step._replace(files=0 if short == long else short, ranks=long)
        shapes[shape].add((step.files, step.ranks))
    return ", or ".join(_way(shape, vectors) for shape, vectors in shapes.items())


def _way(shape: Step, vectors: set[Vector]) -> str:
    """`shape` holds the longer leg as its ranks, and the shorter as its files if it is oblique."""
    if shape.files:
        way = _oblique(shape, vectors)
    elif shape.ranks == 1:
        limit = f"up to {count(shape.reach, 'square')}" if shape.reach else "any distance"
        way = f"{'one square' if shape.reach == 1 else limit} {_directions(vectors, 1)}"
    else:
        distance = f"{count(shape.ranks, 'square')} {_directions(vectors, shape.ranks)}"
        way = distance if shape.lame else f"by a leap of {distance}"
    if shape.reach != 1 and shape.ranks > 1:
        way += f", repeated in a line{f' up to {shape.reach} times' if shape.reach else ''}"
    if shape.lame:
        way += " (unless blocked)"
    if shape.hop == Hop.CANNON:
        way += " over exactly one piece"
    if shape.hop == Hop.GRASSHOPPER:
        way += " over the first piece, landing just behind it"
    return way


def _directions(vectors: set[Vector], length: int) -> str:
    unnamed = {(files // length, ranks // length) for files, ranks in vectors}
    names = []
    for name, directions in _DIRECTIONS.items():
        # Beyond one square, "any direction" would seem to take in the knight's leap.
        if directions <= unnamed and (length == 1 or len(directions) < 8):
            names.append(name)
            unnamed -= directions
    # "Orthogonally or diagonally forwards" would seem to say that both go forwards.
    return listed(sorted(names, key=lambda name: name in ("orthogonally", "diagonally")), "or")


def _oblique(shape: Step, vectors: set[Vector]) -> str:
    if len(vectors) == 8:
        legs = (shape.ranks, shape.files)
        return "by a knight's leap" if legs == (2, 1) else f"by a leap of {legs[0]} by {legs[1]}"
    leaps = []
    for files, ranks in sorted(vectors, key=lambda vector: (-vector[1], vector[0])):
        across = "sideways" if (-files, ranks) in vectors else "right" if files > 0 else "left"
        leaps.append(
            f"{abs(ranks)} {'forwards' if ranks > 0 else 'back'} and {abs(files)} {across}"
        )
    return f"by a leap of {listed(dict.fromkeys(leaps), 'or')}"
