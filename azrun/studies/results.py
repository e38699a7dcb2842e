"""From the files of a study's folder to the tables that `analysis` reads."""

from collections import defaultdict

import pandas as pd
import pyarrow

from analysis import StudyData
from azrun.studies import positions
from azrun.studies.columns import read_rows
from azrun.studies.errors import DamagedFileError, StudyError
from azrun.studies.folder import Study
from azrun.studies.manifest import Manifest
from azrun.studies.measurements import Measurement, measurements
from azrun.studies.parts import list_parts
from azrun.studies.runs import Run
from azrun.studies.settings import MeasureSettings, StudySettings

NOTES_IN_AN_ERROR = 5


def gather(study: Study) -> StudyData:
    """Whatever has been measured so far, with a note for each thing that is missing."""
    manifest, settings = study.manifest, study.settings
    found: dict[str, list[pd.DataFrame]] = defaultdict(list)
    notes: list[str] = []
    for run in sorted(study.runs, key=lambda run: settings.variants.index(run.variant)):
        wanted = measurements(manifest, run)
        for measurement in wanted:
            if (rows := _read(run, measurement, notes)) is not None:
                found[measurement.table].append(_shape(rows, measurement))
        notes += _what_is_missing(run, wanted)

    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in found.items()}
    if "games" not in tables:
        problem = (
            f"No games have been measured in {study.folder}. `azrun status` shows how far it is, "
            "and `azrun evaluate` measures the agents that are trained."
        )
        raise StudyError("\n".join([problem, *notes[:NOTES_IN_AN_ERROR]]))
    return StudyData(
        variants=study.variants,
        baseline=manifest.baseline,
        headline_simulations=settings.measure.simulations,
        headline_margin=settings.opening.margin if settings.opening.kind == "broad" else None,
        method=_method(manifest),
        command=manifest.command,
        notes=[*notes, *_unplayable_openings(study)],
        paired=manifest.paired,
        **tables,
    )


def _read(run: Run, measurement: Measurement, notes: list[str]) -> pd.DataFrame | None:
    tables = []
    for part in list_parts(measurement.folder(run), measurement.count):
        try:
            tables.append(read_rows(part, run, measurement))
        except DamagedFileError as error:
            notes.append(f"{error} Its rows are left out; `azrun evaluate` plays them again.")
    if not any(len(table) for table in tables):
        return None
    rows: pd.DataFrame = pyarrow.concat_tables(tables, promote_options="permissive").to_pandas()
    rows = rows[rows["item"] < measurement.count]
    return rows if len(rows) else None


def _shape(rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
    """Stored rows are games or plies. Matches and endings are reported as totals."""
    if measurement.table in ("lines", "sound", "distances"):
        return rows.rename(columns={"item": "line", "rival": "other"})
    if measurement.table not in ("health", "matches", "won_endings"):
        return rows.rename(columns={"item": "game"})

    total = rows.iloc[:1][["variant", "run", *measurement.options]].assign(games=len(rows))
    if measurement.table == "won_endings":
        ending = f"king and {measurement.options['piece']} against king"
        return total.assign(ending=ending, wins=int((rows["white_score"] == 1).sum()))
    total = total.assign(score=rows["score"].mean())
    if measurement.table == "health":
        return total.assign(positions=measurement.positions)
    opponent = "baseline" if measurement.rival else "self"
    return total.drop(columns="rival", errors="ignore").assign(opponent=opponent)


def _what_is_missing(run: Run, wanted: list[Measurement]) -> list[str]:
    if run.failure is not None:
        return [f"{run.name} failed: {run.failure}"]
    if not run.trained:
        return [f"{run.name} has not finished training, and is left out."]
    if (games := wanted[0].done(run)) < wanted[0].count:
        return [f"{run.name} has played {games:,} of its {wanted[0].count:,} games."]
    if any(measurement.missing(run) for measurement in wanted):
        return [f"{run.name} has played its main games, but is not fully measured."]
    return []


def _unplayable_openings(study: Study) -> list[str]:
    return [
        f'The opening "{opening}" cannot be played in {name}: {reason}'
        for name, variant in study.variants.items()
        for opening in study.settings.measure.set_openings
        if (reason := positions.why_unplayable(variant, opening))
    ]


def _recipe(settings: StudySettings) -> dict[str, str]:
    network, play, learner = settings.network, settings.self_play, settings.learner
    search = "PUCT with Dirichlet noise" if play.search == "puct" else "Gumbel search"
    policy = "the visit counts" if play.policy_target == "visits" else "the improved prior"
    value = "the game's result" if play.value_target == "result" else "TD(λ) of the search's values"
    adaptive = "AdamW" if network.kind == "resnet" else "RMSProp"
    optimiser = "SGD" if learner.optimiser == "sgd" else adaptive
    body = f"One body of {network.width} units"
    if network.kind == "resnet":
        body = f"A ResNet of {network.blocks} × {network.filters} filters"
    return {
        "Self-play": (
            f"{search}, {play.simulations} simulations a move. The targets are {policy} and "
            f"{value}, and the optimiser is {optimiser}."
        ),
        "Network": f"{body}, with policy and value heads.",
    }


def _method(manifest: Manifest) -> dict[str, str]:
    settings = manifest.settings
    training, opening, measure = settings.training, settings.opening, settings.measure
    adopting = [name for name in settings.variants if manifest.rules[name].adopts]
    total = training.positions + (
        training.baseline_positions if training.start == "baseline" else 0
    )

    start = f"From random weights, on {total:,} positions of self-play in each run."
    if adopting:
        start = (
            f"Each run began with {training.baseline_positions:,} positions of {manifest.baseline} "
            f"from random weights. That agent then trained on for {training.positions:,} positions "
            "under each rule set, the baseline's included."
        )
        if others := [name for name in settings.variants if name not in adopting]:
            start += (
                f" Agents for {', '.join(others)} cannot take over its network, so they trained "
                f"from random weights on {total:,} positions."
            )
    if len(manifest.budgets) > 1:
        start += f" Training was added in {len(manifest.budgets)} steps, each with a new schedule."

    choice = "sampled from the search's visit counts"
    if opening.kind == "broad":
        choice = (
            f"chosen evenly among the moves within {opening.margin:g} of the best, after "
            f"{opening.simulations} simulations on every legal move"
        )
    return {
        "Runs": f"{training.runs} for each variant, from seed {settings.seed}.",
        "Training": start,
        **_recipe(settings),
        "Openings": f"The first {manifest.opening_plies} plies are {choice}.",
        "Games": (
            f"{measure.games:,} for each run, playing the best move after {measure.simulations:,} "
            f"simulations. Nobody resigns; a game is cut off at {measure.max_plies:,} plies."
        ),
        **_best_play(settings.measure),
        "Software": ", ".join(f"{name} {version}" for name, version in manifest.software.items()),
    }


def _best_play(measure: MeasureSettings) -> dict[str, str]:
    if not measure.best_play_simulations:
        return {}
    how = f"at {measure.best_play_simulations:,} simulations a move"
    if measure.best_play_book:
        how = (
            f"by minimax over a book of up to {measure.best_play_book:,} positions, each searched "
            f"with {measure.best_play_simulations:,} simulations"
        )
    return {"Best play": f"One game for each run without an opening, {how}."}
