"""Starting a study in a folder, or fitting a request to the study that is there already."""

import json
import platform
import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from itertools import pairwise
from pathlib import Path
from typing import Any

from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.games import positions
from azrun.games.openings import opening_plies
from azrun.measuring.proofs import prove
from azrun.networks.choice import network_for
from azrun.search.thinking import MOST_SIMULATIONS
from azrun.settings import (
    NODES_PER_SIMULATION,
    MeasureSettings,
    StudySettings,
    is_deep,
)
from azrun.store import shipped
from azrun.store.experiment import Experiment
from azrun.store.files import append_line
from azrun.store.folder import Study, rules_path, store_rules
from azrun.store.manifest import (
    FILE_NAME,
    Manifest,
    PgnGames,
    Timetable,
    read_manifest,
    write_manifest,
)
from azrun.studies.study_file import PRESETS, StudyFile
from azrun.training import candidates, starts
from azrun.training.candidates import Candidate
from azrun.training.parents import Parents
from variants import Variant, VariantError
from variants.stored import load_stored

# Changing one of these would mix two different experiments in one table.
FIXED_KEYS: dict[str, Any] = {
    **dict.fromkeys(["seed", "network", "self_play", "learner", "gate", "opening"], True),
    "training": {
        *("start", "scratch_positions", "baseline_positions", "restart_rate"),
        *("first_generation", "largest_generation", "checkpoints"),
    },
    "measure": {"max_plies"},
}
# What `plan` fills in, or a release raises.
_RESOLVED: dict[str, Any] = {
    **dict.fromkeys(["version", "variants", "baseline"], True),
    "training": {"runs"},
    "measure": {"ladder": {"__all__": {"search"}}},
}
LIBRARIES = ("azrun", "numba", "numpy", "torch")
DIFFERENCES_SHOWN = 12


@dataclass(frozen=True)
class Request:
    settings: StudySettings
    variants: dict[str, Variant]
    baseline: str | None
    command: str
    positions_a_minute: float | None = None
    timetable: Timetable | None = None
    source: str | None = None  # the folder whose agents new variants start from
    pgn: PgnGames | None = None
    # For a design's revisions:
    kept: Sequence[str] = ()  # variants that stay in the study, and are left as they are
    stages: Sequence[int] = ()  # budgets before training.positions
    candidates: Mapping[str, Candidate] = field(default_factory=dict)  # by variant
    revisions: Sequence[str] = ()
    experiment: Experiment | None = None

    @property
    def is_timed(self) -> bool:
        return self.positions_a_minute is not None


def stored_manifest(folder: Path) -> Manifest | None:
    return read_manifest(folder) if (folder / FILE_NAME).exists() else None


def settings_for(
    folder: Path, study_file: StudyFile, scratch: bool, listener: Listener
) -> StudySettings:
    """A folder that was made with a preset goes on with its own settings, if the preset changes."""
    asked = starts.from_scratch(study_file.settings) if scratch else study_file.settings
    old = _made_with(folder, study_file, "study")
    if old is None or ("--scratch" in shlex.split(old.command)) != scratch:
        return asked
    training = old.settings.training
    if training.runs == training.fill_to_agents // len(old.settings.variants):  # it was filled up
        training = training.model_copy(update={"runs": min(training.runs, asked.training.runs)})
    kept = old.settings.model_copy(update={"seed": asked.seed, "training": training})
    _tell_if_changed(folder, kept, asked, listener)
    return kept


def settings_for_training(folder: Path, study_file: StudyFile, listener: Listener) -> StudySettings:
    """Likewise for `azrun train --preset`, which has its own seed, runs, budget and start."""
    asked = study_file.settings
    if (old := _made_with(folder, study_file, "--preset")) is None:
        return asked
    own = {"seed": old.settings.seed, "training": old.settings.training}
    _tell_if_changed(folder, old.settings, asked.model_copy(update=own), listener)
    return old.settings


def _made_with(folder: Path, study_file: StudyFile, after: str) -> Manifest | None:
    """The folder's manifest, if its command named this preset after that word."""
    if study_file.path.parent != PRESETS or (old := stored_manifest(folder)) is None:
        return None
    words = pairwise(shlex.split(old.command.lower()))
    return old if (after, study_file.path.stem) in words else None


