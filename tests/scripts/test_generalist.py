"""The generalist's rule sets, and its learning."""

import numpy as np
import pytest

from azrun.networks.fast.carry import fitting, generalist
from azrun.networks.fast.carry.basis import basis_of
from azrun.store import shipped
from scripts.generalist import __main__ as training
from scripts.generalist import mixes
from scripts.generalist.learner import Learner
from tests.azrun.support.lab import InThisProcess


@pytest.mark.parametrize("family", mixes.FAMILIES)
def test_each_family_has_several_playable_rule_sets(family):
    found = [mixes.generate(family, seed) for seed in range(3)]
    assert len({it.digest for it in found}) > 1
    assert all(it.board().legal_moves for it in found)


def test_a_held_out_rule_set_is_never_generated():
    (camp,) = (it for it in mixes.held_out() if it.name == "camp")
    tries = iter([camp.rules.model_dump(exclude_none=True), {"extends": "gardner"}])
    assert mixes.generate(lambda _: next(tries), 0).rules.files == 5


def test_steps_lower_the_loss_of_a_new_game():
    learner = Learner(fitting.coefficients_of(shipped.rules(), shipped.runs()[0].weights()))
    variant = mixes.generate(mixes.explosions, 0)
    basis = basis_of(variant, 256)
    samples = training.play(variant, basis.model.fold(*learner.project(basis)), ())
    first, *_, last = (learner.step(basis, samples, 1e-4, 0.4) for _ in range(6))
    assert np.less(last, first).all()


def test_training_resumes(tmp_path):
    training.begin(tmp_path / training.STATE, goes_on=False)
    for total in (1, 6000):
        training.train(tmp_path, total, 1e-4, ["race"], InThisProcess(1))
    assert (tmp_path / "log.jsonl").read_text().count('"generation": 2,') == 1
    assert training.load_arrays(tmp_path / "state.safetensors")[1]["positions"] >= 6000


def test_training_goes_on_from_what_the_package_plays(tmp_path):
    training.begin(tmp_path / training.STATE, goes_on=True)
    arrays, done = training.load_arrays(tmp_path / training.STATE)
    variant = mixes.generate(mixes.drops, 0)
    found = Learner(arrays).project(basis_of(variant, generalist.WIDTH))
    assert all(map(np.array_equal, found, generalist.parameters(variant)))
    assert done["positions"] > 10**7
