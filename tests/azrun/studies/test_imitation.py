import random

import numpy as np
import pytest

import azrun
import variants
from analysis.pgn.sources import find_sources
from azrun import StudyError
from azrun.cli.main import main
from azrun.events import Progress
from azrun.networks.choice import network_for
from azrun.networks.interface import RecordedGame
from azrun.settings import StudySettings
from azrun.store import shipped
from azrun.store.files import load_arrays
from azrun.store.manifest import read_manifest
from azrun.studies.pgn_games import read_games
from azrun.training.recorded import GameFile, hits

GARDNER = variants.load("gardner")


@pytest.fixture(autouse=True)
def _quickly(no_workers, monkeypatch):
    monkeypatch.setattr("azrun.studies.imitation._TIMED_SECONDS", 0)


@pytest.fixture(scope="module")
def pgns(tmp_path_factory):
    """After two random plies, both sides always play the last move of the alphabet."""
    folder, games = tmp_path_factory.mktemp("games"), []
    for seed in range(60):
        board, sans = GARDNER.board(), []
        while board.ply < 14 and not board.outcome():
            moves = sorted(board.legal_moves, key=lambda it: it.uci())
            move = random.Random(seed + board.ply).choice(moves) if board.ply < 2 else moves[-1]
            sans.append(board.san_and_push(move))
        result = board.outcome().result() if board.outcome() else "1-0"
        games.append(f'[Event "{seed}"]\n\n1. {" ".join(sans)} {result}\n\n')
    faulty = '[Event "x"]\n\n1. a3 *\n\n[Variant "atomic"]\n\n1. e4 1-0\n'
    (folder / "a.pgn").write_text("".join(games[:30]))
    (folder / "b.pgn").write_text("".join(games[30:]) + faulty)
    return [folder / "a.pgn", folder / "b.pgn"]


@pytest.mark.parametrize("size", [{"width": 64}, {"kind": "resnet", "blocks": 1, "filters": 4}])
def test_the_targets_are_the_move_and_the_result(size):
    """An untrained network gives each of the 20 or 19 moves, and each result, the same chance."""
    settings = StudySettings.model_validate({"network": size})
    network = network_for(variants.load("classical"), settings)
    agent, moves = network.start(0), ["f2f3", "e7e5", "g2g4"]
    samples = network.samples_of(agent.weights, [RecordedGame(network.variant.start_fen, moves, 0)])
    assert samples.outcomes.tolist() == [[-1, 0], [1, 0], [-1, 0]]
    board, chosen = network.variant.board(), []
    for uci in moves:
        chosen += [65535 * (it.uci() == uci) for it in board.legal_moves]
        board.push_uci(uci)
    assert samples.moves[:, -1].tolist() == chosen
    learned = network.learn(agent.state, samples, 1e-3)
    assert learned.policy_loss == pytest.approx(np.log([20, 20, 19]).mean(), abs=1e-4)
    if "width" in size:
        assert learned.value_loss == pytest.approx(np.log(3), abs=1e-4)


def test_castling_promotion_and_a_draw_that_nobody_claimed():
    network = network_for(variants.load("classical"), StudySettings())
    weights, fen = network.start(0).weights, "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"
    special = RecordedGame(fen, ["e1g1", "e8e7", "a7a8n"], 1)
    repeating = RecordedGame(fen.replace(" K ", " - "), ["e1e2", "e8e7", "e2e1", "e7e8"] * 3, 0.5)
    samples = network.samples_of(weights, [special, repeating])
    assert samples.outcomes[:, 1].tolist() == [0] * 3 + [1] * 8
    assert hits(network, weights, [special, repeating])[::2] == (11, 3)


