"""The ways a game ends. Fairy-Stockfish gives most results for the side to move."""

from typing import Any, Literal

from variants.ini.game import BOTH, Game, by_side
from variants.ini.royalty import pseudo_royals, sees_checks
from variants.ini.values import ANY_PIECE, NOWHERE, Squares
from variants.schema import BySide, Checks, Extinction, Goal, Result, Row

_OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}
_DRAWS = {
    "none": "draw",
    "whitedrawodds": "white-wins",
    "blackdrawodds": "black-wins",
    "unweighted": "leader-wins",
    "janggi": "leader-wins",
}
# By flagPieceSafe and flagMove.
_ARRIVALS = {
    (False, False): "at-once",
    (True, False): "unattacked",
    (False, True): "after-reply",
    (True, True): "unattacked-or-after-reply",
}
_KNOWN_MATERIAL = (
    *("king", "pawn", "knight", "bishop", "rook", "queen", "fers", "alfil", "fersAlfil"),
    *("archbishop", "chancellor", "amazon", "silver", "gold", "commoner", "centaur", "bers"),
)


def endings(game: Game) -> dict[str, Any]:
    """The keys of `Rules` that end games."""
    definition = game.definition
    perpetual = definition["perpetualCheckIllegal"] and sees_checks(game, "perpetualCheckIllegal")
    repetition = (
        _result("white", definition["nFoldValue"])
        if definition["nFoldValueAbsolute"]
        else _result("repeater", _OPPOSITE[definition["nFoldValue"]])
    )
    keys = {
        "checkmate": _result("mated-side", definition["checkmateValue"]),
        "stalemate": _result("stalemated-side", definition["stalemateValue"]),
        "repetition": "black-wins" if repetition == "white-loses" else repetition,
        "repetition_count": definition["nFoldRule"] and max(definition["nFoldRule"], 2),
        "perpetual_check": "checker-loses" if perpetual and definition["nFoldRule"] else None,
        "move_clock": definition["nMoveRule"],
        "goal": _goal(game),
        "row": _row(game),
        "draws": _draws(game),
        "insufficient_material": _judges_material(game),
    }
    if definition["stalematePieceCount"]:  # the value is for the side with fewer
        keys["stalemate"] = _result("leader", _OPPOSITE[definition["stalemateValue"]])
    if definition["materialCounting"] == "janggi":
        keys["bonus"] = BySide(white=0, black=1.5)
    if definition["checkCounting"] and sees_checks(game, "checkCounting"):
        keys["checks"] = Checks(count=by_side(lambda side: game.start.checks[side]))
    return keys | _extinction(game)


def _result(subject: str, value: str) -> Result:
    return {"win": f"{subject}-wins", "loss": f"{subject}-loses", "draw": "draw"}[value]


def _judges_material(game: Game) -> bool:
    """Whether Fairy-Stockfish's test for dead material knows these pieces and these rules."""
    definition = game.definition
    known = all(
        kind in _KNOWN_MATERIAL or game.choices(kind, side)
        for side in BOTH
        for kind in game.armies[side]
    )
    plain = definition["extinctionValue"] == definition["materialCounting"] == "none"
    return known and plain and not pseudo_royals(game)


def _draws(game: Game) -> Result:
    definition = game.definition
    counting = definition["materialCounting"]
    results = ("checkmateValue", "extinctionValue", "connectValue")
    spared = [key for key in results if definition[key] == "draw"]
    spared += [key for key in ("flagMove", "flagPieceSafe") if definition[key]]
    if counting != "none" and spared:
        raise definition.error(
            f"Fairy-Stockfish does not apply this to draws by {spared[0]}, which is not supported",
            "materialCounting",
        )
    return _DRAWS[counting]


