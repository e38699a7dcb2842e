"""Random games that are small enough for brute force, with the draw rules close at hand."""

import re
from random import Random

import tomli_w

from variants import VariantError
from variants.loader import load_text

MOVES = ["W", "F", "K", "R", "B", "N", "fW", "sW", "fFbW", "mWcF", "mRcpR", "gQ", "nNW", "flFrW"]


def result(random, subject):
    choices = [f"{subject}-wins", f"{subject}-loses", f"{subject}-scores-0.25", "black-wins"]
    return random.choice(["draw", "draw", *choices])


def placement(random, files, ranks, men):
    cells = random.sample([*men, *"." * (files * ranks - len(men))], files * ranks)
    rows = ("".join(cells[start : start + files]) for start in range(0, len(cells), files))
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))


def some(random, chance, **keys):
    return {key: value for key, value in keys.items() if random.random() < chance}


def moving_game(random):
    """Rules that a tablebase covers, with a king, a piece and a pawn."""
    files, ranks = random.choice([(3, 3), (3, 3), (2, 4), (4, 2), (2, 5)])
    king = {"letter": "k", "moves": random.choice("WWKF"), "royal": random.random() < 0.8}
    moves = {"white": random.choice(MOVES), "black": random.choice(MOVES)}
    piece = {"letter": "a", "moves": random.choice([moves, moves["white"]])}
    pawn = {"letter": "p", "moves": "fmWfceF", "resets_clock": True, "promotes_to": ["piece"]}
    pawn |= some(random, 0.4, double_step="ranks 1-2", must_promote=False, moves="fmWfceFsmW")
    men = "Kk" + "".join(random.sample("AaPp", random.randint(1, 2)))
    return {
        "files": files,
        "ranks": ranks,
        "start": f"{placement(random, files, ranks, men)} {random.choice('wb')}",
        "pieces": {"king": king, "piece": piece, "pawn": pawn},
        "stalemate": result(random, "stalemated-side"),
    } | some(
        random,
        0.12,
        must_capture=random.choice([True, {"black": True}]),
        self_capture=True,
        explosions=True,
        allow_checks=False,
        royals_may_face=False,
        checkmate=result(random, "mated-side"),
        bare_king=result(random, "bared-side"),
        extinction={"pieces": "all", "result": result(random, "extinct-side")},
        goal={"region": "last rank", "pieces": ["king"], "reply": random.random() < 0.5},
        row={"length": 2, "directions": ["horizontal"]},
    )


def repeating_game(random):
    """Any of those, with rules that depend on the past."""
    rules = moving_game(random)
    rules |= {"repetition_count": random.choice([0, 2, 2, 2, 3])}
    rules |= {"move_clock": random.choice([0, 2, 3, 4, 50])}
    rules |= some(random, 0.15, drops=True, captures_to_hand=True, checks={"count": 2})
    rules |= {"captures_to_hand": True} if "drops" in rules else {}
    return rules | some(
        random,
        0.3,
        repetition=result(random, "repeater"),
        perpetual_check=result(random, "checker"),
        move_clock_result=result(random, "last-mover"),
        draws=random.choice(["black-wins", "white-scores-0.25"]),
    )


def cramped_game(random):
    """So few moves that brute force sees who must repeat, or whose clock runs out."""
    files, ranks = random.choice([(2, 3), (3, 2), (2, 4), (3, 3)])
    moves = {side: random.choice(["mW", "mF", "msW", "W", "mfWbF"]) for side in ("white", "black")}
    piece = {"letter": "a", "moves": moves, "resets_clock": random.random() < 0.5}
    return {
        "files": files,
        "ranks": ranks,
        "start": placement(random, files, ranks, random.choice(["Kk", "KkA", "Kka", "KkAa"])),
        "pieces": {"king": {"letter": "k", "moves": "mW"}, "piece": piece},
        "repetition_count": random.choice([2, 2, 2, 3, 0]),
        "repetition": random.choice(["repeater-loses", "repeater-wins", "draw"]),
        "stalemate": random.choice(["draw", "draw", "stalemated-side-loses"]),
        "move_clock": random.choice([0, 3, 4, 50]),
        "move_clock_result": result(random, "last-mover"),
    }


def mechanics_game(random):
    """In which a side may pass or decide twice, and points or a count may end the game."""
    if random.random() < 0.25:
        files, ranks = random.choice([(2, 2), (3, 1), (4, 1), (3, 2)])
        return {
            **{"extends": "go", "files": files, "ranks": ranks},
            "area": {"komi": random.choice([0, 0.5, 2])},
            "surrounding": {"suicide": random.random() < 0.3},
        }
    rules = random.choice([repeating_game, cramped_game])(random)
    turns = random.choice([{"moves": 2}, {"moves": {"black": 2}}, {"growth": 1}])
    return rules | some(
        random,
        0.25,
        turns=turns | some(random, 0.3, check="last-move-only"),
        walls={"kind": random.choice(["duck", "anywhere", "arrow", "trail"])},
        passing=random.choice([True, "when-stuck"]),
        two_passes=result(random, "last-mover"),
        draws="leader-wins",
        counting={"moves": 2},
        conversion="adjacent",
    )


def row_game(random):
    gravity = random.random() < 0.75
    files, ranks = random.choice([(3, 4), (4, 3), (3, 3), (2, 5), (5, 2)] if gravity else [(3, 3)])
    directions = random.sample(["horizontal", "vertical", "diagonal"], random.choice([1, 2, 3, 3]))
    row = {"length": 3, "directions": directions}
    return {
        "files": files,
        "ranks": ranks,
        "start": placement(random, files, ranks, random.choice(["", "", "", "P", "Pp"])),
        "drops": True,
        "gravity": gravity,
        "pieces": {"disc": {"letter": "p", "unlimited": True}},
        "row": row | some(random, 0.2, result=result(random, "row-maker")),
    } | some(
        random,
        0.25,
        stalemate=result(random, "stalemated-side"),
        first_move="black",
        draws="black-wins",
    )


def small_game(kind, seed):
    """The seed's first that is valid and not over at once."""
    random = Random(seed)
    while True:
        try:
            variant = load_text(tomli_w.dumps(kind(random)), "small")
        except VariantError:
            continue
        if len(variant.board().legal_moves) > 1 and not variant.board().outcome():
            return variant
