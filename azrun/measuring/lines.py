"""The tables of opening lines, which show how wide the choice is. Units are nats."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, TypedDict

import numpy as np

from azrun.measuring.table import OPENING_WORK, Measurement, Options, Plies, Setup, Table, Wanted
from azrun.store.columns import Between
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from azrun.agent import Agent
    from azrun.games.game import Choice, Game
    from variants import Board
    from variants.notation.moves import Move

LINE_PLIES = 20
LINE_WORK = 4

MoveCount = Annotated[int, Between(0, 100_000)]
Surprisal = Annotated[float, Between(-1, math.inf)]
Real = Annotated[float, Between(-1e5, 1e5)]


class LineRow(TypedDict):
    ply: Plies
    san: str
    surprisal: Surprisal
    entropy: Real
    legal_moves: MoveCount


class SoundRow(TypedDict):
    ply: Plies
    sound_moves: MoveCount
    legal_moves: MoveCount


class DistanceRow(TypedDict):
    surprisal: Surprisal
    other_surprisal: Surprisal  # infinite if the other's rules forbid the line
    extra_candidates: Real  # that the two priors have together, on the plies that both rules allow


class _ByLine(Table):
    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        return rows.rename(columns={"item": "line", "rival": "other"})


class Lines(_ByLine):
    """Sampled from the network's prior."""

    name, row = "lines", LineRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        yield Wanted(manifest.settings.measure.lines, LINE_WORK, {})

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[LineRow]]:
        from azrun.agent import Agent

        agent = Agent(setup.variant, setup.weights, prior_power=1)
        for seed in seeds:
            yield [
                LineRow(
                    ply=board.ply,
                    san=board.san(move),
                    surprisal=-math.log(prior[move]),
                    entropy=_entropy(prior.values()),
                    legal_moves=len(prior),
                )
                for board, prior, move in _sample_line(agent, seed)
            ]


class Sound(_ByLine):
    """The number of sound moves at each ply of broad openings."""

    name, row = "sound", SoundRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        yield Wanted(manifest.settings.measure.sound_lines, OPENING_WORK, {})

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[SoundRow]]:
        from azrun.agent import Agent
        from azrun.games.game import Choice, Game
        from azrun.games.openings import opening_plies, sound_moves

        agent, rows = Agent(setup.variant, setup.weights), list[SoundRow]()
        plies = opening_plies([setup.variant], setup.opening.model_copy(update={"kind": "broad"}))

        def count(game: Game) -> Choice:
            sound, _ = sound_moves(agent, board := game.board, setup.opening)
            legal = len(board.legal_moves)
            rows.append(SoundRow(ply=board.ply, sound_moves=len(sound), legal_moves=legal))
            return Choice(game.generator.choice(sound))

        for seed in seeds:
            rows = []
            Game.seeded(setup.variant, seed).play(count, count, plies)
            yield rows


class Distances(_ByLine):
    """How surprising one agent's lines are to a rival, who plays by other rules."""

    name, row = "distances", DistanceRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        for other in manifest.settings.variants:
            if other != run.variant and manifest.baseline in (other, run.variant):
                yield Wanted(
                    manifest.settings.measure.distance_lines, 2 * LINE_WORK, {"rival": other}
                )

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[DistanceRow]]:
        from azrun.agent import Agent

        assert setup.rival is not None
        agent = Agent(setup.variant, setup.weights, prior_power=1)
        stranger = Agent(*setup.rival, prior_power=1)
        return ([_distance(agent, stranger, seed)] for seed in seeds)


def _distance(agent: Agent, stranger: Agent, seed: int) -> DistanceRow:
    twin, surprisal, other_surprisal, extras = stranger.variant.board(seed=seed), 0.0, 0.0, []
    for _, prior, move in _sample_line(agent, seed):
        surprisal -= math.log(prior[move])
        if twin.outcome() or math.isinf(other_surprisal):
            other_surprisal = math.inf
            continue
        theirs = prior_of(stranger, twin)
        merged = [max(prior.get(it, 0), theirs.get(it, 0)) for it in prior | theirs]
        extras.append(math.exp(_entropy(merged)) - math.exp(_entropy(prior.values())))
        if move in theirs:
            other_surprisal -= math.log(theirs[move])
            twin.push(move)
        else:
            other_surprisal = math.inf
    extra = statistics.fmean(extras) if extras else math.nan
    return DistanceRow(surprisal=surprisal, other_surprisal=other_surprisal, extra_candidates=extra)


def _sample_line(agent: Agent, seed: int) -> Iterator[tuple[Board, dict[Move, float], Move]]:
    board, generator = agent.variant.board(seed=seed), random.Random(seed)
    while board.ply < LINE_PLIES and not board.outcome():
        prior = prior_of(agent, board)
        move = generator.choices(list(prior), list(prior.values()))[0]
        yield board, prior, move
        board.push(move)


def prior_of(agent: Agent, board: Board) -> dict[Move, float]:
    return dict(zip(board.legal_moves, agent.think(board, 0).priors.tolist(), strict=True))


def _entropy(weights: Iterable[float]) -> float:
    shares = np.fromiter(weights, float)
    shares /= shares.sum()
    return float(-shares @ np.log(shares))