@pytest.mark.parametrize(
    ("name", "text"), [("marseillais", "1. e4 e5,d5 2. d4,c4 0-1"), ("go", "1. P@e5 pass 0-1")]
)
def test_the_result_is_the_movers_in_long_turns_and_after_a_pass(tmp_path, name, text):
    (path := tmp_path / "a.pgn").write_text(text)
    network = network_for(variants.load(name), StudySettings(network={"width": 64}))
    games = [*read_games(network.variant, find_sources([path]), print)]
    samples = network.samples_of(network.start(0).weights, games)
    assert samples.outcomes[:, 0].tolist() == ([1, -1] if name == "go" else [-1, 1, 1, -1, -1])


def test_no_copy_of_an_unseen_game_is_learned(tmp_path):
    games = [RecordedGame("start", [str(number % 40)], number % 3 / 2) for number in range(120)]
    file = GameFile.write(tmp_path, games)
    learned = file.read(np.load(tmp_path / "places.npy"))
    unseen = [it.moves for it in file.read(file.unseen)]
    assert (len(unseen), file.games, file.positions) == (2, 114, 114)
    assert learned == [it for it in games if it.moves not in unseen]


def test_it_learns_a_habit_and_its_heirs_are_marked(lab, pgns, capsys):
    preset = lab.file(training={"passes": 20}, learner={"rate": 0.005}, health={"games": 0})
    people = lab.folder / "people"
    options = ["--out", str(people), "--preset", str(preset), "--workers", "1"]
    with pytest.raises(SystemExit) as stopped:
        main(["train", "gardner", "--games", *map(str, pgns), *options])
    said, pgn = capsys.readouterr(), read_manifest(people).pgn
    assert stopped.value.code == 0 and pgn.moves_predicted > 0.5
    assert f"predicts {pgn.moves_predicted:.1%} of the moves" in " ".join(said.out.split())
    assert "Skipped 2 of 62 games" in said.err

    for refused in ({}, {"games": pgns[0]}):
        with pytest.raises(StudyError, match=r"learned from other games.*--from"):
            azrun.train("gardner", out=people, workers=1, **refused)
    azrun.train("gardner", out=lab.folder / "heir", start_from=people, minutes=0, workers=1)
    study = lab.file(variants=["gardner"], training={"positions": 0})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("azrun.studies.running.write_report", lambda *_: None)
        azrun.study(study, out=lab.out, start_from=lab.folder / "heir", workers=1)
    note = azrun.results(lab.out).notes[0]
    assert "outside knowledge" in note and f"{pgn.games} games of a.pgn and b.pgn" in note


def test_the_shipped_agents_had_no_outside_knowledge():
    assert read_manifest(shipped.FOLDER).outside_of("classical") is None


def test_a_stopped_run_goes_on_as_an_unbroken_one(lab, pgns):
    def stop(event):
        if isinstance(event, Progress) and event.done > 300:
            raise KeyboardInterrupt

    preset = lab.file(training={"passes": 1}, health={"games": 0})
    given = {"games": pgns, "preset": preset, "workers": 1}
    whole = azrun.train("gardner", out=lab.folder / "whole", **given)
    with pytest.raises(KeyboardInterrupt):
        azrun.train("gardner", out=lab.out, listener=stop, **given)
    resumed = azrun.train("gardner", out=lab.out, **given)
    np.testing.assert_equal(load_arrays(resumed)[0], load_arrays(whole)[0])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "No games were found in a.pgn"),
        ("1. e4 1-0", {}, r"a.pgn, line 1: Ply 1 cannot be played in gardner"),
        ('[Variant "atomic"]\n1. e4 1-0', {}, "a game of atomic, not of gardner.*--from"),
        ("1. a3 1-0\n\n1. a3 0-1", {}, "two different games"),
        ("", {"preset": "reinforce"}, "REINFORCE needs its own games"),
        ("", {"scheduler": "tcp://127.0.0.1:1"}, "neither --scheduler"),
    ],
)
def test_games_that_cannot_be_learned_are_explained(tmp_path, text, options, message):
    (path := tmp_path / "a.pgn").write_text(text)
    with pytest.raises(StudyError, match=message):
        azrun.train("gardner", out=tmp_path / "out", games=path, **options)
