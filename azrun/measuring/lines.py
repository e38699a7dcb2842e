"""The games and opening lines that a report is made from. None of them is trained on."""

import math
import random
import statistics
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from azrun.agent import Agent, Thought, Weights
from azrun.games.book import Book
from azrun.settings import OpeningSettings
from variants import Board, Variant
from variants.notation.moves import Move

Row = dict[str, Any]
Seeds = NDArray[np.uint64]

_USUAL_PLIES = {"broad": 8, "visits": 20}
_LONG_GAME = 40  # plies of random play, from which on the opening has its usual length


def opening_plies(variants: Iterable[Variant], settings: OpeningSettings) -> int:
    """One length for a whole study: the usual one, cut down in step with its shortest game."""
    if settings.plies is not None:
        return settings.plies
    shortest = min(map(_typical_length, variants))
    return max(round(_USUAL_PLIES[settings.kind] * shortest / _LONG_GAME), 1)


@lru_cache(maxsize=64)
def _typical_length(variant: Variant) -> float:
    lengths = []
    for seed in range(21):
        board, generator = variant.board(seed=seed), random.Random(seed)
        while board.ply < _LONG_GAME and not board.outcome():
            board.push(generator.choice(board.legal_moves))
        lengths.append(board.ply)
    return statistics.median(lengths)


def opening_move(
    agent: Agent, board: Board, opening: OpeningSettings, simulations: int, generator: random.Random
) -> tuple[Move, float]:
    """A move of the opening, and the mover's value of the position."""
    if opening.kind == "visits":
        thought = agent.think(board, simulations)
        return generator.choices(board.legal_moves, thought.visits.tolist())[0], thought.value
    thought = agent.think(board, opening.simulations, each_move=True)
    return generator.choice(_sound(board, thought, opening.margin)), float(thought.values.max())


def _sound(board: Board, thought: Thought, margin: float) -> list[Move]:
    close = thought.values >= thought.values.max() - margin
    return [move for move, is_close in zip(board.legal_moves, close, strict=True) if is_close]


def play_games(
    variant: Variant,
    weights: Weights,
    opening: OpeningSettings,
    simulations: int,
    max_plies: int,
    seeds: Seeds,
    start_fen: str | None = None,
    book_size: int = 0,
) -> list[Row]:
    """For each seed an opening, and then the search's best moves to the end. Nobody resigns.

    With `book_size`, those moves come from a book of so many positions.
    """
    agent, plies, rows = Agent(variant, weights), opening_plies([variant], opening), []
    for seed in seeds.tolist():
        board, generator = variant.board(start_fen, seed=seed), random.Random(seed)
        fen, san, values = board.fen(), [], []
        book = Book(agent, book_size, simulations, max_plies) if book_size else None
        while not (outcome := board.outcome()) and board.ply < max_plies:
            if board.ply < plies:
                move, value = opening_move(agent, board, opening, simulations, generator)
            elif book:
                move, value = book.choose(board)
            else:
                move, value, *_ = agent.think(board, simulations, reuse=True)
            values.append((1 + value if board.turn else 1 - value) / 2)
            san.append(board.san_and_push(move))
        rows.append(
            {
                "start_fen": fen,
                "moves": " ".join(move.uci() for move in board.move_stack),
                "san": " ".join(san),
                "plies": board.ply,
                "opening_plies": min(plies, board.ply),
                "white_score": outcome.white_score if outcome else math.nan,
                "termination": outcome.termination.value if outcome else "cut-off",
                "values": values,
            }
        )
    return rows


def sound_lines(
    variant: Variant, weights: Weights, opening: OpeningSettings, seeds: Seeds
) -> list[Row]:
    """The number of sound moves at each ply of broad openings."""
    agent, rows = Agent(variant, weights), []
    plies = opening_plies([variant], opening.model_copy(update={"kind": "broad"}))
    for line, seed in enumerate(seeds.tolist()):
        board, generator = variant.board(seed=seed), random.Random(seed)
        while board.ply < plies and not board.outcome():
            thought = agent.think(board, opening.simulations, each_move=True)
            sound = _sound(board, thought, opening.margin)
            counts = {"sound_moves": len(sound), "legal_moves": len(thought.values)}
            rows.append({"line": line, "ply": board.ply, **counts})
            board.push(generator.choice(sound))
    return rows


def prior_lines(variant: Variant, weights: Weights | None, plies: int, seeds: Seeds) -> list[Row]:
    """Lines sampled from the network's prior, or evenly if there is none. Units are nats."""
    agent = None if weights is None else Agent(variant, weights, prior_power=1)
    return [
        {
            "line": line,
            "ply": board.ply,
            "san": board.san(move),
            "surprisal": -math.log(prior[move]),
            "entropy": _entropy(prior.values()),
            "legal_moves": len(prior),
        }
        for line, seed in enumerate(seeds.tolist())
        for board, prior, move in _sample_line(variant, agent, plies, seed)
    ]


def line_distances(
    variant: Variant,
    weights: Weights,
    other: Variant,
    other_weights: Weights,
    plies: int,
    seeds: Seeds,
) -> list[Row]:
    """How surprising one agent's lines are to another, who plays by other rules.

    `other_surprisal` is infinite if those forbid the line. `extra_candidates` is how many more
    candidate moves the two priors have together, on the plies that both rules allow.
    """
    agent, rows = Agent(variant, weights, prior_power=1), []
    stranger = Agent(other, other_weights, prior_power=1)
    for line, seed in enumerate(seeds.tolist()):
        twin, surprisal, other_surprisal, extras = other.board(seed=seed), 0.0, 0.0, []
        for _, prior, move in _sample_line(variant, agent, plies, seed):
            surprisal -= math.log(prior[move])
            if twin.outcome() or math.isinf(other_surprisal):
                other_surprisal = math.inf
                continue
            theirs = _prior(stranger, twin)
            merged = [max(prior.get(it, 0), theirs.get(it, 0)) for it in prior | theirs]
            extras.append(math.exp(_entropy(merged)) - math.exp(_entropy(prior.values())))
            if move in theirs:
                other_surprisal -= math.log(theirs[move])
                twin.push(move)
            else:
                other_surprisal = math.inf
        extra = statistics.fmean(extras) if extras else math.nan
        surprisals = {"surprisal": surprisal, "other_surprisal": other_surprisal}
        rows.append({"line": line, **surprisals, "extra_candidates": extra})
    return rows


def _sample_line(
    variant: Variant, agent: Agent | None, plies: int, seed: int
) -> Iterator[tuple[Board, dict[Move, float], Move]]:
    board, generator = variant.board(seed=seed), random.Random(seed)
    while board.ply < plies and not board.outcome():
        prior = _prior(agent, board)
        move = generator.choices(list(prior), list(prior.values()))[0]
        yield board, prior, move
        board.push(move)


def _prior(agent: Agent | None, board: Board) -> dict[Move, float]:
    moves = board.legal_moves
    if agent is None:
        return dict.fromkeys(moves, 1 / len(moves))
    return dict(zip(moves, agent.think(board, 0).priors.tolist(), strict=True))


def _entropy(weights: Iterable[float]) -> float:
    shares = np.fromiter(weights, float)
    shares /= shares.sum()
    return float(-shares @ np.log(shares))
