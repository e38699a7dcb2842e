"""Who plays: from a user's words, such as `runs/mine,nodes=800`, to data that a worker can seat."""

import math
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from azrun import shell
from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.search.thinking import MOST_SIMULATIONS
from azrun.settings import MOST_DEEP_NODES, NODES_PER_SIMULATION, SearchName
from azrun.store import shipped
from azrun.store.agents import StoredAgent, find_agent
from azrun.store.files import file_name
from azrun.store.manifest import FILE_NAME, read_manifest
from variants import Variant, load
from variants.text import one_line

Kind = Literal["agent", "engine", "random", "greedy", "rollout"]

ENGINE_PREFIX = "uci:"
USUAL_NODES = 800
USUAL_TIMEOUT = 60
_BUDGETS = ("nodes", "movetime", "clock")
_KEYS: dict[Kind, tuple[str, ...]] = {
    "agent": ("name", *_BUDGETS, "deep_nodes", "search", "run", "checkpoint"),
    "engine": ("name", *_BUDGETS, "depth", "timeout"),
    "rollout": ("name", *_BUDGETS),
    "greedy": ("name",),
    "random": ("name",),
}
_WEIGHTS = re.compile(r"(.*)/agents/([^/]+)/run-([0-9]+)/weights-([0-9]+)\.safetensors")


class Budget(NamedTuple):
    """A move ends at the first limit that it reaches."""

    nodes: int | None = None  # simulations or playouts, for our own searches
    movetime: int | None = None  # milliseconds
    clock: tuple[float, float] | None = None  # seconds for the game, and added after each move
    depth: int | None = None
    deep_nodes: int | None = None
    search: SearchName | None = None  # of an agent; by default the better one

    def __str__(self) -> str:
        parts = [
            self.nodes and f"{self.nodes:,} nodes",
            self.movetime and f"{self.movetime:,} ms",
            self.clock and f"{self.clock[0]:g}+{self.clock[1]:g} s",
            self.depth and f"depth {self.depth}",
            self.deep_nodes and f"{self.deep_nodes:,} deep nodes",
            self.search,
        ]
        return ", ".join(part for part in parts if isinstance(part, str))


@dataclass(frozen=True)
class Entrant:
    kind: Kind
    name: str  # an engine's is empty until it has given it
    budget: Budget
    weights: Arrays | None = None
    command: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)  # an engine's, in the order to set them
    timeout: float = USUAL_TIMEOUT


def agent_entrant(stored: StoredAgent, budget: Budget, name: str | None = None) -> Entrant:
    agent = stored.agent()  # its error names the file, which a worker's could not
    if budget.search == "alpha-beta":
        agent.network.deep_search(stored.weights)  # refused here, if it has none
    return Entrant("agent", name or stored.name, budget, stored.weights)


def find_program(name: str) -> str | None:
    """Debian keeps engines in /usr/games, which is not on every path."""
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/games"])
    found = shutil.which(Path(name).expanduser() if name[:1] == "~" else name, path=path)
    return None if found is None else str(Path(found).absolute())


def read_entrants(
    texts: Sequence[str], variant: str | Variant | None, trust_hooks: bool
) -> tuple[Variant, list[Entrant]]:
    """The rules are those of `variant`; without it those of the agents, or else classical."""
    specs = [_Spec(text) for text in texts]
    held = [read_manifest(spec.folder).settings.variants for spec in specs if spec.folder]
    name: str | None
    if isinstance(variant, Variant):
        rules: Variant | None = variant
    elif (variant is None and held) or any(variant in names for names in held):
        rules = None
    else:
        rules = load(variant or "builtin:classical")
    if rules is None and isinstance(variant, str):
        name = variant
    elif rules is None:
        named = [spec.variant for spec in specs if spec.variant]
        name = next(iter(named + [names[0] for names in held if len(names) == 1]), None)
        if name is None:
            raise StudyError(f"Choose the rules with --variant: {', '.join(held[0])}.")
    else:
        name = rules.name

    entrants = []
    for spec in specs:
        if spec.folder is None:
            entrants.append(spec.without_network())
            continue
        run, checkpoint = spec.whole("run"), spec.whole("checkpoint")
        stored = find_agent(
            spec.folder, spec.variant or name, run, checkpoint, trust_hooks=trust_hooks
        )
        rules = rules or stored.variant
        if stored.variant.digest != rules.digest:
            raise StudyError(
                f"{spec.what} ({stored.name}) was trained on other rules than those of "
                f"{rules.name} in this match. An agent plays only its own rules."
            )
        budget = spec.budget()
        label = spec.keys.get("name", f"{spec.folder.name} ({stored.name}, {budget})")
        entrants.append(agent_entrant(stored, budget, label))
    assert rules is not None
    if entrants[0].name and entrants[0].name == entrants[-1].name:
        entrants = [replace(it, name=f"{it.name} {n}") for n, it in enumerate(entrants, 1)]
    return rules, entrants


