"""The AlphaZero loop: play, add to the replay window, learn, save."""

import math
import time
from functools import partial

from azrun.errors import DamagedFileError, StudyError
from azrun.events import Listener, Notice, Progress
from azrun.measuring.job import check_health
from azrun.networks.samples import Samples
from azrun.seeds import seed_for
from azrun.store import recent_game, shipped
from azrun.store.files import set_aside
from azrun.store.folder import Study
from azrun.store.runs import Run
from azrun.studies import tasks
from azrun.studies.shards import Shape, shape_of
from azrun.studies.weights import check_weights
from azrun.training import gate
from azrun.training import snapshots as checkpoints
from azrun.training.generations import generations
from azrun.training.replay import Replay
from azrun.training.snapshots import Checkpoint
from azrun.workers import groups
from azrun.workers.scheduler import Steps, call

FEWEST_GAMES = 2


def train(study: Study, run: Run, listener: Listener) -> Steps[None]:
    settings, variant = study.manifest.settings_of(run.variant), study.variants[run.variant]
    shape = shape_of(variant, settings.network)
    if _has_final_weights(run, shape, listener) and not run.shared:
        return
    now = checkpoints.restore(run, settings.learner, shape, listener)
    now = now or (yield from _begin(study, run))

    for generation in generations(settings, run.inherited, run.budgets):
        if generation.number == now.generation:
            checkpoints.conclude(run, now.agent, generation)
        if generation.number <= now.generation:
            continue
        started = time.monotonic()

        # Games are played to their end, so each generation makes up for the last one's miss.
        games = round((generation.positions - now.positions) / now.positions_per_game)
        games = max(games, FEWEST_GAMES)
        key = (*run.key, generation.number)
        play = partial(tasks.self_play, variant, now.agent.weights, settings.self_play, key)
        parts = yield from groups.spread(play, games, settings)
        samples = Samples.concatenate([part.samples for part in parts])
        draws = sum(int((part.white_scores == 0.5).sum()) for part in parts)
        now.generation, now.games = generation.number, now.games + games
        now.positions += len(samples)
        now.positions_per_game = max(len(samples) / games, 1)

        now.replay.add(generation.number, samples, now.positions)
        if not now.replay:
            raise StudyError("Self-play gave no positions. Lower self_play.random_plies.")
        lesson = now.replay.draw(len(samples), seed_for(*key, "replay"))
        playing = now.agent.weights
        now.agent = yield from call(
            tasks.learn, variant, settings, now.agent.state, lesson, generation.rate
        )
        if not math.isfinite(now.agent.policy_loss + now.agent.value_loss):
            raise StudyError(f"The loss turned NaN in generation {now.generation}. Lower the rate.")
        yield from gate.guard(variant, settings, now, playing, key)

        if game := parts[-1].last_game:
            recent_game.save(run, generation.number, game.start, game.moves)
        checkpoints.save(run, now, generation, time.monotonic() - started, draws / games)
        listener(progress(run, generation.positions))
        if generation.milestone and not run.shared:
            yield from check_health(study, run, generation.positions, listener)


def progress(run: Run, positions: int) -> Progress:
    total = run.positions - run.inherited
    return Progress("training", run.name, min(max(positions - run.inherited, 0), total), total)


def _begin(study: Study, run: Run) -> Steps[Checkpoint]:
    settings, variant = study.manifest.settings_of(run.variant), study.variants[run.variant]
    if run.origin:
        parent, weights = shipped.rules(), shipped.read_copy(run.origin, settings.network.width)
        check_weights(run.origin.path, weights, shape_of(parent, settings.network))
        agent = yield from call(tasks.take_over, variant, settings, parent, weights)
    elif run.parent is None:
        agent = yield from call(tasks.start, variant, settings, seed_for(*run.key, "weights"))
    else:
        parent, state = study.variants[run.parent.variant], checkpoints.last_agent(run.parent).state
        agent = yield from call(tasks.adopt, variant, settings, parent, state)
    guessed_length = settings.self_play.max_plies / 2
    return Checkpoint(agent, Replay(settings.learner), run.inherited, guessed_length)


def _has_final_weights(run: Run, shape: Shape, listener: Listener) -> bool:
    if run.trained:
        try:
            check_weights(run.weights_path(run.positions), run.weights(), shape)
        except DamagedFileError as error:
            listener(Notice(f"{error} It will be made again.", warning=True))
            set_aside(run.weights_path(run.positions))
    return run.trained
