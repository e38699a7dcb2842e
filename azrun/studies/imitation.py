"""`azrun train --games`: the usual run, with the games of PGN files in the place of self-play."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.pgn.sources import find_sources
from azrun.errors import StudyError
from azrun.events import Listener, Notice
from azrun.networks.choice import network_for
from azrun.networks.interface import Network
from azrun.settings import FEWEST_POSITIONS, MOST_POSITIONS, StudySettings
from azrun.store.manifest import PgnGames, write_manifest
from azrun.studies import planning, running
from azrun.studies.driver import drive
from azrun.studies.pgn_games import names_of, read_games
from azrun.studies.planning import Request
from azrun.training.recorded import GameFile, hits

# All positions of a game share one result, so a value that counted more would learn games by heart.
SETTINGS = StudySettings.model_validate(
    {
        "training": {"first_generation": 50_000, "largest_generation": 50_000},
        "network": {"width": 256},
        "learner": {"batch": 1024, "value_weight": 0.1},
    }
)
_TIMED_SECONDS = 0.5


def train(
    folder: Path,
    request: Request,
    paths: Sequence[str | os.PathLike[str]],
    minutes: float,
    workers: int,
    listener: Listener,
) -> Path:
    """For `training.passes` over the games, or as many as fit into about so many minutes."""
    (variant,), settings = request.variants.values(), request.settings
    if settings.self_play.search == "none":
        raise StudyError("REINFORCE needs its own games. Learn these first, and then use --from.")
    old, sources = planning.stored_manifest(folder), find_sources(paths)
    with TemporaryDirectory(prefix="azrun-games-") as scratch:
        listener(Notice("Reading the games."))
        file = GameFile.write(Path(scratch), read_games(variant, sources, listener))
        if not file.games:
            raise StudyError("Learning takes two different games at least, since one is held back.")
        pgn = PgnGames(
            files=names_of(sources), digest=file.digest, games=file.games, unseen=len(file.unseen)
        )
        request = replace(request, settings=for_games(settings, 0), pgn=pgn)
        planning.check_fits(folder, request)

        with running.executor_for(workers, None, folder, listener) as (pool, count):
            rate = old.positions_a_minute if old else None
            if rate is None:
                listener(Notice("Timing this machine. The first time, that compiles for a minute."))
                rate = pool.submit(
                    _positions_a_minute, network_for(variant, settings), file
                ).result()
            positions = min(settings.training.passes * file.positions, rate * minutes)
            settings = for_games(settings, round(positions))
            request = replace(request, settings=settings, positions_a_minute=rate)
            study = planning.plan(folder, request, pool)
            planning.record_start(study, request.command, count(), listener)
            passes = f"{settings.training.positions / file.positions:.2g}"
            listener(Notice(f"{passes} passes over {file.games:,} games, in {folder}."))
            network, (run,) = study.network(), study.runs
            source = partial(file.self_play, network)
            if failures := drive(
                study, pool, count, listener, train=True, measure=False, self_play=source
            ):
                raise running.failure_of(failures)
            unseen = file.read(file.unseen)
            found = pool.submit(hits, network, run.weights(), unseen).result()
    shares = {
        "moves_predicted": found.moves / max(found.positions, 1),
        "winners_predicted": found.winners / found.decided if found.decided else None,
    }
    pgn = pgn.model_copy(update=shares)
    write_manifest(folder, study.manifest.model_copy(update={"pgn": pgn}))
    return run.weights_path(run.positions)


def for_games(settings: StudySettings, positions: int) -> StudySettings:
    """Games cost little to draw again, so nothing is replayed."""
    positions = min(max(positions, FEWEST_POSITIONS), MOST_POSITIONS)
    training = settings.training.model_copy(update={"positions": positions})
    fresh = {"reuse": 1.0, "window_limit": training.largest_generation}
    learner = settings.learner.model_copy(update=fresh)
    return settings.model_copy(update={"training": training, "learner": learner})


def _positions_a_minute(network: Network, file: GameFile) -> int:
    """A task. Its first round only loads the code."""
    agent, games = network.start(0), 1
    while True:
        started = time.perf_counter()
        samples = file.self_play(network, agent.weights, ("timing",), range(games)).samples
        network.learn(agent.state, samples, 1e-6)
        seconds = time.perf_counter() - started
        if games > 1 and seconds > _TIMED_SECONDS:
            return round(60 * len(samples) / seconds / network.overhead)
        games *= 3
