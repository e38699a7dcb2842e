"""What a written move may mean: in SAN as many programs write it, in UCI, or as shogi is written.

This knows no position. It turns a text into patterns, of which the first that fits a move counts.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from variants.compiler.forms import Forms
from variants.errors import IllegalMoveError
from variants.kernel.encoding import (
    CASTLING,
    DROP,
    GATE_AT_ROOK,
    GATE_SHIFT,
    GATING,
    PROMOTION,
    TARGET_SHIFT,
    WALL,
    encode,
)
from variants.kernel.records import Tables
from variants.language.regions import square_name
from variants.notation.kernel.patterns import ANY, Pattern
from variants.schema import for_either, places_walls
from variants.text import as_typed, excerpt

_SAN = re.compile(
    r"(?P<piece>\+?[A-Z])?(?:(?P<drop>[@*])|(?P<file>[a-l])??(?P<rank>[0-9]+)?[-x:]?)"
    r"(?P<target>[a-l][0-9]+)(?:=?(?P<promotion>\+?[A-Za-z])|(?P<flip>=\+)|=)?(?P<marks>[ +#!?]*)"
)
# Files count from the right, and ranks from the top: P-76, S*5e, G49-58, Bx22+
_HODGES = re.compile(r"(\+?[A-Z])([0-9]+[a-j]?)?([-x*])([0-9]+[a-j]?)([+=]?)[!?]*")
_CASTLING = {"O-O-O": 0, "O-O": 1}
_NULL_MOVES = ("--", "Z0", "0000", "@@@@")
_LONGEST = 20
# Fairy-Stockfish's letters for pieces that have none here, or another.
_OTHER_LETTERS = {"horse": "H", "dragon-horse": "H", "dragon": "D", "bers": "D", "elephant": "E"}
_OTHER_LETTERS |= {"hen": "H", "janggi-elephant": "E"}
_KNOWN = encode(0, 127, 0) | DROP | CASTLING | PROMOTION | GATING
_PASS = Pattern(encode(0, 0, 127) | DROP, DROP)
_GATED = re.compile(r"(.+)/([A-Za-z])([a-l][0-9]+)?([ +#!?]*)")
_PROMOTED_AND_GATED = re.compile(r"((?:[a-l][0-9]+){2}[a-z+-])([a-z])")
_UCI = re.compile(r"([a-l][0-9]+)([a-l][0-9]+)([a-z-]?)")


class Readings:
    def __init__(self, forms: Forms, tables: Tables) -> None:
        self._forms, self._files, self._ranks = forms, forms.rules.files, forms.rules.ranks
        self._landings: list[list[int]] = tables["sides"]["castling_king_to"].tolist()
        squares = range(self._files * self._ranks)
        self._squares = {square_name(square, self._files): square for square in squares}
        self._named: dict[str, int] = {"": 0}  # the forms that a letter means, as bits
        self._flipped = 0
        for cell in forms.cells[::2]:
            letter, bit = forms.symbols[cell].removesuffix("~"), _bit(cell)
            self._named[letter] = self._named.get(letter, 0) | bit
            if letter[0] == "+":
                self._flipped |= bit
            elif forms.piece(cell).pawn:
                self._named[""] |= bit
        self.has_flips = self._flipped != 0
        self.of = lru_cache(maxsize=1 << 15)(lambda text: tuple(self._read(text)))

    def _read(self, written: str) -> Iterator[Pattern]:
        text = as_typed(written).strip().removesuffix("e.p.")
        rules = self._forms.rules
        if rules.walls and rules.walls.kind == "trail":
            text = text.partition(",")[0]
        uci = _UCI.fullmatch(text)
        if text.rstrip(" +#!?") in (*_NULL_MOVES, "pass", "Pass") or (uci and uci[1] == uci[2]):
            if for_either(rules.passing) or rules.facing_royals or places_walls(rules):
                yield _PASS
                return
            if not uci:
                raise IllegalMoveError(f'"{text}" is a null move, which the rules do not allow')
        if rules.gating and (gated := _GATED.fullmatch(text)):
            yield from self._gated(*gated.groups(""))
        elif rules.gating and uci and uci[3].upper() in self._named.keys() - {""}:
            yield from self._gated_in_uci(*uci.groups())
        elif rules.gating and (both := _PROMOTED_AND_GATED.fullmatch(text)):
            yield from self._gated(both[1].replace("+", "=+"), both[2], "", "")
        else:
            yield from self._read_plain(text, written)

    def _gate(self, letter: str) -> int:
        """The bits of a move that bring in this piece, or of none if there is no such piece."""
        pieces, types = self._forms.rules.pieces, self._forms.types
        kinds = (kind for kind, name in enumerate(types) if pieces[name].letter == letter.lower())
        return next(kinds, 62) + 1 << GATE_SHIFT

    def _gated(self, move: str, letter: str, gate: str, marks: str) -> Iterator[Pattern]:
        """Nf3/H, or O-O/He1. A gate that is not the king's is the rook's."""
        for it in self._read_plain(move + marks, move):
            gated = it._replace(value=it.value | self._gate(letter))
            if it.value & DROP:
                continue
            if it.wing == ANY or gate not in self._squares:
                yield gated
            else:
                yield gated._replace(file=self._squares[gate] % self._files)
                value = gated.value | GATE_AT_ROOK | self._squares[gate] << TARGET_SHIFT
                yield Pattern(_KNOWN, value, wing=it.wing)

    def _gated_in_uci(self, origin: str, target: str, letter: str) -> Iterator[Pattern]:
        """Through the rook's gate, castling is written from the rook to the king."""
        if origin in self._squares and target in self._squares:
            yield from self._gated(origin + target, letter, "", "")
            yield from self._read_plain(origin + target + letter, origin + target + letter)
            squares = encode(self._squares[target], self._squares[origin], 0)
            yield Pattern(_KNOWN | 127, squares | CASTLING | GATE_AT_ROOK | self._gate(letter))

    def _read_plain(self, text: str, written: str) -> Iterator[Pattern]:
        if text.endswith("-") and _UCI.fullmatch(text):
            plain = (it for it in self._read_plain(text[:-1], written) if it.mask == _KNOWN)
            yield from (it._replace(value=it.value | PROMOTION) for it in islice(plain, 1))
            return
        if (wing := _CASTLING.get(text.rstrip(" +#!?").upper().replace("0", "O"))) is not None:
            yield Pattern(CASTLING | GATING, CASTLING, wing=wing)
            return
        match = _SAN.fullmatch(self._from_hodges(text)) if len(text) <= _LONGEST else None
        if not match:
            raise IllegalMoveError(
                f'"{excerpt(written, 20)}" is not a move in SAN, such as Nf3, exd5 or O-O'
            )
        piece = match["piece"] or ""
        if piece not in self._named and piece not in self._also_named:
            known = " ".join(filter(None, self._named))
            raise IllegalMoveError(f'"{written}" names no piece of these rules. They have {known}')
        file = ord(match["file"]) - ord("a") if match["file"] else ANY
        rank = int(match["rank"]) - 1 if match["rank"] else ANY
        if match["target"] in self._squares and (match["rank"] is None or 0 <= rank < self._ranks):
            target = self._squares[match["target"]]
            if places_walls(self._forms.rules) and not (piece or match["promotion"]):
                yield Pattern(encode(0, 127, 127) | DROP, encode(0, target, WALL) | DROP)
            yield from self._patterns(match, file, rank, target)

    def _patterns(self, match: re.Match[str], file: int, rank: int, to: int) -> Iterator[Pattern]:
        piece, promotion = match["piece"] or "", (match["promotion"] or "").upper()
        value = to << TARGET_SHIFT | DROP * bool(match["drop"])
        plain = Pattern(_KNOWN, value, file, rank, self._named.get(piece, 0))
        # A piece turns over into one thing only, whatever letter is given to that.
        arrivals = self._named.get(promotion, 0) | self._flipped if promotion else self._flipped
        may_flip = self.has_flips and match["marks"].startswith("+")

        def promoting(pattern: Pattern) -> Pattern:
            return pattern._replace(value=value | PROMOTION, arrivals=arrivals)

        is_uci = not piece and ANY not in (file, rank)
        if is_uci:
            found = [plain._replace(movers=ANY)]
        elif not piece and file == ANY:  # a pawn's capture always says where it comes from
            quiet = plain._replace(may_capture=False)
            found = [quiet._replace(file=to % self._files), quiet]
        else:
            found = [plain, plain._replace(movers=self._also_named.get(piece, 0))]
        found = [pattern for pattern in found if pattern.movers]

        if promotion or match["flip"]:
            yield from map(promoting, found)
        elif is_uci:
            yield from [promoting(found[0])] * may_flip + found
            yield Pattern(_KNOWN, value | CASTLING, file, rank)  # onto the rook
            for landings in self._landings:
                if landings.count(to) == 1:
                    yield Pattern(CASTLING | GATING, CASTLING, file, rank, wing=landings.index(to))
                    break
        else:
            yield from found + [*map(promoting, found)] * may_flip

    @cached_property
    def _also_named(self) -> dict[str, int]:
        """Other programs name a flipped piece by what it became: a tokin is a gold."""
        forms, pieces, named = self._forms, self._forms.rules.pieces, Counter[str]()
        for cell in forms.cells[::2]:
            form, piece = forms.form(cell), forms.piece(cell)
            usual = _OTHER_LETTERS.get(form.name)
            letters = [usual] if usual not in self._named else []
            if form.flipped_from:
                alike = [it.letter for it in pieces.values() if it.moves == piece.moves]
                imported = re.findall(r"^piece-(.)$", form.name)
                letters += [piece.letter] if piece.letter else imported or alike
            for letter in filter(None, letters):
                named[letter.upper()] |= _bit(cell)
        return dict(named)

    def _from_hodges(self, text: str) -> str:
        if not (match := _HODGES.fullmatch(text)):
            return text
        piece, origin, kind, target, suffix = match.groups("")
        names = self._hodges_squares
        if origin not in names or target not in names:
            return text
        return f"{piece}{names[origin]}{kind}{names[target]}{'=+' * (suffix == '+')}"

    @cached_property
    def _hodges_squares(self) -> dict[str, str]:
        names = {"": ""}
        for name, square in self._squares.items():
            file, rank = self._files - square % self._files, self._ranks - square // self._files
            names[f"{file}{rank}"] = names[f"{file}{chr(ord('a') + rank - 1)}"] = name
        return names


def _bit(cell: int) -> int:
    """Of its form, in a signed 64-bit set."""
    return 1 << (cell >> 1) if cell >> 1 < 63 else -(1 << 63)
