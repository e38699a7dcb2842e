"""Pairs of rules that Fairy-Stockfish combines in a way that the rule language cannot say."""

from variants.ini import movement
from variants.ini.game import BOTH, Game
from variants.ini.royalty import pseudo_royals

# A rule, and those that it does not go with.
_CONFLICTS = {
    "placing walls": (
        *("royal pieces", "drops", "gating", "passing", "promotedPieceType", "explosions"),
        *("petrifying", "counting", "chasing"),
    ),
    "the duck": ("walls in the start position",),
    "shooting arrows": ("promotion", "castling", "mobility regions", "diagonalLines"),
    "petrifying": ("capturesToHand", "flipping enclosed pieces", "counting", "flagPieceSafe"),
    "flipping enclosed pieces": (
        *("royal pieces", "promotion", "castling", "en passant", "explosions", "counting"),
    ),
    "flipping as in reversi": ("pieces that jump",),
    "dropping as in reversi": ("walls that a line can cross",),
    "gating": (
        *("pseudo-royal pieces", "pieces that hop", "passing", "promotedPieceType", "explosions"),
        *("checking = false", "dropNoDoubled", "enclosingDrop", "immobilityIllegal"),
        *("flyingGeneral", "bikjangRule", "petrifying", "flipping enclosed pieces"),
    ),
    "an endless supply of pieces": ("royal pieces", "capturesToHand", "mustDrop", "extinction"),
    "a king in hand": ("flyingGeneral", "bikjangRule"),
    "dropOppositeColoredBishop": ("capturesToHand",),
    "pieceDemotion": ("promotion as a pawn's", "promotionLimit"),
    "piecePromotionOnCapture": ("a pawn in promotedPieceType",),
    "dupleCheck": ("a king", "promotedPieceType", "explosions"),
    "diagonalLines": ("promotion", "soldierPromotionRank"),
    "bikjangRule": ("flyingGeneral", "castling", "en passant", "mustCapture", "mustDrop"),
    "counting": ("promotedPieceType", "explosions", "deciding by material", "draw odds"),
    "chasing": ("deciding by material", "stalematePieceCount", "nFoldValue", "diagonalLines"),
    "stalematePieceCount": ("janggi's points",),
    "flagPieceSafe": ("explosions",),
}


def check(game: Game) -> None:
    in_use = {rule: keys for rule, (is_on, *keys) in _rules(game).items() if is_on}
    for rule, others in _CONFLICTS.items():
        for other in others:
            if rule in in_use and other in in_use:
                raise game.definition.error(
                    f"{rule} together with {other} is not supported. Do without one of the two",
                    *in_use[rule],
                    *in_use[other],
                )


def _rules(game: Game) -> dict[str, tuple[object, *tuple[str, ...]]]:
    """For each: whether the game has it, and the keys that can have brought it."""
    definition, present = game.definition, game.present

    def setting(key: str, *values: str) -> tuple[object, str]:
        value = definition[key]
        return value in values if values else value and value != "none", key

    switches = """capturesToHand flagPieceSafe flyingGeneral bikjangRule mustDrop mustCapture
        dropNoDoubled enclosingDrop immobilityIllegal dropOppositeColoredBishop pieceDemotion
        piecePromotionOnCapture diagonalLines stalematePieceCount"""
    steps = [step for kind in present for step in game.steps[kind]]
    promotes = any(definition.region("promotionRegion", side) for side in BOTH)
    flippers = [kind for kind in present if promotes and game.flips_to(kind)]
    pawns = [it for side in BOTH for it in game.armies[side] if game.promotes(it, side)]
    chooses = promotes and any(game.choices(it, side) for side in BOTH for it in game.armies[side])
    pseudo = set(pseudo_royals(game)).intersection(present)
    passes = [key + side for key in ("pass", "passOnStalemate") for side in ("White", "Black")]
    is_confined = any(game.mobility(it, s) != definition.board for it in present for s in BOTH)
    return {
        **{key: setting(key) for key in switches.split()},
        "placing walls": setting("wallingRule"),
        "the duck": setting("wallingRule", "duck"),
        "shooting arrows": setting("wallingRule", "arrow"),
        "walls in the start position": (game.start.walls, "startFen"),
        "walls that a line can cross": (_has_gaps(game), "startFen"),
        "petrifying": setting("petrifyOnCaptureTypes"),
        "explosions": setting("blastOnCapture"),
        "flipping enclosed pieces": setting("flipEnclosedPieces"),
        "flipping as in reversi": setting("flipEnclosedPieces", "reversi"),
        "dropping as in reversi": setting("enclosingDrop", "reversi"),
        "drops": setting("pieceDrops"),
        "an endless supply of pieces": (game.has_endless_hands, "pieceDrops"),
        "gating": setting("seirawanGating"),
        "counting": setting("countingRule"),
        "chasing": setting("chasingRule"),
        "extinction": setting("extinctionValue"),
        "deciding by material": setting("materialCounting", "janggi", "unweighted"),
        "janggi's points": setting("materialCounting", "janggi"),
        "draw odds": setting("materialCounting", "whitedrawodds", "blackdrawodds"),
        "nFoldValue": setting("nFoldValue", "win", "loss"),
        "passing": (any(definition[key] for key in passes), *passes),
        "checking = false": (not definition["checking"], "checking"),
        "a king": ("king" in present, "king"),
        "a king in hand": (any(game.start.hands[side, "king"] for side in BOTH), "startFen"),
        "pseudo-royal pieces": (pseudo, "extinctionPseudoRoyal"),
        "royal pieces": (pseudo or "king" in present, "king", "extinctionPseudoRoyal"),
        "dupleCheck": (pseudo and definition["dupleCheck"], "dupleCheck"),
        "castling": (game.can_castle, "castling"),
        "en passant": (any(movement.can_pass(game, side) for side in BOTH),),
        "promotion": (chooses or flippers, "promotedPieceType"),
        "promotedPieceType": (flippers, "promotedPieceType"),
        "promotion as a pawn's": (chooses or set(pawns).intersection(flippers),),
        "a pawn in promotedPieceType": (set(pawns).intersection(flippers), "promotedPieceType"),
        "promotionLimit": (any(definition["promotionLimit"].values()), "promotionLimit"),
        "soldierPromotionRank": (
            "soldier" in present and definition["soldierPromotionRank"] > 1,
            "soldierPromotionRank",
        ),
        "mobility regions": (is_confined,),
        "pieces that hop": (any(step.hop for step in steps),),
        "pieces that jump": (any(it.hop or movement.between(it[:2]) for it in steps),),
    }


def _has_gaps(game: Game) -> bool:
    """Fairy-Stockfish looks through walls for the piece that encloses a line."""
    walls = game.start.walls
    return bool(walls) and movement.is_broken(game.definition.board - walls, straight=True)
