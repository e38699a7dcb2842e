"""How a variant looks: its board, and its pieces and walls, as SVG on a square of 45 units.

The chess pieces are Colin M. L. Burnett's, which python-chess carries. They are licensed under the
GFDL, the BSD licence and the GPL, and used here under the GPL.
"""

from typing import Any

import chess
import chess.svg

from variants.board import Board
from variants.kernel.squares import unpack
from variants.language import betza, regions
from variants.schema import BLACK, WHITE, Piece, Rules, for_either, for_side, has_walls
from variants.variant import Variant

_CHESS_PIECES = [chess.piece_name(kind) for kind in chess.PIECE_TYPES]
_FONT = 'font-family="Georgia, serif" font-weight="bold" text-anchor="middle"'
_OUTLINE = 'stroke="#000" stroke-width="1.5" stroke-linejoin="round"'
_PROMOTED = (
    '<circle cx="36.5" cy="8.5" r="6.5" fill="#c62828" stroke="#fff"/>'
    '<path d="M33 8.5h7M36.5 5v7" stroke="#fff" stroke-width="2"/>'
)
_ONCE_A_PAWN = '<circle cx="39" cy="6" r="3" fill="#c62828" stroke="#fff"/>'

WALL, DUCK = "*", "duck"  # symbols
WALL_DRAWING = {
    "name": "wall",
    "svg": '<path d="M0 0h45v45H0z" fill="#4c5159"/>'
    '<path d="M0 0h45v45H0zM0 15h45M0 30h45M22.5 0v15M11 15v15M34 15v15M22.5 30v15" fill="none" '
    'stroke="#787e88" stroke-width="1.2"/>',
}
_DUCK_DRAWING = {
    "name": "duck",
    "svg": f'<path d="M33 12.5l8.5 2.5-2 3H33z" fill="#f57c00" {_OUTLINE}/>'
    '<path d="M5 20c4 4 11 4 16.5 1.5A8.2 8.2 0 1 1 32.5 21c4 2.5 5.5 6 4.5 10-1 5-6 7.5-15 7.5'
    f'S5 33 5 20z" fill="#ffd92e" {_OUTLINE}/><circle cx="29" cy="13" r="1.5"/>'
    '<path d="M14 28c3 6 11 6 14 0" fill="none" stroke="#b98900" stroke-width="1.5"/>',
}


def _upright(name: str) -> str:
    return f'<use href="#{{colour}}-{name}"/>'


def _upside_down(name: str) -> str:
    return f'<use href="#{{colour}}-{name}" transform="rotate(180 22.5 23)"/>'


def _with_knight(name: str) -> str:
    return (
        f'<use href="#{{colour}}-{name}" transform="translate(9.5 1) scale(.82)"/>'
        '<use href="#{colour}-knight" transform="translate(-3 10) scale(.78)" filter="url(#halo)"/>'
    )


# By their moves. Problemists print the nightrider and the grasshopper upside down.
_LOOKS = {
    "N": _upright("knight"),
    "B": _upright("bishop"),
    "R": _upright("rook"),
    "Q": _upright("queen"),
    "BN": _with_knight("bishop"),
    "RN": _with_knight("rook"),
    "QN": _with_knight("queen"),
    "NN": _upside_down("knight"),
    "gQ": _upside_down("queen"),
}
_CANNON = (
    '<path d="M6 25L35 8l4.5 7L12 34c-4.5 1.5-8.5-5-6-9zM8 39l11-11 4 4-7 7z" '
    f'fill="{{fill}}" {_OUTLINE}/>'
    '<path d="M31 10.5l4.5 7" stroke="{ink}" stroke-width="1.2"/>'
    f'<circle cx="25" cy="30.5" r="9" fill="{{fill}}" {_OUTLINE}/>'
    '<g fill="none" stroke="{ink}"><circle cx="25" cy="30.5" r="6.5"/>'
    '<path d="M18.5 30.5h13M25 24v13M20.4 25.9l9.2 9.2M29.6 25.9l-9.2 9.2"/></g>'
)
_ELEPHANT = (
    '<path d="M9 38c-4-1-4.5-8-4-17 .5-8 5-12 11-11 2 .3 4 1.5 5 2.5 10-2 19 1 19 12'
    f'V39h-7v-8h-9v8h-7V27c-2 0-5-1-7-2-1 4-.5 8 2 10z" fill="{{fill}}" {_OUTLINE}/>'
    '<path d="M16 14c8-3 11 6 3 11" fill="none" stroke="{ink}" stroke-width="1.3"/>'
    '<circle cx="11.5" cy="18" r="1.3" fill="{ink}"/>'
)
# By the last word of their names, where their moves suggest nothing.
_NAMESAKES = {
    "horse": _upright("knight"),
    "chariot": _upright("rook"),
    "soldier": _upright("pawn"),
    "cannon": _CANNON,
    "elephant": _ELEPHANT,
}


