"""Where the men of a table can stand, and the symmetries that make it smaller."""

from functools import cache
from itertools import product

import numpy as np

from azrun.kernel.jit import Records
from azrun.search.tablebase.kernel.records import CELL_BITS, TABLE
from azrun.search.tablebase.material import Men
from variants import Variant
from variants.compiler.movement import Reach
from variants.kernel.records import PathKind, Record
from variants.kernel.squares import Squares, mask, members, pack, unpack

View = tuple[int, ...]  # each square's image


def directory_of(variant: Variant, tables: list[Men]) -> Records:
    layout, directory, start = _Layout(variant), np.zeros(len(tables), TABLE), 0
    for table, men in zip(directory, tables, strict=True):
        layout.fill(table, men)
        table["start"], start = start, start + 2 * table["size"]
    return directory


class _Layout:
    def __init__(self, variant: Variant) -> None:
        self._variant, self._forms = variant, variant.forms
        self._squares = range(variant.rules.files * variant.rules.ranks)
        self._views = _views(variant)
        self._standing, self._origins = cache(self._find_standing), cache(self._find_origins)
        self._is_alike = cache(self._compare)

    def fill(self, table: Record, men: Men) -> None:
        count, squares = len(men), len(self._squares)
        table["men"], table["cells"][:count], table["size"] = count, men, 1
        table["material"] = sum(it << CELL_BITS * place for place, it in enumerate(men[::-1]))
        table["strides"][:count] = [squares**power for power in reversed(range(count))]
        for man, cell in enumerate(men):
            table["standing"][man] = pack(self._standing(cell))
            table["origins"][man, :squares] = [pack(it) for it in self._origins(cell)]
        if men:
            table["size"] = self._fill_homes(table, men) * table["strides"][0]

    def _fill_homes(self, table: Record, men: Men) -> int:
        cells = set(men)
        for _ in self._forms.cells:
            cells |= {promoted for cell in cells for promoted in self._forms.promotions(cell)}
        views = [view for view in self._views if all(self._is_alike(it, view) for it in cells)]
        homes = sorted({min(view[square] for view in views) for square in self._squares})
        table["homes"][: len(homes)], table["home_squares"] = homes, pack(mask(homes))
        for square in self._squares:
            view = min(views, key=lambda it: it[square])  # for a home, the first: no change
            table["home_number"][square] = homes.index(view[square])
            table["homewards"][square, : len(view)] = view
            table["outwards"][square, : len(view)] = np.argsort(view)
            table["images"][square] = pack(mask(it[square] for it in views))
        return len(homes)

    def _arrivals(self, cell: int, origin: int, targets: Squares) -> tuple[Squares, Squares]:
        """Those of the targets where it can arrive as it is, and those where it can promote."""
        row = self._variant.tables["cells"][cell]
        zone = unpack(row["promotion_zone"])
        promoting = targets if row["flips"] and zone >> origin & 1 else targets & zone
        staying = targets & ~promoting if row["must_promote"] else targets
        return staying & unpack(row["livable"]), promoting

    def _find_standing(self, cell: int) -> Squares:
        """Where it starts, and where some move or promotion could put it."""
        forms, start = self._forms, self._variant.fens.start["cells"].tolist()
        standing = mask(square for square, it in enumerate(start) if it and forms.moved(it) == cell)
        for other in forms.cells:
            stays, promotes = forms.moved(other) == cell, cell in forms.promotions(other)
            for origin, reach in enumerate(forms.reaches(other) if stays or promotes else []):
                staying, promoting = self._arrivals(other, origin, reach.targets)
                standing |= staying * stays | promoting * promotes
        return standing

    def _find_origins(self, cell: int) -> list[Squares]:
        origins = [0 for _ in self._squares]
        for origin, reach in enumerate(self._forms.reaches(cell)):
            for target in members(self._arrivals(cell, origin, reach.steps)[0]):
                origins[target] |= 1 << origin
        return origins

    def _compare(self, cell: int, view: View) -> bool:
        """Whether all that the rules say of a piece looks the same through `view`."""
        tables, reaches, same = self._variant.tables, self._forms.reaches(cell), self._views[0]
        regions = [unpack(tables["cells"][cell][it]) for it in _REGIONS] + [self._standing(cell)]
        if any(it.exposed for it in reaches):
            regions.append(unpack(tables["sides"][cell & 1]["en_passant"]))
        return all(_seen(it, view) == it for it in regions) and all(
            _moves_seen(reach, view) == _moves_seen(reaches[view[square]], same)
            for square, reach in enumerate(reaches)
        )


_REGIONS = ("region", "livable", "promotion_zone", "goal")


def _views(variant: Variant) -> list[View]:
    """The board's reflections and rotations, of which the first changes nothing."""
    rules = variant.rules
    grid = np.arange(rules.files * rules.ranks).reshape(rules.ranks, rules.files)
    grids = [grid, grid.T] if rules.files == rules.ranks and not rules.row else [grid]
    return [
        tuple(it[::along, ::across].ravel().tolist())
        for it, along, across in product(grids, (1, -1), (1, -1))
    ]


def _seen(squares: Squares, view: View) -> Squares:
    return mask(view[square] for square in members(squares))


def _moves_seen(reach: Reach, view: View) -> object:
    sets = reach.quiet, reach.captures, reach.en_passant, reach.threats, reach.steps, reach.exposed
    paths = set()
    for low, high, *manner in reach.paths.values():
        parts = [(low, high)] if manner[0] == PathKind.LAME else [(0, low), (0, high)]
        paths |= {(_seen(way, view), _seen(to, view), *manner) for way, to in parts if to}
    return [_seen(it, view) for it in sets], paths
