"""Many searches in one model, stepped together. Their states stay on the device."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from torch import Tensor

from azrun.arrays import Arrays
from azrun.networks.muzero.kernel import imagining
from azrun.networks.muzero.kernel.imagining import NODE, Answers, Trees
from azrun.networks.muzero.model import MuZero, Prediction
from azrun.networks.resnet import devices
from azrun.networks.resnet.evaluator import check_finite, send
from azrun.networks.resnet.kernel.records import SEARCH_STATE, Stage
from azrun.networks.resnet.observer import Observation, Observer
from azrun.search.kernel.gumbel import CONTENDER
from azrun.search.kernel.plan import contender_room, plan_of
from azrun.search.kernel.tree import EDGE
from azrun.settings import SelfPlaySettings
from variants import Board, Variant

MOST_ACTIONS = 32  # of a node below the root: the likeliest
_LEAST_PRIOR = 1e-12  # Gumbel sampling must be able to draw any move


class Forest:
    def __init__(
        self, variant: Variant, weights: Arrays, slots: int, games: SelfPlaySettings
    ) -> None:
        self.device = device = devices.choose()
        self.model = model = MuZero.from_weights(variant, weights)
        model.to(device.where, device.playing, memory_format=device.layout)  # type: ignore[call-overload]
        self.plan, self._observe = plan_of(games), Observer(variant, model.planes)
        bound = int(variant.tables["move_bound"])
        self.trees = Trees(
            state=np.zeros(slots, SEARCH_STATE),
            nodes=np.zeros((slots, 0), NODE),
            edges=np.zeros((slots, bound), EDGE),
            line=np.zeros((slots, 0), np.uint32),
            history=np.zeros((slots, 0), np.int64),
            contenders=np.zeros((slots, contender_room(games)), CONTENDER),
            spare=np.zeros((slots, bound), np.float32),
            actions=np.zeros((slots, bound), np.int64),
        )
        shape = (slots, 1, model.planes.squares, model.carried.in_features)
        self.states = torch.empty(shape, dtype=device.playing, device=device.where)  # by node
        self._roots: dict[int, Observation] = {}  # that wait for the model, by slot
        self._questions, self._finished = np.zeros((4, slots), np.int64), np.zeros(slots, np.int64)
        no_floats, no_counts = np.zeros((0, 0), np.float32), np.zeros(0, np.int64)
        self._answers = Answers(no_counts[None], no_floats, no_counts, no_floats)

    def plant(self, slot: int, board: Board, simulations: int) -> Observation:
        """Begin a search. Only here are the rules asked: for the position, and its legal moves."""
        self._make_room(simulations + 1, board.ply)
        self._roots[slot] = seen = self._observe(board)
        trees, count = self.trees, len(seen.moves)
        root, state = trees.nodes[slot, 0], trees.state[slot]
        trees.edges[slot, :count] = 0
        trees.edges["move"][slot, :count], trees.actions[slot, :count] = seen.moves, seen.actions
        root["end_edge"], root["visits"], root["has_priors"] = count, 1, True
        state["stage"], state["root_ply"], state["edges"] = Stage.PLANTED, board.ply, count
        state["nodes"], state["budget"], state["done"] = 1, 0, 0
        return seen

    @torch.no_grad()
    def step(self) -> list[int]:
        """Evaluate one leaf of every search. Returns the slots that have finished."""
        if self._roots:
            self._open_roots()
        asking, done = imagining.step(
            self.trees, self.plan, self._answers, self._questions, self._finished
        )
        if asking:
            self._answers = self._imagine(self._questions[:, :asking])
        slots: list[int] = self._finished[:done].tolist()
        return slots

    def _open_roots(self) -> None:
        roots, self._roots, trees = self._roots, {}, self.trees
        rows = self._send(np.stack([it.row for it in roots.values()]))
        states = self.model.represent(rows, self.device.layout)
        self.states[list(roots), 0] = states[: len(roots)].to(self.states.dtype)
        found = self.model.predict(states)
        logits, outcomes = found.policy.cpu().numpy(), _outcomes(found).cpu().numpy()
        check_finite(logits, outcomes)
        for row, (slot, seen) in enumerate(roots.items()):
            priors = softmax(trees.state["prior_power"][slot] * logits[row, seen.actions])
            trees.edges["prior"][slot, : len(priors)] = np.maximum(priors, _LEAST_PRIOR)
            trees.nodes["value"][slot, 0], trees.nodes["draw"][slot, 0] = outcomes[row]

    def _imagine(self, questions: NDArray[np.int64]) -> Answers:
        count, room = questions.shape[1], self.states.shape[1]
        if questions[3].max() >= room:  # a search may stop long before its budget
            self.states = torch.cat([self.states, torch.empty_like(self.states)], 1)
        slots, parents, actions, leaves = self._send(questions.T).T
        states, turn = self.model.advance(self.states[slots, parents], actions)
        states = self.model.turned(states, turn > 0)
        self.states[slots[:count], leaves[:count]] = states[:count].to(self.states.dtype)

        # However sure it is that nothing is legal, the likeliest action stays.
        found = self.model.predict(states)
        is_legal = found.legal >= found.legal.amax(1, keepdim=True).clamp(max=0)
        likely = (found.policy + torch.nn.functional.logsigmoid(found.legal)).where(is_legal, -1e9)
        logits, actions = likely.topk(min(MOST_ACTIONS, likely.shape[1]))
        counts = is_legal.sum(1).clamp(max=MOST_ACTIONS) * (found.ended < 0)
        outcomes = torch.cat([_outcomes(found), turn[:, None] > 0], 1)
        answers = Answers(*(it[:count].cpu().numpy() for it in (actions, logits, counts, outcomes)))
        check_finite(answers.logits, answers.outcomes)
        return answers

    def _send(self, array: NDArray[Any]) -> Tensor:
        return send(array, self.device, self.device.batch_step)

    def _make_room(self, nodes: int, plies: int) -> None:
        """Searches under way are kept."""
        trees = self.trees
        lacking = {
            "nodes": nodes,
            "edges": trees.spare.shape[1] + nodes * MOST_ACTIONS,
            "line": nodes,
            "history": plies + nodes + 1,
        }
        for name, length in lacking.items():
            old = getattr(trees, name)
            if old.shape[1] < length:
                new = np.zeros((len(old), max(length, old.shape[1] * 3 // 2)), old.dtype)
                new[:, : old.shape[1]] = old
                self.trees = self.trees._replace(**{name: new})


def _outcomes(found: Prediction) -> Tensor:
    win, draw, loss = found.outcome.softmax(1).T
    return torch.stack([win - loss, draw], 1)
