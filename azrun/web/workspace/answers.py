"""Each kind of job: the command's function, and what the page shows of its result."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import azrun
from analysis.wording import rough_percent
from azrun.events import Listener
from azrun.store.folder import stored_variant
from azrun.store.manifest import read_manifest
from azrun.studies.running import Report
from azrun.web.workspace.jobs import Job
from variants.explain.describe import describe
from variants.notation.pgn import by_turns, numbered

Answer = dict[str, Any]

_AGAIN = "To be surer, try the same rules again, which adds games."  # in place of that command


def _try(job: Job, workers: int, listener: Listener) -> Answer:
    folder, minutes = job.out, job.record.order.minutes
    assert folder is not None
    report = azrun.try_rules(
        job.rules_path, out=folder, minutes=minutes, workers=workers, listener=listener
    )
    manifest = read_manifest(folder)
    rows = report.summary[report.summary["headline"]].to_dict("records")
    *earlier, name = manifest.revisions
    # One that was stopped has no answer, so its edit counts towards this one's.
    answered = {row["variant"] for row in rows}
    since = next((it for it in [*reversed(earlier), manifest.baseline] if it in answered), None)
    before = stored_variant(folder, manifest, since, "skip") if since else None
    return {
        "answer": report.answer,
        "notes": report.notes,
        "advice": _AGAIN if "azrun try" in report.next_step else report.next_step,
        "revision": name,
        "baseline": manifest.baseline,
        "since": since,
        "changes": describe(job.rules(), before)[1:] if before else [],
        "figures": {
            row["variant"]: {
                "games": int(row["games"]),
                "white": _interval(row, "white_score"),
                "draws": _interval(row, "draw_rate"),
            }
            for row in rows
            if row["variant"] in (name, since, manifest.baseline)
        },
    }


def _value(job: Job, workers: int, listener: Listener) -> Answer:
    order = job.record.order
    report = azrun.value(
        job.rules_path,
        pieces=order.pieces,
        armies=order.armies,
        out=job.out,
        minutes=order.minutes,
        workers=workers,
        listener=listener,
    )
    return _with_table(report)


def _sweep(job: Job, workers: int, listener: Listener) -> Answer:
    order = job.record.order
    report = azrun.sweep(
        job.rules_path,
        settings=order.settings,
        starts="all" if order.all_starts else None,
        out=job.out,
        minutes=order.minutes,
        workers=workers,
        listener=listener,
    )
    return _with_table(report)


def _with_table(report: Report) -> Answer:
    return {"answer": report.answer, "notes": report.notes, "table": report.table}


def _solve(job: Job, workers: int, listener: Listener) -> Answer:
    rules, order = job.rules(), job.record.order
    minutes = None if order.material else order.minutes
    found = azrun.solve(
        rules, fen=None, minutes=minutes, material=order.material, listener=listener
    )
    answer: Answer = {"answer": [found.sentence]}
    if found.fen and found.line:
        board = rules.board(found.fen)
        for san in found.line:
            board.push_san(san)
        answer["answer"].append(
            " ".join(numbered(found.fen, by_turns(rules, found.fen, found.line)))
        )
        answer["game"] = {"fen": found.fen, "moves": [it.uci() for it in board.move_stack]}
    return answer


def _interval(row: dict[Any, Any], key: str) -> list[str | None]:
    """Rounded as the answer's sentences are."""
    values = (row.get(key + end) for end in ("", "_low", "_high"))
    return [None if it is None or pd.isna(it) else rough_percent(it) for it in values]


ANSWERS: dict[str, Callable[[Job, int, Listener], Answer]] = {
    "try": _try,
    "value": _value,
    "sweep": _sweep,
    "solve": _solve,
}
