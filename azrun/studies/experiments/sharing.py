"""Which rule sets one agent may play.

Its search always follows the rules in hand. Its network must read them all alike, and they may
differ only in what it sees in a position, or in details that leave the aim as it is.
"""

from collections.abc import Sequence
from typing import Any

from azrun.networks.choice import network_for
from azrun.networks.traits import is_near
from azrun.settings import StudySettings
from variants import Variant

_SEEN: dict[str, Any] = {"start": True, "first_move": True, "shuffle": True, "checks": {"count"}}
_SEEN |= {"bonus": True, "area": {"komi"}}
_DETAILS = {
    *("move_clock", "repetition_count", "promotion_resets_clock", "insufficient_material"),
    *("en_passant", "en_passant_promotes", "castling", "castling_from_move", "castling_notation"),
    *("castling_queenside_file", "castling_kingside_file"),
}
_MOVES = {"moves", "extra_moves", "double_step", "promotes_to", "resets_clock"}  # if only slightly


def groups_of(variants: Sequence[Variant]) -> list[list[int]]:
    groups: list[list[int]] = []
    for index, variant in enumerate(variants):
        fitting = (it for it in groups if can_share(variants[it[0]], variant))
        if group := next(fitting, None):
            group.append(index)
        else:
            groups.append([index])
    return groups


def can_share(first: Variant, second: Variant) -> bool:
    left_out: dict[str, Any] = _SEEN | dict.fromkeys(_DETAILS, True)
    left_out["pieces"] = {"__all__": _MOVES}
    return (
        first.rules.model_dump(exclude=left_out) == second.rules.model_dump(exclude=left_out)
        and (first.rules.pieces == second.rules.pieces or is_near(first, second))
        and network_for(first, StudySettings()).can_share(second)
    )
