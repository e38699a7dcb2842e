"""The games of an experiment's rounds, read back."""

import pandas as pd

from azrun.measuring.plan import measurements
from azrun.measuring.results import table_of
from azrun.store.experiment import Experiment
from azrun.store.folder import Study

MOST_MINUTES = 1_000


def experiment_of(study: Study) -> Experiment:
    assert study.manifest.experiment
    return study.manifest.experiment


def finished_games(study: Study, notes: list[str]) -> pd.DataFrame:
    """Of the rounds that are whole, so that every run has played every candidate.

    One that was cut off counts as a draw.
    """
    rounds, tables, unfinished = experiment_of(study).rounds, [], set()
    for run in study.runs:
        for it in measurements(study.manifest, run):
            rows = table_of(it, [])
            if rows is None or len(rows) < it.count:
                unfinished.add(it.options["round"])
            else:
                fresh = rounds[it.options["round"]].is_fresh
                tables.append(rows.drop(columns=["start_fen", "moves"]).assign(is_fresh=fresh))
    if unfinished or experiment_of(study).to_come:
        notes.append(f"Some games are missing. To play them: {study.manifest.typed}")
    if not tables:
        return pd.DataFrame()
    games = pd.concat(tables, ignore_index=True).fillna({"white_score": 0.5})
    return games[~games["round"].isin(unfinished)]


def of_candidates(games: pd.DataFrame, *, fresh: bool) -> pd.DataFrame:
    chosen = games[games["is_fresh"] == fresh]
    return chosen.assign(candidate=[int(it[0]) for it in chosen["case"]])
