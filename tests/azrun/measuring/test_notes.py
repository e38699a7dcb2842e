"""What a study could not do is said in plain words, and in its place."""

from types import SimpleNamespace

import pytest

import variants
from azrun.measuring import method, results
from azrun.settings import StudySettings


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        ({"measure": {"margins": [0.2]}}, []),
        ({"measure": {"margins": [0.2]}, "opening": {"kind": "visits"}}, ["measure.margins"]),
        ({"self_play": {"parallel_games": 8}}, ["self_play.parallel_games"]),
        ({"self_play": {"parallel_games": 8}, "network": {"kind": "resnet"}}, []),
    ],
)
def test_a_setting_that_is_not_used_gets_a_warning(settings, keys):
    warnings = method.unused_settings(StudySettings.model_validate(settings))
    assert [it.split()[0] for it in warnings] == keys


def test_openings_and_endings_that_do_not_suit_the_rules_are_named():
    measure = {"set_openings": ["1. d4 f5"], "ending_games": 10}
    names = ("classical", "pawn-one-square", "three-check")
    study = SimpleNamespace(
        settings=StudySettings.model_validate({"measure": measure}),
        variants={name: variants.load(f"builtin:{name}") for name in names},
    )
    (opening,), (ending,) = results.table_notes(study).values()
    assert opening.startswith('The opening "1. d4 f5" is left out for pawn-one-square')
    assert "/" not in opening
    assert ending.startswith("King and queen or rook against king was not tested in three-check:")
