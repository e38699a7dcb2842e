"""Generated rule sets, in families. None is a built-in variant but by chance."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from azrun.games.game import Game
from azrun.games.players import random_player
from azrun.networks.traits import traits_of
from variants import Variant, VariantError, load
from variants.loader import load_text

Keys = dict[str, Any]

KING, PAWN = "k", "p"
LETTERS = "abcdefghijlmnoqrstuvwxyz"
USUAL = ("R", "N", "B")  # from the corners inwards
STEPS = ("W", "F", "N", "D", "A", "K", "fWF", "WfF", "fhN", "C", "Z", "nN", "H")
RIDES = ("R", "B", "R", "B", "R2", "R4", "B2", "B3", "fsR", "NN", "mRcpR", "gQ", "mBcR", "mQcN")
HEAVY = ("Q", "Q", "Q", "BN", "RN", "QN", "KN", "RF", "BW")
WEAK = ("F", "A", "W", "N", "R", "R", "fWF", "D", "FA", "WD", "nN")
PAWNS = (
    {"moves": "fmFfceW"},
    {"double_step": "all"},
    {"double_step": "none"},
    {"moves": "fsmWfceF"},
    {"moves": "fbmWfceF"},
)
GENERALS = ("WfF", "FfW", "WfF", "FfW", "fWbF", "FvW", "FfsW", "K", "fFvW")


def army(chance: random.Random, files: int, odd: float, pool: tuple[str, ...] = ()) -> list[str]:
    """A back rank: pairs from the corners inwards, and then a heavy piece beside the king."""

    def piece(usual: str) -> str:
        if pool:
            return chance.choice(pool)
        if chance.random() >= odd:
            return usual
        first = chance.choice(chance.choice((STEPS, STEPS, RIDES)))
        second = chance.choice(("", "", "W", "F", "N", "D", "A"))
        return first if second in first else first + second

    pairs = [piece(it) for it in USUAL]
    pairs = chance.sample(pairs, min(len(pairs), (files - 1) // 2)) if files < 7 else pairs
    spare = files - 1 - 2 * len(pairs)
    heavy = [
        piece("") if pool else chance.choice(HEAVY) if it or chance.random() < odd else "Q"
        for it in range(spare)
    ]
    rank = [*pairs, *heavy[::2], KING, *heavy[1::2], *pairs[::-1]]
    if files < 7 and not pool and chance.random() < 0.5:
        rank[-2] = chance.choice(USUAL)
    return chance.sample(rank, files) if chance.random() < 0.25 else rank


def chess_like(
    chance: random.Random,
    sizes: tuple[str, ...] = ("8x8",) * 7 + ("6x6", "7x7", "8x7", "6x8", "9x8", "10x8"),
    odd: float | None = None,
    pool: tuple[str, ...] = (),
    unequal: bool = False,
) -> Keys:
    files, ranks = map(int, chance.choice(sizes).split("x"))
    odd = chance.choice((0, 0, 0.15, 0.5)) if odd is None else odd
    white = army(chance, files, odd, pool)
    black = army(chance, files, 0.6) if unequal else white
    kinds = sorted({*white, *black} - {KING})
    letters = dict(zip(kinds, LETTERS, strict=False)) | {KING: KING}
    pieces: Keys = {f"piece-{letters[it]}": {"letter": letters[it], "moves": it} for it in kinds}
    gap = int(ranks > 8 and chance.random() < 0.6)
    choices = [chance.choice(sorted(pieces))] if pool and chance.random() < 0.7 else sorted(pieces)
    pawn = {"letter": PAWN, "moves": "fmWfceF", "pawn": True, "resets_clock": True}
    pawn |= {"promotes_to": choices}
    if ranks > 6 and chance.random() < (0.3 if pool else 0.9):
        pawn |= {"double_step": f"rank {2 + gap}"}
    pawn |= chance.choice(PAWNS) if chance.random() < 0.2 else {}
    king = {"letter": KING, "moves": "K" if chance.random() < 0.96 else "N", "royal": True}

    def camp(rank: list[str]) -> list[str]:
        return ["".join(letters[it] for it in rank), *[str(files)] * gap, PAWN * files]

    lines = [
        *camp(black),
        *[str(files)] * (ranks - 4 - 2 * gap),
        *map(str.upper, camp(white)[::-1]),
    ]
    keys: Keys = {"files": files, "ranks": ranks, "start": "/".join(lines)}
    if files > 7 and white[0] == white[-1] == black[0] == black[-1] != KING and not pool:
        keys |= {"start": keys["start"] + " w KQkq -", "castling": chance.random() < 0.7}
        keys |= {"castling_rooks": [f"piece-{letters[white[0]]}"]}
        keys |= {"castling_kingside_file": chr(ord("a") + files - 2)}
    keys |= {"self_capture": chance.random() < 0.05}
    if chance.random() < (0.6 if pool else 0.08):
        keys |= {"stalemate": "stalemated-side-loses"}
        keys |= {"bare_king": "bared-side-loses"} if chance.random() < 0.6 else {}
    return keys | {"pieces": pieces | {"pawn": pawn, "king": king}}


def small(chance: random.Random) -> Keys:
    return chess_like(chance, ("5x5", "5x6", "6x6", "6x6", "6x7", "7x7", "6x8", "8x6", "7x8"))


def middling(chance: random.Random) -> Keys:
    return chess_like(chance, ("8x8",), chance.choice((0.2, 0.4, 0.8)))


def large(chance: random.Random) -> Keys:
    return chess_like(chance, ("9x8", "10x8", "10x8", "10x8", "9x9", "9x10", "10x10", "12x8"))


def weak(chance: random.Random) -> Keys:
    return chess_like(chance, pool=WEAK)


def unequal(chance: random.Random) -> Keys:
    return chess_like(chance, unequal=True)


def horde(chance: random.Random) -> Keys:
    keys = chess_like(chance, ("8x8", "8x8", "8x8", "7x8", "9x8"), chance.choice((0, 0.2)))
    files = keys["files"]
    front = "".join(chance.choice("P1") for _ in range(files))
    lines = [*keys["start"].split("/")[:3], _counted(front), *["P" * files] * 4]
    return keys | {"start": "/".join(lines), "castling": False, "extinction": {"pieces": "all"}}


def drops(chance: random.Random) -> Keys:
    keys = chess_like(chance, ("8x8",) * 5 + ("5x5", "6x6", "6x6", "7x7", "7x8", "10x8"))
    keys["pieces"]["pawn"]["drop_region"] = "all except first rank, last rank"
    return keys | {"drops": True, "captures_to_hand": True, "bare_king": False}


def shogi_like(chance: random.Random) -> Keys:
    files, ranks = chance.choice(((5, 5), (5, 6), (6, 6), (7, 7), (8, 8), (9, 9), (9, 9), (9, 9)))
    gold, silver = GENERALS[:2] if chance.random() < 0.7 else chance.sample(GENERALS, 2)
    knight = "ffN" if chance.random() < 0.8 else chance.choice(("N", "fhN", "fFfD"))
    zone = f"last {3 if ranks > 7 else 2} ranks" if ranks > 5 else "last rank"
    pieces: Keys = {
        "king": {"letter": KING, "moves": "K", "royal": True},
        "gold": {"letter": "g", "moves": gold},
    }
    flipping = zip("plnsbr", ("fW", "fR", knight, silver, "B", "R"), strict=True)
    for letter, moves in flipping:
        piece = {"letter": letter, "moves": moves, "promotion_zone": zone, "must_promote": False}
        pieces[f"piece-{letter}"] = piece | {"flips_to": f"flipped-{letter}"}
        pieces[f"flipped-{letter}"] = {"moves": {"b": "BW", "r": "RF"}.get(letter, gold)}
    pieces["piece-p"] |= {"drop_file_limit": 1, "drop_mate": False}
    if ranks > 6:
        wing = "lnsg" if chance.random() < 0.7 else "".join(chance.sample("lnsg", 4))
        back = wing[-(files // 2) :] + KING + wing[::-1][: (files - 1) // 2]
        camp = [back, f"1r{files - 4}b1", PAWN * files]
    else:
        back = "".join(chance.sample("rbsg" + chance.choice("nls") * (files - 5), files - 1))
        pawns = chance.randint(1, 3)
        camp = [back + KING, f"{files - pawns}{PAWN * pawns}"]
    lines = [
        *camp,
        *[str(files)] * (ranks - 2 * len(camp)),
        *(it[::-1].upper() for it in camp[::-1]),
    ]
    absent = set("ln") - set("".join(camp))
    return {
        **{"files": files, "ranks": ranks, "start": "/".join(lines), "allow_stranded": False},
        **{"drops": True, "captures_to_hand": True, "stalemate": "stalemated-side-loses"},
        **{"repetition_count": 4, "perpetual_check": "checker-loses", "move_clock": 0},
        "pieces": {name: it for name, it in pieces.items() if name[-2:].strip("-") not in absent},
    }


def checks(chance: random.Random) -> Keys:
    keys = (drops if chance.random() < 0.08 else chess_like)(chance)
    return keys | {"checks": {"count": chance.choice((2, 3, 3, 3, 4, 5, 7))}}


def goals(chance: random.Random) -> Keys:
    keys = chess_like(chance)
    files, ranks = keys["files"], keys["ranks"]
    corners = ((files - 1) // 2, (ranks - 1) // 2), (files // 2, ranks // 2)
    centre = "-".join(f"{chr(ord('a') + file)}{rank + 1}" for file, rank in corners)
    runner, region = chance.choice(
        [("king", centre)] * 4 + [("king", "last rank")] * 2 + [("king", "last 3 ranks")]
    )
    if chance.random() < 0.15:
        runner, region = "pawn", "last rank"
        keys["pieces"]["pawn"]["promotes_to"] = []
    return keys | {"goal": {"pieces": [runner], "region": region}}


def race(chance: random.Random) -> Keys:
    keys = chess_like(chance, ("8x8", "8x8", "8x8", "8x7", "10x8"), chance.choice((0, 0, 0.2)))
    files, ranks, pieces = keys["files"], keys["ranks"], keys["pieces"]
    del pieces["pawn"]
    rank = keys["start"].split("/")[0].replace(KING, "")
    halves = [KING + rank[: files // 2 - 1], rank[files // 2 - 1 :][:1] + rank[: files // 2 - 1]]
    lines = [*[str(files)] * (ranks - 2), *(it + it[::-1].upper() for it in halves)]
    line = f"rank {ranks}"
    goal = {"pieces": ["king"], "region": {"white": line, "black": line}, "reply": True}
    return keys | {"start": "/".join(lines), "castling": False, "allow_checks": False, "goal": goal}


def forced_capture(chance: random.Random) -> Keys:
    keys = chess_like(chance) | {"must_capture": True, "self_capture": False, "bare_king": False}
    if chance.random() < 0.25:
        return keys
    keys["pieces"]["king"]["royal"] = False
    extinction = {"pieces": "all", "result": "extinct-side-wins"}
    return keys | {"castling": False, "stalemate": "stalemated-side-wins", "extinction": extinction}


def explosions(chance: random.Random) -> Keys:
    keys = chess_like(chance) | {"self_capture": False, "bare_king": False}
    keys["pieces"]["pawn"]["survives_explosions"] = chance.random() < 0.9
    return keys | {"explosions": True, "extinction": {"pieces": ["king"]}}


def extinction(chance: random.Random) -> Keys:
    keys = chess_like(chance) | {"bare_king": False}
    keys["pieces"]["king"]["royal"] = False
    vital = chance.choice((sorted(keys["pieces"]), ["king"], ["king", "pawn"], "all"))
    return keys | {"extinction": {"pieces": vital}}


def rows(chance: random.Random) -> Keys:
    files, ranks, gravity = chance.randint(5, 9), chance.randint(5, 8), chance.random() < 0.7
    length = 4 if gravity and (files < 8 or chance.random() < 0.6) else 5
    board = {"files": files, "ranks": ranks, "gravity": gravity}
    return board | {"extends": "connect-four", "row": {"length": length}}


# How many of the rule sets in play at any time are of each family.
FAMILIES: dict[Callable[[random.Random], Keys], int] = {
    **{small: 4, middling: 4, large: 5, weak: 2, unequal: 2, horde: 2, extinction: 1},
    **{drops: 5, shogi_like: 7, checks: 4, goals: 4, race: 1, forced_capture: 3, explosions: 3},
    rows: 1,
}


def generate(family: Callable[[random.Random], Keys], seed: int) -> Variant:
    """The first of the family that is legal, is not held out, and that chance does not end soon."""
    chance = random.Random(seed)
    while True:
        with suppress(VariantError):
            variant = load_text(tomli_w.dumps(family(chance)), family.__name__)
            games = (Game.seeded(variant, it) for it in range(6))
            ends = (it.play(random_player, random_player, 6).board.outcome() for it in games)
            if not any(ends) and _outline(variant) not in _held_out_outlines():
                return variant


def held_out() -> list[Variant]:
    return [load(it) for it in sorted(Path(__file__).with_name("held_out").glob("*.toml"))]


@cache
def _held_out_outlines() -> set[object]:
    return {*map(_outline, held_out())}


def _outline(variant: Variant) -> object:
    """Its board, its kind of game and its pieces, however they are named or set up."""
    traits = traits_of(variant)
    moves = frozenset(it.moves for it in variant.rules.pieces.values() if not it.pawn)
    return variant.rules.files, variant.rules.ranks, tuple(traits.game[:10] != 0), moves


def _counted(rank: str) -> str:
    return "P".join(str(len(gap)) if gap else "" for gap in rank.split("P"))
