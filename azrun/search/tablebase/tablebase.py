"""The tables of some men, and of all that they can become."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from azrun.errors import StudyError
from azrun.kernel.memory import zeros
from azrun.search.tablebase.kernel import retrograde
from azrun.search.tablebase.kernel.records import SCRATCH, Base
from azrun.search.tablebase.layout import directory_of
from azrun.search.tablebase.material import Men, check_covered, needed_tables, written
from variants import Board, Variant
from variants.kernel import records
from variants.kernel.squares import unpack
from variants.kernel.stepping import boxed
from variants.notation.moves import Move

MOST_BYTES = 4 << 30
_SLICE = 1 << 18  # positions, after which Python can hear a signal


class Tablebase:
    """It knows no move clock, and nobody may castle. Its values are as in `kernel.records`."""

    def __init__(self, variant: Variant, men: Men) -> None:
        self.variant, self.men, self._tables = variant, men, needed_tables(variant, men)
        check_covered(variant, self._tables)
        directory = directory_of(variant, self._tables)
        sizes, kind = 2 * directory["size"], np.dtype(np.int16)
        self.size = int(sizes.sum())
        needed = kind.itemsize * (self.size + sizes.max())
        if needed > MOST_BYTES:
            raise StudyError(
                f"{written(variant, men)} would take {needed / 2**30:.1f} GB on this board, and "
                f"{MOST_BYTES >> 30} GB is the limit. Use fewer men, or fewer that promote."
            )
        values, unknown = zeros(self.size, kind), zeros(int(sizes.max()), kind)
        self._base = Base(directory, values, unknown, np.zeros(1, SCRATCH))
        self._table = directory[-1]

    def fill(self) -> Iterator[tuple[Men, int]]:
        """Now and then it yields the table in hand, and the work done out of twice `size`."""
        base, rules = self._base, boxed(self.variant.tables)
        for number, (men, table) in enumerate(zip(self._tables, base.directory, strict=True)):
            start, size = int(table["start"]), 2 * int(table["size"])
            for index in range(0, size, _SLICE):
                yield men, 2 * start + index
                retrograde.seed(rules, base, number, index, min(index + _SLICE, size))
            plies = 0
            while plies <= table["longest"]:
                yield men, 2 * start + size + size * plies // (int(table["longest"]) + 1)
                retrograde.spread(rules, base, number, plies)
                plies += 1
            values = base.values[start : start + size]
            values[(values < 0) & (base.unknown[:size] != 0)] = 0  # some move never loses

    @property
    def values(self) -> NDArray[np.int16]:
        """With White to move. A row has the first man on one of its homes."""
        start, table = self._table["start"], self._table
        return self._base.values[start : start + table["size"]].reshape(-1, table["strides"][0])

    @property
    def playable(self) -> int:
        """The legal positions with White to move in which the game is not over."""
        return int(self._table["playable"])

    def count(self, chosen: NDArray[np.bool_]) -> int:
        """The positions that some of `values` stand for."""
        images = self._table["images"][self._table["homes"][: len(chosen)]]
        return int(chosen.sum(axis=1) @ [unpack(it).bit_count() for it in images])

    def board(self, index: int) -> Board:
        """At that place of `values`, counted through."""
        squares = self.variant.rules.files * self.variant.rules.ranks
        home, *others = np.unravel_index(index, [squares] * len(self.men))
        cells, position = np.zeros(squares, int), records.new(records.POSITION)
        cells[[self._table["homes"][home], *others]] = self.men
        self.variant.fens.place(position, cells.tolist())
        position["move_number"] = 1
        return Board(self.variant, position)

    def probe(self, board: Board) -> tuple[int, Move]:
        """The value and a best move, where there are moves and the men are among the tables'."""
        scratch = self._base.scratch[0]
        scratch["positions"][0] = board.position
        value = retrograde.probe(boxed(self.variant.tables), self._base)
        return value, self.variant.notation.move(int(scratch["best_move"]))
