"""Many searches that share one network, and are stepped together."""

import warnings
from typing import NamedTuple, Protocol

import numpy as np
from numba.core.errors import NumbaExperimentalFeatureWarning
from numpy.typing import NDArray

from azrun.networks.resnet.kernel import stepping
from azrun.networks.resnet.kernel.records import (
    COUNTS,
    NODE,
    SEARCH_STATE,
    Method,
    Output,
    Stage,
    Trees,
)
from azrun.networks.resnet.planes import Planes
from azrun.search.kernel.gumbel import CONTENDER
from azrun.search.kernel.plan import contender_room, plan_of
from azrun.search.kernel.tree import EDGE, EDGES_PER_NODE
from azrun.settings import SelfPlaySettings
from variants import Board, Variant
from variants.kernel.records import MOVES, POSITION, Position, Record
from variants.kernel.stepping import boxed

_NO_GAMES = SelfPlaySettings(max_plies=1)

# These records begin as the fast search's do. A process that compiles both searches reuses the
# shared kernels, and Numba would print each record's whole layout to say so.
warnings.filterwarnings("ignore", ".*considered a subtype", NumbaExperimentalFeatureWarning)


class Answer(NamedTuple):
    logits: NDArray[np.float32]  # by pick
    outcomes: NDArray[np.float32]  # by leaf: the mover's value, and the chance of a draw


class Judge(Protocol):
    planes: Planes

    def __call__(self, leaves: NDArray[np.uint8], picks: NDArray[np.int64]) -> Answer: ...


class Indifferent:
    """A network that costs nothing: all moves are alike to it, and all positions even."""

    def __init__(self, planes: Planes) -> None:
        self.planes = planes

    def __call__(self, leaves: NDArray[np.uint8], picks: NDArray[np.int64]) -> Answer:
        return Answer(np.zeros(len(picks), np.float32), np.zeros((len(leaves), 2), np.float32))


class Forest:
    def __init__(
        self, variant: Variant, judge: Judge, slots: int, games: SelfPlaySettings = _NO_GAMES
    ) -> None:
        self.variant, self.judge, self.plan = variant, judge, plan_of(games)
        self.evaluated = 0
        self._bound = bound = int(variant.tables["move_bound"])
        planes = judge.planes
        self.trees = Trees(
            tables=boxed(variant.tables),
            encoding=planes.encoding,
            moves=np.zeros(1, MOVES),
            state=np.zeros(slots, SEARCH_STATE),
            nodes=np.zeros((slots, 0), NODE),
            edges=np.zeros((slots, 0), EDGE),
            line=np.zeros((slots, 0), np.uint32),
            history=np.zeros((slots, 0), np.int64),
            past=np.zeros((slots, planes.history), POSITION),
            contenders=np.zeros((slots, contender_room(games)), CONTENDER),
            spare=np.zeros((slots, bound), np.float32),
            played=np.zeros((slots, games.max_plies), np.int32),
            outcomes=np.zeros((slots, games.max_plies, 2), np.float32),
            movers=np.zeros((slots, games.max_plies), np.int8),
        )
        self.out = Output(
            counts=np.zeros(1, COUNTS),
            leaves=np.zeros((slots, planes.row_bytes), np.uint8),
            picks=np.zeros(slots * bound, np.int64),
            samples=np.zeros((slots, planes.row_bytes), np.uint8),
            games=np.zeros(slots, np.int32),
            move_counts=np.zeros(slots, np.int32),
            moves=np.zeros((slots * bound, 2), np.int32),
            finished=np.zeros(slots, np.int64),
        )
        self._answer = Indifferent(planes)(self.out.leaves[:0], self.out.picks[:0])

    def make_room(self, simulations: int, plies: int) -> None:
        """For that many simulations, that far into a game. Searches under way are kept."""
        old = self.trees
        slots, nodes = old.nodes.shape
        if simulations >= nodes:
            nodes = max(simulations + 1, nodes * 3 // 2)
            edges = self._bound + nodes * min(self._bound, EDGES_PER_NODE)
            self.trees = old._replace(
                nodes=np.zeros((slots, nodes), NODE),
                edges=np.zeros((slots, edges), EDGE),
                line=np.pad(old.line, [(0, 0), (0, nodes - old.line.shape[1])]),
            )
            for slot, (used, used_edges) in enumerate(old.state[["nodes", "edges"]].tolist()):
                self.trees.nodes[slot, :used] = old.nodes[slot, :used]
                self.trees.edges[slot, :used_edges] = old.edges[slot, :used_edges]
        if (lacking := plies + nodes + 1 - old.history.shape[1]) > 0:
            history = np.pad(old.history, [(0, 0), (0, lacking + plies)])
            self.trees = self.trees._replace(history=history)

    def plant(self, slot: int, position: Position, ply: int, method: Method) -> Record:
        """Begin a search or a game. Returns the slot's state, for the caller to complete."""
        self.trees.nodes["position"][slot, 0] = position
        state = self.trees.state[slot]
        state["stage"], state["method"], state["root_ply"] = Stage.PLANTED, method, ply
        state["nodes"] = 1
        state["leaf"] = state["depth"] = 0
        state["edges"] = state["budget"] = state["done"] = state["samples"] = 0
        return state

    def plant_board(self, slot: int, board: Board, simulations: int) -> Record:
        """`plant` a search, with the game that led to it."""
        self.make_room(simulations, board.ply)
        self.trees.history[slot, : board.ply + 1] = board.history
        past, earlier = self.trees.past[slot], board.copy()
        for _ in range(min(len(past) - 1, board.ply)):
            earlier.pop()
            past[earlier.ply % len(past)] = earlier.position
        return self.plant(slot, board.position, board.ply, Method.BEST_MOVE)

    def step(self) -> list[int]:
        """Evaluate one leaf of every search. Returns the slots that have finished."""
        out = self.out
        stepping.step(self.trees, self.plan, *self._answer, out)
        self.variant.check_hooks()
        leaves, picks, _, _, finished = out.counts.item()
        if leaves:
            self._answer = self.judge(out.leaves[:leaves], out.picks[:picks])
            self.evaluated += leaves
        slots: list[int] = out.finished[:finished].tolist()
        return slots
