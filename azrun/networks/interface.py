"""What a learner hands on, whichever network it trains."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

# Each parameter under its name, and the optimiser's state of it under "name.key".
State = dict[str, NDArray[Any]]


class Learned(NamedTuple):
    state: State
    weights: dict[str, NDArray[Any]]  # folded for play
    policy_loss: float = float("nan")
    value_loss: float = float("nan")
