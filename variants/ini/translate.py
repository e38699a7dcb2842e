"""From a Fairy-Stockfish definition to `Rules`: exactly, or not at all."""

from typing import Any

from variants.ini import conflicts, pieces, start
from variants.ini.definition import Definition
from variants.ini.endings import endings
from variants.ini.game import BOTH, Game, by_side
from variants.ini.keys import mobility_key
from variants.ini.mechanics import mechanics
from variants.ini.royalty import royal_rules, sees_checks
from variants.ini.values import FILE_LETTERS, NOWHERE
from variants.schema import Rules

_DROP_PLACES = {
    "none": "anywhere",
    "top": "anywhere",
    "reversi": "enclosing",
    "ataxx": "beside-own",
    "snort": "clear-of-enemy",
}


def translate(definition: Definition) -> Rules:
    _check(definition)
    game = Game(definition)
    conflicts.check(game)
    army = {game.name(kind): pieces.piece(game, kind) for kind in game.kinds}
    may_face = not (definition["flyingGeneral"] and sees_checks(game, "flyingGeneral"))
    return Rules(
        files=definition["maxFile"],
        ranks=definition["maxRank"],
        start=game.start.fen,
        pieces=army,
        # Fairy-Stockfish names these regions after the side that captures.
        en_passant=game.region(lambda side: definition.of("enPassantRegion", 1 - side)),
        en_passant_promotes=pieces.en_passant_promotes(game),
        allow_stranded=pieces.allow_stranded(game, army),
        promotion_resets_clock=not definition["pieceDemotion"],
        royals_may_face=may_face,
        castling_past_facing=may_face or not game.can_castle,
        allow_checks=definition["checking"] or not sees_checks(game, "checking"),
        must_capture=definition["mustCapture"],
        explosions=definition["blastOnCapture"],
        **_castling(game),
        **_drops(game),
        **endings(game),
        **royal_rules(game, army),
        **mechanics(game),
    )


def _check(definition: Definition) -> None:
    for key, rule in definition.lacking.items():
        off = "" if definition.is_own(key) else ". Switch it off here, to play without it"
        raise definition.error(f"not supported: there is no rule for {rule}{off}", key)
    if definition["gating"] != definition["seirawanGating"]:
        message = "gating and seirawanGating are supported only together. Set both, or neither"
        raise definition.error(message, "gating", "seirawanGating")
    if not definition.letters:
        name = definition.header.text[1:-1].partition(":")[0].strip()
        raise definition.header.error(
            f"this variant has no pieces. To start from chess write [{name}:chess], "
            "or define pieces, like `king = k`"
        )


def _castling(game: Game) -> dict[str, Any]:
    definition = game.definition
    if not game.can_castle:
        return {}
    kings = [definition.of("castlingKingPiece", side) for side in BOTH]
    _check_landings(game)
    drop_file = _castling_drop_file(game) if game.castles_dropped else None
    kings = [kind for kind in kings if kind in game.kinds]
    return {
        "castling": True,
        "castling_king": by_side(lambda side: game.name(kings[side % len(kings)])),
        "castling_rooks": by_side(
            lambda side: game.names(definition.kinds("castlingRookPieces", side))
        ),
        "castling_rank": definition["castlingRank"],
        "castling_queenside_file": FILE_LETTERS[definition["castlingQueensideFile"] - 1],
        "castling_kingside_file": FILE_LETTERS[definition["castlingKingsideFile"] - 1],
        "castling_notation": "king-to-rook" if definition["chess960"] else "king-move",
        "castling_drop_file": drop_file,
        "castling_same_wing": not definition["oppositeCastling"],
    }


def _castling_drop_file(game: Game) -> str:
    definition = game.definition
    start.check_castling_fits(definition)
    file = definition["castlingKingFile"]
    landings = definition["castlingQueensideFile"], definition["castlingKingsideFile"]
    for side in BOTH:
        king, army = definition.of("castlingKingPiece", side), game.armies[side]
        if king not in army or (king != "king" and "king" in army):
            cause = "each side needs its castlingKingPiece, which is the king if it has one"
        elif file in landings and not definition["chess960"]:
            cause = "the king would castle without moving. Change castlingKingFile"
        else:
            continue
        raise definition.error(cause, "castlingDroppedPiece", "castlingKingFile")
    return str(FILE_LETTERS[file - 1])


def _check_landings(game: Game) -> None:
    definition = game.definition
    left, right = definition["castlingQueensideFile"] - 1, definition["castlingKingsideFile"] - 1
    for side in BOTH if game.castles_dropped else game.start.castlers:
        rank = start.castling_rank(definition, side)
        rooks = set(definition.of("castlingRookPieces", side)) & game.armies[side]
        landings = dict.fromkeys(sorted(rooks), (left + 1, right - 1))
        landings[definition.of("castlingKingPiece", side)] = (left, right)
        for kind, files in landings.items():
            if any((file, rank) not in game.mobility(kind, side) for file in files):
                raise definition.error(
                    f"Fairy-Stockfish would let the {kind} castle out of its mobility region, "
                    "which is not supported. Widen the region, or set `castling = false`",
                    *(mobility_key(kind, side), "castling"),
                )


def _drops(game: Game) -> dict[str, Any]:
    definition = game.definition
    keys = {
        "captures_to_hand": definition["capturesToHand"],
        "captures_demote": not (definition["capturesToHand"] and definition["dropLoop"]),
    }
    if not definition["pieceDrops"]:
        return keys
    where = definition["enclosingDrop"]
    if where not in _DROP_PLACES:
        message = "of these rules only top, reversi, ataxx and snort are supported"
        raise definition.error(message, "enclosingDrop")
    first = NOWHERE if where == "none" else definition["enclosingDropStart"]
    if first and (where == "top" or not first <= definition.board):
        message = "these squares must lie on the board, and do not go with `enclosingDrop = top`"
        raise definition.error(message, "enclosingDropStart", "maxRank", "maxFile")
    if definition["mustDrop"] and definition["mustDropType"] not in ("*", None):
        raise definition.error("forcing one kind of drop only is not supported", "mustDropType")
    if definition["mustDrop"] and definition["mustCapture"]:
        message = "Fairy-Stockfish cannot combine mustDrop and mustCapture"
        raise definition.error(message, "mustDrop", "mustCapture")
    return keys | {
        "drops": True,
        "must_drop": definition["mustDrop"],
        "drop_checks": definition["dropChecks"] or not sees_checks(game, "dropChecks"),
        "gravity": where == "top",
        "drop_where": _DROP_PLACES[where],
        "first_drops": game.region(lambda side: first),
    }
