"""Shuffled start positions.

The pieces of a back rank change places as in Chess960: those bound to a square colour keep their
colours, and a king stays between the rooks that it may castle with.
"""

import random
from collections import Counter

from variants.compiler.forms import Forms
from variants.compiler.material import light_squares
from variants.errors import VariantError
from variants.kernel.records import Position
from variants.kernel.squares import mask, members, pack, unpack
from variants.notation import castling
from variants.notation.fen import Fens

_ATTEMPTS = 10_000


class Shuffler:
    def __init__(self, forms: Forms, fens: Fens) -> None:
        rules = forms.rules
        self._forms, self._fens, self._mirrored = forms, fens, rules.shuffle == "mirrored"
        self._cells: list[int] = fens.start["cells"].tolist()
        self._castlers = members(unpack(fens.start["castlers"]))
        self._light = light_squares(rules)
        self._bound = {cell for cell in forms.cells if self._keeps_colour(forms, cell)}
        self._squares = [
            [
                square
                for square in range(rank * rules.files, (rank + 1) * rules.files)
                if self._cells[square] and self._cells[square] & 1 == side
            ]
            for side, rank in enumerate((0, rules.ranks - 1))
        ]
        if not any(len(squares) > 1 for squares in self._squares):
            raise VariantError("the back ranks hold nothing to shuffle", key="shuffle")
        if self._mirrored and len(self._squares[0]) != len(self._squares[1]):
            raise VariantError(
                'the back ranks hold different numbers of pieces. Write "independent"',
                key="shuffle",
            )

    def draw(self, seed: int) -> Position:
        """Each allowed start is equally likely."""
        generator = random.Random(seed)
        for _ in range(_ATTEMPTS):
            orders = [generator.sample(range(len(it)), len(it)) for it in self._squares]
            places = {
                square: squares[index]
                for side, squares in enumerate(self._squares)
                for square, index in zip(
                    squares, orders[0 if self._mirrored else side], strict=True
                )
            }
            if self._is_allowed(places):
                position = self._arrange(places)
                if self._fens.is_playable(position) and castling.reads_back(self._forms, position):
                    return position
        return self._fens.start.copy()

    def _keeps_colour(self, forms: Forms, cell: int) -> bool:
        return not any(
            reach.targets & (~self._light if self._light >> square & 1 else self._light)
            for square, reach in enumerate(forms.reaches(cell))
        )

    def _is_allowed(self, places: dict[int, int]) -> bool:
        bound = [square for square in places if self._cells[square] in self._bound]
        before = Counter((self._cells[s], self._light >> s & 1) for s in bound)
        if before != Counter((self._cells[s], self._light >> places[s] & 1) for s in bound):
            return False
        castlers = [places.get(square, square) for square in self._castlers]
        return castlers == sorted(castlers)

    def _arrange(self, places: dict[int, int]) -> Position:
        position, cells = self._fens.start.copy(), self._cells.copy()
        for square, place in places.items():
            cells[place] = self._cells[square]
        self._fens.place(position, cells)
        position["castlers"] = pack(mask(places.get(square, square) for square in self._castlers))
        position["castling_king"] = [places.get(s, s) for s in position["castling_king"].tolist()]
        return position
