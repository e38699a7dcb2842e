"""A run's Elo over its training, and its place on the ladder of Stockfish's skill levels."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from pathlib import Path

import pandas as pd

from analysis.report.rating import rating_figure
from analysis.statistics.elo import ratings
from analysis.statistics.estimates import columns
from azrun.arena import engines
from azrun.arena.entrants import Budget, Entrant, agent_entrant, find_program
from azrun.arena.matches import Terms, contest
from azrun.arena.result import MatchResult, elo_text
from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.networks.choice import network_of
from azrun.search.thinking import MOST_SIMULATIONS
from azrun.seeds import seed_for
from azrun.store.agents import StoredAgent, checkpoints, find_agent
from azrun.store.contents import check_no_links
from azrun.store.files import file_name, read_lines, write_atomically
from azrun.uci.names import is_chess
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import compile_kernels

LADDER_NODES = 20_000
SKILL_LEVELS = range(21)
_FILES = ("elo.csv", "elo.svg", "ladder.csv")
_HEADINGS = b"positions,minutes,simulations,elo,"
_REACH = 3  # a checkpoint plays so many of those before it


@dataclass(frozen=True)
class Rating:
    curve: pd.DataFrame  # a row for each checkpoint
    ladder: pd.DataFrame  # a row for each skill level that the last checkpoint played
    figure: Path


def rate(
    folder: str | os.PathLike[str],
    variant: str | None = None,
    *,
    run: int | None = None,
    games: int = 100,
    simulations: int = 800,
    levels: Sequence[int] | None = None,
    ladder_games: int = 40,
    stockfish: str | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    trust_hooks: bool = False,
    listener: Listener = ignore,
) -> Rating:
    """Without `levels`, the last checkpoint climbs from level 0 until it scores under a half."""
    if not 1 <= simulations <= MOST_SIMULATIONS:
        raise StudyError(f"--simulations must be from 1 to {MOST_SIMULATIONS}, not {simulations}.")
    if ladder_games < 0 or not set(levels or ()) <= set(SKILL_LEVELS):
        raise StudyError("--levels are from 0 to 20, and --ladder-games is 0 or more.")
    terms, workers, path = Terms(games, seed), count_workers(workers), Path(folder).expanduser()
    last = find_agent(path, variant, run, trust_hooks=trust_hooks)
    rules, stages = last.variant, list(_stages(last))
    if len(stages) < 2:
        raise StudyError(f"{last.run.name} has only one checkpoint so far, and a rating needs two.")
    players = [agent_entrant(it, Budget(simulations), f"{it.checkpoint:,}") for it, _ in stages]
    engine = _stockfish(last, stockfish, levels, listener) if ladder_games else None
    ladder_terms = Terms(ladder_games or games, seed)
    usual = path / "ratings" / file_name(rules.name) / f"run-{last.run.number}"
    target = usual if out is None else Path(out).expanduser()
    if out is None:
        check_no_links(path, ["ratings"])
    _check_is_free(target)
    target.mkdir(parents=True, exist_ok=True)
    compile_kernels(listener)
    network_of(rules, last.weights).compile(listener)

    with WorkerPool(workers) as pool:

        def play(first: Entrant, second: Entrant, terms: Terms) -> MatchResult:
            own = replace(terms, seed=seed_for(seed, first.name, second.name) % 2**63)
            result = contest(rules, first, second, own, pool, workers)
            outcome = f"{result.score.estimate:.1%}, Elo {elo_text(result.elo)}"
            listener(Notice(f"Checkpoint {first.name} against {second.name}: {outcome}"))
            for reason in result.forfeits:
                listener(Notice(f"A game was forfeit: {reason}", warning=True))
            return result

        matches = {
            (late.name, early.name): play(late, early, terms).pairs
            for (i, early), (j, late) in combinations(enumerate(players), 2)
            if j - i <= _REACH
        }
        fitted = ratings([player.name for player in players], matches)
        curve = pd.DataFrame(
            {"positions": agent.checkpoint, "minutes": seconds / 60, "simulations": simulations}
            | columns("elo", rating)
            for (agent, seconds), rating in zip(stages, fitted, strict=True)
        )
        write_atomically(target / "elo.csv", curve.round(3).to_csv(index=False).encode())
        for name in ("elo.svg", "ladder.csv"):  # an earlier rating's would pass for this one's
            (target / name).unlink(missing_ok=True)
        rungs = _climb(engine, levels, lambda it: play(players[-1], it, ladder_terms))
        ladder = pd.DataFrame(list(rungs))

    marks = {
        f"Skill Level {rung['level']}": fitted[-1].estimate - rung["elo"]
        for rung in ladder.to_dict("records")
    }
    title = f"{last.run.name}, at {simulations:,} simulations"
    write_atomically(target / "elo.svg", rating_figure(curve, title, marks).encode())
    if len(ladder):
        write_atomically(target / "ladder.csv", ladder.round(3).to_csv(index=False).encode())
    return Rating(curve, ladder, target / "elo.svg")


def _check_is_free(target: Path) -> None:
    """Files of our names are replaced only if they are an earlier rating's."""
    if target.is_file():
        raise StudyError(f"{target} is a file. Give another --out.")
    if (target / "elo.csv").is_file():
        with (target / "elo.csv").open("rb") as file:
            if file.read(len(_HEADINGS)) == _HEADINGS:
                return
    for name in _FILES:
        if (target / name).exists():
            raise StudyError(f"{target / name} is not from a rating. Give another --out.")


