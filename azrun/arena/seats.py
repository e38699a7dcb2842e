"""An entrant at the board."""

import math
import time
from abc import ABC, abstractmethod
from collections import deque
from typing import NamedTuple

from azrun.agent import Agent, thinkers_of
from azrun.arena import engines
from azrun.arena.entrants import Entrant
from azrun.games import turns
from azrun.games.game import Choice, Game
from azrun.games.players import fixed_player, searching_player
from azrun.search.rollout import Rollout
from azrun.search.thinking import MOST_SIMULATIONS, Thinker, Thinkers, seconds_for_a_move
from azrun.settings import MOST_DEEP_NODES
from azrun.uci.client import Engine, EngineError
from azrun.uci.turns import parse_turn
from variants import IllegalMoveError, Variant
from variants.notation.moves import Move

ON_TIME = "time forfeit"
_GRACE = 0.05  # seconds beyond its clock that a move may take


class Clock(NamedTuple):
    left: float  # seconds
    increment: float


class Forfeit(Exception):
    """`seat` loses. `kind` is a value of PGN's Termination tag."""

    def __init__(self, seat: "Seat", kind: str, reason: str) -> None:
        super().__init__(reason)
        self.seat, self.kind = seat, kind


class Seat(ABC):
    """A `Player` with a clock, and with a count of its time. Both go by whole turns."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.reset(self)

    def reset(self, opponent: "Seat") -> None:
        self.opponent, self.seconds, self.moves = opponent, 0.0, 0
        self.clock = Clock(*given) if (given := self.entrant.budget.clock) else None

    def __call__(self, game: Game) -> Choice:
        started = time.perf_counter()
        choice = self._choose(game)
        spent = time.perf_counter() - started
        self.seconds, self.moves = self.seconds + spent, self.moves + (not game.board.is_mid_turn())
        if clock := self.clock:
            if spent > clock.left + _GRACE:
                raise Forfeit(self, ON_TIME, f"{self.entrant.name} lost on time.")
            gained = clock.increment * (not turns.after(game.board, [choice.move]).is_mid_turn())
            self.clock = clock._replace(left=max(clock.left - spent, 0) + gained)
        return choice

    @abstractmethod
    def prepare(self) -> None:
        """Before each game, off the clock."""

    @abstractmethod
    def _choose(self, game: Game) -> Choice: ...

    def close(self) -> None:  # noqa: B027
        """End whatever it has started."""


class OwnSeat(Seat):
    def __init__(self, entrant: Entrant, variant: Variant) -> None:
        super().__init__(entrant)
        budget = entrant.budget
        self._is_timed = bool(budget.movetime or budget.clock)
        if entrant.weights is None:
            self._thinkers = Thinkers(Thinker(Rollout(variant)))
            self._player = fixed_player(variant, entrant.kind, budget.nodes or 1)
        else:
            self._thinkers = thinkers_of(Agent(variant, entrant.weights), reuse=True)
            thinker, limit = self._pick(None)
            self._player = searching_player(thinker.search, limit or 1)

    def prepare(self) -> None:
        if self._is_timed:
            self._thinkers.warm_up()

    def _choose(self, game: Game) -> Choice:
        if not self._is_timed:
            return self._player(game)
        movetime, seed = self.entrant.budget.movetime, game.generator.getrandbits(64)
        seconds = min(
            movetime / 1000 if movetime else math.inf,
            seconds_for_a_move(*self.clock) if self.clock else math.inf,
        )
        seconds /= turns.decisions(game.board)
        thinker, limit = self._pick(seconds)
        most = MOST_SIMULATIONS if thinker is self._thinkers.tree else MOST_DEEP_NODES
        return Choice(
            *deque(thinker.steps(game.board, limit or most, seconds, seed), maxlen=1)[0][:2]
        )

    def _pick(self, seconds: float | None) -> tuple[Thinker, int | None]:
        budget = self.entrant.budget
        return self._thinkers.choose(
            budget.search or "auto", budget.nodes, budget.deep_nodes, seconds
        )


class EngineSeat(Seat):
    """An engine that breaks down forfeits the game, and is started anew for the next."""

    def __init__(self, entrant: Entrant) -> None:
        super().__init__(entrant)
        self._engine: Engine | None = None
        self._decided: deque[Move] = deque()  # the rest of its turn

    def prepare(self) -> None:
        self._decided.clear()
        try:
            self._engine = self._engine or engines.start(self.entrant)
            self._engine.send("ucinewgame")
            self._engine.wait_until_ready()
        except EngineError as error:
            raise self._broken(error) from error

    def _choose(self, game: Game) -> Choice:
        self._decided = self._decided or deque(self._ask(game))
        return Choice(self._decided.popleft())

    def _ask(self, game: Game) -> list[Move]:
        assert self._engine is not None
        budget = self.entrant.budget
        limits = {"nodes": budget.nodes, "depth": budget.depth, "movetime": budget.movetime}
        if self.clock:
            clocks = self.clock, self.opponent.clock or self.clock
            for side, clock in zip("wb" if game.board.turn else "bw", clocks, strict=True):
                limits[f"{side}time"] = max(round(1000 * clock.left), 1)
                limits[f"{side}inc"] = round(1000 * clock.increment)
        words = " ".join(f"{name} {limit}" for name, limit in limits.items() if limit)
        seconds = self.clock.left if self.clock else (budget.movetime or 0) / 1000
        try:
            self._engine.send(engines.position(game.start_fen, game.board))
            answer = self._engine.best_move(words, seconds)
        except EngineError as error:
            raise self._broken(error) from error
        try:
            return parse_turn(game.board, answer)
        except IllegalMoveError:
            reason = f'{self._engine.name} played "{answer[:40]}", which is not legal in'
            raise Forfeit(self, "rules infraction", f"{reason} {game.board.fen()}") from None

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
            self._engine = None

    def _broken(self, error: EngineError) -> Forfeit:
        self.close()
        return Forfeit(self, "abandoned", str(error))


def seat(entrant: Entrant, variant: Variant) -> Seat:
    return EngineSeat(entrant) if entrant.kind == "engine" else OwnSeat(entrant, variant)