def _tell_if_changed(
    folder: Path, kept: StudySettings, asked: StudySettings, listener: Listener
) -> None:
    if kept.model_dump(exclude=_RESOLVED) != asked.model_dump(exclude=_RESOLVED):
        text = "goes on with its own settings, which are no longer the preset's"
        listener(Notice(f"{folder} {text}. For those, give --out a new folder."))


def check_fits(folder: Path, request: Request) -> None:
    """Refuse a request that contradicts what the folder holds, and show the difference."""
    if (old := stored_manifest(folder)) is None:
        return
    old.check_is_plain(folder)
    if old.revisions and not request.revisions:
        raise StudyError(f"{folder} holds revisions: `{old.typed}`. Give --out a new folder.")
    if (old.pgn and old.pgn.digest) != (request.pgn and request.pgn.digest):
        raise StudyError(
            f"{folder} holds agents that learned from other games: `{old.typed}`. Give --out a new "
            f"folder, and to go on from those agents, add --from {folder}."
        )
    if (
        old.timetable
        and not request.is_timed
        and not all(run.trained for run in old.runs(folder) if run.marks[-1:] == (run.positions,))
    ):
        raise StudyError(f"{folder} is training by the clock. First let it finish: {old.typed}")
    before, after = (s.model_dump(include=FIXED_KEYS) for s in (old.settings, request.settings))
    changes = list(_differences(before, after))
    training = request.settings.training
    if training.start == "baseline" and request.baseline != old.baseline:
        changes += _differences({"baseline": old.baseline}, {"baseline": request.baseline})
    if changes:
        flags = [it for it in ("--scratch", "--from") if it in shlex.split(old.command)]
        is_missing = flags and training.start != old.settings.training.start
        remedy = f"Add {flags[0]} as before" if is_missing else "Change them back"
        raise _refusal(f"{folder} holds a study with other settings:", changes, remedy)

    for name, variant in request.variants.items():
        if name in old.rules and request.source is not None and not request.revisions:
            _check_source(folder, old, name, request.source, variant)
        if name in old.rules and old.rules[name].digest != variant.digest:
            raise _refusal(
                f'{folder} holds agents for "{name}" that were trained on other rules:',
                _rule_changes(rules_path(folder, name), variant),
                "Give the new rules another name",
            )


def _check_source(folder: Path, old: Manifest, name: str, source: str, variant: Variant) -> None:
    try:
        field = candidates.from_source(source, variant)
    except StudyError:
        return  # the study has its own copies
    if (had := starts.parent_name(old, name)) not in [it.name for it in field]:
        raise StudyError(
            f"In {folder}, the runs of {name} began with {had}. "
            "Leave --from out, or give --out a new folder."
        )


def plan(folder: Path, request: Request, executor: Executor, listener: Listener = ignore) -> Study:
    """Record the request in the folder. It must have passed `check_fits`."""
    old, training = stored_manifest(folder), request.settings.training
    _check_set_openings(request)
    if not training.positions and training.start != "best":
        raise StudyError(
            'training.positions: 0 measures trained agents, so it needs --from or start = "best".'
        )

    budgets = [it for it in old.budgets if it or not request.timetable] if old else []
    if budgets and training.positions < budgets[-1]:
        raise _refusal(
            f"{folder} holds a study with more training, which cannot be taken back:",
            [f"training.positions: {budgets[-1]} there, {training.positions} now"],
            "Ask for at least as much",
        )

    plies = _opening_plies(folder, request, old)
    origins = old.shipped if old else shipped.origins() if training.start == "shipped" else None
    rules = dict(old.rules) if old else {}
    added = {name: variant for name, variant in request.variants.items() if name not in rules}
    baseline = request.variants[request.baseline] if request.baseline else None
    runs = max(training.runs, training.fill_to_agents // len(request.variants))
    resolved = {
        "variants": list(dict.fromkeys([*request.kept, *request.variants])),
        "baseline": request.baseline,
        "training": training.model_copy(update={"runs": runs}),
        "measure": _with_searches_chosen(request),
    }
    settings = request.settings.model_copy(update=resolved)
    proofs = {k: executor.submit(prove, it) for k, it in added.items() if settings.measure.proof}
    parents = Parents(settings, request.source, request.candidates, executor)
    if training.start == "best":
        rules |= parents.choose(added, listener)
    else:
        rules |= starts.decide(added, request.settings, baseline, executor, listener)
    rules |= {k: rules[k].model_copy(update=it.result()) for k, it in proofs.items()}
    manifest = Manifest(
        command=request.command,
        budgets=sorted({*budgets, *request.stages, training.positions}),
        opening_plies=plies,
        positions_a_minute=request.positions_a_minute,
        timetable=request.timetable or (old and old.timetable),
        shipped=origins,
        software=old.software if old else software(),
        rules=rules,
        settings=settings,
        revisions=[*request.revisions],
        experiment=request.experiment,
        pgn=request.pgn,
    )
    write_manifest(folder, manifest)
    for variant in request.variants.values():
        store_rules(folder, variant)
    shipped.copy_into(folder, manifest)
    parents.supply(study := Study(folder, manifest, request.variants))
    return study


def record_start(study: Study, command: str, workers: int, listener: Listener) -> None:
    now = software()
    if changes := list(_differences(study.manifest.software, now)):
        text = f"Results may differ from an unbroken study's. {'; '.join(changes)}."
        listener(Notice(f"This study began with other software. {text}", warning=True))
    entry = {"time": round(time.time(), 3), "command": command, "workers": workers}
    append_line(study.folder / "log.jsonl", entry | {"machine": platform.machine()} | now)


def software() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):  # a checkout that is not installed
            versions[name] = metadata.version(name)
    return versions


