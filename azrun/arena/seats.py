"""An entrant at the board."""

import random
from collections import deque
from typing import NamedTuple

from azrun.agent import Agent
from azrun.arena import engines
from azrun.arena.entrants import MOST_SIMULATIONS, Entrant
from azrun.games import pairs as match
from azrun.search.rollout import Rollout
from azrun.search.thinking import Thinker, seconds_for_a_move
from azrun.uci.client import Engine, EngineError
from variants import Board, IllegalMoveError, Variant
from variants.notation.moves import Move


class Clock(NamedTuple):
    left: float  # seconds
    increment: float


class Turn(NamedTuple):
    start_fen: str
    board: Board
    clock: Clock | None
    other_clock: Clock | None
    generator: random.Random


class Forfeit(Exception):
    """The mover loses. `kind` is a value of PGN's Termination tag."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


class OwnSeat:
    def __init__(self, entrant: Entrant, variant: Variant) -> None:
        self.entrant, budget = entrant, entrant.budget
        nodes, self._thinker = budget.nodes or 1, None
        if entrant.weights is None:
            search: Agent | Rollout = Rollout(variant)
            self._player = match.fixed_player(variant, entrant.kind, nodes)
        else:
            search = Agent(variant, entrant.weights)
            self._player = match.searching_player(search, nodes)
        if budget.movetime or budget.clock:
            self._thinker = Thinker(search, reuse=True)

    def new_game(self) -> None:
        if self._thinker:
            self._thinker.warm_up()

    def move(self, turn: Turn) -> Move:
        if self._thinker is None:
            return self._player(turn.board, turn.generator)
        budget, seed = self.entrant.budget, turn.generator.getrandbits(64)
        limits = [budget.movetime / 1000] if budget.movetime else []
        limits += [seconds_for_a_move(*turn.clock)] if turn.clock else []
        steps = self._thinker.steps(turn.board, budget.nodes or MOST_SIMULATIONS, min(limits), seed)
        return deque(steps, maxlen=1)[0].best

    def close(self) -> None:
        """There is nothing to end."""


class EngineSeat:
    """An engine that breaks down forfeits the game, and is started anew for the next."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self._engine: Engine | None = None

    def new_game(self) -> None:
        try:
            self._engine = self._engine or engines.start(self.entrant)
            self._engine.send("ucinewgame")
            self._engine.wait_until_ready()
        except EngineError as error:
            raise self._broken(error) from error

    def move(self, turn: Turn) -> Move:
        assert self._engine is not None
        budget = self.entrant.budget
        limits = {"nodes": budget.nodes, "depth": budget.depth, "movetime": budget.movetime}
        if turn.clock:
            clocks = turn.clock, turn.other_clock or turn.clock
            for side, clock in zip("wb" if turn.board.turn else "bw", clocks, strict=True):
                limits[f"{side}time"] = max(round(1000 * clock.left), 1)
                limits[f"{side}inc"] = round(1000 * clock.increment)
        words = " ".join(f"{name} {limit}" for name, limit in limits.items() if limit)
        seconds = turn.clock.left if turn.clock else (budget.movetime or 0) / 1000
        try:
            self._engine.send(engines.position(turn.start_fen, turn.board))
            answer = self._engine.best_move(words, seconds)
        except EngineError as error:
            raise self._broken(error) from error
        try:
            return turn.board.parse_uci(answer)
        except IllegalMoveError:
            reason = f'{self._engine.name} played "{answer[:20]}", which is not legal in'
            raise Forfeit("rules infraction", f"{reason} {turn.board.fen()}") from None

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
            self._engine = None

    def _broken(self, error: EngineError) -> Forfeit:
        self.close()
        return Forfeit("abandoned", str(error))


Seat = OwnSeat | EngineSeat


def seat(entrant: Entrant, variant: Variant) -> Seat:
    return EngineSeat(entrant) if entrant.kind == "engine" else OwnSeat(entrant, variant)
