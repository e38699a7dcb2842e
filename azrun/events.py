"""What a study tells its listener. Progress bars and logs only draw these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Stage = Literal["training", "measuring", "solving"]


@dataclass(frozen=True)
class Progress:
    """A run has done `done` of `total`: positions in training, units of work in measuring."""

    stage: Stage
    run: str
    done: int
    total: int


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool = False


Event = Progress | Notice
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller who wants no events."""
