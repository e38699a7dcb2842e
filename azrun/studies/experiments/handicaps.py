"""Starts with unequal material that is thought to be about even.

A start is the variant's own, shuffled. A piece that it lacks takes another's place on both sides.
Then one side loses the piece in question, and both lose whatever about makes up for that.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from analysis.measures.worth import ARMY, UNIT
from azrun.errors import StudyError
from azrun.measuring.dealt import Deal
from azrun.seeds import Key, seed_for
from azrun.studies.experiments.editing import with_cells
from variants import Variant
from variants.compiler.forms import Form
from variants.kernel.records import Position
from variants.kernel.squares import unpack
from variants.schema import Rules

_SPREAD = 1.0  # of the expected lead, in log-odds
_FIRST_GUESS = 0.4  # of the unit, in log-odds
_UNITS_ALONE = 0.15  # the share of starts that differ by units alone, and calibrate the rest
_SECOND_NEWCOMER = 0.3  # the chance that another absent piece joins, to be set against the first
_MOST_UNITS, _MOST_ARMY_UNITS = 3, 5
_OFFSETS = (2, 5, 3, 0.5)  # the odds that the other side loses no piece, one, two or three
_TRIES, _ATTEMPTS = 30, 100  # of removals from one start, and of starts

Men = dict[int, int]  # by square, an index among the kinds


@dataclass(frozen=True, eq=False)
class Handicaps:
    """A dealer. Items go in pairs that differ only in who moves first."""

    variant: Variant
    rules: tuple[Rules, Rules]  # by the side that moves first
    kinds: Sequence[str]  # beginning with the unit
    asked: Sequence[str]
    armies: bool
    worth: Sequence[float]  # in log-odds, by advantage

    def __call__(self, key: Key, item: int) -> Deal:
        (position, surplus), first = _start(self, seed_for(*key, "deal", item // 2)), item % 2
        position["turn"] = first
        fen = self.variant.fens.format(position)
        return Deal([1, 1 - 2 * first, *surplus], self.rules[first], fen)

    def start(self, generator: random.Random) -> tuple[Position, list[int]]:
        is_army = self.armies and (not self.asked or generator.random() < 0.5)
        is_unit = is_army or generator.random() < _UNITS_ALONE
        name = self.kinds[0] if is_unit else generator.choice(self.asked)
        if (found := self.start_for(name, generator, is_army)) is None:
            raise StudyError(f"No start with odds of a {name} can be played.")
        return found

    def start_for(
        self, name: str, generator: random.Random, is_army: bool = False
    ) -> tuple[Position, list[int]] | None:
        """With White's surplus of each kind, over what the variant's own start gives it."""
        kind = self.kinds.index(name)
        for _ in range(_ATTEMPTS):
            start = self.variant.start(generator.getrandbits(63))
            before, position = self._men(start), start
            absent = [it for it in self._absent if it != kind]
            joining = [kind] * (kind in self._absent)
            if kind and absent and generator.random() < _SECOND_NEWCOMER:
                joining.insert(0, generator.choice(absent))
            for it in joining:
                position = self._with_newcomer(position, it, generator)
            men = self._men(position)
            if not any(kind in it.values() for it in men):
                continue
            if (gone := self._removals(before, men, kind, generator, is_army)) is not None:
                position = with_cells(self.variant, position, dict.fromkeys(gone, 0))
                if self._is_playable(position):
                    return position, self._surplus(before, men, gone)
        return None

    def _removals(
        self, before: list[Men], men: list[Men], kind: int, generator: random.Random, is_army: bool
    ) -> list[int] | None:
        """The more even a choice is thought to be, the likelier it is taken."""
        if is_army and generator.random() < 1 / 3:
            return []
        best, nearest = None, math.inf
        for _ in range(_TRIES):
            gone = self._some_men(men, kind, generator, is_army)
            surplus = self._surplus(before, men, gone)
            lead = abs(
                self.worth[ARMY]
                + sum(a * b for a, b in zip(self.worth[UNIT:], surplus, strict=True))
            )
            if surplus[kind] and generator.random() < math.exp(-((lead / _SPREAD) ** 2) / 2):
                return gone
            if surplus[kind] and lead < nearest:
                best, nearest = gone, lead
        return best

    def _some_men(
        self, men: list[Men], kind: int, generator: random.Random, is_army: bool
    ) -> list[int]:
        def some(squares: list[int], count: int) -> list[int]:
            return generator.sample(squares, min(count, len(squares)))

        small = [[at for at, it in own.items() if it in self._small] for own in men]
        pawns = generator.choice(small)
        most = min(_MOST_ARMY_UNITS if is_army else _MOST_UNITS, math.ceil(len(pawns) * 2 / 3))
        gone = some(pawns, generator.randint(0, most))
        if kind:
            side = generator.choice([it for it in range(2) if kind in men[it].values()])
            ours, theirs = ([*men[it].keys() - set(small[it])] for it in (side, 1 - side))
            gone += some([at for at, it in men[side].items() if it == kind], 1)
            gone += some(ours, generator.random() < 0.25)
            gone += some(theirs, generator.choices(range(len(_OFFSETS)), _OFFSETS)[0])
        return sorted(set(gone))

    def _with_newcomer(self, position: Position, kind: int, generator: random.Random) -> Position:
        """On squares that face each other, where it can."""
        variant, changes, facing = self.variant, {}, -1
        for side, own in enumerate(self._men(position)):
            cell = variant.forms.cell(Form(self.kinds[kind]), side)
            room = unpack(variant.tables["cells"][cell]["region"])
            allowed = [at for at in own if room >> at & 1]
            if squares := [at for at in allowed if own[at] not in self._small] or allowed:
                square = facing if facing in squares else generator.choice(squares)
                changes[square], facing = cell, variant.symmetry.black_view[square]
        return with_cells(variant, position, changes)

    def _men(self, position: Position) -> list[Men]:
        found: list[Men] = [{}, {}]
        for square, cell in enumerate(position["cells"].tolist()):
            if cell and (name := self.variant.forms.form(cell).name) in self.kinds:
                found[cell & 1][square] = self.kinds.index(name)
        return found

    def _surplus(self, before: list[Men], men: list[Men], gone: list[int]) -> list[int]:
        found = [0] * len(self.kinds)
        for sign, had, has in zip((1, -1), before, men, strict=True):
            for it in had.values():
                found[it] -= sign
            for square, it in has.items():
                found[it] += sign * (square not in gone)
        return found

    def _is_playable(self, position: Position) -> bool:
        """Whoever moves first."""
        for side in range(2):
            position["turn"] = side
            if not self.variant.fens.is_playable(position):
                return False
        return not self.variant.board(self.variant.fens.format(position)).outcome()

    @cached_property
    def _absent(self) -> list[int]:
        present = {it for own in self._men(self.variant.start()) for it in own.values()}
        return [it for it in range(len(self.kinds)) if it not in present]

    @cached_property
    def _small(self) -> set[int]:
        """The unit, and any other pawns."""
        pieces = self.variant.rules.pieces
        return {0} | {index for index, it in enumerate(self.kinds) if pieces[it].pawn}


@lru_cache(maxsize=1)
def _start(dealer: Handicaps, seed: int) -> tuple[Position, list[int]]:
    """Once for each pair, since it takes half as long as a game of self-play."""
    return dealer.start(random.Random(seed))


def first_guess(variant: Variant, kinds: Sequence[str]) -> list[float]:
    """By mobility on an empty board. It only decides which starts are played first."""
    forms = variant.forms
    mobilities = [
        1 + sum(it.on_empty_board.bit_count() for it in forms.reaches(forms.cell(Form(name), 0)))
        for name in kinds
    ]
    return [
        0,
        0,
        *(_FIRST_GUESS * it / max(mobilities[0], len(forms.reaches(2))) for it in mobilities),
    ]
