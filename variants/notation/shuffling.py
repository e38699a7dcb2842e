"""Shuffled start positions.

The pieces of a back rank change places as in Chess960: those bound to a square colour keep their
colours, and a king stays between the rooks that it may castle with.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import product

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
            if (position := self._in_order(orders)) is not None:
                return position
        return self._fens.start.copy()

    def every(self) -> Iterator[Position]:
        """Each allowed start, once."""
        for orders in product(*(_orders(it, list(range(len(it)))) for it in self._roles())):
            if (position := self._in_order(list(orders))) is not None:
                yield position

    def estimate(self) -> int:
        """About how many `every` gives."""
        roles, generator, allowed = self._roles(), random.Random(0), 0
        for _ in range(_ATTEMPTS):
            orders = [generator.sample(range(len(it)), len(it)) for it in roles]
            allowed += self._is_allowed(self._places(orders))
        swaps = math.prod(math.factorial(n) for it in roles for n in Counter(it).values())
        return round(
            math.prod(math.factorial(len(it)) for it in roles) * allowed / _ATTEMPTS / swaps
        )

    def _roles(self) -> list[list[object]]:
        """For each order that is drawn. Pieces of equal role can change places unnoticed."""
        sides: list[list[object]] = [
            [(self._cells[it], it if it in self._castlers else None) for it in squares]
            for squares in self._squares
        ]
        return [list(zip(*sides, strict=True))] if self._mirrored else sides

    def _places(self, orders: list[list[int]]) -> dict[int, int]:
        return {
            square: squares[index]
            for side, squares in enumerate(self._squares)
            for square, index in zip(squares, orders[0 if self._mirrored else side], strict=True)
        }

    def _in_order(self, orders: list[list[int]]) -> Position | None:
        if self._is_allowed(places := self._places(orders)):
            position = self._arrange(places)
            if self._fens.is_playable(position) and castling.reads_back(self._forms, position):
                return position
        return None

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
        gates = members(unpack(position["gates"]))
        position["gates"] = pack(mask(places.get(square, square) for square in gates))
        position["castling_king"] = [places.get(s, s) for s in position["castling_king"].tolist()]
        return position


def _orders(
    roles: list[object], free: list[int], taken: tuple[int, ...] = ()
) -> Iterator[list[int]]:
    """A place for each role, such that equal roles keep their order."""
    if not free:
        yield list(taken)
        return
    equals = (at for role, at in zip(roles, taken, strict=False) if role == roles[len(taken)])
    after = max(equals, default=-1)
    for place in free:
        if place > after:
            yield from _orders(roles, [it for it in free if it != place], (*taken, place))
