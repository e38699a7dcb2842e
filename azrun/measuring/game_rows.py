"""What is stored of a measured game, and of its budget."""

from typing import Annotated, TypedDict

from azrun.measuring.table import Options, Plies, Score
from azrun.settings import simulations_for
from azrun.store.columns import Between


class GameRow(TypedDict):
    start_fen: str
    moves: str  # in UCI, with spaces between
    san: str
    termination: str
    plies: Plies
    opening_plies: Plies
    white_score: Score  # NaN if it was cut off
    values: list[Annotated[float, Between(-0.01, 1.01)]]  # White's expected score before each ply
    weight: Annotated[float, Between(0, 100)]  # 0 if it was stopped
    forecast: Score  # NaN if it was never decided


class DealtRow(TypedDict):
    case: list[Annotated[int, Between(-1000, 10**6)]]
    start_fen: str
    moves: str  # in UCI, with spaces between
    termination: str
    plies: Plies
    white_score: Score
    choices: Annotated[float, Between(0, 20_000)]  # NaN unless variety is wanted


def simulations_in(options: Options) -> int:
    """0 for a deep search."""
    if "nodes" not in options:
        return int(options["simulations"])
    return simulations_for(options["nodes"]) if options["search"] == "mcts" else 0
