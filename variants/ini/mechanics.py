"""Walls, passing, conversion, counting, chasing and the rules of janggi, in our language."""

from typing import Any, Literal

from variants.ini.game import BOTH, Game, by_side
from variants.ini.movement import soldier_zone
from variants.ini.royalty import pseudo_royals, sees_checks
from variants.schema import Chasing, Counting, Walls

_WALLS = {"duck": "duck", "static": "anywhere", "arrow": "arrow", "past": "trail"}
_CONVERSIONS = {
    "none": "none",
    "reversi": "enclosed",
    "ataxx": "adjacent",
    "quadwrangle": "adjacent-if-supported",
}
_JANGGI_POINTS = {
    "rook": 13,
    "janggiCannon": 7,
    "horse": 5,
    "janggiElephant": 3,
    "wazir": 3,
    "soldier": 2,
}
# To attack a piece of more points is a chase, even if it is defended.
_CHASING_POINTS = {
    **{"rook": 3, "horse": 2, "cannon": 2},
    **dict.fromkeys(("elephant", "fers", "soldier", "king"), 1),
}
# The moves in which a bare king must be mated, by a side with one such piece and with two.
_COUNTING_LIMITS: dict[str, dict[str, tuple[int | None, int | None]]] = {
    "none": {},
    "makruk": {"rook": (16, 8), "silver": (44, 22), "knight": (None, 32)},
    "asean": {"rook": (16, None), "silver": (44, None), "knight": (64, None)},
}


def mechanics(game: Game) -> dict[str, Any]:
    """The keys of `Rules`."""
    definition = game.definition
    return {
        "walls": _walls(game),
        "passing": by_side(lambda side: _passing(game, side)),
        "conversion": _CONVERSIONS[definition["flipEnclosedPieces"]],
        "gating": definition["seirawanGating"],
        "royals_may_flee": not (definition["makpongRule"] and sees_checks(game, "makpongRule")),
        "facing_royals": "draw" if _ends_by_facing(game) else None,
        "full_board": "draw" if definition["adjudicateFullBoard"] else None,
        "counting": _counting(game),
        **_chasing(game),
    }


def worth(game: Game, kind: str) -> dict[str, Any]:
    """The keys of `Piece` that these rules go by."""
    definition = game.definition
    limits = _COUNTING_LIMITS[definition["countingRule"]].get(kind, (None, None))
    keys = {"counting_limit": limits[0], "counting_limit_pair": limits[1]}
    if definition["materialCounting"] == "janggi":
        keys["points"] = _JANGGI_POINTS.get(kind, 0)
    elif definition["chasingRule"] != "none":
        keys["points"] = _CHASING_POINTS.get(kind, 1)
    return keys


def _walls(game: Game) -> Walls | None:
    definition = game.definition
    rule = definition["wallingRule"]
    if rule == "none":
        return None
    if rule not in _WALLS:
        raise definition.error("walls that grow from the edge are not supported", "wallingRule")
    for kind in game.present if rule == "arrow" else ():
        steps = game.steps[kind]
        quiet = {(it.files, it.ranks, it.reach) for it in steps if it.moves}
        is_plain = not any(it.hop or it.lame or it.first_move for it in steps)
        if not is_plain or any((-it.files, -it.ranks, it.reach) not in quiet for it in steps):
            raise definition.error(
                f"the {game.name(kind)} cannot always shoot back along its move, "
                "and arrows are supported only for pieces that can",
                *("wallingRule", kind),
            )
    region = game.region(lambda side: definition.of("wallingRegion", side))
    return Walls(kind=_WALLS[rule], region=region)


def _passing(game: Game, side: int) -> bool | Literal["when-stuck"]:
    definition = game.definition
    if definition.of("passOnStalemate", side):
        return "when-stuck"
    if definition.of("pass", side) and not _keeps_a_piece(game, side):
        raise definition.error(
            "Fairy-Stockfish lets a side pass only while it has a piece on the board, and here it "
            "could have none. That is not supported",
            *("passWhite", "passBlack"),
        )
    return bool(definition.of("pass", side))


def _keeps_a_piece(game: Game, side: int) -> bool:
    definition = game.definition
    own = {kind for owner, kind in game.start.board.values() if owner == side}
    if own.intersection(["king", *pseudo_royals(game)]):
        return True
    dies_out = definition["extinctionValue"] != "none" and definition["extinctionPieceTypes"]
    if dies_out and not (game.has_hands or definition["extinctionOpponentPieceCount"]):
        return True
    takes = any(step.captures for kind in game.armies[1 - side] for step in game.steps[kind])
    return bool(own) and not takes and definition["flipEnclosedPieces"] == "none"


def _ends_by_facing(game: Game) -> bool:
    definition = game.definition
    if not definition["bikjangRule"] or not sees_checks(game, "bikjangRule"):
        return False
    if not all(_passing(game, side) is True for side in BOTH):
        message = "this is supported only where both sides may always pass. Set `pass = true`"
        raise definition.error(message, "bikjangRule", "passWhite", "passBlack")
    return True


def _counting(game: Game) -> Counting | None:
    rule = game.definition["countingRule"]
    if rule == "none":
        return None
    pawns = game.names([kind for kind in game.kinds if kind == "pawn"])
    if rule == "makruk":
        return Counting(without=pawns, moves=64, from_pieces=True)
    return Counting(without=pawns)


def _chasing(game: Game) -> dict[str, Any]:
    definition = game.definition
    if definition["chasingRule"] == "none":
        return {}
    has_kings = all((side, "king") in game.start.board.values() for side in BOTH)
    if not has_kings or not set(game.present) <= set(_CHASING_POINTS):
        raise definition.error(
            "chasing is supported only among the pieces of xiangqi, with a king on each side. "
            "Set `chasingRule = none`",
            *("chasingRule", *(kind for kind in game.present if kind not in _CHASING_POINTS)),
        )
    soldiers = game.names([kind for kind in game.kinds if kind == "soldier"])
    home = game.region(lambda side: definition.board - soldier_zone(game, side))
    return {
        "chasing": Chasing(exempt=soldiers, home=home),
        "move_clock_checks": 10 if definition["nMoveRule"] else None,
    }