def ground(rules: Rules) -> dict[str, Any]:
    """`kind` is "squares", "plain" or "lines". `palaces` hold royal pieces that cannot leave."""
    palaces = {
        square
        for piece in rules.pieces.values()
        for side in (WHITE, BLACK)
        if for_side(piece.royal, side) and piece.region != "all"
        for square in regions.squares(piece.region, side, rules.files, rules.ranks)
    }
    kind = "squares" if rules.conversion == "none" else "plain"
    return {"kind": "lines" if rules.surrounding or palaces else kind, "palaces": sorted(palaces)}


def has_ends(rules: Rules) -> bool:
    """Whether each side has its end of the board, from which its player would see it."""
    return not rules.gravity and any(for_either(it.moves) for it in rules.pieces.values())


def is_stones(rules: Rules) -> bool:
    """Whether its one piece is only ever put down, so that a square says the whole move."""
    return len(rules.pieces) == 1 and not any(for_either(it.moves) for it in rules.pieces.values())


def placed_wall(rules: Rules) -> str:
    return DUCK if rules.walls and rules.walls.kind == "duck" else WALL


def wall_symbols(board: Board) -> dict[int, str]:
    """By square. The start's walls stay where they are, so none of them is the duck."""
    holes, placed = (
        unpack(board.variant.tables["mechanics"]["holes"]),
        placed_wall(board.variant.rules),
    )
    return {square: WALL if holes >> square & 1 else placed for square in board.walls()}


def symbols(board: Board) -> dict[int, str]:
    """What stands on each square, as a key of `drawings`."""
    return {square: it.symbol for square, it in board.piece_map().items()} | wall_symbols(board)


def artwork() -> str:
    """What the drawings refer to, for the <defs> of the page that shows them."""
    halo = (
        '<filter id="halo"><feMorphology in="SourceAlpha" operator="dilate" radius="1"/>'
        '<feColorMatrix values="0 0 0 0 .93 0 0 0 0 .9 0 0 0 0 .82 0 0 0 1 0"/>'
        '<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge></filter>'
    )
    return "".join(chess.svg.PIECES.values()) + halo


def drawings(variant: Variant) -> dict[str, dict[str, str]]:
    """The name and the SVG of each symbol, no two alike. The SVG has no user's text."""
    forms, looks, found = variant.forms, _looks(variant.rules), {}
    for cell in forms.cells:
        form = forms.form(cell)
        colour, fill, ink = ("black", "#000", "#fff") if cell & 1 else ("white", "#fff", "#000")
        svg = looks[form.flipped_from or form.name].format(colour=colour, fill=fill, ink=ink)
        svg += _PROMOTED * bool(form.flipped_from) + _ONCE_A_PAWN * form.promoted
        found[forms.symbols[cell]] = {"name": f"{colour} {form.name}", "svg": svg}
    if has_walls(variant.rules):
        found |= {WALL: WALL_DRAWING, DUCK: _DUCK_DRAWING}
    return found


def _looks(rules: Rules) -> dict[str, str]:
    """A chess piece's name claims its drawing. Other pieces take a free one, or their letter."""
    looks = {
        name: _upright(name)
        for name, piece in rules.pieces.items()
        if piece.letter and name in _CHESS_PIECES
    }
    for name, piece in sorted(rules.pieces.items()):
        if piece.letter and name not in looks:
            look = _likeness(piece) or _NAMESAKES.get(name.rpartition("-")[2])
            if look is None or look in looks.values():
                look = _lettered(piece.letter) if len(rules.pieces) > 1 else _disc(rules)
            looks[name] = look
    return looks


def _likeness(piece: Piece) -> str | None:
    if for_side(piece.royal, WHITE):
        return _upright("king")
    if piece.pawn:
        return _upright("pawn")
    steps = set(betza.parse(for_side(piece.moves, WHITE)))
    alike = (look for moves, look in _LOOKS.items() if set(betza.parse(moves)) == steps)
    return None if piece.extra_moves else next(alike, None)


def _lettered(letter: str) -> str:
    return (
        f'<path d="M22.5 6l9.5 5 2.5 23.5h-24L13 11zM9 39v-4.5h27V39z" fill="{{fill}}" {_OUTLINE}/>'
        '<path d="M11.5 34.5h22" stroke="{ink}"/>'
        f'<text x="22.5" y="28.5" font-size="18" {_FONT} fill="{{ink}}">{letter.upper()}</text>'
    )


def _disc(rules: Rules) -> str:
    if rules.surrounding:
        return '<circle cx="22.5" cy="22.5" r="21" fill="{fill}" stroke="#000" stroke-width=".8"/>'
    return (
        f'<circle cx="22.5" cy="22.5" r="18" fill="{{fill}}" {_OUTLINE}/>'
        '<circle cx="22.5" cy="22.5" r="12.5" fill="none" stroke="{ink}" opacity=".35"/>'
    )
