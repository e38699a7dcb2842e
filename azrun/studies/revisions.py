"""The designer's loop: a study whose variants are the revisions of one rule file."""

import copy
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.measuring.plan import measurements
from azrun.settings import NO_BASELINE, StudySettings
from azrun.store.files import file_name
from azrun.store.folder import Study, open_study, stored_variant
from azrun.store.manifest import MOST_VARIANTS, Manifest, write_manifest
from azrun.studies import planning, running, sizing
from azrun.studies.driver import drive
from azrun.studies.planning import Request
from azrun.studies.running import PathLike, Report
from azrun.studies.study_file import read_study_file
from azrun.training import candidates, starts
from variants import Variant, VariantError, load
from variants.explain.check import check
from variants.family import common_ancestor

PRESET = "try"
DEFAULT_MINUTES, MOST_MINUTES = 2.0, 600
_CHECKED_GAMES = 20
_LONGEST_STEM = 72  # a name has 80 characters at most


def try_rules(
    variant: PathLike | Variant,
    *,
    out: PathLike | None = None,
    minutes: float = DEFAULT_MINUTES,
    baseline: str | None = None,
    seed: int | None = None,
    start_from: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Report:
    """Check, train, measure and report on the rules as they are now, within about `minutes`.

    Changed rules become a new revision in `out`, which defaults to runs/try-<the file's stem>.
    Unchanged ones get more games, once those that were begun are finished.
    """
    running.check_minutes(minutes, MOST_MINUTES)
    rules, preset = (
        variant if isinstance(variant, Variant) else load(variant),
        read_study_file(PRESET),
    )
    rules.board()
    stem, workers = _stem(variant, rules), running.count_of(workers, scheduler)
    folder = running.DEFAULT_FOLDER / f"try-{file_name(stem)}"
    folder = folder if out is None else Path(out).expanduser()
    source = candidates.source_of(start_from)
    options = {"out": out, "baseline": baseline, "seed": seed}
    command = running.command_line("try", running.reference_to(variant), **options)

    with running.working_in(folder):
        old = planning.stored_manifest(folder)
        if old and not old.revisions:
            raise StudyError(f"{folder} holds a study: `{old.typed}`. Give --out a new folder.")
        ancestor = _baseline(rules, baseline)
        settings = running.seeded(old.settings if old else preset.settings, seed)
        request = _request(folder, old, settings, rules, stem, ancestor, command, source)
        planning.check_fits(folder, request)
        with running.executor_for(workers, scheduler, folder, listener) as (pool, count):
            for warning in check(rules, _CHECKED_GAMES).warnings:
                listener(Notice(warning, warning=True))
            study = _plan(folder, old, request, sizing.Time(minutes, count()), pool, listener)
            planning.record_start(study, command, count(), listener)
            failures = drive(study, pool, count, listener, train=True, measure=True)
        if all(it.name in failures for it in study.runs if it.variant == request.revisions[-1]):
            raise running.failure_of(failures)
        return running.write_report(open_study(folder, "skip"), listener)


def _baseline(rules: Variant, given: str | None) -> Variant | None:
    if given is None:
        return common_ancestor([rules]) if rules.parents else None
    return None if given.strip().lower() == NO_BASELINE else load(given)


def _stem(reference: PathLike | Variant, rules: Variant) -> str:
    is_file = not isinstance(reference, Variant) and Path(reference).suffix.lower() == ".toml"
    stem = Path(str(reference)).stem.strip(". ") if is_file else rules.name
    return (stem if stem and stem.isprintable() and "\\" not in stem else rules.name)[
        :_LONGEST_STEM
    ]


def _named(variant: Variant, name: str) -> Variant:
    renamed = copy.copy(variant)
    renamed.name = name
    return renamed


def _name_for(
    variant: Variant, held: dict[str, str], among: Sequence[str], names: list[str]
) -> str:
    """That of the same rules `among` those held, or else the first of `names` that is free."""
    same = (it for it in among if held[it] == variant.digest)
    return next(same, None) or next(it for it in names if it not in held)


def _request(
    folder: Path,
    old: Manifest | None,
    settings: StudySettings,
    rules: Variant,
    stem: str,
    ancestor: Variant | None,
    command: str,
    source: str | None,
) -> Request:
    held = {name: it.digest for name, it in old.rules.items()} if old else {}
    history, numbers = old.revisions if old else [], range(1, len(held) + 3)
    variants, base = {}, None
    if ancestor:
        names = [ancestor.name, *(f"{ancestor.name[:_LONGEST_STEM]} ({it + 1})" for it in numbers)]
        base = _name_for(ancestor, held, [it for it in held if it not in history], names)
        variants[base], held[base] = _named(ancestor, base), ancestor.digest
    name = _name_for(rules, held, history, [f"{stem}-{it}" for it in numbers])
    variants[name] = _named(rules, name)

    # One that is damaged, or was stopped before its games, is left out until it is tried again.
    kept = [it for it in old.settings.variants if _is_measured(folder, old, it)] if old else []
    if len({*kept, *variants}) > MOST_VARIANTS:
        raise StudyError(f"{folder} has no room for more revisions. Give --out a new folder.")
    earlier = [it for it in history if it != name]
    last = next((it for it in reversed(earlier) if it in kept), None)
    parent = candidates.last_revision(folder, old, last) if old and last else None
    return Request(
        settings,
        variants,
        base,
        command,
        source=source,
        kept=kept,
        candidates={name: parent} if parent else {},
        revisions=[*earlier, name],
    )


def _is_measured(folder: Path, manifest: Manifest, name: str) -> bool:
    try:
        stored_variant(folder, manifest, name, "skip")
    except (StudyError, VariantError):
        return False
    runs = (it for it in manifest.runs(folder) if it.variant == name)
    return all(it.trained and measurements(manifest, it)[0].done() for it in runs)


def _plan(
    folder: Path,
    old: Manifest | None,
    request: Request,
    time: sizing.Time,
    pool: Executor,
    listener: Listener,
) -> Study:
    """The study of those variants that may have work to do."""
    name, settings, variants = request.revisions[-1], request.settings, dict(request.variants)
    earlier = [it for it in request.revisions[:-1] if it in request.kept]
    if old and earlier and (last := stored_variant(folder, old, earlier[-1], "skip")).hooks is None:
        variants[last.name] = last
    unsized = {key for key in variants if not (old and key in old.rules and old.rules[key].games)}
    is_repeated = old and old.revisions[-1] == name and not unsized
    sharpens = old and is_repeated and _is_finished(Study(folder, old, variants))
    growing = {key: it for key, it in variants.items() if sharpens or key in unsized}
    costs = sizing.costs(growing, settings, pool)

    if old is None:
        positions = sizing.positions(costs, settings, time)
        training = settings.training.model_copy(update={"positions": positions})
        settings = settings.model_copy(update={"training": training})
        request = replace(request, settings=settings, stages=[positions // 2])
    study = replace(planning.plan(folder, request, pool, listener), variants=variants)

    rules, more = dict(study.manifest.rules), sizing.games(study, costs, time) if costs else 0
    for key in growing:
        rules[key] = rules[key].model_copy(update={"games": (rules[key].games or 0) + more})
    write_manifest(folder, manifest := study.manifest.model_copy(update={"rules": rules}))
    if sharpens:
        listener(Notice(f"The rules are still those of {name}, so its answer gets more games."))
    else:
        listener(Notice(f"These rules are {name}, from {starts.parent_name(manifest, name)}."))
    return replace(study, manifest=manifest)


def _is_finished(study: Study) -> bool:
    wanted = (it for run in study.runs for it in measurements(study.manifest, run))
    is_listed = study.variants.keys() <= set(study.settings.variants)
    return is_listed and not any(it.missing() for it in wanted)
