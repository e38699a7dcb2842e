"""Commands as this machine's shell takes them: cmd.exe on Windows, and a POSIX shell elsewhere."""

import shlex
from collections.abc import Iterable

import oslex


def join(words: Iterable[str]) -> str:
    return oslex.join(list(words))


def split(command: str) -> list[str]:
    """A program and its arguments, which no shell will see. Raises ValueError."""
    return oslex.split(command, ms_like_cmd=False, ms_ucrt=True)


def from_stored(command: str) -> str:
    """A folder keeps its command in POSIX form, so that it can move between systems."""
    return join(shlex.split(command))
