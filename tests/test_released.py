"""Nothing that a release had may go. `released/` has a file for each release."""

import json
from pathlib import Path

import pytest

import azrun
import variants
from azrun.cli.main import app
from azrun.settings import StudySettings
from tests.released.surface import SURFACE

RELEASES = sorted(Path(__file__).with_name("released").glob("*.json"))


def lost(part):
    released = {fact for path in RELEASES for fact in json.loads(path.read_bytes())[part]}
    assert released
    return sorted(released - set(SURFACE[part]()))


@pytest.mark.parametrize("part", SURFACE)
def test_nothing_that_was_released_has_gone(part):
    assert lost(part) == []


def test_a_lost_command_is_noticed(monkeypatch):
    kept = [it for it in app.registered_commands if it.callback.__name__ != "rate"]
    monkeypatch.setattr(app, "registered_commands", kept)
    assert {"azrun rate", "azrun rate --games"} <= set(lost("commands"))


def test_a_lost_setting_is_noticed(monkeypatch):
    monkeypatch.delitem(StudySettings.model_fields, "seed")
    assert lost("study settings") == ["seed"]


def test_changed_parameters_and_results_are_noticed(monkeypatch):
    monkeypatch.setattr(
        variants, "load", lambda name, name_or_path=None, load=variants.load: load(name)
    )
    monkeypatch.setattr(azrun, "status", lambda folder: None)
    assert {
        "variants.load(name_or_path) comes in place 1",
        "variants.load(name) is optional",
        "azrun.status().running",
    } <= set(lost("python names"))
