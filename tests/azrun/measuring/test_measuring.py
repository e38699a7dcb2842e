import numpy as np
import pytest

import analysis
import azrun
import variants
from azrun import StudyError
from azrun.events import ignore
from azrun.games import positions
from azrun.measuring.job import measure
from azrun.measuring.plan import measurements
from azrun.measuring.results import table_of
from azrun.networks.fast.network import FastNetwork
from azrun.store.files import read_lines
from azrun.store.folder import open_study
from azrun.store.manifest import read_manifest
from azrun.workers.scheduler import Job, Scheduler
from tests.azrun.support.lab import InThisProcess


def test_every_table_has_the_rows_that_were_asked_for(lab):
    data = lab.run(
        measure={
            "ladder": [{"simulations": 2, "games": 3}, {"simulations": 12, "games": 2}],
            "margins": [0.5],
            "margin_games": 2,
            "set_openings": ["1. b3"],
            "set_opening_games": 2,
            "best_play_book": 50,
        }
    )
    for name in ("gardner", "short-clock"):
        games, matches = (t[t["variant"] == name] for t in (data.games, data.matches))
        assert games.groupby("simulations")["game"].agg(list).to_dict() == {
            2: [0, 1, 2],
            6: list(range(7)),
            12: [0, 1],
        }
        pairings = matches[["opponent", "simulations", "opponent_simulations", "games"]]
        against_baseline = [["baseline", 6, 6, 4]] * (name != "gardner")
        assert pairings.to_numpy().tolist() == [
            ["self", 6, 2, 4],
            ["self", 12, 6, 4],
            *against_baseline,
        ]
    assert data.health.groupby(["positions", "opponent"])["games"].sum().to_dict() == {
        (mark, opponent): 4
        for mark in (200, 400, 600, 800)
        for opponent in ("random", "greedy", "rollout")
    }
    assert set(data.lines["line"]) == {0, 1, 2}
    assert set(data.sound["line"]) == {0, 1}
    assert data.distances.groupby(["variant", "other"]).size().to_dict() == {
        ("gardner", "short-clock"): 2,
        ("short-clock", "gardner"): 2,
    }
    assert data.best_play["opening_plies"].tolist() == [0, 0]
    assert data.best_play["book"].tolist() == [50, 50]
    assert "a book of up to 50 positions" in data.method["Best play"]
    assert data.breadth["margin"].tolist() == [0.5] * 4
    assert {fen.split()[1] for fen in data.set_openings["start_fen"]} == {"b"}
    assert not data.notes


def test_variants_start_from_the_baselines_agent_where_they_can(lab, monkeypatch):
    adopted, adopt = [], FastNetwork.adopt

    def watch(network, parent, state):
        if "rows.step" in state:  # a trained learner's, and not one derived from weights
            adopted.append((network.variant.name, parent.name))
        return adopt(network, parent, state)

    monkeypatch.setattr(FastNetwork, "adopt", watch)
    training = {"start": "baseline", "baseline_positions": 400, "positions": 200}
    plain = {"training": training, "measure": {"match_games": 0}}
    assert lab.run(**plain).paired
    assert sorted(adopted) == [("gardner", "gardner"), ("short-clock", "gardner")]

    data = lab.run(**plain, variants=["short-clock.toml", "connect-four"])
    assert not data.paired
    assert len(adopted) == 2
    assert data.health.groupby("variant")["positions"].max().tolist() == [600] * 3
    generations = [len(read_lines(run.log_path)) for run in read_manifest(lab.out).runs(lab.out)]
    assert generations[0] == generations[1] < generations[2]


def test_few_variants_get_more_runs(lab):
    data = lab.run(training={"positions": 100, "fill_to_agents": 5}, health={"games": 0})
    assert data.games.groupby("variant")["run"].nunique().tolist() == [2, 2]


def test_an_opening_that_no_variant_can_play_is_refused_before_training(lab):
    with pytest.raises(StudyError, match=r'"1\. e5" can be played in none'):
        lab.run(measure={"set_openings": ["1. e5"]})
    assert not (lab.out / "agents").exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, True) for name in ("classical", "torpedo", "stalemate-win", "no-castling-10")),
        *((name, False) for name in ("antichess", "king-of-the-hill", "amazon", "connect-four")),
    ],
)
def test_won_endings_are_claimed_only_where_they_are_those_of_chess(name, expected):
    assert positions.wins_against_bare_king(variants.load(name), "queen") == expected


def test_won_endings_are_legal_and_varied():
    import chess

    classical = variants.load("classical")
    fens = {positions.against_bare_king(classical, "rook", seed) for seed in range(50)}
    assert len(fens) == 50
    for board in map(chess.Board, fens):
        assert board.is_valid()
        assert sorted(map(str, board.piece_map().values())) == ["K", "R", "k"]


def test_every_builtin_goes_through_training_and_the_report(lab):
    names = variants.builtin_names()
    data = lab.run(
        variants=names,
        baseline="classical",
        training={"positions": 100},
        measure={"games": 2, "max_plies": 40, "match_games": 2},
        health={"games": 0},
    )
    assert not data.notes
    assert data.games.groupby("variant").size().to_dict() == dict.fromkeys(names, 2)
    assert np.isfinite(np.concatenate(data.games["values"].tolist())).all()
    assert set(data.won_endings["variant"]) >= {"classical", "torpedo"}

    page = analysis.write_report(data, lab.out / "report")
    assert sorted(path.stem for path in page.parent.glob("games/*.pgn")) == names
    assert sorted(analysis.summarise(data)["variant"]) == names


def test_an_agent_is_measured_under_rules_that_it_was_not_trained_on(finished, unbroken):
    study = open_study(finished.out, "refuse")
    run, failures = study.run("gardner", 1), []
    job = Job(run.name, measure(study, run, ignore, under="short-clock"))
    Scheduler(InThisProcess(1), 1, lambda *failure: failures.append(failure)).run([job])
    wanted = measurements(study.manifest, run, under="short-clock")
    assert not failures and not any(it.missing() for it in wanted)

    games = table_of(wanted[0], [])
    assert (set(games["variant"]), len(games)) == ({"short-clock"}, 7)
    for game in games.itertuples():
        board = study.variants["short-clock"].board()
        for move in game.moves.split():
            board.push_uci(move)
        assert board.outcome().termination == game.termination
    assert "move-clock" in set(games["termination"])
    finished.assert_same(azrun.results(finished.out), unbroken.data)


def test_an_agent_is_carried_to_another_board_to_be_measured(lab):
    lab.run(variants=["connect-four"], training={"positions": 100}, health={"games": 0})
    study, failures = open_study(lab.out, "refuse"), []
    job = Job("", measure(study, study.run("gardner", 1), ignore, under="connect-four"))
    Scheduler(InThisProcess(1), 1, lambda _, error: failures.append(str(error))).run([job])
    assert not failures
    assert measurements(study.manifest, study.run("gardner", 1), "connect-four")[0].done() == 7
