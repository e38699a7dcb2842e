"""Every key of variants.ini: how it is read and its default, or why it is refused."""

from typing import Any

from variants.ini import values
from variants.ini.values import ANY_PIECE, EVERYWHERE, NOWHERE, Reader, ranks

SIDES = ("White", "Black")

# Kinds of piece and their moves, in the order in which Fairy-Stockfish gives out their letters.
KINDS = {
    "pawn": "fmWfceF",
    "knight": "N",
    "bishop": "B",
    "rook": "R",
    "queen": "Q",
    "fers": "F",
    "alfil": "A",
    "fersAlfil": "FA",
    "silver": "FfW",
    "aiwok": "RNF",
    "bers": "RF",
    "archbishop": "BN",
    "chancellor": "RN",
    "amazon": "QN",
    "knibis": "mNcB",
    "biskni": "mBcN",
    "kniroo": "mNcR",
    "rookni": "mRcN",
    "shogiPawn": "fW",
    "lance": "fR",
    "shogiKnight": "fN",
    "gold": "WfF",
    "dragonHorse": "BW",
    "clobber": "cW",
    "breakthrough": "fmWfF",
    "immobile": "",
    "cannon": "mRcpR",
    "janggiCannon": "pR",
    "soldier": "fsW",
    "horse": "nN",
    "elephant": "nA",
    "janggiElephant": "nZ",
    "banner": "RcpRnN",
    "wazir": "W",
    "commoner": "K",
    "centaur": "KN",
    **{f"customPiece{slot}": "" for slot in range(1, 26)},
    "king": "K",
}


def mobility_key(kind: str, side: int) -> str:
    return f"mobilityRegion{SIDES[side]}{kind[0].upper()}{kind[1:]}"


def _sides(key: str, read: Reader, white: Any, black: Any = None) -> dict[str, tuple[Reader, Any]]:
    return {key + "White": (read, white), key + "Black": (read, white if black is None else black)}


def _switches(default: bool, keys: str) -> dict[str, tuple[Reader, Any]]:
    return dict.fromkeys(keys.split(), (values.boolean, default))


_RESULT = values.one_of("win", "loss", "draw")

_SWITCH = values.or_off(values.boolean, False)
_REGION = values.or_off(values.region, NOWHERE)


def _rule(*words: str) -> tuple[Reader, Any]:
    return values.or_off(values.one_of(*words, "none"), "none"), "none"


# Rules beyond a chess-like game, which take any word for "off". Key: (reader, default).
MECHANICS: dict[str, tuple[Reader, Any]] = {
    "wallingRule": _rule("duck", "static", "arrow", "past", "edge"),
    "flipEnclosedPieces": _rule("reversi", "ataxx", "quadwrangle"),
    "countingRule": _rule("makruk", "asean"),
    "chasingRule": _rule("axf"),
    "petrifyOnCaptureTypes": (values.or_off(values.pieces, ()), ()),
    "enclosingDropStart": (_REGION, NOWHERE),
    "diagonalLines": (_REGION, NOWHERE),
    **_sides("pass", _SWITCH, False),
    **_sides("passOnStalemate", _SWITCH, False),
    **dict.fromkeys(
        (
            *("piecePromotionOnCapture", "pieceDemotion", "dropPromoted", "gating"),
            *("seirawanGating", "castlingDroppedPiece", "dropOppositeColoredBishop"),
            *("makpongRule", "bikjangRule", "dupleCheck", "stalematePieceCount"),
            *("flagPieceBlockedWin", "flagPieceSafe", "adjudicateFullBoard", "oppositeCastling"),
        ),
        (_SWITCH, False),
    ),
}

# Fairy-Stockfish's own variants can drop without a hand, but it has no key for that.
BUILT_IN_ONLY = "freeDrops"

