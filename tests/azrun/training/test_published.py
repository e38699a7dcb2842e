"""The ResNet and the published search and optimiser, through whole studies."""

import re

import pytest

import azrun
from azrun.events import Progress
from azrun.store.manifest import read_manifest
from azrun.studies import estimate

RESNET = {
    "network": {"kind": "resnet", "width": 128, "blocks": 1, "filters": 4, "history": 2},
    "hardware": {"device": "cpu"},
}
PUBLISHED = {
    "search": "puct",
    "considered_moves": 8,
    "policy_target": "visits",
    "value_target": "result",
}
SGD = {"optimiser": "sgd", "schedule": "steps", "batch": 32}
SHORT = {"simulations": 2, "max_plies": 6, "random_plies": 0, "games_per_task": 3}
BRIEF = {
    "training": {"positions": 100, "start": "baseline", "baseline_positions": 100},
    "opening": {"plies": 1, "simulations": 1},
    "measure": {"simulations": 2, "max_plies": 4, "lines": 2, "distance_lines": 1},
    "health": {"games": 0},
}


def test_a_resnet_study_is_the_same_when_stopped_and_on_more_workers(lab, monkeypatch):
    monkeypatch.setattr("azrun.games.pairs.opening_plies", lambda *_: 0)  # the gate's are costly
    settings = RESNET | BRIEF | {"self_play": PUBLISHED | SHORT, "learner": SGD}
    settings["gate"] = {"games": 2, "simulations": 1, "score": 0.0}
    straight = lab.run(out=lab.folder / "straight", **settings)
    for stage, done in (("training", 50), ("measuring", 1)):
        with pytest.raises(KeyboardInterrupt):
            lab.run(
                workers=3,
                stop_at=lambda it, at=(stage, done): it.stage == at[0] and it.done >= at[1],
                **settings,
            )
    lab.assert_same(lab.run(workers=2, **settings), straight)
    assert straight.paired and not straight.notes
    assert straight.games["game"].tolist() == [*range(7)] * 2
    assert straight.matches["games"].tolist() == [4]
    assert "ResNet of 1 × 4" in straight.method["Network"]
    assert re.match("PUCT.*visit counts.*result.*SGD", straight.method["Self-play"])
    assert not any("damaged" in notice for notice in lab.notices)


def test_the_fast_network_learns_by_the_published_search_targets_and_optimiser(lab):
    data = lab.run(
        variants=["connect-four"],
        baseline="none",
        training={"positions": 20_000, "first_generation": 2000, "largest_generation": 2000},
        self_play=PUBLISHED | {"simulations": 50},
        learner=SGD | {"batch": 64, "steps_at": [0.9], "window_limit": 10_000},
        health={"games": 60, "simulations": 1, "rollout_games": 0},
    )
    last = data.health[(data.health["positions"] == 20_000) & (data.health["opponent"] == "random")]
    assert last["score"].item() > 0.85


def test_train_takes_a_resnet_from_a_file_and_a_long_run_is_estimated(lab, no_workers, monkeypatch):
    """With Gumbel search, TD targets and AdamW."""
    monkeypatch.setattr("azrun.networks.resnet.speed.TIMED_SECONDS", 0.01)
    monkeypatch.setattr(estimate, "LONG_SECONDS", 0)
    monkeypatch.setattr(estimate, "_memory_bytes", lambda: 1e6)
    health = {"health": {"games": 2, "rollout_games": 0}}
    preset, events = lab.file(**RESNET | BRIEF | health, self_play=SHORT), []
    azrun.train("gardner", out=lab.out, minutes=1e-4, preset=preset, listener=events.append)
    assert read_manifest(lab.out).settings.network.kind == "resnet"
    (run,) = azrun.status(lab.out).runs
    assert (run.stage, set(run.scores)) == ("trained", {"random", "greedy"})

    first = next(number for number, event in enumerate(events) if isinstance(event, Progress))
    said = "\n".join(event.text for event in events[:first])
    assert re.search(r"Estimate: about .* on the CPU.*Memory: [\d.]+ GB.*Disk: [\d.]+ MB", said)
    assert "only 1 MB of memory" in said
