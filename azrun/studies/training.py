"""The AlphaZero loop: play, add to the replay window, learn, save."""

import math
import time
from functools import partial

from azrun.samples import Samples
from azrun.studies import checkpoints, gate, groups, recent_game, shipped, tasks
from azrun.studies.checkpoints import Checkpoint
from azrun.studies.errors import DamagedFileError, StudyError
from azrun.studies.events import Listener, Notice, Progress
from azrun.studies.folder import Study
from azrun.studies.measuring import check_health
from azrun.studies.replay import Replay
from azrun.studies.runs import Run
from azrun.studies.schedule import generations
from azrun.studies.scheduler import Steps, call
from azrun.studies.seeds import seed_for
from azrun.studies.shards import Shape, shape_of
from azrun.studies.storage import set_aside
from azrun.studies.weights import check_weights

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
