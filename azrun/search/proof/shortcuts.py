"""What a proof may leave out, as it follows from the rules' tables."""

from typing import NamedTuple

import numpy as np

from variants import Board, Variant
from variants.compiler.mechanics import keys_in_use
from variants.kernel.records import Ending
from variants.kernel.squares import unpack
from variants.schema import WHITE, for_either, has_long_turns, has_walls

_SHORTEST_CYCLE = 4  # plies


class Aim(NamedTuple):
    """The attacker wants a better result than `bar`, which is a score of White's."""

    attacker: int
    bar: float

    def is_met(self, white_score: float) -> bool:
        return bool(white_score > self.bar if self.attacker == WHITE else white_score < self.bar)

    def can_be_met(self, variant: Variant, *endings: Ending) -> bool:
        """By one of these endings."""
        scores = variant.tables["scores"][list(endings)].ravel().tolist()
        by_hook = Ending.HOOK in endings and variant.hooks is not None
        by_drop = Ending.CHECKMATE in endings and variant.tables["cells"]["drop_mate_loses"].any()
        if variant.tables["mechanics"]["by_points"][list(endings)].any():
            scores.append(variant.tables["draw_score"])
        if by_hook or by_drop:
            scores += [0.0, 1.0]
        return any(map(self.is_met, scores))


def needs_check(variant: Variant, aim: Aim) -> bool:
    """Whether the aim is only met with the side to move in check."""
    others = set(Ending) - {Ending.CHECKMATE, Ending.CHECKS}
    rules = variant.rules
    return not (rules.explosions or has_long_turns(rules) or aim.can_be_met(variant, *others))


def needs_clock(variant: Variant, aim: Aim) -> bool:
    """Whether the clock matters even where it cannot run out before the horizon."""
    return bool(variant.rules.move_clock) and aim.can_be_met(variant, Ending.MOVE_CLOCK)


def can_repeat(variant: Variant, plies: int) -> bool:
    """Whether earlier positions can matter so early."""
    count, cycle = (
        variant.rules.repetition_count,
        _SHORTEST_CYCLE - for_either(variant.rules.passing),
    )
    if _reads_history(variant):
        return True
    return count > 0 and plies >= (2 if variant.rules.surrounding else cycle) * (count - 1)


def _reads_history(variant: Variant) -> bool:
    """For more than repetition."""
    return bool(variant.tables["mechanics"]["superko"] or variant.rules.move_clock_checks)


def ignores_repetition(start: Board, aim: Aim, plies: int) -> bool:
    """Whether the game without that rule has the same wins within `plies`, and no others.

    It has if no repetition helps the attacker, and a position is never better the second time. For
    then the quickest win repeats none. A position can become better by a clock that was reset or
    that runs for the attacker, and by its move number.
    """
    variant, position = start.variant, start.position
    rules = variant.rules
    if _reads_history(variant):
        return False
    if not rules.repetition_count:
        return True
    if keys_in_use(rules):  # a count, a pass or a longer turn could make a position better
        return False
    late_castling = position["move_number"] < rules.castling_from_move
    if variant.hooks is not None or late_castling or needs_clock(variant, aim):
        return False
    if aim.can_be_met(variant, Ending.REPETITION, Ending.PERPETUAL_CHECK):
        return False
    if not rules.move_clock:
        return not can_repeat(variant, plies // 2)  # later, only repetition can prove a draw
    return position["clock"] + plies < 2 * rules.move_clock or _resets_are_final(variant)


def _resets_are_final(variant: Variant) -> bool:
    forms, tables = variant.forms, variant.tables
    return bool(tables["captures_are_final"]) and all(
        tables["cells"][cell]["one_way"]
        for cell in forms.cells
        if forms.promotions(cell) or any(it.resets_clock for it in forms.reaches(cell))
    )


def only_rows(variant: Variant, aim: Aim) -> bool:
    """Whether each turn puts a piece on any free square for good, and a row is good to make."""
    rules, forms, tables = variant.rules, variant.forms, variant.tables
    cells, rows = tables["cells"][forms.cells], tables["scores"][Ending.ROW]
    return bool(
        rules.row
        and not (rules.extinction or rules.goal or rules.checks or rules.bare_king)
        and not (keys_in_use(rules) or has_walls(rules))
        and not (tables["filters"] or rules.castling or cells["royal_up_to"].any())
        and np.all([*tables["sides"]["drops"], *cells["unlimited"], *cells["in_rows"]])
        and not cells["drop_file_limit"].any()
        and (cells["drop_region"] == tables["board"]).all()
        and not any(it.targets for cell in forms.cells for it in forms.reaches(cell))
        and aim.is_met(rows[aim.attacker])
        and not aim.is_met(rows[1 - aim.attacker])
    )


def allows_follow_up(start: Board, aim: Aim) -> bool:
    """In such a game: whether files fill from the bottom, and a full board misses the aim."""
    variant = start.variant
    occupied = sum(map(unpack, start.position["pieces"]))
    floating = occupied >> variant.rules.files & ~occupied
    return variant.rules.gravity and not (floating or aim.can_be_met(variant, Ending.STALEMATE))
