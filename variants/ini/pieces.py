"""The pieces in our language: promotion, drops and royalty around their movement."""

from typing import Any

from variants.compiler.movement import reaches
from variants.ini import movement
from variants.ini.game import BOTH, Game, by_side
from variants.ini.keys import SIDES
from variants.ini.mechanics import worth
from variants.ini.royalty import royalty
from variants.ini.values import NOWHERE, Squares, ranks
from variants.schema import WHITE, Piece, Rules


def piece(game: Game, kind: str) -> Piece:
    definition = game.definition
    royal, petrifies = royalty(game, kind), _petrifies(game, kind)
    if petrifies and royal and (kind in ("king", "pawn") or "royal_up_to" in royal):
        message = "of royal pieces, only one that is pseudo-royal all game long can be listed"
        raise definition.error(message, "petrifyOnCaptureTypes")
    return Piece(
        letter=definition.letters[kind],
        pawn=game.name(kind) == "pawn",
        region=game.region(lambda side: game.mobility(kind, side)),
        promotion_limit=definition["promotionLimit"].get(kind) or None,
        survives_explosions=definition["blastOnCapture"] and kind == "pawn",
        petrifies=petrifies and not royal,
        **movement.movement(game, kind, captures=not (petrifies and royal)),
        **_promotion(game, kind),
        **(_drops(game, kind) if game.has_hands else {}),
        **royal,
        **worth(game, kind),
    )


def _petrifies(game: Game, kind: str) -> bool:
    """Fairy-Stockfish asks this both of the capturing piece and of what it promotes to."""
    definition = game.definition
    listed = definition["petrifyOnCaptureTypes"]
    matters = kind in game.present and (kind in listed or definition["blastOnCapture"])
    for other in [game.flips_to(kind), *(it for side in BOTH for it in game.choices(kind, side))]:
        if matters and other and (other in listed) != (kind in listed):
            raise definition.error(
                f"the {game.name(kind)} promotes to the {game.name(other)}. List both or neither",
                "petrifyOnCaptureTypes",
            )
    return kind in listed


def _promotion(game: Game, kind: str) -> dict[str, Any]:
    definition = game.definition
    choices = by_side(lambda side: game.names(game.choices(kind, side)))
    target = game.flips_to(kind)
    if not choices and target is None:
        return {}
    like_pawn = any(game.promotes(kind, side) for side in BOTH)
    mandatory = definition["mandatoryPawnPromotion" if like_pawn else "mandatoryPiecePromotion"]
    for side in BOTH:
        if kind in game.armies[side]:
            _check_promotion(game, kind, side)
    if target is not None:
        _check_flip(game, kind, target, like_pawn, mandatory)
    if not any(definition.region("promotionRegion", side) for side in BOTH) and target is None:
        return {}
    return {
        "promotes_to": choices,
        "flips_to": target and game.name(target),
        "promotion_zone": game.region(lambda side: definition.of("promotionRegion", side)),
        "must_promote": mandatory,
        "promotes_on_capture": bool(target) and definition["piecePromotionOnCapture"],
        "flips_back": bool(target) and definition["pieceDemotion"],
    }


def _check_promotion(game: Game, kind: str, side: int) -> None:
    definition, key = game.definition, "promotionRegion" + SIDES[side]
    choices, target = game.choices(kind, side), game.flips_to(kind)
    zone = definition.region("promotionRegion", side)
    if (choices or target) and definition[key] and not zone:
        last = definition["maxRank"] if side == WHITE else 1
        raise definition.error(
            f"{SIDES[side]}'s {game.name(kind)} can never promote, because {key} lies off the "
            f"board. Write `{key} = *{last}`, or `{key} = -` if that is meant",
            *(key, "maxRank"),
        )
    if "king" in choices:
        raise definition.error(
            "Fairy-Stockfish allows each side one king only. Use a commoner instead",
            "promotionPieceTypes" + SIDES[side],
        )
    if choices and definition["capturesToHand"] and not definition["dropLoop"]:
        listed = definition.of("promotionPawnTypes", side)
        returns_as = "pawn" if definition["blastOnCapture"] else listed[-1] if listed else None
        if kind != returns_as or any(game.flips_to(choice) for choice in choices):
            raise definition.error(
                f"a promoted {game.name(kind)} would go to the hand as another piece, which is "
                "not supported. Keep to one kind of pawn that promotes once",
                *("promotionPawnTypes" + SIDES[side], "capturesToHand"),
            )


def en_passant_promotes(game: Game) -> bool:
    """Fairy-Stockfish never promotes on such a capture. That is only said where it can matter."""
    matters = False
    for side in BOTH:
        passed = movement.all_passed_squares(game, 1 - side)
        for kind in game.armies[side]:
            if not movement.takes_en_passant(game, kind, side):
                continue
            if kind == "pawn" and passed - game.mobility(kind, side):
                raise game.definition.error(
                    "Fairy-Stockfish lets a pawn leave its mobility region by en passant, which "
                    "is not supported. Narrow enPassantRegion",
                    f"mobilityRegion{SIDES[side]}Pawn",
                )
            zone = game.definition.region("promotionRegion", side)
            # A piece that flips may also do so on leaving the zone.
            matters |= bool(passed and game.flips_to(kind) and zone)
            matters |= bool(passed & zone and game.choices(kind, side))
    return not matters


