"""Moves, and their spelling in UCI and SAN."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from variants.compiler.forms import Form, Forms
from variants.errors import AmbiguousMoveError
from variants.kernel import encoding
from variants.kernel.encoding import CASTLING, DROP, GATE_AT_ROOK, GATING, PROMOTION
from variants.kernel.records import Tables
from variants.language.regions import square_name
from variants.notation.kernel.patterns import captures, fits
from variants.notation.readings import Readings
from variants.schema import for_side

_TARGET = 127 << encoding.TARGET_SHIFT
_CASTLING = ("O-O-O", "O-O")
PASS = "--"


@dataclass(frozen=True, slots=True)
class Move:
    """A legal move. A square is `rank * files + file`; pieces go by their names in the rules."""

    from_square: int
    to_square: int
    promotion: str | None
    drop: str | None
    _uci: str
    code: int = field(compare=False)  # the kernel's
    gating: str | None = None  # the piece that enters behind it

    @property
    def is_pass(self) -> bool:
        return encoding.is_pass(self.code)

    @property
    def is_wall(self) -> bool:
        """Whether it puts a wall on `to_square`, after the same side's move."""
        return encoding.is_wall(self.code)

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
        self._letters = [symbol.upper().removesuffix("~") for symbol in forms.symbols]
        self.prefixes = [
            "" if not letter or (forms.piece(cell).pawn and letter[0] != "+") else letter
            for cell, letter in enumerate(self._letters)
        ]
        self.readings = Readings(forms, tables)
        pieces = forms.rules.pieces.values()
        self._choices = {
            it for p in pieces for side in range(2) for it in for_side(p.promotes_to, side)
        }

    def move(self, code: int) -> Move:
        return self._moves.get(code) or self._moves.setdefault(code, self._describe(code))

    def owns(self, move: Move) -> bool:
        return self._moves.get(move.code) is move

    def parse_uci(self, uci: str, legal: Sequence[int]) -> int | None:
        """Castling is also understood as the king's move to its rook, and any pass as 0000."""
        if (last := self._last_codes.get(uci)) in legal:
            return last
        for code in legal:
            if self.move(code).uci() == uci:
                self._last_codes[uci] = code
                return code
        return next((code for code in legal if self._also_reads(uci, code)), None)

    def _also_reads(self, uci: str, code: int) -> bool:
        move = self.move(code)
        if move.is_pass:
            return bool(re.fullmatch(r"0000|([a-l][0-9]+)\1", uci))
        if move.is_wall:  # Fairy-Stockfish writes where the piece arrived first
            return bool(re.fullmatch(f"[a-l][0-9]+{self._names[move.to_square]}", uci))
        if code & CASTLING and not code & GATE_AT_ROOK:
            return uci == self._squares(code) + self._gated_letter(code).lower()
        return uci == move.uci().partition(",")[0]

    def san(self, code: int, legal: Sequence[int], cells: Sequence[int]) -> str:
        """Without the mark for check."""
        origin = encoding.origin_of(code)
        prefix, shared = self.prefixes[cells[origin]], code & _TARGET
        rivals = [
            encoding.origin_of(other)
            for other in legal
            if other & _TARGET == shared
            and not other & (CASTLING | DROP)
            and encoding.origin_of(other) != origin
            and self.prefixes[cells[encoding.origin_of(other)]] == prefix
        ]
        files, takes = self._files, captures(code, cells)
        if not rivals:
            return self.spell(code, cells[origin], takes)
        on_file = any(rival % files == origin % files for rival in rivals)
        on_rank = any(rival // files == origin // files for rival in rivals)
        return self.spell(code, cells[origin], takes, (on_file, on_rank))

    def spell(
        self, code: int, mover: int, takes: bool, rivals: tuple[bool, bool] | None = None
    ) -> str:
        """SAN without marks. `rivals`, if any, says whether one is on its file, and on its rank."""
        origin, target = encoding.origin_of(code), encoding.target_of(code)
        gating = f"/{self._gated_letter(code)}" if code & GATING else ""
        if code & CASTLING:
            gate = self._names[target if code & GATE_AT_ROOK else origin]
            return _CASTLING[target > origin] + (gating and gating + gate)
        if code & DROP:
            return PASS if encoding.is_pass(code) else self.move(code).uci()
        prefix, name = self.prefixes[mover], self._names[origin]
        if rivals is None:
            hint = name[0] if takes and not prefix else ""
        elif not rivals[0]:
            hint = name[0]
        else:
            hint = name[1:] if prefix and not rivals[1] else name
        promotion = "=" + self._letters[encoding.cell_of(code)] if code & PROMOTION else ""
        return prefix + hint + "x" * takes + self._names[target] + promotion + gating

    def parse_san(self, san: str, legal: Sequence[int], cells: Sequence[int]) -> int | None:
        for pattern in self.readings.of(san):
            mask, value = pattern.mask, pattern.value
            near = (code for code in legal if code & mask == value)
            found = [code for code in near if fits(pattern, code, cells, self._files)]
            if len(found) > 1:
                choices = " or ".join(self.san(code, legal, cells) for code in found)
                raise AmbiguousMoveError(f'"{san}" could be {choices}')
            if found:
                return found[0]
        return None

    def flipping(self, code: int, legal: Sequence[int]) -> int | None:
        """The move that differs from this one only in turning the piece over."""
        squares = encoding.encode(127, 127, 0) | DROP | CASTLING
        same = (it for it in legal if not (it ^ code) & squares and it != code)
        return next((it for it in same if self.move(it).uci().endswith("+")), None)

    def _squares(self, code: int) -> str:
        return self._names[encoding.origin_of(code)] + self._names[encoding.target_of(code)]

    def _gated_letter(self, code: int) -> str:
        kind = encoding.gated_type(code)
        return "" if kind < 0 else self._letters[self._forms.cell(Form(self._forms.types[kind]), 0)]

    def _describe(self, code: int) -> Move:
        """As Fairy-Stockfish spells it, wherever a decision of ours is a whole move of its."""
        move, walls = self._describe_plain(code & ~GATING), self._forms.rules.walls
        if move.is_pass:
            return move
        origin, target = (
            self._names[encoding.origin_of(code)],
            self._names[encoding.target_of(code)],
        )
        if code & GATING:
            uci = target + origin if code & GATE_AT_ROOK else move.uci()
            gating = self._forms.types[encoding.gated_type(code)]
            return replace(
                move, _uci=uci + self._gated_letter(code).lower(), code=code, gating=gating
            )
        if walls and walls.kind == "trail" and not code & DROP:
            return replace(move, _uci=f"{move.uci()},{self._names[move.to_square]}{origin}")
        return move

    def _describe_plain(self, code: int) -> Move:
        origin, target = encoding.origin_of(code), encoding.target_of(code)
        cell = encoding.cell_of(code)
        form, letter = self._forms.form(cell), self._letters[cell]
        if encoding.is_pass(code):
            uci = self._squares(code) if origin == target else "0000"
            return Move(target, target, None, None, uci, code)
        if code & DROP:
            uci = f"{letter}@{self._names[target]}"
            return Move(origin, target, None, form.name or None, uci, code)
        if code & PROMOTION:
            turns_back = self._forms.piece(cell).flips_back and form.name not in self._choices
            mark = "+" if form.flipped_from else "-" if turns_back else letter.lower()
            return Move(origin, target, form.name, None, self._squares(code) + mark, code)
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
