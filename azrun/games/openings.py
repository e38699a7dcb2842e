"""The openings of a match. They come from the rules and a seed, and from no book."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from azrun.agent import Agent
from azrun.errors import StudyError
from azrun.measuring.lines import opening_move, opening_plies
from azrun.seeds import seed_for
from azrun.settings import OpeningSettings
from variants import Variant

RANDOM_PLIES = 4
_ATTEMPTS, _ATTEMPTS_A_PLY = 50, 5


class Opening(NamedTuple):
    start_fen: str
    moves: list[str]  # in UCI


def openings(
    variant: Variant, choosers: Sequence[Agent], plies: int | None, seed: int
) -> Iterator[Opening]:
    """Random moves; or with `choosers`, the broad openings of measured games, chosen by turns.

    Players without chance would repeat a pair of games, so no position is used twice while others
    can be found. For that, openings grow longer where they must, unless `plies` is given.
    """
    settings, seen = OpeningSettings(), set()
    usual = opening_plies([variant], settings) if choosers else RANDOM_PLIES
    for number in itertools.count():
        found = None
        for attempt in range(_ATTEMPTS):
            own_seed = seed_for(seed, "opening", number, attempt)
            board, generator = variant.board(seed=own_seed), random.Random(own_seed)
            start_fen = board.fen()
            length = usual + attempt // _ATTEMPTS_A_PLY if plies is None else plies
            while board.ply < length and not board.outcome():
                if choosers:
                    chooser = choosers[(board.ply + number) % len(choosers)]
                    board.push(opening_move(chooser, board, settings, 0, generator)[0])
                else:
                    board.push(generator.choice(board.legal_moves))
            if board.outcome():
                continue
            found = Opening(start_fen, [move.uci() for move in board.move_stack])
            if (key := int(board.history[-1])) not in seen:
                seen.add(key)
                break
        if found is None:
            raise StudyError(
                f"Games of {variant.name} end within the opening. Lower --opening-plies."
            )
        yield found