def _extinction(game: Game) -> dict[str, Any]:
    definition = game.definition
    listed, value = definition["extinctionPieceTypes"], definition["extinctionValue"]
    # Pseudo-royal pieces are mated, not captured, so they die out only in explosions.
    protected = definition["extinctionPseudoRoyal"] and not definition["blastOnCapture"]
    if value == "none" or not listed or protected:
        if definition["blastOnCapture"] and pseudo_royals(game):
            message = "pseudo-royal pieces that explode need an extinctionValue"
            raise definition.error(message, "extinctionValue", "extinctionPseudoRoyal")
        return {}
    gone = [kind for kind in listed if kind not in (*game.kinds, ANY_PIECE)]
    if gone:
        raise definition.error(
            f"extinctionPieceTypes lists {gone[0]}, which is no longer in the game, so every "
            "game would be over at once. Set extinctionPieceTypes again",
            *("extinctionPieceTypes", gone[0]),
        )
    counts = definition["extinctionPieceCount"], definition["extinctionOpponentPieceCount"]
    if definition["extinctionClaim"]:
        kings = all(game.start.count(side, "king") for side in BOTH)
        if (listed, counts) != ((ANY_PIECE,), (1, 2)) or not kings or game.has_hands:
            message = "this is supported only as the bare king of shatranj, without drops"
            raise definition.error(message, "extinctionClaim")
        return {"bare_king": _result("bared-side", value), "bare_king_reply": True}
    extinction = Extinction(
        pieces=_names(game, listed),
        at_most=counts[0],
        opponent_at_least=counts[1],
        if_both="mover",
        result=_result("extinct-side", value),
    )
    return {"extinction": extinction}


def _names(game: Game, listed: tuple[str, ...]) -> Literal["all"] | list[str]:
    return "all" if ANY_PIECE in listed else game.names([k for k in game.kinds if k in listed])


def _goal(game: Game) -> Goal | None:
    definition = game.definition
    regions: list[Squares] = [definition.region("flagRegion", side) for side in BOTH]
    kinds = [definition.of("flagPiece", side) for side in BOTH]
    for side, name in enumerate(("White", "Black")):
        if kinds[side] is None:  # Fairy-Stockfish reads "-" as it reads "*"
            kinds[side] = ANY_PIECE
        if definition.of("flagRegion", side) and not regions[side]:
            raise definition.error(
                f"flagRegion{name} lies off the board. Set it again, or to - for no goal",
                *(f"flagRegion{name}", "maxRank", "maxFile"),
            )
        if regions[side] and kinds[side] not in (*game.kinds, ANY_PIECE):
            raise definition.error(
                f"the flagPiece is {kinds[side]}, which is no longer in the game. Set it again",
                *(f"flagPiece{name}", kinds[side]),
            )
    if regions == [NOWHERE, NOWHERE]:
        return None
    is_safe, race = definition["flagPieceSafe"], definition["flagMove"] and "king" in kinds
    is_plain = kinds == ["king", "king"] and not (definition["checking"] or game.start.black_first)
    if race and (is_safe or not is_plain):
        raise definition.error(
            "for kings this is supported only as in racing kings: for both, with "
            "`checking = false` and White first",
            "flagMove",
        )
    or_full = definition["flagPieceBlockedWin"] and definition["flagPieceCount"] > 1
    if or_full and any(regions[side] != definition.of("flagRegion", side) for side in BOTH):
        raise definition.error(
            "to Fairy-Stockfish a whole rank or file reaches beyond the board, and is never full. "
            "List the squares of the flagRegion",
            "flagPieceBlockedWin",
        )
    return Goal(
        region=game.region(lambda side: regions[side]),
        pieces=by_side(lambda side: _names(game, (kinds[side if regions[side] else 1 - side],))),
        count=definition["flagPieceCount"],
        reply=race,
        when=_ARRIVALS[is_safe, definition["flagMove"] and not race],
        or_full=or_full,
    )


def _row(game: Game) -> Row | None:
    definition = game.definition
    if definition["connectN"] == 0:
        return None
    directions = [
        direction
        for direction in Row(length=2).directions
        if definition["connect" + direction.title()]
    ]
    pieces = _names(game, definition["connectPieceTypes"])
    if definition["connectN"] == 1 or not directions or not pieces:
        message = "a row needs a length of 2 or more, a direction, and pieces that count"
        raise definition.error(message, "connectN")
    return Row(
        length=definition["connectN"],
        directions=directions,
        pieces=pieces,
        result=_result("row-maker", definition["connectValue"]),
    )
