"""The report of a valuation or a sweep, from its folder alone."""

import shlex
from dataclasses import replace

import pandas as pd

from azrun import shell
from azrun.errors import StudyError
from azrun.events import Listener, Notice
from azrun.games.game import CUT_OFF
from azrun.measuring import method
from azrun.store.experiment import Sweep, Valuation
from azrun.store.folder import Study
from azrun.studies.experiments.rounds import (
    MOST_MINUTES,
    experiment_of,
    finished_games,
    of_candidates,
)
from azrun.studies.running import Report
from azrun.training.starts import parent_name
from variants.schema import has_long_turns
from variants.text import listed

_MANY_CUT_OFF = 0.02


def write_report(study: Study, listener: Listener) -> Report:
    listener(Notice("Writing the report."))
    from analysis.report.experiments import page, sweep, valuation

    experiment, notes = experiment_of(study), list[str]()
    question, games = experiment.question, finished_games(study, notes)
    if games.empty or (isinstance(question, Sweep) and 0 not in games["round"].to_numpy()):
        raise StudyError(
            f"No round of games in {study.folder} is finished. "
            f"To go on, with the same --out: {study.manifest.typed}"
        )
    if isinstance(question, Valuation):
        brief = valuation.brief(games, **question.model_dump())
    else:
        candidates = pd.DataFrame([it.model_dump() for it in question.candidates])
        finalists = {it.candidate: it.rule_file for it in question.finalists}
        screened, fresh = (of_candidates(games, fresh=it) for it in (False, True))
        is_long = any(has_long_turns(it.rules) for it in study.variants.values())
        brief = sweep.brief(
            candidates, screened, question.want, finalists, fresh, long_turns=is_long
        )

    if (cut := float((games["termination"] == CUT_OFF).mean())) > _MANY_CUT_OFF:
        notes.append(f"{cut:.0%} of the games were cut off, and count as draws.")
    longer = min(4 * experiment.minutes, MOST_MINUTES)
    again = [*shlex.split(study.manifest.command)[:-1], f"{longer:g}"]
    brief = replace(
        brief,
        scope=f"{experiment.variant}: {len(games):,} games",
        notes=[*brief.notes, *method.outside_knowledge(study.manifest), *notes],
        method=brief.method | _method(study),
        command=study.manifest.typed,
        surer=shell.join(again),
    )
    path = page.write(brief, study.folder / "report")
    return Report(
        path,
        next(iter(brief.files.values())),
        {},
        [*brief.notes],
        [],
        [*brief.answer],
        f"{page.SURER}\n{brief.surer}",
        table=brief.as_text(),
        fair=brief.files.get("fair"),
        proposals=[path.parent / it.path for it in brief.proposals],
    )


def _method(study: Study) -> dict[str, str]:
    manifest, said = study.manifest, method.describe(study)
    parents = listed(dict.fromkeys(parent_name(manifest, it) for it in study.variants))
    training, measure = manifest.settings.training, manifest.settings.measure
    return {
        "Agents": (
            f"{len(study.runs)} computer players, which began with {parents} and each trained on "
            f"{training.positions:,} positions from these starts. Intervals hold the spread "
            "between them, but not a habit that they all share. Stronger players may differ."
        ),
        "Games": (
            f"{said['Openings']} Then the best move after {measure.simulations} simulations is "
            f"played, to the end of the game. The seed is {manifest.settings.seed}."
        ),
        "Software": said["Software"],
    }
