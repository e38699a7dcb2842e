import re
from pathlib import Path

import pytest

import variants
from azrun import StudyError
from azrun.settings import StudySettings
from azrun.studies.study_file import _keys, choose_variants, preset_names, read_study_file
from variants.family import derived


@pytest.fixture
def config(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_text(text, encoding=encoding)
        return read_study_file(tmp_path / "mine.toml")

    return read


def names(config, given=None, baseline=None):
    chosen, base = choose_variants(config, given, baseline)
    return list(chosen), base


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[training]\nruns = 2\npositons = 500", r'mine.toml, line 3: .*Did you mean "positions"'),
        ("[trainig]\nruns = 2", r'line 1: .*Did you mean "training"'),
        ("seed = 1\nruns = 3", r'line 2: .*"runs" belongs below \[training\]'),
        ("[measure]\nseed = 1", r"line 2: .*belongs above the first"),
        ("[training]\nruns = 0", r"line 2: training.runs: .*greater than or equal to 1, not 0"),
        ("[training]\nruns = true", r"line 2: .*a whole number, not true"),
        ('[training]\nstart = "zero"', r'line 2: .*"scratch", "best", "shipped" or "baseline"'),
        ("[learner]\nrate = nan", r"line 2: learner.rate"),
        ("[network]\nblocks = 4", r'line 2: .*only with kind = "resnet".*leave this at 6, not 4'),
        ("[self_play]\nnoise_alpha = 1", r'line 2: .*only with search = "puct"'),
        ("[self_play]\nfirst_simulations = 16", r"line 2: .*fewer than self_play.simulations"),
        ('[hardware]\ndevice = "gpu"', r'line 2: .*name of a device, not "gpu".*"cuda:N"'),
        ("[measure]\nbest_play_simulations = 0\nbest_play_book = 9", r"line 3: .*leaves that game"),
        ('variants = "torpedo"', r"line 1: .*a list"),
        ("[measure]\nladder = [{simulations = 5}]", r"line 2: measure.ladder.games: .*needed"),
        ("version = 3\nnovelty = 1", r"line 1: .*version 3.*Upgrade"),
        ('extends = "classical"', r"is a rule file.*--variants"),
        ("seed: 3", r"line 1: .*seed = 3"),
    ],
)
def test_a_mistake_is_named_with_its_line(config, text, message):
    with pytest.raises(StudyError, match=message):
        config(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_reads_as_the_clean_one(config, encoding):
    settings = config(
        "# é\r\nvariants = [“torpedo”]\r\n[training]\r\n\truns = 3\r\n", encoding
    ).settings
    assert settings == config('variants = ["torpedo"]\ntraining.runs = 3').settings


def test_a_mistyped_preset_offers_the_nearest():
    with pytest.raises(StudyError, match='Did you mean "quick"'):
        read_study_file("quik")
    with pytest.raises(StudyError, match="--variants torpedo"):
        read_study_file("torpedo")


def test_a_mistyped_variant_offers_the_nearest(config):
    with pytest.raises(StudyError, match=r'line 2: .*Did you mean "torpedo"'):
        names(config('seed = 1\nvariants = ["torpedoe"]'))


def test_every_preset_loads_with_its_variants():
    presets = {name: read_study_file(name) for name in preset_names()}
    assert not presets.pop("try").settings.variants
    counts = {name: len(names(it)[0]) for name, it in presets.items()}
    assert counts == {
        **{"alphazero": 2, "gpu": 2, "paper": 10, "quick": 5},
        **{"shipped": 1, "smoke": 2, "solved": 3, "muzero": 1, "reinforce": 2},
    }


def test_the_baseline_is_added_once(config):
    plain = config('variants = ["torpedo", "no-castling", "torpedo"]')
    assert names(plain) == (["classical", "torpedo", "no-castling"], "classical")
    assert names(plain, baseline="none") == (["torpedo", "no-castling"], None)
    assert names(plain, baseline="no-castling") == (["no-castling", "torpedo"], "no-castling")
    assert names(plain, ["torpedo", "connect-four"]) == (["torpedo", "connect-four"], None)


def test_paths_start_from_the_study_files_folder(config, tmp_path):
    (tmp_path / "my rules.toml").write_text('extends = "torpedo"\ncastling = false')
    assert names(config('variants = ["my rules.toml"]'))[0] == ["classical", "my rules"]


def test_two_rule_sets_cannot_share_a_name(config, tmp_path):
    (tmp_path / "classical.toml").write_text('extends = "builtin:classical"\ncastling = false')
    with pytest.raises(StudyError, match='both named "classical"'):
        names(config('variants = ["classical.toml"]'))


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "settings.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `([\w.]+)`", manual, re.MULTILINE))
    keys = {".".join(key) for key, description in _keys(StudySettings) if description}
    assert keys - listed == set()


def test_the_most_variants_may_include_the_baseline():
    base, smoke = variants.load("gardner"), read_study_file("smoke")
    others = [derived(base, f"v{number}") for number in range(200)]
    assert len(choose_variants(smoke, [base, *others[1:]], None)[0]) == 200
    with pytest.raises(StudyError, match="200 variants at most"):
        choose_variants(smoke, others, None)