def _check_flip(game: Game, kind: str, target: str, like_pawn: bool, mandatory: bool) -> None:
    definition = game.definition
    zones = [definition.region("promotionRegion", side) for side in BOTH]
    if any(game.choices(kind, side) for side in BOTH):
        cause = f"{kind} has promotionPieceTypes too. Write `promotionPieceTypes = -`"
    elif kind == "king":
        cause = "Fairy-Stockfish never promotes the king. Use a pseudo-royal commoner"
    elif game.flips_to(target) or any(game.choices(target, side) for side in BOTH):
        cause = f"{kind} would promote twice, which is not supported"
    elif like_pawn and kind != "pawn":
        cause = f"{kind} is in promotionPawnTypes too. Keep it in one of the two"
    elif definition["promotionLimit"].get(target) and (mandatory or like_pawn):
        cause = f"a limit on {target} with a pawn's or a mandatory promotion is not supported"
    elif like_pawn and any(movement.leaves(game, kind, side, zones[side]) for side in BOTH):
        cause = "this is not supported for a pawn that can leave the promotion region"
    else:
        return
    raise definition.error(cause, "promotedPieceType")


def allow_stranded(game: Game, pieces: dict[str, Piece]) -> bool:
    """The value that bars the same squares as Fairy-Stockfish does.

    It bars those without a quiet move if immobility is illegal, and also the promotion region to
    a pawn that must promote but has nothing to become.
    """
    definition = game.definition
    army = [(kind, side) for side in BOTH for kind in sorted(game.armies[side])]
    dead_ends = {
        (kind, side): definition.region("promotionRegion", side)
        for kind, side in army
        if definition["mandatoryPawnPromotion"] and game.promotes(kind, side)
        if not game.choices(kind, side) and not game.flips_to(kind)
    }
    if not definition["immobilityIllegal"] and not any(dead_ends.values()):
        return True
    files = definition["maxFile"]
    board = Rules(files=files, ranks=definition["maxRank"])
    for kind, side in army:
        region = game.mobility(kind, side)
        moves = reaches(board, pieces[game.name(kind)], side)
        ours = {(x, y) for x, y in region if not moves[y * files + x].targets}
        theirs = region & movement.stranded_squares(game, kind, side)
        if definition["immobilityIllegal"] and ours != theirs:
            raise definition.error(
                f"Fairy-Stockfish judges the mobility of {kind} by its quiet moves alone, "
                "wherever they lead, and that is not supported",
                "immobilityIllegal",
            )
        theirs = theirs if definition["immobilityIllegal"] else NOWHERE
        dead_end = region & dead_ends.get((kind, side), NOWHERE) - theirs
        if ours != theirs | dead_end or dead_end & _drop_region(game, kind, side):
            raise definition.error(
                "pawns must promote, but have nothing to promote to. "
                "Set promotionPieceTypes, or `mandatoryPawnPromotion = false`",
                *("promotionPieceTypes" + name for name in SIDES),
            )
    return False


def _drop_region(game: Game, kind: str, side: int) -> Squares:
    definition = game.definition
    no_room = kind == definition["dropNoDoubled"] and definition["dropNoDoubledCount"] == 0
    if no_room or not game.has_hands:
        return NOWHERE
    region = definition.region("dropRegion", side)
    first_rank = ranks(1 if side == WHITE else definition["maxRank"])
    if kind == "pawn" and not definition["promotionZonePawnDrops"]:
        region -= definition.region("promotionRegion", side)
    if kind == "pawn" and not definition["firstRankPawnDrops"]:
        region -= first_rank
    if kind == "rook" and definition["sittuyinRookDrop"]:
        region &= first_rank
    return region


def _drops(game: Game, kind: str) -> dict[str, Any]:
    definition = game.definition
    keys: dict[str, Any] = {"drop_region": game.region(lambda s: _drop_region(game, kind, s))}
    if kind == definition["dropNoDoubled"]:
        keys["drop_file_limit"] = definition["dropNoDoubledCount"] or None
    if kind == "shogiPawn" and definition["shogiPawnDropMateIllegal"] and "king" in game.kinds:
        keys["drop_mate"] = "dropper-loses"
    keys["unlimited"] = game.has_endless_hands
    keys["drop_on_both_colours"] = kind == "bishop" and definition["dropOppositeColoredBishop"]
    if definition["dropPromoted"] and (target := game.flips_to(kind)):
        if any(game.mobility(kind, side) != game.mobility(target, side) for side in BOTH):
            message = f"{kind} and {target} must have the same mobility region for this"
            raise definition.error(message, "dropPromoted")
        keys["drop_flipped"] = True
    return keys
