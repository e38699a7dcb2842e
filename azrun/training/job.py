"""Training one run of a study: from its start or its last snapshot, and saving as it goes."""

from collections.abc import Callable

from azrun.errors import DamagedFileError, StudyError
from azrun.events import Listener, Notice, Progress
from azrun.networks.choice import check_weights, network_for
from azrun.networks.interface import Network
from azrun.seeds import seed_for
from azrun.store import carried, recent_game, shipped
from azrun.store.files import remove_leftovers, set_aside
from azrun.store.folder import Study
from azrun.store.runs import Run
from azrun.training import loop, snapshots
from azrun.training.generations import Generation
from azrun.training.loop import Snapshot, Summary
from azrun.training.schedule import schedule_of
from azrun.workers.scheduler import Steps, call


def train(
    study: Study,
    run: Run,
    listener: Listener,
    at_checkpoint: Callable[[Study, Run, Listener, int], Steps[None]],
    self_play: loop.SelfPlay | None = None,
) -> Steps[None]:
    """`at_checkpoint` is given the positions of each network that is kept."""
    network = study.network(run.variant)
    if _has_final_weights(run, network, listener) and not run.shared:
        remove_leftovers(run.path)  # of packing the earlier weights, which comes last
        return
    now = snapshots.restore(run, network, listener) or (yield from begin(study, run, network))
    if run.positions == run.inherited:
        snapshots.conclude(run, now.agent, Generation(0, run.positions, 0, True, True))
        yield from at_checkpoint(study, run, listener, run.positions)
    schedule = schedule_of(study, run)
    if latest := schedule.latest(now):
        snapshots.conclude(run, now.agent, latest)

    def save(generation: Generation, summary: Summary) -> Steps[None]:
        if not now.replay:
            raise StudyError("Self-play gave no positions. Lower self_play.random_plies.")
        if summary.last_game:
            recent_game.save(run, generation.number, *summary.last_game)
        now.seconds = schedule.seconds()
        snapshots.save(run, now, generation, summary, network)
        listener(progress(schedule.run, generation.positions))
        if generation.checkpoint and not run.shared:
            yield from at_checkpoint(schedule.study, schedule.run, listener, generation.positions)

    yield from loop.train(network, now, schedule.left(now), run.key, save, self_play)


def progress(run: Run, positions: int) -> Progress:
    total = run.positions - run.inherited
    return Progress("training", run.name, min(max(positions - run.inherited, 0), total), total)


def begin(study: Study, run: Run, network: Network) -> Steps[Snapshot]:
    """The run as it is before any training."""
    if run.origin and run.is_carried:
        agent = carried.read(run.origin.path, run.origin.digest)
        check_weights(network, run.origin.path, agent.weights)
        if not agent.state:
            agent = yield from call(network.carry, network.variant, agent)
    elif run.origin:
        parent, settings = shipped.rules(), network.settings
        weights = shipped.read_copy(run.origin, settings.network.width)
        check_weights(network_for(parent, settings), run.origin.path, weights)
        agent = yield from call(network.take_over, parent, weights)
    elif run.parent:
        state = snapshots.last_agent(run.parent, study.network(run.parent.variant)).state
        agent = yield from call(network.adopt, study.variants[run.parent.variant], state)
    else:
        agent = yield from call(network.start, seed_for(*run.key, "weights"))
    return Snapshot.first(agent, network.settings, run.inherited)


def _has_final_weights(run: Run, network: Network, listener: Listener) -> bool:
    if run.trained:
        try:
            check_weights(network, run.weights_path(run.positions), run.weights())
        except DamagedFileError as error:
            listener(Notice(f"{error} It will be made again.", warning=True))
            set_aside(run.weights_path(run.positions))
    return run.trained
