"""Measured games that run whole in compiled code."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from azrun.kernel.jit import Records
from azrun.search.kernel.games import OPENING, OPENINGS, PLY, GamePlan
from variants import Variant
from variants import outcome as outcomes
from variants.kernel.records import Position, Record
from variants.outcome import Outcome


class Played(NamedTuple):
    start_fen: str
    moves: list[str]  # in UCI
    san: list[str]
    values: list[float]  # White's expected score, before each ply
    outcome: Outcome | None
    forecast: float  # White's score, as it seemed when the game was decided; NaN if it never was


class GameKernel(Protocol):
    def play_game(
        self, plan: GamePlan, start: Position, seed: int, openings: Records, plies: Records
    ) -> Record:
        """`games.play_game`, which gives the outcome."""


class CompiledGames:
    def __init__(self, variant: Variant, kernel: GameKernel, plan: GamePlan) -> None:
        self._variant, self._kernel, self._plan = variant, kernel, plan
        self._openings, self._plies = np.zeros(OPENINGS, OPENING), np.zeros(plan.max_plies, PLY)

    def __call__(self, seed: int, fen: str | None, may_stop: bool) -> Played:
        variant, plan = self._variant, self._plan._replace(may_stop=may_stop)
        start = variant.board(fen, seed=seed)
        end = self._kernel.play_game(plan, start.position, seed, self._openings, self._plies)
        plies, notation = self._plies[: end["plies"]], variant.notation
        codes, counts = plies["move"].tolist(), plies["rival_count"].tolist()
        marks = ["+" * it for it in plies["in_check"].tolist()]
        marks[-1:] = ["#"] if codes and end["is_mate"] else marks[-1:]
        rivals = plies["rivals"][:, : max(counts, default=0)].tolist()
        san = [
            notation.san(code, others[:count], cells.tobytes()) + mark
            for code, others, count, cells, mark in zip(
                codes, rivals, counts, plies["cells"], marks, strict=True
            )
        ]
        return Played(
            start.fen(),
            [notation.move(code).uci() for code in codes],
            san,
            ((1 + plies["value"].astype(float)) / 2).tolist(),
            outcomes.from_kernel(int(end["ending"]), float(end["white_score"])),
            float(end["forecast"]) if end["forecast"] >= 0 else math.nan,
        )
