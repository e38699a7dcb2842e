"""Castling rights, between the FEN field and the squares of the pieces that hold them."""

from collections.abc import Sequence

from variants.compiler.forms import Forms
from variants.compiler.mechanics import castling_rank
from variants.errors import FenError
from variants.kernel.records import Position, Tables
from variants.kernel.squares import Squares, members, pack, unpack
from variants.schema import WHITE, for_side

_SIDES = ("White", "Black")
_WINGS = ("queenside", "kingside")


def read_rights(
    forms: Forms, tables: Tables, field: str, position: Position, usual: Squares
) -> None:
    """Set the rights. `usual` has the only squares that can hold one, or is empty.

    A side that does not castle under these rules has none, whatever the field says.
    """
    cells, castlers = position["cells"].tolist(), 0
    if field != "-" and not (field.isascii() and field.isalpha()):
        raise FenError(f'"{field}" gives no castling rights. Write letters such as KQkq, or -')
    for side in range(2):
        letters = [letter for letter in field if letter.isalpha() and letter.islower() == side]
        if not letters or not for_side(forms.rules.castling, side):
            continue
        king = _king(forms, cells, side, usual, letters[0])
        wings = set()
        for letter in letters:
            rook = _rook(forms, cells, side, king, letter)
            wing = int(rook > king)
            if wing in wings:
                raise FenError(f'"{field}" gives {_SIDES[side]} two rights on the {_WINGS[wing]}')
            if tables["sides"][side]["castling_king_to"][wing] < 0:
                raise FenError(
                    f'the castling right "{letter}" would take the king or rook off the board. '
                    f"Set `castling_{_WINGS[wing]}_file`, or `castling = false`"
                )
            if usual and not (usual >> king & usual >> rook & 1):
                raise FenError(f'the castling right "{letter}" is for pieces that have moved')
            wings.add(wing)
            castlers |= 1 << king | 1 << rook
        position["castling_king"][side] = king
    position["castlers"] = pack(castlers)


def write_rights(forms: Forms, position: Position) -> str:
    rules, cells, field = forms.rules, position["cells"].tolist(), ""
    by_file = rules.castling_notation == "king-to-rook" and rules.files <= 10  # K is a file beyond
    for side in range(2):
        king = int(position["castling_king"][side])
        own = unpack(position["castlers"]) & unpack(position["pieces"][side])
        for rook in reversed(members(own & ~(1 << king))):
            letter = "k" if rook > king else "q"
            if by_file or rook != _rook(forms, cells, side, king, letter):
                letter = chr(ord("a") + rook % rules.files)
            field += letter.upper() if side == WHITE else letter
    return field or "-"


def reads_back(forms: Forms, position: Position) -> bool:
    """Whether each castling king is the one that a FEN means: of two, that nearer the centre."""
    cells, castlers = position["cells"].tolist(), unpack(position["castlers"])
    return all(
        king == _king(forms, cells, side, 0, "K")
        for side, king in enumerate(position["castling_king"].tolist())
        if castlers & unpack(position["pieces"][side])
    )


def _on_rank(forms: Forms, cells: list[int], side: int, names: Sequence[str]) -> list[int]:
    rules = forms.rules
    rank = castling_rank(rules, side)
    if not 0 <= rank < rules.ranks:
        return []
    return [
        square
        for square in range(rank * rules.files, (rank + 1) * rules.files)
        if cells[square] and cells[square] & 1 == side and forms.form(cells[square]).name in names
    ]


def _king(forms: Forms, cells: list[int], side: int, usual: Squares, letter: str) -> int:
    name = for_side(forms.rules.castling_king, side)
    kings = _on_rank(forms, cells, side, [name])
    if not kings:
        raise FenError(
            f'the castling right "{letter}" needs a {name} on {_SIDES[side]}\'s rank '
            f"{for_side(forms.rules.castling_rank, side)}. Remove the right"
        )
    centre = forms.rules.files // 2
    return min(kings, key=lambda s: (not usual >> s & 1, abs(s % forms.rules.files - centre)))


def _rook(forms: Forms, cells: list[int], side: int, king: int, letter: str) -> int:
    """K and Q are the outermost rook of a wing. Other letters are files."""
    names = for_side(forms.rules.castling_rooks, side)
    rooks = [square for square in _on_rank(forms, cells, side, names) if square != king]
    if letter in "Kk":
        rooks = [square for square in reversed(rooks) if square > king]
    elif letter in "Qq":
        rooks = [square for square in rooks if square < king]
    else:
        rooks = [s for s in rooks if s % forms.rules.files == ord(letter.lower()) - ord("a")]
    if not rooks:
        raise FenError(
            f'the castling right "{letter}" needs a {" or ".join(names) or "rook"} on that side '
            f"of {_SIDES[side]}'s {forms.form(cells[king]).name}. Remove the right"
        )
    return rooks[0]
