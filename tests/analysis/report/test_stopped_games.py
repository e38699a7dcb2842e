import json
import re

import pandas as pd
import pytest

import variants
from analysis import StudyData, write_report
from analysis.findings import Findings
from analysis.report import viewer

COPIES = 4


def stop(games):
    return games.assign(
        moves=[" ".join(moves.split()[:5]) for moves in games["moves"]],
        san=[" ".join(san.split()[:5]) for san in games["san"]],
        values=[values[:5] for values in games["values"]],
        plies=5,
        weight=0,
        termination="stopped",
    )


@pytest.fixture(scope="module")
def twins(random_games, tmp_path_factory):
    """Two reports on the same games. Each win is there four times; the second stops three."""
    folder = tmp_path_factory.mktemp("twins")
    (path := folder / "own.toml").write_text('extends = "builtin:gardner"\nself_capture = true\n')
    rule_sets = {it.name: it for it in (variants.load("builtin:gardner"), variants.load(path))}
    games = pd.concat([random_games(it, 110, max_plies=80) for it in rule_sets.values()])
    won = games["white_score"].isin([0, 1])
    wins = games[won].assign(forecast=games.loc[won, "white_score"].to_numpy())
    tables = {
        "full": [games[~won], *[games[won]] * COPIES],
        "stopped": [games[~won], wins.assign(weight=COPIES), *[stop(wins)] * (COPIES - 1)],
    }
    for name, parts in tables.items():
        write_report(StudyData(rule_sets, "gardner", pd.concat(parts)), folder / name)
    return folder / "full", folder / "stopped"


@pytest.mark.parametrize("name", ["results", "endings", "character", "first-moves", "new-rule"])
def test_every_figure_is_that_of_the_full_games(twins, name):
    full, stopped = (pd.read_csv(folder / "tables" / f"{name}.csv") for folder in twins)
    unsure = "_low$|_high$|p_value|detectable|median"
    figures = [key for key in stopped if not re.search(unsure, key)]
    if name == "new-rule":
        figures.remove("games")  # that were replayed
    pd.testing.assert_frame_equal(full[figures], stopped[figures], rtol=0.01)


def test_only_whole_games_are_shown(twins):
    page = (twins[1] / "index.html").read_text("utf-8")
    assert "close games have more than their share" in page
    assert "stopped" not in (twins[0] / "index.html").read_text("utf-8")
    shown = json.loads(re.search(r'id="game-data">(.*?)</script>', page)[1])
    assert not any("stopped" in game["result"] for part in shown for game in part["games"])
    assert (twins[1] / "games/gardner.pgn").read_text("utf-8").count("[Event ") == 110


def test_a_study_without_one_whole_game_has_a_report(random_games, tmp_path):
    rule_sets = {it.name: it for it in map(variants.load, ("builtin:classical", "builtin:torpedo"))}
    games = pd.concat([stop(random_games(it, 3, max_plies=6)) for it in rule_sets.values()])
    data = StudyData(rule_sets, "classical", games.assign(white_score=1.0, forecast=1.0))
    assert "None was played out" in write_report(data, tmp_path).read_text("utf-8")
    assert viewer.viewer_data(Findings(data), dict.fromkeys(rule_sets, "")) == []
