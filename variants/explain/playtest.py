"""Games of random moves."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from variants.variant import Variant

MAX_PLIES = 1000


class Game(NamedTuple):
    plies: int
    white_score: float | None  # None: unfinished
    ending: str


@dataclass(frozen=True)
class Playtest:
    games: list[Game]

    @property
    def unfinished(self) -> int:
        return sum(game.white_score is None for game in self.games)

    def summary(self) -> list[str]:
        scores = [game.white_score for game in self.games if game.white_score is not None]
        lengths = sorted(game.plies for game in self.games)
        endings = Counter(game.ending for game in self.games).most_common()
        return [
            f"White won {sum(score > 0.5 for score in scores)}, Black won "
            f"{sum(score < 0.5 for score in scores)}, drawn {scores.count(0.5)}.",
            f"Length: {lengths[0]} to {lengths[-1]} plies, median {lengths[len(lengths) // 2]}.",
            f"Endings: {', '.join(f'{ending} {number}' for ending, number in endings)}.",
        ]


def play_randomly(variant: Variant, games: int, seed: int) -> Playtest:
    chooser = random.Random(seed)
    played = []
    for _ in range(games):
        board = variant.board(seed=chooser.getrandbits(32))
        while (outcome := board.outcome()) is None and board.ply < MAX_PLIES:
            board.push(chooser.choice(board.legal_moves))
        if outcome is None:
            played.append(Game(board.ply, None, "unfinished"))
        else:
            played.append(Game(board.ply, outcome.white_score, outcome.termination.value))
    return Playtest(played)
