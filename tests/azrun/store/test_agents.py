import shutil
from pathlib import Path

import pytest

import variants
from azrun import StudyError
from azrun.store.agents import checkpoints, find_agent
from azrun.store.files import save_arrays
from azrun.web.library import Library
from variants.stored import to_toml


def test_the_latest_weights_are_the_default(finished):
    found = find_agent(finished.out, "gardner")
    assert (found.run.number, found.checkpoint) == (1, 800)
    assert checkpoints(found.run) == [200, 400, 600, 800]
    board = found.variant.board()
    assert found.agent().think(board, 4).best in board.legal_moves

    early = find_agent(finished.out, "gardner", 1, 200)
    assert any((early.weights[name] != array).any() for name, array in found.weights.items())
    save_arrays(found.run.weights_path(600), found.run.weights(600))  # as while the run goes on
    found.run.weights_path(800).unlink()
    assert find_agent(finished.out, "gardner").checkpoint == 600


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Name one of: gardner, short-clock"),
        (("chess",), 'no agent for "chess". It has: gardner, short-clock'),
        (("gardner", 2), "run 2. Runs: 1"),
        (("gardner", 1, 5), "It has: 200, 400, 600, 800"),
    ],
)
def test_a_mistake_names_what_is_there(unbroken, arguments, message):
    with pytest.raises(StudyError, match=message):
        find_agent(unbroken.out, *arguments)


def test_stored_hooks_need_trust_but_do_not_lock_out_other_variants(finished):
    for file in (Path(variants.__file__).parent / "examples").glob("no?retreat.*"):
        shutil.copy(file, finished.folder)
    hooked = variants.load(finished.folder / "no-retreat.toml")
    (finished.out / "rules" / "short-clock.toml").write_text(to_toml(hooked))
    with pytest.raises(variants.VariantError, match="--trust-hooks"):
        find_agent(finished.out, "short-clock")
    assert find_agent(finished.out, "gardner").variant.name == "gardner"


def test_the_page_opens_on_the_changed_rules(unbroken):
    contents = Library(unbroken.out).contents()
    assert contents["studied"] == ["gardner", "short-clock"]
    assert contents["trained"] == ["short-clock", "gardner"]