class _Spec:
    """`WHAT,key=value,...`. A comma that no `key=` follows is part of the text before it."""

    def __init__(self, text: str) -> None:
        self.what, *settings = re.split(r",(?=[^,=/\\]+=)", text)
        self.folder: Path | None = None
        self.variant: str | None = None  # that a file of weights belongs to
        self.keys: dict[str, str] = {}
        self.options: dict[str, str] = {}
        if one_line(text) != text:
            raise StudyError(f"A player is one line of text, not {text!r}.")
        self.kind = self._identify()
        for setting in settings:
            key, _, value = (part.strip() for part in setting.partition("="))
            key = "nodes" if key in ("simulations", "playouts") else key
            if key in self.keys or key in self.options:
                raise StudyError(f"{self.what}: {key} is given twice.")
            if key in _KEYS[self.kind]:
                self.keys[key] = value
            elif self.kind == "engine":
                self.options[key] = value
            else:
                known = ", ".join(_KEYS[self.kind])
                raise StudyError(f'{self.what} has no setting "{key}". It has: {known}.')

    def _identify(self) -> Kind:
        if self.what in ("random", "greedy", "rollout"):
            return cast(Kind, self.what)
        if self.what.startswith(ENGINE_PREFIX):
            return "engine"
        path = Path(os.path.expanduser(self.what))  # noqa: PTH111, which raises for unknown users
        if self.what == shipped.NAME:
            path = shipped.FOLDER
        if self.what and path.is_dir():
            self.folder = path.resolve()
        elif path.is_file() and (found := _WEIGHTS.fullmatch(path.resolve().as_posix())):
            self.folder, self.keys = Path(found[1]), {"run": found[3], "checkpoint": found[4]}
            names = read_manifest(self.folder).settings.variants
            self.variant = next((it for it in names if file_name(it) == found[2]), found[2])
        elif find_program(self.what):
            raise StudyError(f"To play the engine {self.what}, write {ENGINE_PREFIX}{self.what}")
        else:
            raise StudyError(
                f'"{self.what}" is no player. Give a folder with a {FILE_NAME}, a file of weights '
                f"in such a folder, {ENGINE_PREFIX}PROGRAM, shipped, random, greedy or rollout. "
                "Settings follow after commas, as in rollout,nodes=500"
            )
        return "agent"

    def without_network(self) -> Entrant:
        if self.kind in ("random", "greedy"):
            return Entrant(self.kind, self.keys.get("name", self.kind), Budget())
        budget = self.budget()
        if self.kind == "rollout":
            return Entrant("rollout", self.keys.get("name", f"rollout ({budget})"), budget)
        timeout = self.whole("timeout", 10**6) or USUAL_TIMEOUT
        name = self.keys.get("name", "")
        return Entrant("engine", name, budget, None, self._command(), self.options, timeout)

    def _command(self) -> tuple[str, ...]:
        text = self.what.removeprefix(ENGINE_PREFIX)
        try:
            program, *arguments = [text] if find_program(text) else shell.split(text)
        except ValueError:  # nothing at all, or an open quotation mark
            program, arguments = text, []
        if (found := find_program(program)) is None:
            raise StudyError(f'"{program}" is not a program that can be run.')
        return (found, *arguments)

    def budget(self) -> Budget:
        most = 10**12 if self.kind == "engine" else MOST_SIMULATIONS
        nodes, movetime = self.whole("nodes", most), self.whole("movetime", 10**8)
        budget = Budget(nodes, movetime, self._clock(), self.whole("depth", 1000))
        if self.kind == "engine" and not any(budget):
            raise StudyError(
                f"{self.what} needs a budget: nodes, movetime, clock or depth, as in "
                f"{self.what},nodes=20000"
            )
        deep, search = self.whole("deep_nodes", MOST_DEEP_NODES), self.keys.get("search")
        if search not in (None, *get_args(SearchName)):
            raise StudyError(f'{self.what}: search is auto, mcts or alpha-beta, not "{search}".')
        if nodes and (deep or search == "alpha-beta"):
            raise StudyError(
                f"{self.what}: nodes are simulations of the tree search. For alpha-beta, give "
                "deep_nodes or a time instead."
            )
        if not (any(budget) or deep):
            budget, deep = (
                (budget, USUAL_NODES * NODES_PER_SIMULATION)
                if search == "alpha-beta"
                else (Budget(USUAL_NODES), None)
            )
        return budget._replace(deep_nodes=deep, search=cast(SearchName | None, search))

    def whole(self, key: str, most: int = 10**12) -> int | None:
        if (text := self.keys.get(key)) is None:
            return None
        if not (
            re.fullmatch(r"[0-9][0-9_]{0,17}", text) and 1 <= int(text.replace("_", "")) <= most
        ):
            raise StudyError(
                f'{self.what}: {key} is a whole number from 1 to {most}, not "{text}".'
            )
        return int(text.replace("_", ""))

    def _clock(self) -> tuple[float, float] | None:
        if (text := self.keys.get("clock")) is None:
            return None
        base, _, increment = text.partition("+")
        try:
            clock = float(base), float(increment or 0)
        except ValueError:
            clock = math.nan, math.nan
        if not (0 < clock[0] <= 10**5 and 0 <= clock[1] <= 10**5):
            raise StudyError(f'{self.what}: clock is in seconds, such as 10+0.1, not "{text}".')
        return clock
