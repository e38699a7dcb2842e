"""One self-play game of a run's latest generation, for those who watch. Nothing depends on it."""

import json
from typing import Literal

from pydantic import BaseModel, ValidationError

from azrun.store.files import write_atomically
from azrun.store.runs import Run

FILE_NAME = "recent-game.json"


class RecentGame(BaseModel):
    version: Literal[1]
    generation: int
    start: str  # a FEN
    moves: list[str]  # in UCI


def save(run: Run, generation: int, start: str, moves: list[str]) -> None:
    game = RecentGame(version=1, generation=generation, start=start, moves=moves)
    write_atomically(run.path / FILE_NAME, json.dumps(game.model_dump()).encode())


def load(run: Run) -> RecentGame | None:
    """None if the run has none yet, or one that this version cannot read."""
    try:
        return RecentGame.model_validate_json((run.path / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return None