def _stages(last: StoredAgent) -> Iterator[tuple[StoredAgent, float]]:
    """Each checkpoint, with the seconds of training behind it. A parent's count if the rules do."""
    before = 0.0
    for run in filter(None, (last.run.parent, last.run)):
        log = read_lines(run.log_path)
        played = [run.inherited, *(entry.get("positions", 0) for entry in log)]
        seconds = list(accumulate((entry.get("seconds", 0) for entry in log), initial=before))
        for mark in checkpoints(run) if run.variant == last.run.variant else []:
            if mark in run.checkpoints:
                misses = [abs(it - mark) for it in played]  # games are played to their end
                yield (
                    StoredAgent(last.variant, run, mark, run.weights(mark)),
                    seconds[misses.index(min(misses))],
                )
        before = seconds[-1]


def _stockfish(
    agent: StoredAgent, given: str | None, levels: Sequence[int] | None, listener: Listener
) -> Entrant | None:
    """For rules other than chess there is a ladder only if it is asked for."""
    is_wanted = given is not None or bool(levels)
    if not (is_wanted or is_chess(agent.variant)):
        return None
    if (program := find_program(given or "stockfish")) is None:
        advice = "Install Stockfish (`apt install stockfish`), or give its path with --stockfish."
        if is_wanted:
            raise StudyError(f"{given or 'stockfish'} is not a program that can be run. {advice}")
        listener(Notice(f"Stockfish was not found, so there is no ladder. {advice}", warning=True))
        return None
    engine = Entrant("engine", "", Budget(LADDER_NODES), None, (program,), {"Skill Level": "0"})
    return engines.enlist(engine, agent.variant)


def _climb(
    engine: Entrant | None, levels: Sequence[int] | None, play: Callable[[Entrant], MatchResult]
) -> Iterator[dict[str, float]]:
    if engine is None:
        return
    for level in SKILL_LEVELS if levels is None else sorted(set(levels)):
        name = engine.name.replace("Skill Level 0", f"Skill Level {level}")
        options = engine.options | {"Skill Level": str(level)}
        result = play(replace(engine, name=name, options=options))
        row = {"level": level, "nodes": LADDER_NODES, "games": result.games}
        yield row | columns("score", result.score) | columns("elo", result.elo)
        if levels is None and result.score.estimate < 0.5:
            return
