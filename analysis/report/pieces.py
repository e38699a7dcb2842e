"""A drawing for each piece of a variant, no two alike, as SVG on a square of 45 units.

The chess pieces are Colin M. L. Burnett's, which python-chess carries. They are licensed under the
GFDL, the BSD licence and the GPL, and used here under the GPL.
"""

import chess
import chess.svg

from variants.language import betza
from variants.schema import WHITE, Piece, Rules, for_side
from variants.variant import Variant

_CHESS_PIECES = [chess.piece_name(kind) for kind in chess.PIECE_TYPES]
_FONT = 'font-family="Georgia, serif" font-weight="bold" text-anchor="middle"'
_OUTLINE = 'stroke="#000" stroke-width="1.5" stroke-linejoin="round"'
_PROMOTED = (
    '<circle cx="36.5" cy="8.5" r="6.5" fill="#c62828" stroke="#fff"/>'
    '<path d="M33 8.5h7M36.5 5v7" stroke="#fff" stroke-width="2"/>'
)
_ONCE_A_PAWN = '<circle cx="39" cy="6" r="3" fill="#c62828" stroke="#fff"/>'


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


def artwork() -> str:
    """What the drawings refer to, for the <defs> of the page that shows them."""
    halo = (
        '<filter id="halo"><feMorphology in="SourceAlpha" operator="dilate" radius="1"/>'
        '<feColorMatrix values="0 0 0 0 .93 0 0 0 0 .9 0 0 0 0 .82 0 0 0 1 0"/>'
        '<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge></filter>'
    )
    return "".join(chess.svg.PIECES.values()) + halo


def drawings(variant: Variant) -> dict[str, dict[str, str]]:
    """The name and the SVG of each symbol that a FEN can hold. The SVG has no user's text."""
    forms, looks, found = variant.forms, _looks(variant.rules), {}
    for cell in forms.cells:
        form = forms.form(cell)
        colour, fill, ink = ("black", "#000", "#fff") if cell & 1 else ("white", "#fff", "#000")
        svg = looks[form.flipped_from or form.name].format(colour=colour, fill=fill, ink=ink)
        svg += _PROMOTED * bool(form.flipped_from) + _ONCE_A_PAWN * form.promoted
        found[forms.symbols[cell]] = {"name": f"{colour} {form.name}", "svg": svg}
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
            look = _likeness(piece)
            if look is None or look in looks.values():
                look = _lettered(piece.letter) if len(rules.pieces) > 1 else _disc()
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


def _disc() -> str:
    return (
        f'<circle cx="22.5" cy="22.5" r="18" fill="{{fill}}" {_OUTLINE}/>'
        '<circle cx="22.5" cy="22.5" r="12.5" fill="none" stroke="{ink}" opacity=".35"/>'
    )
