"""Playing the games that the report is made from, a batch at a time. None is trained on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError
from azrun.events import Listener, Notice, Progress
from azrun.measuring.plan import GAMES, HEALTH, measurements
from azrun.measuring.table import Measurement, Rival, Setup
from azrun.networks.choice import network_for
from azrun.store.files import set_aside
from azrun.store.folder import Study
from azrun.store.row_files import Row, write_row_file
from azrun.store.runs import Run
from azrun.training.candidates import final_agent
from azrun.workers import groups
from azrun.workers.scheduler import FEW_PIECES, Steps, call, spread_batches

BATCH_WORK = 12_000  # about four seconds of one core in chess
SMALLEST_BATCH = 8


def measure(study: Study, run: Run, listener: Listener, under: str | None = None) -> Steps[None]:
    """Play whatever has not been measured of this run, by its own rules or `under` others."""
    wanted = measurements(study.manifest, run, under)
    for measurement in wanted:
        set_damage_aside(measurement, listener)
    tell = _teller(wanted, listener)
    for measurement in wanted:
        try:
            yield from _take(study, measurement, tell)
        except DamagedFileError as error:
            if measurement.table is GAMES:
                raise
            listener(Notice(f"{error} {run.name} goes without {measurement.label}.", warning=True))


def check_health(study: Study, run: Run, listener: Listener, checkpoint: int) -> Steps[None]:
    """Play the fixed opponents with the weights of a checkpoint."""
    wanted = measurements(study.manifest, run)
    tell = _teller(wanted, listener)
    for measurement in wanted:
        if measurement.table is HEALTH and measurement.checkpoint == checkpoint:
            yield from _take(study, measurement, tell)


def progress(wanted: Sequence[Measurement]) -> Progress:
    done = sum(it.work * it.done() for it in wanted)
    return Progress("measuring", wanted[0].run.name, done, sum(it.work * it.count for it in wanted))


def _take(study: Study, measurement: Measurement, tell: Callable[[int], None]) -> Steps[None]:
    yield from take(study, measurement, tell, lambda setup: partial(measurement.rows, setup))


def take(
    study: Study,
    measurement: Measurement,
    tell: Callable[[int], None],
    task_for: Callable[[Setup], Callable[[range], list[Row]]],
) -> Steps[None]:
    """Play and store what is missing. `tell` is given the work of each batch."""
    if not (missing := measurement.missing()):
        return
    network = study.network(measurement.run.variant)
    play = task_for((yield from _setup(study, measurement)))

    def write(items: range, rows: list[Row]) -> None:
        write_row_file(measurement.folder, items, rows)
        tell(len(items) * measurement.work)

    if network.games_per_task:
        left = groups.within(groups.cut(measurement.count, network.games_per_task), missing)
        task = groups.Grouped(groups.Together(play, network), left)
        numbers, work = range(len(left)), measurement.work * len(left[0])
        while numbers:
            done, played = yield from spread_batches(task, numbers, FEW_PIECES, work)
            numbers = numbers[len(done) :]
            for number, found in zip(done, chain.from_iterable(played), strict=True):
                write(left[number], found)
        return
    batch = max(BATCH_WORK // measurement.work, SMALLEST_BATCH)
    for gap in missing:
        while gap:
            done, pieces = yield from spread_batches(play, gap, batch, measurement.work)
            gap = gap[len(done) :]

            # However many batches were played at once, each gets its own file.
            rows: dict[int, list[Row]] = defaultdict(list)
            for row in chain.from_iterable(pieces):
                rows[(row["item"] - done.start) // batch].append(row)
            for number, start in enumerate(range(0, len(done), batch)):
                write(done[start : start + batch], rows[number])


def _setup(study: Study, measurement: Measurement) -> Steps[Setup]:
    run, name, rival = measurement.run, measurement.variant, None
    weights = yield from _weights_under(study, run, name, measurement.checkpoint)
    if (earlier := measurement.options.get("earlier")) is not None:
        rival = Rival(study.variants[name], run.weights(earlier))
    if measurement.rival:
        other = study.run(measurement.rival, run.number)
        its_rules = other.variant if measurement.table.rival_keeps_its_rules else name
        its_own = study.variants[other.variant]
        if its_rules == other.variant or study.network(its_rules).can_adopt(its_own):
            its_weights = yield from _weights_under(study, other, its_rules, other.positions)
            rival = Rival(study.variants[its_rules], its_weights)
    opening = study.settings.opening.model_copy(update={"plies": study.manifest.opening_plies})
    measure = study.settings.measure
    return Setup(
        study.variants[name], weights, opening, measure.max_plies, rival, measure.finish_decided
    )


def _weights_under(study: Study, run: Run, name: str, checkpoint: int) -> Steps[Arrays]:
    """A run's network, for play by those rules."""
    if name == run.variant:
        return run.weights(checkpoint)
    network = network_for(study.variants[name], study.manifest.settings_of(run.variant))
    trained_on = study.variants[run.variant]
    agent = final_agent(run, study.network(run.variant))
    if agent.state and network.can_adopt(trained_on):
        return (yield from call(network.adopt, trained_on, agent.state)).weights
    return (yield from call(network.carry, trained_on, agent)).weights


def _teller(wanted: Sequence[Measurement], listener: Listener) -> Callable[[int], None]:
    """A function that reports progress, given the work that has just been done."""
    latest = progress(wanted)

    def tell(work: int) -> None:
        nonlocal latest
        latest = replace(latest, done=latest.done + work)
        listener(latest)

    return tell


def set_damage_aside(measurement: Measurement, listener: Listener) -> None:
    for file in measurement.files():
        try:
            measurement.read(file)
        except DamagedFileError as error:
            listener(Notice(f"{error} Its games will be played again.", warning=True))
            set_aside(file.path)
