"""The input planes and move planes that a variant's rules call for."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from azrun.kernel.jit import Records
from azrun.networks.resnet.kernel.records import ENCODING, PASSED
from azrun.networks.samples import Samples
from variants import Variant
from variants.compiler.forms import Form
from variants.kernel.encoding import WALL
from variants.kernel.records import Record
from variants.kernel.squares import members, unpack
from variants.language.results import goes_by_points
from variants.schema import (
    for_either,
    for_side,
    has_long_turns,
    has_walls,
    places_walls,
)

Label = tuple[object, ...]
Step = tuple[int, int]  # files and ranks, in the mover's view

_MOST_REPETITIONS = 3
_FLIP = "+"  # a piece that flips has no choice, so all such promotions can share their planes


class Planes(NamedTuple):
    """A plane's label says what it means, whatever the rules. An owner of 0 is the mover."""

    encoding: Records  # one `ENCODING`
    ranks: int
    files: int
    history: int
    cells: range  # that have a plane at each moment of the history
    inputs: list[Label]
    scales: list[float]  # for each input that is one number, what its byte is multiplied by
    moves: list[Label]

    @property
    def squares(self) -> int:
        return self.ranks * self.files

    @property
    def row_bytes(self) -> int:
        return self.history * self.squares + len(self.scales)

    def no_samples(self) -> Samples:
        """Empty arrays of the right kinds."""
        move_type = np.uint16 if self.squares * len(self.moves) <= 2**16 else np.uint32
        rows, moves = np.zeros((0, self.row_bytes), np.uint8), np.zeros((0, 2), move_type)
        counts = np.zeros(0, np.int32)
        return Samples(counts, rows, counts, moves, np.zeros((0, 2), np.float32))


@lru_cache(maxsize=64)
def planes_of(variant: Variant, history: int) -> Planes:
    rules, forms, boxed = variant.rules, variant.forms, np.zeros(1, ENCODING)
    encoding, squares = boxed[0], rules.files * rules.ranks
    encoding["squares"], encoding["history"] = squares, history
    encoding["views"][:, :squares] = range(squares), variant.symmetry.black_view

    # With two positions or more, the history shows what can be taken en passant.
    exposes = any(reach.exposed for cell in forms.cells for reach in forms.reaches(cell))
    encoding["passing"] = history == 1 and exposes
    encoding["wall"] = wall = forms.cells.stop
    cells = range(PASSED if encoding["passing"] else forms.cells.start, wall + has_walls(rules))

    def label(age: int, cell: int) -> Label:
        if cell in (PASSED, wall):
            return ("passed",) if cell == PASSED else ("wall", age)
        return "piece", age, cell & 1, forms.form(cell)

    pieces = [label(age, cell) for age in range(history) for cell in cells]
    numbers, moves = _numbers(variant, history, encoding), _move_planes(variant, encoding)
    inputs, scales = [*pieces, *numbers], list(numbers.values())
    return Planes(boxed, rules.ranks, rules.files, history, cells, inputs, scales, moves)


def _numbers(variant: Variant, history: int, encoding: Record) -> dict[Label, float]:
    """The planes that hold one number, with their scales, in the order of `encode`."""
    rules, types = variant.rules, variant.forms.types
    held = [name for name in _hand_types(variant) if not rules.pieces[name].unlimited]
    encoding["hand_count"] = len(held)
    encoding["hand_types"][: len(held)] = [types.index(name) for name in held]
    encoding["repetitions"] = min(max(rules.repetition_count - 1, 0), _MOST_REPETITIONS)
    encoding["castling"] = any(for_side(rules.castling, side) for side in range(2))
    encoding["clock"], encoding["checks"] = rules.move_clock > 0, rules.checks is not None

    numbers: dict[Label, float] = {}
    for age in range(history):
        numbers |= {("repeated", age, count): 1 for count in range(encoding["repetitions"])}
        numbers |= {("hand", age, owner, name): 0.25 for name in held for owner in range(2)}
    numbers |= {("black",): 1, ("move number",): 0.01}
    if encoding["castling"]:
        numbers |= {("castling", owner, wing): 1 for owner in range(2) for wing in range(2)}
    if encoding["clock"]:
        numbers["clock",] = 0.01
    if encoding["checks"]:
        numbers |= {("checks", owner): 0.25 for owner in range(2)}
    groups: dict[str, tuple[object, int, float]] = {
        "turn": (has_long_turns(rules), 2, 0.5),  # moves left, and whether a wall is due
        "passes": (for_either(rules.passing) or rules.facing_royals, 1, 1),
        "lead": (goes_by_points(rules), 2, 0.05),  # by who has it, in half points
        "count": (rules.counting, 1, 1 / 255),
        "gates": (rules.gating, 2 * rules.files, 1),
    }
    for name, (is_used, count, scale) in groups.items():
        if is_used:
            encoding[name] = len(numbers)
            numbers |= {(name, index): scale for index in range(count)}
    return numbers


