"""A start position that is being laid out. Unlike a board, it need not be legal yet."""

import re
from dataclasses import dataclass, replace
from typing import Self

from variants import FenError, Variant
from variants.schema import Rules

_TOKEN = re.compile(r"(\d+)|(\+?[A-Za-z]~?|\*)")


@dataclass(frozen=True)
class Setup:
    rows: list[list[str]]  # of symbols, from rank 1. An empty square has ""
    hands: str
    fields: list[str]  # of the FEN, after the placement

    @classmethod
    def of(cls, rules: Rules) -> Self:
        """A start that does not fit the board is cut or filled."""
        placement, *fields = ("" if rules.start == "empty" else rules.start).split() or [""]
        fields = fields or ["b"] * (rules.first_move == "black")
        board, _, hands = placement.removesuffix("]").partition("[")
        ranks = board.split("/")
        if rules.drops and len(ranks) == rules.ranks + 1:
            hands = ranks.pop()
        rows = [
            [it for gap, piece in _TOKEN.findall(rank) for it in [piece] * int(gap[:3] or 1)]
            for rank in [*reversed(ranks), *[""] * rules.ranks][: rules.ranks]
        ]
        return cls([(row + [""] * rules.files)[: rules.files] for row in rows], hands, fields)

    @property
    def squares(self) -> dict[int, str]:
        return {n: it for n, it in enumerate(it for row in self.rows for it in row) if it}

    def placed(self, symbols: dict[int, str]) -> Self:
        files = len(self.rows[0])
        rows = [
            [symbols.get(rank * files + file, it) for file, it in enumerate(row)]
            for rank, row in enumerate(self.rows)
        ]
        return replace(self, rows=rows)

    def without(self, letter: str) -> Self:
        gone = {n: "" for n, it in self.squares.items() if it.strip("+~").lower() == letter}
        return replace(self.placed(gone), hands=re.sub(f"(?i){letter}", "", self.hands))

    def resized(self, files: int, ranks: int, rules: Rules) -> Self:
        """Ranks come and go in the middle, and files on the right. Royal pieces go last."""
        royal = {it.letter for it in rules.pieces.values() if it.royal}
        pawns = {it.letter for it in rules.pieces.values() if it.pawn}
        rows = [list(row) for row in self.rows]
        while len(rows) > ranks:
            costs = [
                (any(it.lower() in royal for it in row), any(row), abs(2 * n + 1 - len(rows)))
                for n, row in enumerate(rows)
            ]
            del rows[costs.index(min(costs))]
        while len(rows) < ranks:
            rows.insert((len(rows) + 1) // 2, [""] * len(rows[0]))
        while len(rows[0]) > files:
            free = [
                n
                for n, it in enumerate(zip(*rows, strict=True))
                if royal.isdisjoint(map(str.lower, it))
            ]
            for row in rows:
                del row[free[-1] if free else -1]
        for row in rows:
            is_pawns = len(set(row)) == 1 and row[0].lower() in pawns
            row += [row[0] * is_pawns] * (files - len(row))
        return replace(self, rows=rows)

    def fen(self, rights: str | None = None) -> str:
        """An en passant square is dropped, since the pieces have moved."""
        ranks = ("".join(it or "." for it in row) for row in reversed(self.rows))
        placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
        turn, own, _, *rest = [*self.fields, *["w", "-", "-"][len(self.fields) :]]
        hands = f"[{self.hands}]" if self.hands else ""
        return " ".join(
            [placement + hands, turn, (own if rights is None else rights) or "-", "-", *rest]
        )

    @property
    def rights(self) -> str:
        return "".join(it for it in "".join(self.fields[1:2]) if it.isalpha())

    def possible_rights(self, rules: Rules, letters: str) -> str:
        """Those of the castling rights and gates that the pieces stand ready for."""
        if rules.castling is False and not rules.gating:
            return ""
        fens, found = blank(rules).fens, ""
        unwalled = self.placed({n: "" for n, it in self.squares.items() if it == "*"})
        for letter in letters:
            try:
                fens.parse(replace(unwalled, fields=[]).fen(found + letter))
            except FenError:
                continue
            found += letter
        return found


def blank(rules: Rules) -> Variant:
    """The rules on an empty board, which has no faults of position."""
    return Variant("blank", rules.model_copy(update={"start": "empty", "shuffle": "none"}))
