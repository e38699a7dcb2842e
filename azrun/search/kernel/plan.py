"""Self-play's settings, as the kernels take them."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from azrun.settings import SelfPlaySettings


class Plan(NamedTuple):
    simulations: int
    random_plies: int
    sampled_plies: int
    max_plies: int
    td_lambda: float
    value_scale: float
    noise_alpha: float
    noise_weight: float
    puct: bool
    learns_visits: bool
    learns_result: bool


def plan_of(settings: "SelfPlaySettings") -> Plan:
    fields = settings.model_dump(include=set(Plan._fields))
    return Plan(
        **fields,
        puct=settings.search == "puct",
        learns_visits=settings.policy_target == "visits",
        learns_result=settings.value_target == "result",
    )


def contender_room(settings: "SelfPlaySettings") -> int:
    """The length of the array that `gumbel` needs."""
    return min(settings.considered_moves, settings.simulations) + 1
