"""The agent that the engine plays with, under the rules that the interface has chosen."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cached_property

from azrun.agent import Agent, thinkers_of
from azrun.errors import StudyError
from azrun.events import Listener
from azrun.networks.choice import network_for
from azrun.settings import StudySettings
from azrun.store.agents import StoredAgent
from azrun.uci.background import Background
from variants import Board, FenError, IllegalMoveError
from variants.family import shuffled

_NULL_MOVE = "0000"


class Player:
    def __init__(
        self, stored: StoredAgent, settings: StudySettings, chess960: bool, listener: Listener
    ) -> None:
        self._agent = _for_any_start(stored, settings) if chess960 else stored.agent()
        self.name, self.variant, self._listener = stored.name, self._agent.variant, listener
        self.thinkers = thinkers_of(self._agent, reuse=True)

    @cached_property
    def ready(self) -> Future[object]:
        """Done once its searches are compiled, loaded and timed. Asking starts that."""
        return Background().submit(self._warm_up)

    def settle(self) -> None:
        """Wait for any warming up: Python must not exit while a thread is in compiled code."""
        if "ready" in vars(self):
            wait([self.ready])

    def _warm_up(self) -> None:
        self._agent.network.compile(self._listener)
        self.thinkers.warm_up()

    def board(self, fen: str | None, moves: Sequence[str] = ()) -> Board:
        board = self.variant.board(fen)
        for move in moves:
            if move == _NULL_MOVE and not any(it.is_pass for it in board.legal_moves):
                board = _after_a_pass(board)
            else:
                board.push_uci(move)
        return board


def _for_any_start(stored: StoredAgent, settings: StudySettings) -> Agent:
    """An agent of rules that castle only from the usual squares plays their shuffled form."""
    own, weights = stored.agent(), stored.weights
    if not own.variant.rules.castling or (variant := shuffled(own.variant)) is own.variant:
        return own
    with suppress(StudyError):  # a network that takes none over may fit as it is
        weights = network_for(variant, settings).take_over(own.variant, weights).weights
    return Agent(variant, weights)


def _after_a_pass(board: Board) -> Board:
    """One that the rules do not have. It ends the turn, and forgets all that hangs on the last."""
    fields = [it for it in board.fen().split() if ":" not in it]
    placement, _, rights, passed, *checks, clock, number = fields
    limit = passed if passed.isdecimal() else "-"  # of a count
    turn, counters = "wb"[board.turn], (int(clock) + 1, int(number) + (not board.turn))
    try:
        return board.variant.board(
            " ".join([placement, turn, rights, limit, *checks, *map(str, counters)])
        )
    except FenError:
        raise IllegalMoveError(
            f"a null move would leave a king in check in {board.fen()}"
        ) from None
