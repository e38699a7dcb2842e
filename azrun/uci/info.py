"""A search's result in the words of UCI."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from azrun.games.turns import turns_to_end
from azrun.search.deep.search import DeepSearch
from azrun.search.interface import Line, Searcher, Thought
from variants import Board
from variants.notation.moves import Move

_SUREST = 0.9999  # an unproven value is at most 1,720 centipawns


class Candidate(NamedTuple):
    line: Line
    value: float | None  # the mover's; None if the move was never tried


def candidates(
    search: Searcher, board: Board, thought: Thought, count: int, among: Sequence[Move]
) -> list[Candidate]:
    """The best moves of the latest search, `among` those given if there are any."""
    moves = board.legal_moves
    visits, values, priors = (
        it.tolist() for it in (thought.visits, thought.values, thought.priors)
    )

    is_scored = [
        count > 0 and not math.isnan(value) for count, value in zip(visits, values, strict=True)
    ]
    is_deep = isinstance(search, DeepSearch)

    def merit(i: int) -> tuple[bool, bool, float, float]:
        if is_deep:  # the deep search scores only its best lines
            return (
                moves[i] == thought.best,
                is_scored[i],
                values[i] if is_scored[i] else 0,
                visits[i],
            )
        is_lost = visits[i] > 0 and values[i] == -1
        return moves[i] == thought.best, not is_lost, visits[i] + values[i] / 4, priors[i]

    allowed = [i for i, move in enumerate(moves) if not among or move in among]
    return [
        Candidate(search.line(moves[i]), values[i] if is_scored[i] else None)
        for i in sorted(allowed, key=merit, reverse=True)[:count]
    ]


def score(board: Board, candidate: Candidate, with_wdl: bool) -> str:
    """Nobody has told the agent what a pawn is worth, so a centipawn is a point of Elo.

    A mate is counted in the winner's turns.
    """
    line, value = candidate
    if value is None:
        return ""
    turns = turns_to_end(board, line, board.turn == (value > 0)) if abs(value) == 1 else None
    if turns is not None:
        text = f"score mate {int(value) * turns} "
    else:
        bounded = min(max(value, -_SUREST), _SUREST)
        text = f"score cp {round(400 * math.log10((1 + bounded) / (1 - bounded)))} "
    if not with_wdl:
        return text
    draw = min(line.draw, 1 - abs(value))
    wins = round(500 * (1 - draw + value))
    losses = min(round(500 * (1 - draw - value)), 1000 - wins)
    return f"{text}wdl {wins} {1000 - wins - losses} {losses} "
