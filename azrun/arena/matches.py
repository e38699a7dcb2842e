"""A match: pairs of games on the workers, until their number or a sequential test says stop."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from analysis.statistics.elo import SequentialTest
from azrun.agent import Agent
from azrun.arena import engines
from azrun.arena.entrants import Entrant, read_entrants
from azrun.arena.game_files import GameFiles, open_files
from azrun.arena.games import MatchGame, play_pair
from azrun.arena.result import MatchResult, Pair, interim, pair_score, summarise
from azrun.arena.seats import ON_TIME
from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.games.openings import match_openings
from azrun.networks.choice import network_of
from azrun.seeds import seed_for
from azrun.uci.client import EngineError
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import compile_kernels
from variants import Variant

MOST_GAMES = 1_000_000
BREAKDOWNS_IN_A_ROW = 3  # pairs with one, after which a match is given up
_PAIRS_AHEAD = 4  # for each worker
_REPORTS, _MOST_PAIRS_UNREPORTED = 10, 100


@dataclass(frozen=True)
class Terms:
    games: int = 200  # an odd number is rounded up
    seed: int = 0
    openings: Literal["random", "sound"] = "random"
    opening_plies: int | None = None
    max_plies: int = 512
    test: SequentialTest | None = None

    def __post_init__(self) -> None:
        limits = {
            "--games": (self.games, 1, MOST_GAMES),
            "--seed": (self.seed, 0, 2**63 - 1),
            "--max-plies": (self.max_plies, 1, 10_000),
            "--opening-plies": (self.opening_plies or 0, 0, min(100, self.max_plies - 1)),
        }
        for name, (value, least, most) in limits.items():
            if not least <= value <= most:
                raise StudyError(f"{name} must be from {least} to {most}, not {value}.")
        if self.openings not in ("random", "sound"):
            raise StudyError(f'--openings is random or sound, not "{self.openings}".')
        if self.test and not -1000 <= self.test.elo0 < self.test.elo1 <= 1000:
            raise StudyError("--sprt takes two Elo within 1000 of 0, the lower first, as in 0,20.")

    @property
    def pairs(self) -> int:
        return (self.games + 1) // 2


def play_match(
    first: str,
    second: str,
    *,
    variant: str | Variant | None = None,
    games: int = 200,
    seed: int = 0,
    openings: Literal["random", "sound"] = "random",
    opening_plies: int | None = None,
    max_plies: int = 512,
    sprt: tuple[float, float] | None = None,
    pgn: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    trust_hooks: bool = False,
    listener: Listener = ignore,
) -> MatchResult:
    """The players are written as on the command line.

    Games are added to `pgn` as they end, and those of Go also to an SGF file beside it.
    """
    test = SequentialTest(*sprt) if sprt else None
    terms = Terms(games, seed, openings, opening_plies, max_plies, test)
    workers = count_workers(workers)
    rules, entrants = read_entrants([first, second], variant, trust_hooks)
    if openings == "sound" and all(it.weights is None for it in entrants):
        raise StudyError("Sound openings are chosen by an agent, and neither player is one.")
    one, other = (engines.enlist(it, rules) if it.kind == "engine" else it for it in entrants)
    with ExitStack() as stack:
        record = None if pgn is None else stack.enter_context(open_files(Path(pgn), rules))
        compile_kernels(listener)
        for weights in filter(None, (one.weights, other.weights)):
            network_of(rules, weights).compile(listener)
        pool = stack.enter_context(WorkerPool(workers))
        listener(Notice(f"{one.name} against {other.name}, in {rules.name}."))
        return contest(rules, one, other, terms, pool, workers, listener, record)


def contest(
    variant: Variant,
    first: Entrant,
    second: Entrant,
    terms: Terms,
    executor: Executor,
    workers: int,
    listener: Listener = ignore,
    record: GameFiles | None = None,
) -> MatchResult:
    """Pairs count in the order of their openings, so that long games are not left for last."""
    played: list[Pair] = []
    scores: Counter[float] = Counter()
    every, breakdowns = min(max(terms.pairs // _REPORTS, 1), _MOST_PAIRS_UNREPORTED), 0
    for number, pair in enumerate(_pairs(variant, first, second, terms, executor, workers), 1):
        played.append(pair)
        scores[pair_score(pair)] += 1
        for leg, game in enumerate(pair, 1):
            if record is not None:
                record.add(game.written(variant, f"{number}.{leg}"))
            if game.forfeit:
                listener(Notice(f"Game {number}.{leg} is forfeit: {game.forfeit}", warning=True))
        faults = [game.forfeit for game in pair if game.forfeit and game.termination != ON_TIME]
        breakdowns = breakdowns + 1 if faults else 0
        if breakdowns == BREAKDOWNS_IN_A_ROW:
            raise EngineError(
                f"The match is given up, since {breakdowns} pairs in a row had a forfeit. Until "
                f"then: {interim(scores, terms.test)}. The last: {faults[-1]}"
            )
        if terms.test and terms.test.accepted(scores):
            break
        if number % every == 0 and number < terms.pairs:
            listener(Notice(interim(scores, terms.test)))
    return summarise(variant.name, terms.seed, played, terms.test)


def _pairs(
    variant: Variant,
    first: Entrant,
    second: Entrant,
    terms: Terms,
    executor: Executor,
    workers: int,
) -> Iterator[Pair]:
    networks = [it.weights for it in (first, second) if terms.openings == "sound"]
    choosers = [Agent(variant, weights) for weights in networks if weights is not None]
    book = match_openings(variant, choosers, terms.opening_plies, terms.seed)
    waiting: deque[Future[tuple[MatchGame, MatchGame]]] = deque()
    for number, opening in enumerate(islice(book, terms.pairs)):
        seed = seed_for(terms.seed, "games", number)
        waiting.append(
            executor.submit(play_pair, variant, first, second, opening, terms.max_plies, seed)
        )
        if len(waiting) >= _PAIRS_AHEAD * workers:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()