def _hand_types(variant: Variant) -> list[str]:
    """The types that can be in a hand. A piece that is always royal is never captured."""
    rules, forms, at_start = variant.rules, variant.forms, variant.start()["hands"].any(axis=0)
    found = {name for kind, name in enumerate(forms.types) if at_start[kind]}
    found |= {name for name in forms.types if rules.pieces[name].unlimited}
    if for_either(rules.drops) or for_either(rules.captures_to_hand):
        for cell in forms.cells:
            piece = forms.piece(cell)
            if not for_side(piece.royal, cell & 1) or piece.royal_up_to or rules.explosions:
                found.add(forms.captured_as(cell))
    return [name for name in forms.types if name in found]


def _move_planes(variant: Variant, encoding: Record) -> list[Label]:
    """A plane for each step that a piece can make, each promotion by a step, and each drop."""
    rules, forms = variant.rules, variant.forms
    promotions = ["", _FLIP, *forms.types]
    found: set[tuple[str, Step]] = set()
    for cell in forms.cells:
        choices = _promotion_names(variant, cell)
        for arriving, name in choices.items():
            encoding["promotions"][cell, arriving] = promotions.index(name)
        for step, promotes in _steps(variant, cell):
            found |= {(name, step) for name in ("", *(choices.values() if promotes else ()))}

    width = 2 * rules.files - 1
    rank, file = np.divmod(np.arange(rules.files * rules.ranks), rules.files)
    encoding["places"][: len(rank)] = rank * width + file
    encoding["no_step"] = no_step = (rules.ranks - 1) * width + rules.files - 1
    labels: list[Label] = []
    for name, (files, ranks) in sorted(found):
        encoding["planes"][promotions.index(name), no_step + ranks * width + files] = len(labels)
        labels.append(("step", name, files, ranks))

    for name in _hand_types(variant) if _either_side(variant, "drops") else ():
        cell = forms.cell(Form(name), 0)
        for face in (cell, *forms.promotions(cell) * rules.pieces[name].drop_flipped):
            encoding["drop_planes"][face : face + 2] = len(labels)
            labels.append(("drop", name) if face == cell else ("drop", name, _FLIP))

    # Castling is the king's step to its rook, unless that could be a capture or has no plane.
    sideways = {("", (files, 0)) for files in range(1 - rules.files, rules.files) if files}
    encoding["castling_planes"] = -1
    if encoding["castling"] and (_either_side(variant, "self_capture") or not sideways <= found):
        encoding["castling_planes"] = len(labels), len(labels) + 1
        labels += [("castling", wing) for wing in range(2)]
    plain = labels.copy()
    for name in _hand_types(variant) if rules.gating else ():
        encoding["gate_planes"][forms.types.index(name)] = len(labels)
        labels += [(*it, "gating", name) for it in plain]
    if for_either(rules.passing) or rules.facing_royals or places_walls(rules):
        encoding["drop_planes"][0] = len(labels)
        labels.append(("pass",))
    if places_walls(rules):
        encoding["drop_planes"][WALL] = len(labels)
        labels.append(("wall",))
    encoding["move_planes"] = len(labels)
    return labels


def _either_side(variant: Variant, key: str) -> bool:
    return bool(variant.tables["sides"][key].any())


def _promotion_names(variant: Variant, cell: int) -> dict[int, str]:
    """By arriving cell. Where a piece must promote, its most mobile choice counts as plain."""
    forms, piece = variant.forms, variant.forms.unflipped(cell)
    names = {it: _FLIP if piece.flips_to else forms.form(it).name for it in forms.promotions(cell)}
    if names and piece.must_promote:
        names[max(names, key=lambda it: forms.types.index(forms.form(it).name))] = ""
    return names


def _steps(variant: Variant, cell: int) -> Iterator[tuple[Step, bool]]:
    """Each move that a cell could ever make, and whether it may promote by it."""
    files, row = variant.rules.files, variant.tables["cells"][cell]
    view = variant.symmetry.black_view if cell & 1 else range(files * variant.rules.ranks)
    zone, flips = unpack(row["promotion_zone"]), bool(row["flips"])
    for origin, reach in enumerate(variant.forms.reaches(cell)):
        from_rank, from_file = divmod(view[origin], files)
        for target in members(reach.targets):
            rank, file = divmod(view[target], files)
            promotes = zone >> target & 1 or (flips and zone >> origin & 1)
            yield (file - from_file, rank - from_rank), bool(promotes)
