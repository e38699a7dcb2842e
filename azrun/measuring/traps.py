"""The table of opening traps: moves that the network likes, and that a search refutes."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypedDict

from azrun.measuring.lines import prior_of
from azrun.measuring.table import OPENING_WORK, Measurement, Options, Score, Setup, Table, Wanted
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from azrun.agent import Agent

PLIES = 10
NATURAL = 0.05  # the least prior
LOST, HOLDS = -0.7, -0.3  # values
GLANCE, LOOK = 32, 800  # simulations after each natural move, and to be sure of a trap


class TrapRow(TypedDict):
    start_fen: str
    san: str  # up to and with the trap. Empty in a line's first row, which only counts the line
    prior: Score
    reply: str
    score: Score  # that the trapped side can expect
    proven: bool


class Traps(Table):
    """Along lines that are sampled from the prior, and that avoid them."""

    name, row = "traps", TrapRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        yield Wanted(manifest.settings.measure.trap_lines, OPENING_WORK // 2, {})

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[TrapRow]]:
        from azrun.agent import Agent

        agent = Agent(setup.variant, setup.weights, prior_power=1)
        return (list(_along_a_line(agent, seed)) for seed in seeds)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        return rows.rename(columns={"item": "line"})


def _along_a_line(agent: Agent, seed: int) -> Iterator[TrapRow]:
    board, generator, played = agent.variant.board(seed=seed), random.Random(seed), list[str]()
    fen = board.fen()
    yield TrapRow(start_fen=fen, san="", prior=0.0, reply="", score=0.5, proven=False)
    while board.ply < PLIES and not board.outcome():
        priors = prior_of(agent, board)
        mover, found = board.turn, []
        for move in [it for it, prior in priors.items() if prior >= NATURAL]:
            san = " ".join([*played, board.san_and_push(move)])
            is_theirs = not board.outcome() and board.turn != mover
            if (
                is_theirs
                and -agent.think(board, GLANCE).value < HOLDS
                and -(thought := agent.think(board, LOOK)).value < LOST
            ):
                found.append(
                    TrapRow(
                        start_fen=fen,
                        san=san,
                        prior=min(priors.pop(move), 1.0),
                        reply=board.san(thought.best),
                        score=max((1 - thought.value) / 2, 0.0),
                        proven=agent.line(thought.best).plies_to_end is not None,
                    )
                )
            board.pop()
        if found and (not any(priors.values()) or agent.think(board, LOOK).value < HOLDS):
            return  # it was lost before
        yield from found
        (move,) = generator.choices(list(priors), list(priors.values()))
        played.append(board.san_and_push(move))
