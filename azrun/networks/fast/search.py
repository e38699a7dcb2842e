"""An `Agent`'s search with the fast network, which runs inside the compiled loop."""

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Records
from azrun.kernel.memory import aligned, zeros
from azrun.networks.fast.kernel.emitting import BLOCK
from azrun.networks.fast.kernel.records import (
    INPUTS,
    NODE,
    SEARCH_STATE,
    VALUE_UNITS,
    FastTree,
    Layers,
)
from azrun.networks.fast.kernel.searching import deepen, play_game, search
from azrun.networks.fast.layout import Layout, layout_of
from azrun.networks.fast.names import fitted
from azrun.search.deep.kernel.records import Stack
from azrun.search.kernel.games import OUTCOME, GamePlan
from azrun.search.kernel.history_heuristic import MOVE_HISTORY
from azrun.search.kernel.reuse import NO_MOVE
from azrun.search.kernel.tree import EDGE, EDGES_PER_NODE
from azrun.search.thinning import thin
from variants import Board, Variant
from variants.kernel import records
from variants.kernel.records import Position, Record
from variants.kernel.stepping import boxed

_NO_MOVES = NO_MOVE, NO_MOVE
_KEPT_FOR_EACH_NEW, _MOST_KEPT = 7, 200_000  # nodes


class FastSearch:
    def __init__(self, variant: Variant, weights: Arrays, prior_power: float) -> None:
        self.variant = variant
        self._layout = layout_of(variant)
        self._layers = _layers(self._layout, fitted(self._layout, weights))
        self._prior_power = prior_power
        self.move_history = records.new(MOVE_HISTORY)
        self._history: bytes  # the keys up to the root, if its tree may be reused
        self._played, self._room = _NO_MOVES, 0  # since then; and the most nodes to keep
        self._grow(1)

    @property
    def nodes(self) -> NDArray[np.void]:
        return self._tree.nodes

    @property
    def edges(self) -> NDArray[np.void]:
        return self._tree.edges

    def tree(self, simulations: int, plies: int) -> FastTree:
        """A tree with room for that many simulations, that far into a game."""
        if simulations >= len(self._tree.nodes):
            self._grow(simulations + 1)
        if (keys := plies + len(self._tree.nodes)) >= len(self._tree.history):
            # The nodes stay, or a game would depend on how long the games before it were.
            self._hold(self._tree._replace(history=np.zeros(keys + plies + 64, np.int64)))
        return self._tree

    def clear(self, board: Board, simulations: int, reuse: bool) -> None:
        kept = min(_KEPT_FOR_EACH_NEW * simulations, _MOST_KEPT) if reuse else 0
        tree, earlier = self.tree(simulations + kept, board.ply), self._history
        self._history, self._room = board.history.tobytes() if reuse else b"", kept
        played = board.move_stack[len(earlier) // board.history.itemsize - 1 :]
        if earlier and self._history.startswith(earlier) and len(played) in (1, 2):
            self._played = played[0].code, played[1].code if played[1:] else NO_MOVE
        else:
            self._played, tree.state["nodes"] = _NO_MOVES, 0
            self.move_history["gains"] = self.move_history["errors"] = 0
        tree.history[: board.ply + 1] = board.history

    def run(self, board: Board, simulations: int, each_move: bool) -> int:
        played, self._played = self._played, _NO_MOVES
        best = search(
            self._boxes,
            boxed(self.move_history),
            boxed(board.position),
            board.ply,
            played,
            simulations,
            self._room,
            each_move,
        )
        self.variant.check_hooks()
        return best

    def thin(self, most: int) -> int:
        tree = self._tree
        kept = thin(tree.nodes, tree.edges, tree.state, most)
        tree.bodies[: len(kept)] = tree.bodies[kept]
        return len(kept)

    def plant(self, board: Board, nodes: int) -> None:
        tree = self.tree(nodes, board.ply)
        tree.history[: board.ply + 1], tree.state["root_ply"] = board.history, board.ply
        tree.nodes["position"][0], tree.nodes["first_edge"][0] = board.position, 0

    def deepen(self, stack: Stack, limit: int) -> None:
        deepen(self._boxes, stack, limit)

    def play_game(
        self, plan: GamePlan, start: Position, seed: int, openings: Records, plies: Records
    ) -> Record:
        plan = plan._replace(room=min(_KEPT_FOR_EACH_NEW * plan.simulations, _MOST_KEPT))
        widest = plan.opening_simulations * int(self.variant.tables["move_bound"])
        tree = self.tree(max(plan.simulations + plan.room, widest), plan.max_plies)
        tree.state["random"], outcome = seed, np.zeros(1, OUTCOME)
        play_game(
            self._boxes, boxed(self.move_history), plan, boxed(start), openings, plies, outcome
        )
        self.variant.check_hooks()
        return outcome[0]

    def _grow(self, nodes: int) -> None:
        tables, state = self.variant.tables, records.new(SEARCH_STATE)
        state["prior_power"] = self._prior_power
        bound = int(tables["move_bound"])
        self._history = b""
        tree = FastTree(
            tables,
            self._layout.record,
            state,
            records.new(records.MOVES),
            records.new(INPUTS),
            self._layers,
            np.zeros(nodes, NODE),
            np.zeros(bound + nodes * min(bound, EDGES_PER_NODE), EDGE),
            zeros((nodes, self._layers.rows.shape[1]), np.dtype(np.int16)),
            np.zeros(nodes, np.uint32),
            np.zeros(0, np.int64),
        )
        self._hold(tree)

    def _hold(self, tree: FastTree) -> None:
        self._tree = tree
        self._boxes = FastTree._make(boxed(it) if isinstance(it, np.void) else it for it in tree)


def _layers(layout: Layout, weights: Arrays) -> Layers:
    """The kernels check no bounds, so weights of any other shape must not reach them."""
    width = weights["rows"].shape[-1] if "rows" in weights else 0
    expected: dict[str, object] = {
        "rows": ((layout.inputs, width), np.int16),
        "hidden": ((VALUE_UNITS, width), np.int16),
        "head": ((VALUE_UNITS, 4), np.float32),
        "policy": ((layout.policy_rows, width), np.int16),
        "biases": ((layout.biases,), np.float32),
    }
    found = {name: (array.shape, array.dtype) for name, array in weights.items()}
    if found != expected or not width or width % BLOCK:
        raise ValueError("this network was made for another board, or for other pieces")
    if not (np.isfinite(weights["head"]).all() and np.isfinite(weights["biases"]).all()):
        raise ValueError("this network holds weights that are not numbers")
    return Layers(*(aligned(weights[name]) for name in Layers._fields))
