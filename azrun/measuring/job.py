"""Playing the games that the report is made from, a batch at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from azrun.errors import DamagedFileError
from azrun.events import Listener, Notice, Progress
from azrun.measuring import games as probes
from azrun.measuring.plan import Measurement, health, measurements
from azrun.store.columns import read_rows
from azrun.store.files import set_aside
from azrun.store.folder import Study
from azrun.store.row_files import Row, list_parts, write_part
from azrun.store.runs import Run
from azrun.studies import tasks
from azrun.training.snapshots import last_agent
from azrun.workers import groups
from azrun.workers.scheduler import FEW_PIECES, Steps, call, spread_batches

BATCH_WORK = 12_000  # about four seconds of one core in chess
SMALLEST_BATCH = 8


def measure(study: Study, run: Run, listener: Listener) -> Steps[None]:
    """Play whatever has not been measured of this run."""
    wanted = measurements(study.manifest, run)
    for measurement in wanted:
        _set_damage_aside(run, measurement, listener)
    tell = _teller(run, wanted, listener)
    for measurement in wanted:
        try:
            yield from _take(study, run, measurement, tell)
        except DamagedFileError as error:
            if measurement.table == "games":
                raise
            listener(Notice(f"{error} {run.name} goes without {measurement.label}.", warning=True))


def check_health(study: Study, run: Run, positions: int, listener: Listener) -> Steps[None]:
    """Play the fixed opponents with the weights of a milestone."""
    tell = _teller(run, measurements(study.manifest, run), listener)
    for measurement in health(study.manifest, positions):
        yield from _take(study, run, measurement, tell)


def progress(run: Run, wanted: Sequence[Measurement]) -> Progress:
    done = sum(measurement.work * measurement.done(run) for measurement in wanted)
    return Progress("measuring", run.name, done, sum(m.work * m.count for m in wanted))


def _take(
    study: Study, run: Run, measurement: Measurement, tell: Callable[[int], None]
) -> Steps[None]:
    missing = measurement.missing(run)
    if not missing:
        return
    variant, settings = study.variants[run.variant], study.settings
    rival = yield from _rival(study, run, measurement)
    opening = settings.opening.model_copy(update={"plies": study.manifest.opening_plies})
    weights = run.weights(measurement.positions)
    subject = probes.Subject(variant, weights, opening, settings.measure.max_plies, rival)
    play = partial(probes.rows, subject, measurement, (*run.key, measurement.label))

    columns = {"variant": run.variant, "run": run.number} | measurement.options

    def write(items: range, rows: list[Row]) -> None:
        write_part(measurement.folder(run), items, [columns | row for row in rows])
        tell(len(items) * measurement.work)

    if settings.network.kind == "resnet":
        task = groups.of_missing(play, measurement.count, missing, settings)
        numbers, work = range(len(task.groups)), measurement.work * len(task.groups[0])
        while numbers:
            done, played = yield from spread_batches(task, numbers, FEW_PIECES, work)
            numbers = numbers[len(done) :]
            for number, found in zip(done, chain.from_iterable(played), strict=True):
                write(task.groups[number], found)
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


def _rival(study: Study, run: Run, measurement: Measurement) -> Steps[probes.Rival | None]:
    """A rival keeps its own rules, except in a match: there it plays by this run's, if it can."""
    if measurement.rival is None:
        return None
    other, its_rules = study.run(measurement.rival, run.number), study.variants[measurement.rival]
    if measurement.table != "matches":
        return probes.Rival(its_rules, other.weights())
    variant, state = study.variants[run.variant], last_agent(other).state
    settings = study.manifest.settings_of(other.variant)
    weights = yield from call(tasks.weights_under, variant, settings, its_rules, state)
    return None if weights is None else probes.Rival(variant, weights)


def _teller(run: Run, wanted: Sequence[Measurement], listener: Listener) -> Callable[[int], None]:
    """A function that reports progress, given the work that has just been done."""
    latest = progress(run, wanted)

    def tell(work: int) -> None:
        nonlocal latest
        latest = Progress("measuring", run.name, latest.done + work, latest.total)
        listener(latest)

    return tell


def _set_damage_aside(run: Run, measurement: Measurement, listener: Listener) -> None:
    for part in list_parts(measurement.folder(run), measurement.count):
        try:
            read_rows(part, run, measurement)
        except DamagedFileError as error:
            listener(Notice(f"{error} Its games will be played again.", warning=True))
            set_aside(part.path)
