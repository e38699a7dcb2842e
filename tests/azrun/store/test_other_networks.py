"""Whole files of another network in a run's folder, for the fast network and for a ResNet."""

import shutil

import numpy as np
import pytest

import variants
from azrun import StudyError
from azrun.agent import Agent
from azrun.networks.choice import network_for
from azrun.networks.resnet import MARK
from azrun.settings import StudySettings
from azrun.store.files import load_arrays, save_arrays
from tests.azrun.support.lab import Lab

NETWORKS = {
    "fast": {"width": 64},
    "resnet": {"kind": "resnet", "width": 128, "blocks": 1, "filters": 4, "history": 2},
}
BRIEF = {
    "variants": ["gardner"],
    "training": {"positions": 120, "first_generation": 30, "largest_generation": 30},
    "hardware": {"device": "cpu"},
    "self_play": {"simulations": 2, "max_plies": 6, "random_plies": 0},
    "learner": {"optimiser": "sgd", "batch": 32},
    "opening": {"plies": 1, "simulations": 1},
    "measure": {"simulations": 2, "max_plies": 4, "games": 2, "lines": 0, "sound_lines": 0}
    | {"best_play_simulations": 0, "ending_games": 0, "match_games": 0, "distance_lines": 0},
    "health": {"games": 0},
}
RUN = "agents/gardner/run-1"
FINAL = f"{RUN}/weights-120.safetensors"


@pytest.fixture(scope="module", params=NETWORKS)
def made(request, tmp_path_factory):
    """A study that was stopped in `out`, and the same one finished in `whole`."""
    lab = Lab(tmp_path_factory.mktemp(request.param))
    lab.settings, lab.whole = BRIEF | {"network": NETWORKS[request.param]}, lab.folder / "whole"
    lab.run(out=lab.whole, **lab.settings)
    with pytest.raises(KeyboardInterrupt):
        lab.run(stop_at=lambda event: event.done >= 90, **lab.settings)
    settings = StudySettings(network=NETWORKS[request.param])
    lab.stranger = network_for(variants.load("connect-four"), settings).start(0)
    return lab


def change(path, how):
    arrays, details = load_arrays(path)
    save_arrays(path, how(arrays), details)


def assert_repaired(lab, made, path):
    lab.run(**made.settings)
    assert any(f"{path} is damaged" in notice for notice in lab.notices)
    np.testing.assert_equal(load_arrays(lab.out / FINAL), load_arrays(made.whole / FINAL))


@pytest.mark.parametrize("fault", ["other rules", "momentum", "moves", "features"])
def test_training_goes_back_to_the_state_before(lab, made, fault):
    shutil.copytree(made.out, lab.out)
    path = max((lab.out / RUN).glob("checkpoint-*"))
    if fault == "other rules":
        parts = {"state": made.stranger.state, "weights": made.stranger.weights}
        change(path, lambda _: {f"{p}/{k}": v for p in parts for k, v in parts[p].items()})
    elif fault == "momentum":
        change(path, lambda it: {k: v.ravel()[:2] if "momentum" in k else v for k, v in it.items()})
    else:
        path = max((lab.out / RUN / "replay").iterdir())
        change(path, lambda it: it | {"moves": it["moves"] | 0xF000} if fault == "moves" else it)
        change(path, lambda it: it | {fault: it[fault][..., 1:]} if fault == "features" else it)
    assert_repaired(lab, made, path)


@pytest.mark.parametrize("fault", ["other rules", "not numbers"])
def test_final_weights_are_made_again(lab, made, fault):
    path = shutil.copytree(made.whole, lab.out) / FINAL
    if fault == "other rules":
        save_arrays(path, made.stranger.weights)
    else:
        change(path, lambda it: {k: v * np.nan if v.ndim == 2 else v for k, v in it.items()})
    assert_repaired(lab, made, path)


def test_a_newer_resnet_is_refused_and_kept(lab, made):
    path = shutil.copytree(made.whole, lab.out) / FINAL
    change(path, lambda it: it | {MARK: np.array([2, 2], np.int32)})
    with pytest.raises(StudyError, match="newer azrun"):
        lab.run(**made.settings)
    assert path.exists()


def test_a_small_file_cannot_ask_for_an_enormous_resnet():
    weights = {MARK: np.array([1, 2], np.int32), "stem.conv.bias": np.zeros(10**6, np.float16)}
    with pytest.raises(ValueError, match="incomplete"):
        Agent(variants.load("gardner"), weights)
