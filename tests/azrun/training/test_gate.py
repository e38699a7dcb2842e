import numpy as np
import pytest

from azrun import StudyError
from azrun.store.files import read_lines
from azrun.store.manifest import read_manifest

SMALL = {
    "variants": ["gardner"],
    "training": {"positions": 400},  # each of the four generations ends at a checkpoint
    "health": {"games": 0},
}
GATE = {"games": 4, "simulations": 2, "score": 0.5}


@pytest.fixture
def gated(lab):
    def run(out, gate=GATE, **options):
        lab.run(lab.folder / out, gate=gate, **SMALL, **options)
        (trained,) = read_manifest(lab.folder / out).runs(lab.folder / out)
        scores = [entry["gate_score"] for entry in read_lines(trained.log_path)]
        return scores, [trained.weights(mark) for mark in (100, 200, 300, 400)]

    return run


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_a_network_takes_over_only_if_it_beats_its_parent(gated, monkeypatch):
    verdicts = {1: 0.75, 2: 0.5, 3: 0.25, 4: 0.75}  # by the generation, which ends the key
    monkeypatch.setattr("azrun.training.gate._scores", lambda *call: [verdicts[call[3][-1]]])
    scores, weights = gated("out")
    assert scores == [0.75, 0.5, 0.25, 0.75]
    assert [same(weights[0], later) for later in weights] == [True, True, True, False]


def test_the_gate_is_the_same_after_a_resume_on_other_workers(gated):
    scores, weights = gated("straight")
    assert min(scores[:-1]) <= 0.5, "no resume would follow a refusal"
    for done in (100, 200, 300):
        with pytest.raises(KeyboardInterrupt):
            gated("broken", workers=2, stop_at=lambda event, done=done: event.done == done)
    resumed_scores, resumed_weights = gated("broken")
    assert resumed_scores == scores
    assert all(map(same, weights, resumed_weights))
    with pytest.raises(StudyError, match=r"gate\.games: 4 there, 0 now"):
        gated("broken", GATE | {"games": 0})
