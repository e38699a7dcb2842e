"""Gates, in the FEN's field for castling: a letter for each file that castling does not imply."""

from variants.compiler.forms import Forms
from variants.compiler.mechanics import castling_rank
from variants.errors import FenError
from variants.kernel.records import Position
from variants.kernel.squares import members, pack, unpack
from variants.schema import BLACK, WHITE, for_side


def read(forms: Forms, field: str, position: Position) -> str:
    """Set the gates, and return the castling rights: K, Q, and rooks that have an unmoved king."""
    rules, rights, gates = forms.rules, "", 0
    for side in range(2):
        letters = [it for it in field if it.isalpha() and it.islower() == side]
        files = [it for it in letters if it not in "KQkq"]
        squares = {it: _square(forms, position, side, it) for it in files}
        names = {it: forms.form(position["cells"][at]).name for it, at in squares.items()}
        rights += "".join(it for it in letters if it not in files)
        king, rooks = for_side(rules.castling_king, side), for_side(rules.castling_rooks, side)
        if len(files) == len(letters) and (
            king in names.values() or not _can_gate(forms, position, side)
        ):
            rights += "".join(it for it in files if names[it] in rooks and names[it] != king)
        gates |= sum(1 << it for it in squares.values())
    position["gates"] = pack(gates)
    return rights or "-" if field.isalpha() else field


def open_behind_castlers(forms: Forms, position: Position) -> None:
    gates = unpack(position["gates"]) | unpack(position["castlers"])
    sides = (side for side in (WHITE, BLACK) if _can_gate(forms, position, side))
    position["gates"] = pack(sum(gates & unpack(position["pieces"][side]) for side in sides))


def write(forms: Forms, rights: str, position: Position) -> str:
    field, files, castlers = "", forms.rules.files, unpack(position["castlers"])
    for side in range(2):
        own = "".join(it for it in rights if it.isalpha() and it.islower() == side)
        gates = unpack(position["gates"]) & unpack(position["pieces"][side])
        if gates and own.strip("KQkq"):  # rights by file: the gates alone tell them
            own = ""
        letters = "".join(
            chr(ord("a") + it % files) for it in members(gates & ~(castlers * bool(own)))
        )
        field += own + (letters if side == BLACK else letters.upper())
    return field or "-"


def _can_gate(forms: Forms, position: Position, side: int) -> bool:
    rules = forms.rules
    is_supplied = for_side(rules.captures_to_hand, side)
    is_supplied |= any(piece.unlimited for piece in rules.pieces.values())
    return bool(is_supplied or position["hands"][side].any())


def _square(forms: Forms, position: Position, side: int, letter: str) -> int:
    rules = forms.rules
    file, rank = ord(letter.lower()) - ord("a"), castling_rank(rules, side)
    square = rank * rules.files + file
    is_on_board = 0 <= file < rules.files and 0 <= rank < rules.ranks
    if not (is_on_board and unpack(position["pieces"][side]) >> square & 1):
        raise FenError(
            f'the gate "{letter}" needs a piece on that file of the back rank. Remove it'
        )
    return square
