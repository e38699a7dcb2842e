from itertools import pairwise

import pytest

from azrun.settings import StudySettings
from azrun.store.manifest import read_manifest
from azrun.store.runs import Origin, Run
from azrun.studies.study_file import read_study_file
from azrun.training.generations import generations

SETTINGS = StudySettings(training={"restart_rate": 1e-3})


def test_generations_grow_and_end_on_the_budget():
    plan = list(generations(SETTINGS, 0, [600_000]))
    sizes = [b - a for a, b in pairwise([0, *(g.positions for g in plan)])]
    assert sum(sizes) == 600_000
    assert sizes[0] == 5_000
    assert sizes[-1] == pytest.approx(20_000, rel=0.25)
    assert [g.positions for g in plan if g.checkpoint] == [150_000, 300_000, 450_000, 600_000]
    assert [g for g in plan if g.last] == plan[-1:]


def test_the_rate_holds_for_half_the_budget_and_then_falls():
    plan = list(generations(SETTINGS, 0, [600_000]))
    assert {g.rate for g in plan if g.positions <= 300_000} == {SETTINGS.learner.rate}
    late = [g.rate for g in plan if g.positions >= 300_000]
    assert all(earlier > later > 0 for earlier, later in pairwise(late))
    assert late[-1] < SETTINGS.learner.rate / 20


def test_added_training_keeps_the_past_and_starts_a_new_schedule():
    before = list(generations(SETTINGS, 0, [100_000]))
    after = list(generations(SETTINGS, 0, [100_000, 300_000]))
    assert after[: len(before)] == before
    assert after[len(before)].rate == 1e-3
    assert [g.positions for g in after if g.last] == [100_000, 300_000]


@pytest.mark.parametrize(("inherited", "budgets"), [(0, [100]), (500, [601, 602]), (0, [10**7])])
def test_every_checkpoint_ends_a_generation(inherited, budgets):
    plan = list(generations(SETTINGS, inherited, budgets))
    assert [g.positions for g in plan if g.checkpoint] == Run(
        "", 1, None, (), tuple(budgets), origin=Origin(None, "", inherited)
    ).checkpoints
    assert all(a < b for a, b in pairwise([inherited, *(g.positions for g in plan)]))


def test_the_published_preset_has_the_published_steps_and_rates():
    settings = read_study_file("alphazero").settings
    learner, first_step = settings.learner, {}
    done = 0
    for generation in generations(settings, 0, [settings.training.positions]):
        first_step.setdefault(round(generation.rate, 6), done * learner.reuse / learner.batch)
        done = generation.positions
    assert done * learner.reuse / learner.batch == 700_000
    expected = {0.2: 0, 0.02: 100_000, 0.002: 300_000, 0.0002: 500_000}
    assert first_step == pytest.approx(expected, abs=500)


def test_games_that_end_within_their_random_opening_are_followed_by_more(lab, no_workers):
    (lab.folder / "brief.toml").write_text(
        'extends = "connect-four"\nfiles = 3\nranks = 3\nrow.length = 3\ngoal.region = "all"\n'
    )
    training = {"runs": 4, "positions": 100, "first_generation": 100}
    self_play = {"max_plies": 200, "random_plies": 16}
    lab.run(variants=["brief.toml"], baseline="none", training=training, self_play=self_play)
    assert [run.failure for run in read_manifest(lab.out).runs(lab.out)] == [None] * 4