SETTINGS: dict[str, tuple[Reader, Any]] = {
    "maxRank": (values.rank, 8),
    "maxFile": (values.file, 8),
    "startFen": (values.text, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
    **{mobility_key(kind, side): (values.region, NOWHERE) for kind in KINDS for side in (0, 1)},
    "soldierPromotionRank": (values.rank, 1),
    **_sides("promotionRegion", values.region, ranks(8), ranks(1)),
    **_sides("promotionPawnTypes", values.pieces, ("pawn",)),
    **_sides("promotionPieceTypes", values.pieces, ()),
    "promotionLimit": (values.piece_map(values.number(0, 120), "q:1 r:2"), {}),
    "promotedPieceType": (values.piece_map(values.piece, "p:g s:g"), {}),
    **_sides("doubleStepRegion", values.region, ranks(2), ranks(7)),
    **_sides("tripleStepRegion", values.region, NOWHERE),
    **_sides("enPassantRegion", values.region, EVERYWHERE),
    **_sides("enPassantTypes", values.pieces, ("pawn",)),
    "castlingKingsideFile": (values.file, 7),
    "castlingQueensideFile": (values.file, 3),
    "castlingRank": (values.rank, 1),
    "castlingKingFile": (values.file, 5),
    "castlingRookKingsideFile": (values.file, 12),
    "castlingRookQueensideFile": (values.file, 1),
    **_sides("castlingKingPiece", values.piece, "king"),
    **_sides("castlingRookPieces", values.pieces, ("rook",)),
    **_sides("dropRegion", values.region, EVERYWHERE),
    "dropNoDoubled": (values.piece, None),
    "dropNoDoubledCount": (values.number(0, 10), 1),
    "mustDropType": (values.piece_or_any, ANY_PIECE),
    "enclosingDrop": (
        values.one_of("reversi", "ataxx", "quadwrangle", "snort", "anyside", "top", "none"),
        "none",
    ),
    **_sides("nMoveRuleTypes", values.pieces, ("pawn",)),
    "nMoveRule": (values.number(0, 10_000), 50),
    "nFoldRule": (values.number(0, 100), 3),
    "nFoldValue": (_RESULT, "draw"),
    "stalemateValue": (_RESULT, "draw"),
    "checkmateValue": (_RESULT, "loss"),
    "extinctionValue": (values.one_of("win", "loss", "draw", "none"), "none"),
    "extinctionPieceTypes": (values.pieces_or_any, ()),
    "extinctionPieceCount": (values.number(0, 255), 0),
    "extinctionOpponentPieceCount": (values.number(0, 255), 0),
    **_sides("flagPiece", values.piece_or_any, ANY_PIECE),
    **_sides("flagRegion", values.region, NOWHERE),
    "flagPieceCount": (values.number(1, 120), 1),
    "connectN": (values.number(0, 12), 0),
    "connectPieceTypes": (values.pieces_or_any, (ANY_PIECE,)),
    "connectValue": (_RESULT, "win"),
    "materialCounting": (
        values.one_of("janggi", "unweighted", "whitedrawodds", "blackdrawodds", "none"),
        "none",
    ),
    **_switches(
        True,
        """mandatoryPawnPromotion doubleStep castling checking dropChecks
        connectHorizontal connectVertical connectDiagonal""",
    ),
    **_switches(
        False,
        """chess960 mandatoryPiecePromotion blastOnCapture mustCapture mustDrop pieceDrops dropLoop
        capturesToHand firstRankPawnDrops promotionZonePawnDrops sittuyinRookDrop immobilityIllegal
        nFoldValueAbsolute perpetualCheckIllegal shogiPawnDropMateIllegal extinctionClaim
        extinctionPseudoRoyal flagMove checkCounting flyingGeneral""",
    ),
    **MECHANICS,
    **_sides("wallingRegion", _REGION, EVERYWHERE),
    BUILT_IN_ONLY: (values.boolean, False),
}

# Rules that the rule language cannot say. Their keys may only be switched off.
LACKING = {
    key: rule
    for keys, rule in {
        "twoBoards": "play on two boards",
        "sittuyinPromotion": "promotion as in sittuyin",
        "blastImmuneTypes": "pieces that survive their own explosion",
        "mutuallyImmuneTypes": "pieces that cannot capture their own kind",
        "petrifyBlastPieces": "explosions that leave walls all around",
        "castlingWins": "winning by castling",
        "cambodianMoves": "the first moves of Cambodian chess",
        "wallOrMove": "a wall in place of a move",
        "moveRepetitionIllegal": "repeating a move",
        "shatarMateRule": "mate as in shatar",
        "connectRegion1White connectRegion2White": "connecting two regions",
        "connectRegion1Black connectRegion2Black": "connecting two regions",
        "connectNxN": "making a square",
        "collinearN": "rows with gaps",
    }.items()
    for key in keys.split()
}

# They change how an engine draws or evaluates the game, not its rules.
IGNORED = ("variantTemplate", "pieceToCharTable", "pocketSize", "pieceValueMg", "pieceValueEg")


def _both(*keys: str) -> tuple[str, ...]:
    return tuple(key + side for key in keys for side in SIDES)


# Keys that stand for others. A later one overrides an earlier one, and SETTINGS override all
# but wallingRegion.
SHORTHANDS = {
    "whiteFlag": ("flagRegionWhite",),
    "blackFlag": ("flagRegionBlack",),
    "whiteDropRegion": ("dropRegionWhite",),
    "blackDropRegion": ("dropRegionBlack",),
    "castlingRookPiece": _both("castlingRookPieces"),
    "pawnTypes": _both("promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes"),
    **{
        key: _both(key)
        for key in (
            "promotionPawnTypes",
            "promotionPieceTypes",
            "enPassantRegion",
            "enPassantTypes",
            "castlingKingPiece",
            "castlingRookPieces",
            "nMoveRuleTypes",
            "flagPiece",
            "flagRegion",
            "pass",
            "passOnStalemate",
            "wallingRegion",
        )
    },
}

# Deprecated keys whose values have to be converted.
CONVERTED = ("promotionRank", "doubleStepRank", "doubleStepRankMin", "dropOnTop")

# Every key, in the order in which a section's keys are applied.
ORDER = tuple(
    dict.fromkeys(
        (
            *("maxRank", "maxFile", *KINDS, *CONVERTED, *_both("wallingRegion")),
            *(*SHORTHANDS, *SETTINGS, *LACKING, *IGNORED),
        )
    )
)
