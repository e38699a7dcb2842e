"""What the rules' tables say of the game, of each piece, and of a piece on a square, as numbers.

A trait is about 1 where it holds fully. The generalist is stored by their places, so a new one goes
last, and an old one never changes its meaning.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from variants import Variant
from variants.kernel.records import Ending
from variants.kernel.squares import Squares, unpack

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

_OPEN = 0.7  # the chance that a square on a piece's way is taken to be free
_MOBILITIES = (1.5, 3, 5.5, 9, 15, 24)
_LINES = ((0, 1, 0.35), (0, -1, 0.35), (1, 0, 0.5), (1, 1, 0.5), (1, -1, 0.5))  # with a weight
_SLIGHT = 0.55  # a distance between traits: as of a pawn that may also step sideways
_NEAR = 4  # moves from a promotion or a goal that are told apart


class Traits(NamedTuple):
    game: Numbers  # the first is always 1
    pieces: Numbers  # (forms, traits)
    rough: Numbers  # the same, with a few traits only
    placed: Numbers  # (forms, owners, squares, traits), in the mover's view
    royal: Flags  # by form
    stands: Flags  # (forms, owners, squares): whether the piece is ever there


def hats(values: Any, knots: Any) -> Numbers:
    """Each value as a mix of its two nearest knots."""
    return np.stack([np.interp(values, knots, row) for row in np.eye(len(knots))], axis=-1)


@lru_cache(maxsize=64)
def traits_of(variant: Variant) -> Traits:
    """One row serves both colours, so where their rules differ it has the mean."""
    cells = {cell: _Cell(variant, cell) for cell in variant.forms.cells}
    views = (np.arange(len(variant.symmetry.black_view)), np.argsort(variant.symmetry.black_view))

    def by_form(of_cell: Any) -> Numbers:
        values = np.array([of_cell(it) for it in cells.values()], float)
        return values.reshape(-1, 2, *values.shape[1:])

    def in_view(values: Numbers) -> Numbers:
        owners = [sum(values[:, us ^ it, views[us]] for us in range(2)) / 2 for it in range(2)]
        return np.stack(owners, axis=1)

    goals = [np.any([it.goal for it in cells.values() if it.side == s], axis=0) for s in range(2)]
    return Traits(
        _game(variant, cells),
        by_form(lambda it: it.traits(cells)).mean(axis=1),
        by_form(_Cell.rough).mean(axis=1),
        in_view(by_form(lambda it: it.placed(goals))),
        by_form(lambda it: it.royal).sum(axis=1) > 0,
        in_view(by_form(lambda it: it.stands)) > 0,
    )


def is_near(variant: Variant, parent: Variant) -> bool:
    """Whether it is the same kind of game, in which each piece moves much as its namesake does."""
    ours, theirs = traits_of(variant), traits_of(parent)
    known = {it.name: row for it, row in zip(parent.forms.forms[1:], theirs.pieces, strict=True)}
    gaps = (
        np.linalg.norm(row - known.get(it.name, np.inf))
        for it, row in zip(variant.forms.forms[1:], ours.pieces, strict=True)
    )
    return bool(np.linalg.norm(ours.game - theirs.game) <= _SLIGHT and max(gaps) <= _SLIGHT)


def _game(variant: Variant, cells: dict[int, "_Cell"]) -> Numbers:
    tables, start = variant.tables, variant.fens.start
    sides, squares = tables["sides"], variant.rules.files * variant.rules.ranks

    def gain(ending: Ending) -> float:
        """For its subject, from -1 to 1."""
        return float(tables["scores"][ending, 0] - tables["scores"][ending, 1])

    army = [cells[it].mobility for it in start["cells"].tolist() if it and not cells[it].royal]
    aims_to_lose = max(gain(Ending.CHECKMATE), gain(Ending.EXTINCTION), gain(Ending.BARE_KING), 0)
    is_race = variant.symmetry.black_view[0] == 0
    return np.array(
        [
            1,
            sides["drops"].mean(),
            sides["drops"].mean() * tables["cells"]["flips"].any(),
            sides["must_capture"].mean(),
            aims_to_lose,
            tables["explosions"],
            gain(Ending.CHECKS) * (3 / max(start["checks_left"].max(), 2)) ** 0.5,
            gain(Ending.GOAL) * 0.7,
            is_race or not tables["allow_checks"],
            1 - sides["starts_royal"].mean(),
            np.clip(np.log2(64 / squares), 0, 1.5) * 0.7,
            np.clip(np.log2(squares / 64), 0, 1),
            np.clip(4.2 - np.mean(army or [0]), 0, 2) / 2,
            -min(gain(Ending.STALEMATE), 0) / 2 - min(gain(Ending.BARE_KING), 0) / 2,
            gain(Ending.ROW),
        ],
        float,
    )


class _Cell:
    """One side's form. Its matrices go by origin and target."""

    def __init__(self, variant: Variant, cell: int) -> None:
        self.variant, self.cell, self.side = variant, cell, cell & 1
        self.row, reaches = variant.tables["cells"][cell], variant.forms.reaches(cell)
        self.royal, self.count = bool(self.row["royal_up_to"]), len(reaches)

        def matrix(name: str) -> Flags:
            return self._flags(*(getattr(it, name) for it in reaches))

        rank, file = np.divmod(np.arange(self.count), variant.rules.files)
        self.across = abs(file - file[:, None])
        self.ahead = (rank - rank[:, None]) * (-1 if self.side else 1)
        self.distance = np.maximum(self.across, abs(self.ahead))
        self.targets, self.attacks, self.steps = map(matrix, ("targets", "threats", "steps"))
        self.leaps = matrix("quiet") | matrix("captures")
        self.hops = self.targets & ~matrix("on_empty_board")
        self.power = (2 * self.attacks + self.steps) / 3
        free = np.where(self.leaps, 1, _OPEN ** (self.distance - 1.0) / (1 + self.hops))
        self.mobilities = (self.power * free).sum(axis=1)

        self.goal, self.zone = self._region("goal"), self._region("promotion_zone")
        always_promotes = self.zone & self.row["must_promote"]
        self.stands = self._region("livable") & ~always_promotes
        begins = variant.fens.start["cells"][: self.count] == cell
        if self.row["one_way"] and begins.any():
            self.stands &= (self.ahead[begins] >= 0).any(axis=0)
        self.mobility = float(self.mobilities[self._region("region")].sum()) / self.count

    def traits(self, cells: dict[int, "_Cell"]) -> Numbers:
        row, forms, start = self.row, self.variant.forms, self.variant.fens.start
        side = self.variant.tables["sides"][self.side]
        best = max((cells[it].mobility for it in forms.promotions(self.cell)), default=0)
        in_hand = cells.get(int(side["drop_cells"][row["hand_type"]]), self).mobility
        is_vital = not side["extinct_as_a_whole"] and side["extinct_types"] >> row["type"] & 1
        moves = [
            *self._moves(),
            self.mobility / 8,
            *(0.6 * hats(np.log(self.mobility + 0.1), np.log(_MOBILITIES))),
        ]
        return np.array(
            [
                0.7,
                1.5 * self.royal,
                *np.multiply(moves, 0.3 if self.royal else 1),  # a royal piece is never traded
                0.4 * (best > 0),
                max(best - self.mobility, 0) / 24,
                0.4 * row["flips"],
                0.5 * row["one_way"],
                bool(is_vital and not self.royal) / max(start["counts"][self.side, row["type"]], 1),
                0.7 * self.goal.any(),
                0.5 * row["survives_explosions"],
                (self.mobility - in_hand) / 8 * side["captures_to_hand"],
            ]
        )

    def rough(self) -> Numbers:
        is_straight = (self.across == 0) | (self.ahead == 0)
        kinds = (is_straight, self.across == abs(self.ahead))
        lines = [it & ~self.leaps for it in kinds] + [self.leaps & (self.distance > 1)]
        reaches = [min((self.attacks & it).sum() / self.count / 5, 1) for it in lines]
        return np.array([0.7 * it for it in (1, self.royal, self.row["one_way"], *reaches)])

    def placed(self, goals: list[Flags]) -> Numbers:
        """(squares, traits). `goals` has each side's squares."""
        to_goal = self._nearness(self.goal)
        return np.column_stack(
            [
                (self.mobilities - self.mobility) / 4,
                ~self.targets.any(axis=1),
                self._nearness(self.zone),
                to_goal * self.royal,
                to_goal * (not self.royal),
                *(goals[self.side ^ it] for it in range(2)),
                *((self.attacks & goals[self.side ^ it]).sum(axis=1) / 3 for it in range(2)),
            ]
        )

    def _moves(self) -> list[float]:
        across, ahead, distance = self.across, self.ahead, self.distance
        direct, blockable = ~self.hops, ~self.hops & ~self.leaps

        def share(where: Flags, of: Any = self.power * direct * (0.6 + 0.4 * self.leaps)) -> float:
            return float(of[where].mean()) if where.any() else 0

        def leap(x: int, y: int) -> Flags:
            return np.asarray((across == x) & (ahead == y))

        def line(x: int, y: int) -> Flags:
            return leap(2 * x, 2 * y) | leap(3 * x, 3 * y) | leap(4 * x, 4 * y)

        on_line = (across == 0) | (ahead == 0) | (across == abs(ahead))
        far = (
            self.power * direct * (distance > 2) * (self.leaps | ~on_line) * _OPEN ** (distance - 3)
        )
        return [
            *(weight * share(leap(x, y)) for x, y, weight in _LINES),
            *(1.3 * weight * share(line(x, y), self.power * blockable) for x, y, weight in _LINES),
            0.6 * share(leap(1, 2)),
            0.6 * share(leap(2, 1)),
            0.8 * share(leap(1, -2) | leap(2, -1)),
            0.7 * share(leap(0, 2) | leap(0, -2) | leap(2, 0), self.power * self.leaps),
            0.7 * share(leap(2, 2) | leap(2, -2), self.power * self.leaps),
            min(far.sum() / self.count / 5, 1),
            1.5 * share(on_line & (distance == 2), self.power * self.hops),
            0.5 * (self.attacks ^ self.steps).sum() / max(self.targets.sum(), 1),
            0.5 * share(leap(0, 2), self.steps & ~self.attacks),
        ]

    def _nearness(self, region: Flags) -> Numbers:
        """By the moves that it takes to get there on an empty board."""
        moves, reached = np.where(region, 0.0, np.inf), region
        for count in range(1, 3 * _NEAR):
            reached = reached | (self.steps & reached).any(axis=1)
            moves[reached] = np.minimum(moves[reached], count)
        return np.column_stack([1.5 * 0.75**moves, *(0.7 * (moves == it) for it in range(_NEAR))])

    def _region(self, name: str) -> Flags:
        return np.asarray(self._flags(unpack(self.row[name]))[0])

    def _flags(self, *sets: Squares) -> Flags:
        raw = np.frombuffer(b"".join(it.to_bytes(16, "little") for it in sets), np.uint8)
        return np.unpackbits(raw, bitorder="little").reshape(len(sets), -1)[:, : self.count] > 0
