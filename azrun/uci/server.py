"""A folder's agents as a UCI engine."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TextIO, cast, get_args

from azrun.events import Listener, ignore
from azrun.search.deep.search import DeepSearch
from azrun.settings import SearchName
from azrun.store.agents import default_variant, find_agent
from azrun.store.manifest import read_manifest
from azrun.uci.background import Background, is_done
from azrun.uci.names import CHESS, uci_names
from azrun.uci.players import Player
from azrun.uci.search import NO_MOVE, Search
from variants import Board
from variants.text import one_line

# Each with its default, least and most.
SPINS = {
    "Hash": (1024, 1, 16_384),
    "MultiPV": (1, 1, 1024),
    "Move Overhead": (20, 0, 5000),
    "Threads": (1, 1, 1024),
}
CHECKS = ("Ponder", "UCI_Chess960", "UCI_ShowWDL")
_TABLEBASES = "SyzygyPath"  # like Threads, it changes nothing, but interfaces fail without it
_SHUFFLED_CHESS = "chess960"
_COMPILING = "info string compiling, once: the first moves may be late or weak"


class Server:
    """`run` and `checkpoint` also hold for the variants that UCI_Variant switches to.

    Commands are obeyed in order, on another thread. Only while that compiles do the answers to
    `uci` and `isready` overtake it.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        variant: str | None,
        run: int | None,
        checkpoint: int | None,
        trust_hooks: bool,
        output: TextIO,
        listener: Listener = ignore,
    ) -> None:
        self._find = partial(
            find_agent, folder, run=run, checkpoint=checkpoint, trust_hooks=trust_hooks
        )
        path = Path(folder).expanduser()
        manifest = read_manifest(path)
        self._settings = manifest.settings
        self._player: Player | None = None
        self._which: SearchName = "auto"
        self._board: Board | None = None
        self._search: Search | None = None
        self._output, self._speaking = output, threading.Lock()
        self._listener, self._background = listener, Background()
        self._heard = 0.0  # the time at which the command in hand came

        held, own = self._settings.variants, variant or default_variant(path, manifest)
        if own not in held:
            self._find(own)  # says what there is to choose from
        self._names = {alias: name for name in held for alias in uci_names(name)}
        self._names |= {name: name for name in held}
        if _SHUFFLED_CHESS in held:  # interfaces ask for it as chess, with UCI_Chess960
            self._names.setdefault(CHESS, _SHUFFLED_CHESS)
        self._chosen = self._default = next(n for n in uci_names(own) if self._names[n] == own)
        self._options = {name: spin[0] for name, spin in SPINS.items()} | dict.fromkeys(CHECKS, 0)
        self._seated = own, False
        self._first = self._background.submit(self._seat)
        is_done(self._first)

    def serve(self, lines: Iterable[str]) -> bool:
        """Until `quit`, or until the input has ended and the search too.

        Returns False if `quit` came while it was compiling, which cannot be stopped.
        """
        at_once = {"uci": self._introduce, "isready": self._get_ready}
        in_order: dict[str, Callable[[list[str]], object]] = {
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._set_position,
            "go": self._go,
            "stop": self._stop,
            "quit": self._stop,
            "ponderhit": self._ponder_hit,
            **dict.fromkeys(["debug", "register"], lambda _: None),
        }
        known = at_once.keys() | in_order.keys()
        for line in lines:
            if self._first.done():
                self._first.result()
            words = line.removeprefix("\ufeff").split()  # a saved script may begin with the mark
            # The protocol has an engine skip unknown words, and read on.
            start = next((i for i, word in enumerate(words) if word in known), None)
            if start is None:
                if words:
                    self._later(self._say, f"info string unknown command: {words[0][:80]}")
            elif words[start] in at_once:
                at_once[words[start]]()
            else:
                self._later(in_order[words[start]], words[start + 1 :])
                if words[start] == "quit":
                    return is_done(self._later(self._wind_up))
        self._later(self._wind_up).result()
        self._first.result()
        return True

    def _later(self, command: Callable[..., object], *arguments: object) -> Future[object]:
        heard = time.perf_counter()

        def obey() -> None:
            self._heard = heard
            try:
                command(*arguments)
            except Exception as error:  # the interface must go on getting answers
                self._say(f"info string error: {error or type(error).__name__}")

        return self._background.submit(obey)

    def _say(self, text: str) -> None:
        with self._speaking, suppress(BrokenPipeError):
            print(one_line(text), file=self._output, flush=True)

    def _introduce(self) -> None:
        is_done(self._later(lambda: None))
        self._say(f"id name azrun ({self._player.name})" if self._player else "id name azrun")
        self._say("id author the azrun project")
        for name, (default, least, most) in SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        for name in CHECKS:
            self._say(f"option name {name} type check default false")
        self._say(f"option name {_TABLEBASES} type string default <empty>")
        choices = "".join(f" var {name}" for name in self._names)
        self._say(f"option name UCI_Variant type combo default {self._default}{choices}")
        searches = "".join(f" var {name}" for name in get_args(SearchName))
        self._say(f"option name Search type combo default auto{searches}")
        self._say("uciok")

    def _get_ready(self) -> None:
        is_ready = is_done(self._later(lambda: None))
        try:
            is_ready = is_ready and (self._player is None or is_done(self._player.ready))
        except ValueError as error:
            self._say(f"info string error: {error}")
        if not is_ready:
            self._say(_COMPILING)
        self._say("readyok")

    def _set_option(self, words: list[str]) -> None:
        if (found := re.fullmatch(r"name (.+?)(?: value (.*))?", " ".join(words))) is None:
            raise ValueError("write: setoption name NAME value VALUE")
        known = [*self._options, "UCI_Variant", "Search", _TABLEBASES]
        name = next((it for it in known if it.lower() == found[1].lower()), None)
        value = found[2] or ""
        if name is None:
            raise ValueError(f'there is no option "{found[1]}". There are: {", ".join(known)}')
        if name in SPINS:
            _, least, most = SPINS[name]
            if not (value.isdecimal() and least <= int(value) <= most):
                raise ValueError(f'{name} is a whole number from {least} to {most}, not "{value}"')
            self._options[name] = int(value)
        elif name in CHECKS:
            if value.lower() not in ("true", "false"):
                raise ValueError(f'{name} is true or false, not "{value}"')
            self._options[name] = value.lower() == "true"
        elif name == "Search":
            if value.lower() not in get_args(SearchName):
                raise ValueError(f'Search is auto, mcts or alpha-beta, not "{value}"')
            self._which = cast(SearchName, value.lower())
        elif name == "UCI_Variant":
            self._chosen = value
        if name in ("UCI_Variant", "UCI_Chess960"):
            self._switch()

    def _switch(self) -> None:
        """If the variant cannot be had, the engine plays nothing: never other rules instead."""
        name = self._names.get(self._chosen, self._chosen)
        chess960 = bool(self._options["UCI_Chess960"])
        if self._chosen == CHESS and chess960:
            name = self._names.get(_SHUFFLED_CHESS, name)
        if self._player is None or (name, chess960) != self._seated:
            self._seated = name, chess960
            self._say(f"info string now playing as {self._seat().name}")

    def _seat(self) -> Player:
        self._finish()
        self._player = self._board = None
        name, chess960 = self._seated
        player = Player(self._find(name), self._settings, chess960, self._listener)
        self._player, self._board = player, player.board(None)
        return player

    def _new_game(self, _: list[str]) -> None:
        self._finish()
        if self._player and self._player.thinkers.deep:
            cast(DeepSearch, self._player.thinkers.deep.search).forget()
        self._set_position(["startpos"])

    def _set_position(self, words: list[str]) -> None:
        self._board = None
        end = words.index("moves") if "moves" in words else len(words)
        if words[:end] != ["startpos"] and words[:1] != ["fen"]:
            raise ValueError("write: position startpos|fen FEN [moves ...]")
        fen = " ".join(words[1:end]) if words[0] == "fen" else None
        if self._player:
            self._board = self._player.board(fen, words[end + 1 :])

    def _go(self, words: list[str]) -> None:
        self._finish()
        if self._player is None or self._board is None:
            wrong = "UCI_Variant" if self._player is None else "position"
            self._say(f"info string error: nothing to search, since the last {wrong} was refused")
            self._say(NO_MOVE)
            return
        self._search = Search(
            self._player, self._which, self._board, words, self._options, self._say, self._heard
        )

    def _stop(self, _: list[str]) -> None:
        if self._search:
            self._search.stop()

    def _ponder_hit(self, _: list[str]) -> None:
        if self._search:
            self._search.ponder_hit()

    def _finish(self) -> None:
        if self._search:
            self._search.finish()

    def _wind_up(self) -> None:
        self._finish()
        if self._player:
            self._player.settle()
