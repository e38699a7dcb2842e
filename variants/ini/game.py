"""What every part of the translation needs: the start, the pieces that can occur, their names."""

import re
from collections.abc import Callable
from typing import TypeVar

from variants.ini import dialect, start
from variants.ini.definition import Definition
from variants.ini.keys import KINDS, mobility_key
from variants.ini.values import Squares
from variants.language import regions
from variants.language.betza import Step
from variants.schema import BLACK, WHITE, BySide, Region

BOTH = (WHITE, BLACK)
T = TypeVar("T")


def by_side(value: Callable[[int], T]) -> T | BySide[T]:
    white, black = value(WHITE), value(BLACK)
    return white if white == black else BySide(white=white, black=black)


class Game:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.kinds = [kind for kind in KINDS if kind in definition.letters]
        self.steps = {kind: self._read_steps(kind) for kind in self.kinds}
        self.start = start.read(definition)
        self.has_hands: bool = definition["pieceDrops"] or definition["seirawanGating"]
        self.has_endless_hands: bool = definition["freeDrops"] and self.has_hands
        self.armies = self._armies()  # by side: every kind that it can come to own
        self.present = [kind for kind in self.kinds if any(kind in it for it in self.armies)]
        self.castles_dropped = definition["castlingDroppedPiece"] and definition["pieceDrops"]
        self.can_castle: bool = bool(self.start.castlers) or self.castles_dropped

    def name(self, kind: str) -> str:
        """What the piece is called in our language."""
        letter = self.definition.letters[kind]
        if kind == "commoner" and letter == "k" and "king" not in self.kinds:
            return "king"
        if kind.startswith("customPiece"):
            is_pawn = any(kind in self.definition.of("promotionPawnTypes", s) for s in BOTH)
            plain = is_pawn and letter == "p" and "pawn" not in self.kinds
            return "pawn" if plain else f"piece-{letter}"
        return re.sub("[A-Z]", lambda capital: "-" + capital[0].lower(), kind)

    def names(self, kinds: list[str]) -> list[str]:
        return [self.name(kind) for kind in kinds]

    def region(self, squares: Callable[[int], Squares]) -> Region | BySide[Region]:
        """The words for each side's squares: one region if they mirror each other."""
        files, ranks = self.definition["maxFile"], self.definition["maxRank"]
        white, black = (squares(side) & self.definition.board for side in BOTH)

        def spell(members: Squares) -> Region:
            return regions.spell((y * files + x for x, y in members), files, ranks)

        if black != {(x, ranks - 1 - y) for x, y in white}:
            return BySide(white=spell(white), black=spell(black))
        return "last rank" if ranks > 1 and spell(white) == f"rank {ranks}" else spell(white)

    def mobility(self, kind: str, side: int) -> Squares:
        board = self.definition.board
        return board.intersection(self.definition[mobility_key(kind, side)] or board)

    def promotes(self, kind: str, side: int) -> bool:
        """Whether it promotes as a pawn does. The kind `pawn` does, whatever the keys say."""
        listed = kind in self.definition.of("promotionPawnTypes", side)
        return kind == "pawn" or (listed and kind != "king")

    def choices(self, kind: str, side: int) -> list[str]:
        if not self.promotes(kind, side):
            return []
        return self.definition.kinds("promotionPieceTypes", side)[::-1]

    def flips_to(self, kind: str) -> str | None:
        target: str | None = self.definition["promotedPieceType"].get(kind)
        if target is not None and target not in self.kinds:
            raise self.definition.error(
                f"{kind} promotes to {target}, which is no longer in the game. "
                f"Write `promotedPieceType = {self.definition.letters[kind]}:-`, or name another",
                *("promotedPieceType", target),
            )
        return target

    def _read_steps(self, kind: str) -> frozenset[Step]:
        try:
            return dialect.read(self.definition.moves[kind])
        except ValueError as problem:
            raise self.definition.error(str(problem), kind) from None

    def _armies(self) -> list[set[str]]:
        armies = [{kind for kind in self.kinds if self.start.count(side, kind)} for side in BOTH]
        if self.has_endless_hands:
            return [set(self.kinds) for _ in BOTH]
        to_hand = self.definition["capturesToHand"] and self.has_hands
        for _ in range(2 * len(self.kinds)):
            for side, army in enumerate(armies):
                for kind in list(army):
                    army.update(filter(None, [*self.choices(kind, side), self.flips_to(kind)]))
                if to_hand:
                    army.update(armies[1 - side] - {"king"})
                if to_hand or self.definition["pieceDemotion"]:
                    army.update(kind for kind in self.kinds if self.flips_to(kind) in army)
        return armies
