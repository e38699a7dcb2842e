"""A folder's agents as a UCI engine."""

import os
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TextIO, cast, get_args

from azrun.agent import thinkers_of
from azrun.events import Listener, ignore
from azrun.networks.choice import network_of
from azrun.search.deep.search import DeepSearch
from azrun.search.thinking import Thinkers
from azrun.settings import SearchName
from azrun.store.agents import find_agent
from azrun.store.manifest import read_manifest
from azrun.uci.names import CHESS, uci_names
from azrun.uci.search import NO_MOVE, Search
from variants import Board

# Each with its default, least and most.
SPINS = {"Hash": (1024, 1, 16_384), "MultiPV": (1, 1, 1024), "Move Overhead": (20, 0, 5000)}
CHECKS = ("Ponder", "UCI_Chess960", "UCI_ShowWDL")
_SHUFFLED_CHESS = "chess960"


class Server:
    """`run` and `checkpoint` also hold for the variants that UCI_Variant switches to."""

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
        self._stored = self._find(variant)
        self._thinkers: Thinkers | None = thinkers_of(self._stored.agent(), reuse=True)
        self._which: SearchName = "auto"
        self._board: Board | None = self._stored.variant.board()
        self._search: Search | None = None
        self._output, self._speaking = output, threading.Lock()
        self._listener = listener

        held = read_manifest(Path(folder).expanduser()).settings.variants
        self._names = {alias: name for name in held for alias in uci_names(name)}
        self._names |= {name: name for name in held}
        if _SHUFFLED_CHESS in held:  # interfaces ask for it as chess, with UCI_Chess960
            self._names.setdefault(CHESS, _SHUFFLED_CHESS)
        own = self._stored.variant.name
        self._chosen = self._default = next(n for n in uci_names(own) if self._names[n] == own)
        self._options = {name: spin[0] for name, spin in SPINS.items()} | dict.fromkeys(CHECKS, 0)

    def serve(self, lines: Iterable[str]) -> None:
        """Until `quit`, or until the input has ended and the search too."""
        commands: dict[str, Callable[[list[str]], object]] = {
            "uci": self._introduce,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._set_position,
            "go": self._go,
            "stop": self._stop,
            "quit": self._stop,
            "ponderhit": self._ponder_hit,
            **dict.fromkeys(["debug", "register"], lambda _: None),
        }
        for line in lines:
            words = line.removeprefix("\ufeff").split()  # a saved script may begin with the mark
            # The protocol has an engine skip unknown words, and read on.
            start = next((i for i, word in enumerate(words) if word in commands), None)
            if start is None:
                if words:
                    self._say(f"info string unknown command: {words[0][:80]}")
                continue
            try:
                commands[words[start]](words[start + 1 :])
            except ValueError as error:
                self._say(f"info string error: {error}")
            if words[start] == "quit":
                break
        self._finish()

    def _say(self, text: str) -> None:
        line = "".join(letter if letter.isprintable() else " " for letter in text)
        with self._speaking, suppress(BrokenPipeError):
            print(line, file=self._output, flush=True)

    def _introduce(self, _: list[str]) -> None:
        self._say(f"id name azrun ({self._stored.name})")
        self._say("id author the azrun project")
        for name, (default, least, most) in SPINS.items():
            self._say(f"option name {name} type spin default {default} min {least} max {most}")
        for name in CHECKS:
            self._say(f"option name {name} type check default false")
        choices = "".join(f" var {name}" for name in self._names)
        self._say(f"option name UCI_Variant type combo default {self._default}{choices}")
        searches = "".join(f" var {name}" for name in get_args(SearchName))
        self._say(f"option name Search type combo default auto{searches}")
        self._say("uciok")

    def _get_ready(self, _: list[str]) -> None:
        try:
            if self._thinkers and not (self._search and self._search.is_alive()):
                self._warm_up(self._thinkers)
        finally:
            self._say("readyok")

    def _warm_up(self, thinkers: Thinkers) -> None:
        if not thinkers.tree.is_warm:
            network_of(self._stored.variant, self._stored.weights).compile(self._listener)
            thinkers.warm_up()

    def _set_option(self, words: list[str]) -> None:
        if (found := re.fullmatch(r"name (.+?)(?: value (.*))?", " ".join(words))) is None:
            raise ValueError("write: setoption name NAME value VALUE")
        known = [*self._options, "UCI_Variant", "Search"]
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
        else:
            self._chosen = value
        if name in ("UCI_Variant", "UCI_Chess960"):
            self._switch()

    def _switch(self) -> None:
        """If the variant cannot be had, the engine plays nothing: never other rules instead."""
        name = self._names.get(self._chosen, self._chosen)
        if self._chosen == CHESS and self._options["UCI_Chess960"]:
            name = self._names.get(_SHUFFLED_CHESS, name)
        if self._thinkers is None or name != self._stored.variant.name:
            self._finish()
            self._thinkers = self._board = None
            self._stored = self._find(name)
            self._thinkers, self._board = (
                thinkers_of(self._stored.agent(), reuse=True),
                self._stored.variant.board(),
            )
            self._say(f"info string now playing as {self._stored.name}")

    def _new_game(self, _: list[str]) -> None:
        self._finish()
        if self._thinkers and self._thinkers.deep:
            cast(DeepSearch, self._thinkers.deep.search).forget()
        self._set_position(["startpos"])

    def _set_position(self, words: list[str]) -> None:
        self._board = None
        end = words.index("moves") if "moves" in words else len(words)
        if words[:end] != ["startpos"] and words[:1] != ["fen"]:
            raise ValueError("write: position startpos|fen FEN [moves ...]")
        board = self._stored.variant.board(" ".join(words[1:end]) if words[0] == "fen" else None)
        for move in words[end + 1 :]:
            board.push_uci(move)
        self._board = board

    def _go(self, words: list[str]) -> None:
        self._finish()
        if self._thinkers is None or self._board is None:
            wrong = "UCI_Variant" if self._thinkers is None else "position"
            self._say(f"info string error: nothing to search, since the last {wrong} was refused")
            self._say(NO_MOVE)
            return
        self._warm_up(self._thinkers)
        self._search = Search(
            self._thinkers, self._which, self._board, words, self._options, self._say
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
