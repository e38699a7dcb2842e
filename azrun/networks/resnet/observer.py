"""What a network of planes is shown of a board, outside any search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.networks.interface import RecordedGame
from azrun.networks.resnet.forest import Forest, Indifferent
from azrun.networks.resnet.planes import Planes
from azrun.search.kernel.targets import CERTAIN
from variants import Board, Variant


class Observation(NamedTuple):
    row: NDArray[np.uint8]
    moves: NDArray[np.int32]  # the codes of the legal ones
    actions: NDArray[np.int64]  # their places in the policy


class Turn(NamedTuple):
    """A decision in a game, with what it teaches."""

    seen: Observation
    is_white: bool
    chosen: int  # among the moves
    policy: NDArray[np.int64]  # by move, in parts of `CERTAIN`


class Observer:
    def __init__(self, variant: Variant, planes: Planes) -> None:
        self._forest = Forest(variant, Indifferent(planes), 1)

    def __call__(self, board: Board) -> Observation:
        """The game must not be over."""
        forest = self._forest
        forest.plant_board(0, board, 0)
        forest.step()  # as far as the question about the root
        count = forest.out.counts["picks"][0]
        moves = forest.trees.edges["move"][0, :count]
        return Observation(
            forest.out.leaves[0].copy(), moves.copy(), forest.out.picks[:count].copy()
        )

    def follow(self, game: RecordedGame, board: Board) -> Iterator[Turn]:
        """Play it on a board at its start, until it or the rules end it."""
        for uci in game.moves:
            if board.outcome():
                return
            seen, is_white = self(board), board.turn
            is_played = seen.moves == board.push_uci(uci).code
            yield Turn(seen, is_white, int(is_played.argmax()), CERTAIN * is_played)