def _opening_plies(folder: Path, request: Request, old: Manifest | None) -> int:
    """All rule sets share one length, so the first command fixes it."""
    added = [v for name, v in request.variants.items() if not (old and name in old.rules)]
    if old and (request.revisions or not added):
        return old.opening_plies
    plies = opening_plies(added, request.settings.opening)
    if old and plies < old.opening_plies:
        raise StudyError(
            f"{folder} holds games with openings of {old.opening_plies} plies, but the games of "
            f"{', '.join(v.name for v in added)} are so short that they allow only {plies}. "
            "Give --out a new folder."
        )
    return old.opening_plies if old else plies


def _with_searches_chosen(request: Request) -> MeasureSettings:
    network = network_for(next(iter(request.variants.values())), request.settings)
    measure, ladder = request.settings.measure, []
    for rung in measure.ladder:
        if rung.search == "alpha-beta" and not network.searches_deeply:
            raise StudyError(
                f'measure.ladder: a {network.name} has no alpha-beta search. Write "auto".'
            )
        deep = network.searches_deeply and is_deep(rung.search, rung.deep_nodes or 0)
        if not deep and (rung.deep_nodes or 0) > (most := MOST_SIMULATIONS * NODES_PER_SIMULATION):
            raise StudyError(f"measure.ladder: the tree search takes at most {most:,} deep_nodes.")
        ladder.append(rung.model_copy(update={"search": "alpha-beta" if deep else "mcts"}))
    return measure.model_copy(update={"ladder": ladder})


def _check_set_openings(request: Request) -> None:
    for opening in request.settings.measure.set_openings:
        problems = [positions.why_unplayable(v, opening) for v in request.variants.values()]
        if all(problems):
            raise StudyError(
                f'measure.set_openings: "{opening}" can be played in none of the variants: '
                f"{problems[0]}"
            )


def _rule_changes(path: Path, variant: Variant) -> list[str]:
    try:
        stored = load_stored(path, hooks="skip")
    except VariantError as error:
        return [str(error)]
    changes = list(_differences(stored.rules.model_dump(), variant.rules.model_dump()))
    return changes or ["hooks: the Python code differs"]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    def show(value: Any) -> str:
        if value is None or isinstance(value, dict):
            return "not set" if value is None else "set"
        return json.dumps(value, ensure_ascii=False)

    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _differences(before, after, f"{prefix}{key}.")
        elif before != after:
            yield f"{prefix}{key}: {show(before)} there, {show(after)} now"


def _refusal(problem: str, changes: list[str], remedy: str) -> StudyError:
    shown = changes[:DIFFERENCES_SHOWN]
    if len(changes) > len(shown):
        shown.append(f"and {len(changes) - len(shown)} more")
    lines = [problem, *(f"  {change}" for change in shown)]
    return StudyError("\n".join([*lines, f"{remedy}, or give --out a new folder."]))
