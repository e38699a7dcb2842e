"""Kings, and the "pseudo-royal" pieces that Fairy-Stockfish protects while few are left."""

from typing import Any

from variants.ini import movement
from variants.ini.game import BOTH, Game
from variants.ini.keys import SIDES
from variants.ini.values import ANY_PIECE
from variants.schema import Piece


def pseudo_royals(game: Game) -> list[str]:
    if not game.definition["extinctionPseudoRoyal"]:
        return []
    listed = game.definition["extinctionPieceTypes"]
    if ANY_PIECE in listed:
        raise game.definition.error(
            "making every piece pseudo-royal is not supported. List the kinds",
            *("extinctionPseudoRoyal", "extinctionPieceTypes"),
        )
    return [kind for kind in game.kinds if kind in listed and kind != "king"]


def royalty(game: Game, kind: str) -> dict[str, Any]:
    """The keys of `Piece` that say when it may not be left in check."""
    if kind == "king":
        _check_king(game)
        return {"royal": True}
    if kind not in pseudo_royals(game):
        return {}
    definition = game.definition
    limit = definition["extinctionPieceCount"] + 1
    if _is_always_royal(game, kind, limit):
        return {"royal": True}
    dropped = game.has_hands and (
        definition["capturesToHand"] or any(game.start.hands[side, kind] for side in BOTH)
    )
    promotes = game.flips_to(kind) or any(game.choices(kind, side) for side in BOTH)
    if _is_flipped_to(game, kind):
        # Fairy-Stockfish never asks whether a piece is safe on the move that makes it royal.
        is_first = limit > 1 or not all(game.start.count(side, kind) for side in BOTH)
        promotes = promotes or is_first or definition["pieceDemotion"]
    if dropped or promotes or definition["blastOnCapture"]:
        raise definition.error(
            f"{kind} is pseudo-royal only at times, and that is not supported for a piece that "
            "is dropped, explodes, promotes, or becomes royal by promotedPieceType",
            *("extinctionPseudoRoyal", "extinctionPieceTypes"),
        )
    return {"royal": True, "royal_up_to": limit}


def royal_rules(game: Game, pieces: dict[str, Piece]) -> dict[str, Any]:
    """The keys of `Rules` on sides with several royal pieces."""
    at_times = [kind for kind in pseudo_royals(game) if pieces[game.name(kind)].royal_up_to]
    return {
        "duple_check": bool(at_times) and game.definition["dupleCheck"],
        "flips_escape_check": not any(_is_flipped_to(game, kind) for kind in at_times),
    }


def _is_flipped_to(game: Game, kind: str) -> bool:
    return any(game.flips_to(other) == kind for other in game.kinds)


def _is_always_royal(game: Game, kind: str, limit: int) -> bool:
    """Whether no side can have more than `limit`, and the piece is royal from start to end."""
    royals = [*pseudo_royals(game), "king"]
    sources = [other for other in game.kinds if game.flips_to(other) == kind]
    if game.definition["pieceDemotion"]:
        sources += filter(None, [game.flips_to(kind)])
    if not {*sources, game.flips_to(kind) or kind} <= set(royals):
        return False
    for side in BOTH:
        pawns = [other for other in game.kinds if kind in game.choices(other, side)]
        most = sum(game.start.count(side, other) for other in {kind, *sources, *pawns})
        if most > limit or game.choices(kind, side) or (pawns and game.definition["pieceDrops"]):
            return False
    return True


def _check_king(game: Game) -> None:
    definition = game.definition
    heirs = [kind for kind in game.kinds if game.flips_to(kind) == "king"]
    for side in BOTH:
        kings = sum(game.start.count(side, kind) for kind in ["king", *heirs])
        if kings > 1 or not set(heirs) <= set(pseudo_royals(game)):
            raise definition.error(
                f"{SIDES[side]} could have several kings, and Fairy-Stockfish allows one. "
                "Use commoners with `extinctionPseudoRoyal = true`",
                *("startFen", "promotedPieceType"),
            )
    if not any("king" in army for army in game.armies):
        return
    if definition["blastOnCapture"]:
        raise definition.error(
            "Fairy-Stockfish's king cannot take part in explosions. Extend atomic instead",
            "blastOnCapture",
        )
    if any(step.hop or step.lame for step in game.steps["king"]):
        raise definition.error("Fairy-Stockfish's king cannot hop or make lame leaps", "king")


def sees_checks(game: Game, key: str) -> bool:
    """Whether a rule about checks has any effect. Only attacks on the kind `king` count there."""
    has_king = any("king" in army for army in game.armies)
    if has_king and any(army.intersection(pseudo_royals(game)) for army in game.armies):
        raise game.definition.error(
            "this applies to kings but not to pseudo-royal pieces, which is not supported",
            key,
        )
    if has_king and key in ("checking", "dropChecks", "checkCounting"):
        _check_false_checks(game, key)
    return has_king


def _check_false_checks(game: Game, key: str) -> None:
    """In foreseeing a check, Fairy-Stockfish forgets where the checking piece may go."""
    definition = game.definition
    for side in BOTH:
        army = game.armies[side]
        for kind in sorted(army):
            region = origins = game.mobility(kind, side)
            if any(kind in (game.flips_to(it), *game.choices(it, side)) for it in army):
                origins |= definition.region("promotionRegion", side)
            if key == "dropChecks":
                origins = region & definition.region("dropRegion", side)
            king = game.mobility("king", 1 - side)
            young = kind == "soldier" and definition["soldierPromotionRank"] > 1
            if young and key == "dropChecks":
                home = origins - movement.soldier_zone(game, side)
                young = movement.aims_at(game, kind, side, home, king)
            if young or movement.aims_at(game, kind, side, origins, king - region):
                raise definition.error(
                    f"Fairy-Stockfish would see checks by the {kind} on squares that it cannot "
                    "move to, and that is not supported",
                    key,
                )
