"""An `Agent`'s search with MuZero, which is self-play's too."""

import torch

from azrun.arrays import Arrays
from azrun.kernel.jit import Records
from azrun.networks.muzero.forest import Forest
from azrun.networks.resnet.kernel.records import Method, Stage
from azrun.networks.resnet.observer import Turn
from azrun.networks.resnet.search import Seated
from azrun.search.kernel.targets import CERTAIN
from azrun.search.thinning import thin
from azrun.settings import SelfPlaySettings
from variants import Board, Variant

_NO_GAMES = SelfPlaySettings()


class MuZeroSearch(Seated[Forest]):
    def __init__(
        self,
        variant: Variant,
        weights: Arrays,
        prior_power: float,
        games: SelfPlaySettings = _NO_GAMES,
    ) -> None:
        super().__init__(variant, weights, lambda slots: Forest(variant, weights, slots, games))
        self._prior_power, self._state = prior_power, self._forest.trees.state[self._slot]
        self._state["published"] = games.search == "puct"

    @property
    def nodes(self) -> Records:
        nodes: Records = self._forest.trees.nodes[self._slot]
        return nodes

    @property
    def edges(self) -> Records:
        edges: Records = self._forest.trees.edges[self._slot]
        return edges

    def clear(self, board: Board, simulations: int, reuse: bool) -> None:
        self._seen = self._forest.plant(self._slot, board, simulations)
        self._state["prior_power"] = self._prior_power

    def run(self, board: Board, simulations: int, each_move: bool) -> int:
        return self._run(Method.EACH_MOVE if each_move else Method.BEST_MOVE, simulations)

    def explore(self, board: Board, seed: int) -> Turn:
        """Self-play's search. It leaves the value's target in the root."""
        self.clear(board, self._forest.plan.simulations, False)
        self._state["random"] = seed
        chosen = self._run(Method.GAME, 0)
        policy = (CERTAIN * self.edges["prior"][: len(self._seen.moves)]).round().astype(int)
        return Turn(self._seen, board.turn, chosen, policy)

    def thin(self, most: int) -> int:
        """Only the root's children stay."""
        kept, states = thin(self.nodes, self.edges, self._state, most), self._forest.states
        states[self._slot, : len(kept)] = states[self._slot, torch.from_numpy(kept)]
        return len(kept)

    def _run(self, method: Method, simulations: int) -> int:
        state = self._state
        state["method"] = method
        state["budget"] += simulations
        if state["stage"] == Stage.IDLE:
            state["stage"] = Stage.SEARCHING
        self._wait()
        return int(state["chosen"])
