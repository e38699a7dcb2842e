"""The shape of a variant's network: which inputs its rules call for, and where each lies."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from azrun.networks.fast.kernel import features
from azrun.networks.fast.kernel.features import STATES
from azrun.networks.fast.kernel.move_features import OTHER_BIASES, OTHER_ROWS, THREATS
from variants import Variant
from variants.kernel import records
from variants.kernel.squares import mask, members, pack, unpack
from variants.language.results import goes_by_points
from variants.schema import for_either, has_hands, has_long_turns, has_walls, places_walls


class Layout(NamedTuple):
    record: records.Record  # a `features.LAYOUT`
    forms: int
    squares: int
    extras: list[tuple[object, ...]]  # a label for each input row that is not a piece
    others: int  # policy rows of passes and walls

    @property
    def inputs(self) -> int:
        return 2 * self.forms * self.squares * STATES + len(self.extras)

    @property
    def policy_rows(self) -> int:
        return self.forms * (2 * self.squares + 3) + self.others

    @property
    def bias_shapes(self) -> dict[str, tuple[int, ...]]:
        """In the order of `azrun.networks.fast.kernel.move_features`."""
        return {
            "captures": (self.forms, self.forms + 2, STATES, 2),
            "safety": (self.forms, THREATS, STATES, STATES),
            "other_biases": (OTHER_BIASES if self.others else 0,),
        }

    @property
    def biases(self) -> int:
        return sum(map(math.prod, self.bias_shapes.values()))


def layout_of(variant: Variant) -> Layout:
    rules, record = variant.rules, records.new(features.LAYOUT)
    record["forms"] = forms = len(variant.forms.forms) - 1
    record["squares"] = squares = rules.files * rules.ranks

    passes = for_either(rules.passing) or bool(rules.facing_royals)
    in_hand = [(name, row) for name in variant.forms.types for row in range(2 * features.HAND_ROWS)]
    near_king = [
        (it, row) for it in variant.forms.forms[1:] for row in range(2 * features.NEAR_ROWS)
    ]
    groups = {
        "bias": range(1),
        "black": range(0 if variant.symmetric else 1),
        "clock": range(features.CLOCK_ROWS if rules.move_clock else 0),
        "castling": range(features.CASTLING_ROWS),
        "castling_wait": range(features.WAIT_ROWS if rules.castling_from_move > 1 else 0),
        "move_number": range(features.MOVE_NUMBER_ROWS if variant.hooks else 0),
        "en_passant": range(squares),
        "checks": range(2 * features.CHECK_ROWS if rules.checks else 0),
        "mobility": range(features.MOBILITY_ROWS),
        "flights": range(2 * features.FLIGHT_ROWS),
        "nearness": near_king,
        "hands": in_hand if has_hands(rules) else [],
        "gaps": range(4 * features.GAPS * squares if rules.row else 0),
    }
    mechanics = {
        "walls": range(squares * has_walls(rules)),
        "arrow": range(squares if rules.walls and rules.walls.kind == "arrow" else 0),
        "gates": range(squares * rules.gating),
        "barred": range(squares if rules.surrounding and rules.surrounding.superko else 0),
        "turn": range(features.TURN_ROWS * has_long_turns(rules)),
        "passes": range(passes),
        "lead": range((2 * features.LEAD_STEPS + 1) * goes_by_points(rules)),
        "leader": range(6 * goes_by_points(rules)),  # by who leads, and whether a pass would end it
        "count": range(features.COUNT_ROWS if rules.counting else 0),
    }
    record["has_mechanics"], groups = any(mechanics.values()), groups | mechanics
    # A new group goes last, so that the samples in a stopped run's replay keep their meaning.
    extras: list[tuple[object, ...]] = []
    for group, rows in groups.items():
        record[group] = 2 * forms * squares * STATES + len(extras) if rows else 0
        extras += [(group, row) for row in rows]

    for index, line in enumerate(_lines(variant.tables, squares) if rules.row else []):
        record["lines"][index], record["line_count"] = pack(mask(line)), index + 1

    record["mirrors"] = variant.symmetry.files
    for side, view in enumerate((np.arange(squares), np.array(variant.symmetry.black_view))):
        file = view % rules.files
        record["views"][side, :, :squares] = view, view + rules.files - 1 - 2 * file
        record["on_the_right"][side, :squares] = 2 * file >= rules.files
        rank, near = view // rules.files, features.NEAR
        across = np.minimum(abs(file - file[:, None]), near)
        ahead = np.clip(rank - rank[:, None], -near, near)
        record["offsets"][side, :squares, :squares] = (ahead + near) * (near + 1) + across
    others = OTHER_ROWS + squares if places_walls(rules) else OTHER_ROWS * passes
    return Layout(record, forms, squares, extras, others)


def _lines(tables: records.Tables, squares: int) -> Iterator[list[int]]:
    """The squares of each possible row."""
    for step, field in zip(tables["row_steps"].tolist(), tables["row_origins"], strict=True):
        origins = members(unpack(field))
        for start in origins:
            line = [start + step * place for place in range(int(tables["row_length"]))]
            if set(line[:-1]) <= set(origins) and line[-1] < squares:
                yield line
