"""One `go`: its limits, and the thread that searches and reports."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import cast

from azrun.agent import Agent
from azrun.games import turns
from azrun.search.deep.kernel.records import DEEPEST
from azrun.search.deep.search import DeepSearch
from azrun.search.interface import Line, Thought
from azrun.search.thinking import seconds_for_a_move
from azrun.search.thinning import MOST_VISITS
from azrun.settings import NODES_PER_SIMULATION, SearchName
from azrun.uci import info
from azrun.uci.background import is_done
from azrun.uci.players import Player
from azrun.uci.turns import parse_turn, spell_turns
from variants import Board, IllegalMoveError
from variants.notation.moves import Move

NO_MOVE = "bestmove (none)"
_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
_SIMULATIONS_PER_MB = 512  # by which a deep search without a limit ends
_BODY_BYTES, _FEWEST_EDGES = 1024, 48  # of a node: a wide network's sums, and its moves
_REUSE_FACTOR = 8  # a tree that is reused has up to so many nodes for each new one
_ENDLESS = 10**12  # nodes
_FIRST_REPORT, _LONGEST_SILENCE = 0.05, 1.0  # seconds


class Search:
    """It starts at once, and ends with `bestmove`: under `infinite` or `ponder`, when told to.

    That is a whole turn. Each decision is searched in its order, with its share of the time.
    """

    def __init__(
        self,
        player: Player,
        which: SearchName,
        board: Board,
        words: list[str],
        options: Mapping[str, int],
        say: Callable[[str], None],
        started: float,
    ) -> None:
        self._thinkers, self._which, self._board = player.thinkers, which, _playable(board)
        self._root, self._made = self._board, list[Move]()  # those lead to `_board`
        self._options, self._say = dict(options), say
        self._started, self._ready = started, player.ready

        self._limits: dict[str, int] = {}
        self._allowed: list[list[Move]] = []
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word in _NUMBERS:
                try:
                    self._limits[word] = min(max(int(following), 0), 10**12)
                except ValueError:
                    say(f'info string error: {word} needs a whole number, not "{following}"')
                    self._limits[word] = 0
            elif "searchmoves" in words:
                with suppress(IllegalMoveError):
                    self._allowed.append(parse_turn(board, word))

        self._seconds = None if "infinite" in words else self._allowance()
        self._pondering = "ponder" in words
        self._deadline: float | None = None  # set when the pondered move is played
        self._stopped, self._may_answer = threading.Event(), threading.Event()
        self._waits = self._pondering or "infinite" in words
        if not self._waits:
            self._may_answer.set()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopped.set()
        self._may_answer.set()

    def ponder_hit(self) -> None:
        if self._seconds is not None:
            self._deadline = time.perf_counter() + self._seconds
        self._may_answer.set()

    def finish(self) -> None:
        """Wait for the answer. A search that would wait for `stop` gets it."""
        if not self._may_answer.is_set():
            self.stop()
        self._thread.join()

    def _run(self) -> None:
        try:
            if self._board.outcome():
                moves = self._without_search()
            else:
                moves = self._whole_turn(is_done(self._ready, self._is_late))
        except Exception as error:  # a hook's, or too little memory; the interface needs an answer
            self._say(f"info string error: {error or type(error).__name__}")
            moves = []
        self._may_answer.wait()
        spelt = " ponder ".join(self._spell(moves)[:2])
        self._say(f"bestmove {spelt}" if spelt else NO_MOVE)

    def _whole_turn(self, is_ready: bool) -> list[Move]:
        """And the line that is expected after it."""
        if not is_ready:
            self._say("info string still compiling, so this move was not searched")
        line: list[Move] = []
        while True:
            if not (line and self._is_over()):
                line = self._search() if is_ready else self._guess()
            following = turns.after(self._board, line[:1])
            if not turns.goes_on(following):
                return self._made + line
            self._made.append(line.pop(0))
            self._board = following
            if self._among and line and line[0] not in self._among:
                line = []

    @property
    def _among(self) -> list[Move]:
        """What `searchmoves` leaves of this decision. Empty if it leaves all."""
        made = len(self._made)
        rests = [turn[made:] for turn in self._allowed if turn[:made] == self._made]
        return [rest[0] for rest in rests] if all(rests) else []

    def _is_over(self) -> bool:
        now = time.perf_counter()
        return self._stopped.is_set() or now > (self._deadline or now)

    def _is_late(self) -> bool:
        """Whether the wait for the compiler must end. It may take half of the clock."""
        clock = self._limits.get("wtime" if self._board.turn else "btime", math.inf)
        patience = min(self._limits.get("movetime", math.inf), clock / 2) / 1000
        is_due = self._may_answer.is_set() and time.perf_counter() - self._started >= patience
        return is_due or self._stopped.is_set()

    def _guess(self) -> list[Move]:
        """The move that does best at once."""
        board = self._board.copy()

        def merit(move: Move) -> tuple[float, bool]:
            captures = board.is_capture(move)
            board.push(move)
            score = outcome.white_score if (outcome := board.outcome()) else 0.5
            board.pop()
            return score if board.turn else -score, captures

        return [max(self._among or board.legal_moves, key=merit)]

    def _allowance(self) -> float | None:
        limits, side = self._limits, "w" if self._board.turn else "b"
        found = [limits["movetime"] / 1000] if "movetime" in limits else []
        if f"{side}time" in limits:
            clock = (limits[f"{side}time"] - self._options["Move Overhead"]) / 1000
            increment = limits.get(f"{side}inc", 0) / 1000
            found.append(seconds_for_a_move(clock, increment, limits.get("movestogo")))
        return min(found, default=None)

    def _search(self) -> list[Move]:
        seconds, report_at = None if self._pondering else self._seconds, _FIRST_REPORT
        if seconds is not None:  # less any wait for the compiler
            seconds = max(seconds - (time.perf_counter() - self._started), 0)
            seconds /= turns.decisions_left(self._board)
        nodes = self._limits.get("nodes")  # simulations, unless alpha-beta was asked for
        simulations, deep_nodes = (None, nodes) if self._which == "alpha-beta" else (nodes, None)
        self._thinker, _ = self._thinkers.choose(
            self._which, simulations, deep_nodes, None if self._pondering else self._seconds
        )
        room = self._options["Hash"] * _SIMULATIONS_PER_MB
        if isinstance(deep := self._thinker.search, DeepSearch):
            deep.lines, deep.among = self._options["MultiPV"], self._among
            deep.deepest, deep.most_bytes = (
                self._limits.get("depth", DEEPEST),
                self._options["Hash"] << 20,
            )
            will_end = seconds is not None or self._limits.keys() & {"depth", "nodes"}
            room = _ENDLESS if will_end or self._waits else room * NODES_PER_SIMULATION
        else:
            room = self._fit_tree(nodes, seconds)
            filling = room / (self._thinker.rate or math.inf)  # seconds
            if seconds is not None and seconds > 2 * filling:
                # The tree may be thinned at the last moment, which takes a part of that time.
                room, seconds = MOST_VISITS, seconds - filling / 2
            elif seconds is None and not self._pondering and (nodes or self._waits):
                room = MOST_VISITS
        wanted = room + 1 if nodes is None else nodes
        for thought in self._thinker.steps(self._board, min(wanted, room), seconds):
            if self._is_over() or self._is_deep(thought):
                break
            if (elapsed := time.perf_counter() - self._started) >= report_at:
                self._report(self._candidates(thought))
                report_at = elapsed + min(elapsed, _LONGEST_SILENCE)
        if wanted > room <= self._thinker.done and self._thinker is self._thinkers.tree:
            advice = "" if room == MOST_VISITS else "; Hash sets its size"
            self._say(f"info string the tree is full at {room} simulations{advice}")
        found = [self._valued(candidate) for candidate in self._candidates(thought)]
        self._report(found)
        return list(found[0].line.moves)

    def _fit_tree(self, simulations: int | None, seconds: float | None) -> int:
        """The simulations that `Hash` holds. The last tree is reused only if that fits too."""
        agent = cast(Agent, self._thinker.search)
        tree = agent.search
        edges = max(2 * len(self._board.legal_moves), _FEWEST_EDGES)
        each = tree.nodes.itemsize + _BODY_BYTES + edges * tree.edges.itemsize
        room = (self._options["Hash"] << 20) // each
        agent.limit_tree(room)
        expected = simulations or (room if seconds is None else self._thinker.rate * seconds)
        self._thinker.reuse = _REUSE_FACTOR * expected <= room
        return room

    def _is_deep(self, thought: Thought) -> bool:
        depth = self._limits.get("depth")
        return depth is not None and self._depth(self._thinker.search.line(thought.best)) >= depth

    def _depth(self, line: Line) -> int:
        search = self._thinker.search
        return int(search.state["depth"]) if isinstance(search, DeepSearch) else len(line.moves)

    def _candidates(self, thought: Thought) -> list[info.Candidate]:
        count = 1 if self._made else self._options["MultiPV"]
        return info.candidates(self._thinker.search, self._board, thought, count, self._among)

    def _valued(self, candidate: info.Candidate) -> info.Candidate:
        """A move that was never tried gets the network's value. This overwrites the tree."""
        if candidate.value is not None:
            return candidate
        after = self._board.copy()
        after.push(candidate.line.moves[0])
        if outcome := after.outcome():
            value = (2 * outcome.white_score - 1) * (1 if self._board.turn else -1)
            return info.Candidate(candidate.line._replace(draw=1.0, plies_to_end=1), value)
        value = next(self._thinkers.tree.search.ponder(after, 0, 1)).value
        return candidate._replace(value=value if after.turn == self._board.turn else -value)

    def _report(self, found: list[info.Candidate]) -> None:
        nodes, elapsed = self._thinker.done, time.perf_counter() - self._started
        effort = f"nodes {nodes} nps {round(nodes / elapsed)} time {round(1000 * elapsed)}"
        for rank, candidate in enumerate(found, 1):
            score = info.score(self._board, candidate, bool(self._options["UCI_ShowWDL"]))
            line = " ".join(self._spell(self._made + candidate.line.moves))
            text = f"info depth {self._depth(candidate.line)} multipv {rank} {score}{effort}"
            self._say(f"{text} pv {line}" if line else text)

    def _without_search(self) -> list[Move]:
        outcome = self._board.outcome()
        assert outcome is not None
        is_lost = outcome.winner is not None and outcome.winner != self._board.turn
        self._say(f"info string the game is over: {outcome.termination.value}, {outcome.result()}")
        self._say(f"info depth 0 score {'mate' if is_lost else 'cp'} 0")
        return (self._among or self._board.legal_moves)[:1]

    def _spell(self, moves: list[Move]) -> list[str]:
        return spell_turns(self._root, moves, bool(self._options["UCI_Chess960"]), whole=True)


def _playable(board: Board) -> Board:
    """An interface may play on where a draw could be claimed. Then the search forgets the past."""
    if not board.outcome() or board.outcome(draw_rules=False):
        return board
    *fields, clock, number = board.fen().split()
    again = (board.variant.board(" ".join([*fields, it, number])) for it in (clock, "0"))
    return next((fresh for fresh in again if not fresh.outcome()), board)
