"""A draft as the visual editor draws it."""

from typing import Any

from analysis.report.pieces import WALL, WALL_DRAWING, drawings, ground
from azrun.web.editor import moves
from azrun.web.editor.setup import Setup, blank
from variants.language.definition import Definition
from variants.loader import read_text
from variants.schema import BLACK, WHITE, BySide, Piece, Rules, for_side

SIDES = (WHITE, BLACK)


def read(text: str, name: str) -> Definition:
    """Its start is not looked at, so that one with a fault can still be mended on the board."""
    return read_text(text, name)


def view(definition: Definition) -> dict[str, Any]:
    rules = definition.rules
    images = drawings(blank(rules)) | {WALL: WALL_DRAWING}
    return {
        "parents": [it.name for it in definition.parents],
        "files": rules.files,
        "ranks": rules.ranks,
        "squares": {n: it for n, it in Setup.of(rules).squares.items() if it in images},
        "pieces": images,
        "ground": ground(rules),
        "kinds": [_kind(definition, name, it) for name, it in rules.pieces.items()],
        "keys": rules.model_dump(exclude={"pieces"}),
    }


def promoters(rules: Rules) -> dict[str, list[str]]:
    """The pawns that promote alike for both sides, with their choices."""
    pawns = {name: it.promotes_to for name, it in rules.pieces.items() if it.pawn}
    return {name: it for name, it in pawns.items() if isinstance(it, list) and it}


def _kind(definition: Definition, name: str, piece: Piece) -> dict[str, Any]:
    rules = definition.rules
    flipped = (f"+{it.letter}" for it in rules.pieces.values() if it.flips_to == name)
    symbol, notations = piece.letter or next(flipped), [for_side(piece.moves, it) for it in SIDES]
    choices = [] if piece.pawn or not piece.letter else promoters(rules).values()
    return {
        "name": name,
        "isOwn": ("pieces", name) in definition.entries,
        "symbols": [symbol.upper(), symbol],
        "moves": notations,
        "marks": [*map(moves.marks, notations)],
        "differs": isinstance(piece.moves, BySide),
        "hasMore": bool(piece.extra_moves) or piece.double_step != "none",
        "royal": [for_side(piece.royal, it) for it in SIDES],
        "promotion": any(name in it for it in choices) if choices else None,
    }
