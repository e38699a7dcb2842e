"""Proofs that some material can lead to nothing but a draw.

Each proof tries all placements of the kings, and errs towards playing on. For classical chess they
give the usual list: bare kings, a lone knight, and bishops that share a square colour. Where
captures explode a lone rook is dead too, and without kings so are bishops that can never meet.
"""

from typing import NamedTuple

from variants.compiler.forms import Forms
from variants.compiler.mechanics import keys_in_use
from variants.compiler.movement import Reach
from variants.kernel.squares import Squares, mask, members
from variants.language import results
from variants.schema import Rules, for_side, has_walls

# Mechanics that make no new mate and no other result.
_HARMLESS_KEYS = {
    *("turns", "gating", "counting", "drop_on_both_colours"),
    *("castling_drop_file", "castling_same_wing"),
}


class DeadMaterial(NamedTuple):
    kings: bool = False
    alone: frozenset[int] = frozenset()  # cells
    on_one_colour: frozenset[int] = frozenset()
    apart: frozenset[int] = frozenset()


class _Kings(NamedTuple):
    """One king as the quarry of the other. Each list goes by square."""

    flights: list[Squares]
    apart: list[Squares]  # where the hunter may stand, given the quarry's square
    covering: list[Squares]  # from where the hunter attacks that square

    def can_be_trapped(self, square: int, flights: Squares) -> bool:
        hunters = self.apart[square]
        for flight in members(flights):
            hunters &= self.covering[flight]
        return hunters != 0


def light_squares(rules: Rules) -> Squares:
    return mask(s for s in range(rules.files * rules.ranks) if sum(divmod(s, rules.files)) % 2)


def prove(forms: Forms) -> DeadMaterial:
    rules = forms.rules
    royals = [cell for cell in forms.cells if for_side(forms.piece(cell).royal, cell & 1)]
    if _only_mate_decides(rules) and not royals:
        return DeadMaterial(apart=_keeping_apart(forms))
    if not _only_mate_decides(rules) or sorted(cell & 1 for cell in royals) != [0, 1]:
        return DeadMaterial()
    if any(forms.promotions(cell) for cell in royals):
        return DeadMaterial()
    white, black = (forms.reaches(cell) for cell in sorted(royals, key=lambda cell: cell & 1))
    hunted = [_hunt(white, black), _hunt(black, white)]
    squares = range(len(white))
    if any(white[s].threats != hunted[0].covering[s] for s in squares):
        return DeadMaterial()  # one king could check the other
    stalemate_matters = not _is_draw(rules.stalemate)
    if stalemate_matters and any(
        kings.can_be_trapped(s, kings.flights[s]) for kings in hunted for s in squares
    ):
        return DeadMaterial()
    if stalemate_matters or _men_decide(rules):
        return DeadMaterial(kings=True)

    men = [cell for cell in forms.cells if cell not in royals and not forms.promotions(cell)]
    if rules.explosions:
        if any(forms.piece(cell).survives_explosions for cell in royals):
            return DeadMaterial(kings=True)
        alone = [c for c in men if not _mates_unaided(rules, forms.reaches(c), hunted[~c & 1])]
        return DeadMaterial(True, frozenset(alone))
    alone = [c for c in men if not _mates_alone(forms.reaches(c), hunted[1 - (c & 1)])]
    light = light_squares(rules)

    def other_colour(square: int) -> Squares:
        return ~light if light >> square & 1 else light

    bound = [
        c for c in men if not any(forms.reaches(c)[s].targets & other_colour(s) for s in squares)
    ]
    if any(k.can_be_trapped(s, k.flights[s] & other_colour(s)) for k in hunted for s in squares):
        bound = []
    return DeadMaterial(True, frozenset(alone), frozenset(bound))


def _is_draw(result: str | None) -> bool:
    return result is None or all(results.white_score(result, side) == 0.5 for side in range(2))


def _only_mate_decides(rules: Rules) -> bool:
    """Whether two kings that cannot check or stalemate each other are bound to draw."""
    return (
        rules.insufficient_material
        and rules.royals_may_face
        and not (rules.goal or rules.row or has_walls(rules))
        and set(keys_in_use(rules)) <= _HARMLESS_KEYS
        and not any(piece.unlimited for piece in rules.pieces.values())
        and (not rules.repetition_count or _is_draw(rules.repetition))
        and (not rules.move_clock or _is_draw(rules.move_clock_result))
    )


def _men_decide(rules: Rules) -> bool:
    """Whether a man could win without giving mate, or come back once taken."""
    return bool(
        rules.checks
        or (rules.extinction and not rules.explosions)  # a bare king could capture nothing then
        or (rules.explosions and _takes_own(rules))
        or not rules.allow_checks
        or not _is_draw(rules.bare_king)
        or not _is_draw(rules.perpetual_check)
        or any(for_side(rules.captures_to_hand, side) for side in range(2))
    )


def _hunt(quarry: list[Reach], hunter: list[Reach]) -> _Kings:
    squares = range(len(quarry))
    covering = [mask(h for h in squares if hunter[h].threats >> s & 1) for s in squares]
    apart = [mask(squares) & ~covering[s] & ~(1 << s) for s in squares]
    return _Kings([reach.quiet & reach.captures for reach in quarry], apart, covering)


def _mates_alone(man: list[Reach], kings: _Kings) -> bool:
    return any(
        kings.can_be_trapped(king, kings.flights[king] & ~reach.threats)
        for reach in man
        for king in members(reach.threats)
    )


def _mates_unaided(rules: Rules, man: list[Reach], kings: _Kings) -> bool:
    """Where captures explode, no king can take or guard. One that touches the other ends check."""
    for square, reach in enumerate(man):
        for king in members(reach.threats):
            free = members(kings.flights[king] & ~reach.threats & ~(1 << square))
            if not free or (len(free) == 1 and max(_offsets(rules, king, free[0])) > 1):
                return True
    return False


def _keeping_apart(forms: Forms) -> frozenset[int]:
    """The cells that stay on their colour, and can step to any diagonal neighbour."""
    rules, light = forms.rules, light_squares(forms.rules)
    if _takes_own(rules) or not _is_draw(rules.bare_king) or min(rules.files, rules.ranks) < 2:
        return frozenset()
    squares = range(rules.files * rules.ranks)
    corners = [mask(it for it in squares if _offsets(rules, s, it) == (1, 1)) for s in squares]

    def keeps_apart(cell: int) -> bool:
        return not forms.promotions(cell) and not any(
            reach.exposed
            or reach.targets & (~light if light >> square & 1 else light)
            or corners[square] & ~(reach.steps & reach.on_empty_board)
            for square, reach in enumerate(forms.reaches(cell))
        )

    return frozenset(c for c in forms.cells if keeps_apart(c) and keeps_apart(forms.moved(c)))


def _offsets(rules: Rules, one: int, other: int) -> tuple[int, int]:
    files = rules.files
    return abs(one % files - other % files), abs(one // files - other // files)


def _takes_own(rules: Rules) -> bool:
    return any(for_side(rules.self_capture, side) for side in range(2))
