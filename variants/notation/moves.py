"""Moves, and their spelling in UCI and SAN."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from variants.compiler.forms import Forms
from variants.errors import AmbiguousMoveError, IllegalMoveError
from variants.kernel import encoding
from variants.kernel.encoding import CASTLING, DROP, EN_PASSANT, PROMOTION
from variants.kernel.records import Tables
from variants.language.regions import square_name
from variants.schema import for_side
from variants.text import as_typed, excerpt

_SAN = re.compile(
    r"(?P<piece>\+?[A-Z])?(?:(?P<drop>@)|(?P<file>[a-l])??(?P<rank>[0-9]+)?[-x:]?)"
    r"(?P<target>[a-l][0-9]+)(?:=?(?P<promotion>\+?[A-Za-z]))?"
)
_LONGEST_SAN = 20
_TARGET = 127 << encoding.TARGET_SHIFT
_CASTLING = ("O-O-O", "O-O")


@dataclass(frozen=True, slots=True)
class Move:
    """A legal move. A square is `rank * files + file`; pieces go by their names in the rules."""

    from_square: int
    to_square: int
    promotion: str | None
    drop: str | None
    _uci: str
    code: int = field(compare=False)  # the kernel's

    def uci(self) -> str:
        return self._uci

    def __str__(self) -> str:
        return self._uci

    def __repr__(self) -> str:
        return f"<Move {self._uci}>"


class Notation:
    """Spells the moves of one variant. `cells` is the board before the move."""

    def __init__(self, forms: Forms, tables: Tables) -> None:
        self._forms, self._tables, self._files = forms, tables, forms.rules.files
        self._moves: dict[int, Move] = {}
        self._last_codes: dict[str, int] = {}  # what each UCI text last stood for
        squares = range(forms.rules.files * forms.rules.ranks)
        self._names = [square_name(square, self._files) for square in squares]
        self._targets = {it: at << encoding.TARGET_SHIFT for at, it in enumerate(self._names)}
        self._letters = [symbol.upper().removesuffix("~") for symbol in forms.symbols]
        self._prefixes = [
            "" if not letter or (forms.piece(cell).pawn and letter[0] != "+") else letter
            for cell, letter in enumerate(self._letters)
        ]

    def move(self, code: int) -> Move:
        return self._moves.get(code) or self._moves.setdefault(code, self._describe(code))

    def owns(self, move: Move) -> bool:
        return self._moves.get(move.code) is move

    def parse_uci(self, uci: str, legal: Sequence[int]) -> int | None:
        """Castling is also understood as the king's move to its rook."""
        if (last := self._last_codes.get(uci)) in legal:
            return last
        for code in legal:
            if self.move(code).uci() == uci:
                self._last_codes[uci] = code
                return code
        return next((c for c in legal if c & CASTLING and self._squares(c) == uci), None)

    def san(self, code: int, legal: Sequence[int], cells: Sequence[int]) -> str:
        """Without the mark for check."""
        origin, target = encoding.origin_of(code), encoding.target_of(code)
        if code & CASTLING:
            return _CASTLING[target > origin]
        if code & DROP:
            return self.move(code).uci()
        prefix, name = self._prefixes[cells[origin]], self._names[origin]
        shared = code & _TARGET
        rivals = [
            self._names[encoding.origin_of(other)]
            for other in legal
            if other & _TARGET == shared
            and other != code
            and not other & (CASTLING | DROP)
            and encoding.origin_of(other) != origin
            and self._prefixes[cells[encoding.origin_of(other)]] == prefix
        ]
        captures = bool(cells[target] or code & EN_PASSANT)
        if not rivals:
            hint = name[0] if captures and not prefix else ""
        elif all(rival[0] != name[0] for rival in rivals):
            hint = name[0]
        else:
            hint = name[1:] if prefix and all(rival[1:] != name[1:] for rival in rivals) else name
        promotion = "=" + self._letters[encoding.cell_of(code)] if code & PROMOTION else ""
        return prefix + hint + "x" * captures + self._names[target] + promotion

    def parse_san(self, san: str, legal: Sequence[int], cells: Sequence[int]) -> int | None:
        text = as_typed(san).strip().removesuffix("e.p.").rstrip(" +#!?")
        if text.upper().replace("0", "O") in _CASTLING:
            spelt = text.upper().replace("0", "O")
            castles = (code for code in legal if code & CASTLING)
            return next((c for c in castles if self.san(c, legal, cells) == spelt), None)
        match = _SAN.fullmatch(text) if len(text) <= _LONGEST_SAN else None
        if not match:
            raise IllegalMoveError(
                f'"{excerpt(san, 20)}" is not a move in SAN, such as Nf3, exd5 or O-O'
            )
        if match["piece"] and match["piece"] not in self._letters:
            known = " ".join(dict.fromkeys(filter(None, self._letters)))
            raise IllegalMoveError(f'"{san}" names no piece of these rules. They have {known}')
        target = self._targets.get(match["target"])
        found = [it for it in legal if it & _TARGET == target and self._fits(it, match, cells)]
        if len(found) > 1 and not match["piece"] and not match["file"]:
            straight = [code for code in found if self._squares(code)[0] == match["target"][0]]
            found = straight or found
        if len(found) > 1:
            choices = " or ".join(self.san(code, legal, cells) for code in found)
            raise AmbiguousMoveError(f'"{san}" could be {choices}')
        return found[0] if found else None

    def _fits(self, code: int, match: re.Match[str], cells: Sequence[int]) -> bool:
        if code & CASTLING or bool(code & DROP) != bool(match["drop"]):
            return False
        origin, arriving = encoding.origin_of(code), encoding.cell_of(code)
        mover, name = arriving if code & DROP else cells[origin], self._names[origin]
        if (match["piece"] or "") not in (self._prefixes[mover], self._letters[mover]):
            return False
        promotion = self._letters[arriving] if code & PROMOTION else ""
        captures = bool(cells[encoding.target_of(code)] or code & EN_PASSANT)
        return (
            match["file"] in (None, name[0])
            and match["rank"] in (None, name[1:])
            and (match["promotion"] or "").upper() == promotion
            # A pawn's capture always says where it comes from.
            and not (captures and not (match["piece"] or match["file"]))
        )

    def _squares(self, code: int) -> str:
        return self._names[encoding.origin_of(code)] + self._names[encoding.target_of(code)]

    def _describe(self, code: int) -> Move:
        origin, target = encoding.origin_of(code), encoding.target_of(code)
        cell = encoding.cell_of(code)
        form, letter = self._forms.form(cell), self._letters[cell]
        if code & DROP:
            return Move(origin, target, None, form.name, f"{letter}@{self._names[target]}", code)
        if code & PROMOTION:
            uci = self._squares(code) + ("+" if form.flipped_from else letter.lower())
            return Move(origin, target, form.name, None, uci, code)
        if code & CASTLING:
            return self._describe_castling(code, origin, target, cell)
        return Move(origin, target, None, None, self._squares(code), code)

    def _describe_castling(self, code: int, king: int, rook: int, cell: int) -> Move:
        """The king's own move, unless that could be taken for another move."""
        rules, side = self._forms.rules, cell & 1
        landings = self._tables["sides"][side]["castling_king_to"].tolist()
        king_to = landings[int(rook > king)]
        steps, threats = (landings[0] == landings[1]) << king_to, 0  # both wings would read alike
        for other in self._forms.cells:
            if self._forms.moved(other) == cell:
                steps |= self._forms.reaches(other)[king].targets
                threats |= self._forms.reaches(other)[king].threats
        if rules.castling_notation == "king-move" and not (steps | 1 << king) >> king_to & 1:
            return Move(king, king_to, None, None, self._names[king] + self._names[king_to], code)
        if for_side(rules.self_capture, side) and threats >> rook & 1:
            return Move(king, rook, None, None, _CASTLING[rook > king], code)
        return Move(king, rook, None, None, self._squares(code), code)
