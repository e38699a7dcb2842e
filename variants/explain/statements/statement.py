"""What is said of one topic."""

from typing import NamedTuple


class Statement(NamedTuple):
    topic: str
    sentence: str
    notable: bool = True  # otherwise it goes without saying, unless the parent differs


def switch(topic: str, notable: object, on: str, off: str) -> Statement:
    return Statement(topic, on if notable else off, bool(notable))
