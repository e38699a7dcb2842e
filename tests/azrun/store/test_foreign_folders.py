"""A folder from someone else: whole files, with right checksums, that hold the wrong things."""

import json
import os
import re
import shutil
import struct
import zlib

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

import azrun
import variants
from azrun import StudyError
from azrun.errors import DamagedFileError
from azrun.networks.choice import network_for
from azrun.settings import StudySettings
from azrun.store import row_files
from azrun.store.files import append_line, load_arrays, read_lines, save_arrays
from azrun.store.folder import open_study
from azrun.store.manifest import read_manifest
from azrun.store.row_files import list_row_files, write_row_file
from azrun.training import snapshots
from azrun.training.snapshots import read_shard

RUN = "agents/gardner/run-1"
GAMES = f"{RUN}/measured-800/games-6"


@pytest.fixture
def folder(lab, unbroken):
    """The unbroken study. Its large files are shared, and writing one replaces it."""

    def copy(source, target):
        (os.link if source.endswith(".safetensors") else shutil.copy)(source, target)

    return shutil.copytree(unbroken.out, lab.out, copy_function=copy)


def edit_manifest(folder, pattern, replacement):
    path = folder / "manifest.toml"
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
    assert count
    path.write_text(text)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"\[settings.learner\].*", ""), ("seed = 0", "seed = 8"), (".*", ""), ("budgets", "\0")],
)
def test_a_damaged_manifest_is_noticed_and_its_spare_repairs_it(folder, pattern, replacement):
    before = read_manifest(folder)
    edit_manifest(folder, pattern, replacement)
    with pytest.raises(StudyError, match=r"manifest\.toml.*spare is whole"):
        azrun.status(folder)
    spare = (folder / "manifest.spare.toml").read_bytes()
    (folder / "manifest.toml").write_bytes(spare.replace(b"\n", b"\r\n"))
    assert read_manifest(folder) == before


@pytest.mark.parametrize(
    ("pattern", "replacement", "words"),
    [
        (r"budgets = \[.*?\]", "budgets = [900, 800]", "budgets"),
        (r"budgets = \[.*?\]", "budgets = [-1]", "budgets"),
        (r"variants = \[.*?\]", "variants = []", "variants"),
        (r"variants = \[.*?\]", 'variants = ["../../x"]', "no rules for"),
        ('baseline = "gardner"', 'baseline = "other"', "baseline"),
        ("opening_plies = 2", "opening_plies = -2", "opening_plies"),
        ("command = [^\n]*", 'command = "azrun study quick; echo more"', "command"),
        ("runs = 1", "runs = 1000000000", "runs"),
        ("seed = 0", "seed = " + "[" * 5000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_manifest_that_makes_no_sense_is_refused(folder, pattern, replacement, words):
    edit_manifest(folder, "# checksum", "#")
    edit_manifest(folder, pattern, replacement)
    with pytest.raises(StudyError, match=f"damaged.*{words}"):
        azrun.status(folder)


def test_a_name_in_the_manifest_leads_to_no_other_folder(folder):
    edit_manifest(folder, "# checksum", "#")
    edit_manifest(folder, '"short-clock"', '"../../../x"')
    for _ in ("its table", "and that of its scores"):
        edit_manifest(folder, "rules.short-clock", 'rules."../../../x"')
    runs = read_manifest(folder).runs(folder)
    assert [run.path.resolve().parents[1] for run in runs] == [folder / "agents"] * 2
    with pytest.raises(variants.VariantError, match=re.escape(str(folder / "rules" / "x_"))):
        azrun.results(folder)


@pytest.mark.parametrize("name", ["log.jsonl", f"{RUN}/log.jsonl", "report", "agents/other"])
def test_nothing_is_written_through_a_link(lab, folder, name):
    outside = lab.folder / "thesis"
    outside.write_text("mine") if "." in name else outside.mkdir()
    (folder / name).unlink(missing_ok=True)
    (folder / name).symlink_to(outside)
    for command in (azrun.evaluate, azrun.report, lab.run):
        with pytest.raises(StudyError, match=re.escape(str(folder / name))):
            command(folder)
    assert outside.read_text() == "mine" if "." in name else not any(outside.iterdir())


def test_a_pipe_is_not_read(folder):
    os.mkfifo(folder / RUN / "failure.txt")
    with pytest.raises(StudyError, match=r"failure\.txt is not a plain file"):
        azrun.status(folder)


def test_odd_lines_of_a_log_are_skipped(folder):
    path, before = folder / RUN / "log.jsonl", azrun.status(folder)
    entries = read_lines(path)
    odd = ['{"positions": "many"}', '{"seconds": NaN}', '{"generation": []}', "[" * 5000, '{"ga']
    path.write_text(path.read_text() + "\n".join(odd))
    assert azrun.status(folder) == before
    append_line(path, {"generation": 9})
    assert read_lines(path) == [*entries, {"generation": 9}]


@pytest.mark.parametrize(
    "change",
    [
        {"variant": "short-clock"},
        {"simulations": 7},
        {"white_score": 2.0},
        {"white_score": "1-0"},
        {"plies": 9999},
        {"moves": None},
        {"values": ["x"]},
        {"item": 0},
        b"no table at all",
    ],
    ids=str,
)
def test_a_table_with_other_rows_is_named_and_left_out(folder, change):
    (part,) = list_row_files(folder / GAMES, 7)
    rows = part.table().to_pylist()
    part.path.unlink()
    if isinstance(change, bytes):
        (folder / GAMES / f"0000000-0000007-{zlib.crc32(change):08x}.parquet").write_bytes(change)
    else:
        write_row_file(folder / GAMES, part.items, [row | change for row in rows])
    data = azrun.results(folder)
    assert set(data.games["variant"]) == {"short-clock"}
    assert any(".parquet is damaged" in note for note in data.notes)


def test_such_a_table_is_played_again(lab, folder, unbroken):
    for path in (folder / GAMES, *folder.glob(f"{RUN}/measured-200/health-random*")):
        (part,) = list_row_files(path, 7)
        part.path.unlink()
        write_row_file(path, part.items, [{"other": 1}])
    assert azrun.status(folder).runs[0].scores
    lab.assert_same(lab.run(), unbroken.data)


def test_games_from_two_merged_copies_count_once(folder, unbroken):
    (part,) = list_row_files(folder / GAMES, 7)
    write_row_file(folder / GAMES, range(3, 7), part.table().to_pylist()[3:])
    assert azrun.results(folder).games.equals(unbroken.data.games)


def test_a_newer_or_enormous_table_is_not_read(tmp_path, monkeypatch):
    write_row_file(tmp_path, range(3), [{"item": item} for item in range(3)])
    (part,) = list_row_files(tmp_path, 3)
    assert pyarrow.parquet.read_metadata(part.path).metadata[row_files.VERSION_KEY] == b"2"
    monkeypatch.setattr(row_files, "MOST_CELLS", 2)
    with pytest.raises(DamagedFileError, match="too much"):
        part.table()
    monkeypatch.setattr(row_files, "TABLE_VERSION", 0)
    with pytest.raises(StudyError, match="newer azrun"):
        part.table()


SHARD = {
    "feature_counts": np.array([2], np.int32),
    "features": np.array([0, 1], np.int32),
    "move_counts": np.array([1], np.int32),
    "moves": np.zeros((1, 5), np.uint16),
    "outcomes": np.zeros((1, 2), np.float32),
}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("features", [0, 10**6]),
        ("features", [0, -1]),
        ("feature_counts", [3]),
        ("feature_counts", [1, 1]),
        ("move_counts", [-1]),
        ("moves", [[0, 60_000, 0, 0, 0]]),
        ("moves", [[0, 0, 0, 60_000, 0]]),
        ("moves", [[0, 0]]),
        ("outcomes", [[np.nan, 0]]),
    ],
)
def test_a_shard_that_points_outside_the_network_reaches_no_kernel(tmp_path, name, values):
    path, network = tmp_path / "shard", network_for(variants.load("gardner"), StudySettings())
    save_arrays(path, SHARD)
    assert len(read_shard(path, network)) == 1
    save_arrays(path, SHARD | {name: np.array(values, SHARD[name].dtype)})
    with pytest.raises(DamagedFileError, match="no positions of these rules"):
        read_shard(path, network)


@pytest.mark.parametrize(
    ("arrays", "details"),
    [
        ({"state/hidden.exp_avg": np.zeros(1, np.float32)}, {}),
        ({"state/head": np.full((16, 4), np.inf, np.float32)}, {}),
        ({}, {"positions_per_game": 0}),
        ({}, {"shards": ["../x"]}),
        ({}, {"generation": 3}),
    ],
)
def test_an_odd_checkpoint_counts_as_damaged(folder, arrays, details):
    (path,) = (folder / RUN).glob("checkpoint-*")
    old_arrays, old_details = load_arrays(path)
    save_arrays(path, old_arrays | arrays, old_details | details)
    study = open_study(folder, "skip")
    with pytest.raises(DamagedFileError, match=path.name):
        snapshots.last_agent(study.runs[0], study.network(study.runs[0].variant))


@pytest.mark.parametrize(
    "header",
    [
        {"a": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]}},
        {"a": {"dtype": "F8_E4M3", "shape": [4], "data_offsets": [0, 4]}},
        {"a": {"dtype": "F32", "shape": [10**12], "data_offsets": [0, 4]}},
        {"a": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}},
    ],
)
def test_another_programs_safetensors_count_as_damaged(tmp_path, header):
    text = json.dumps(header).encode()
    (tmp_path / "a").write_bytes(struct.pack("<Q", len(text)) + text + bytes(4))
    with pytest.raises(DamagedFileError):
        load_arrays(tmp_path / "a")


def test_weights_of_another_shape_fail_their_run_with_a_reason(folder, no_workers):
    shutil.rmtree(folder / GAMES)
    save_arrays(folder / RUN / "weights-800.safetensors", {"rows": np.zeros((3, 64), np.int16)})
    with pytest.raises(StudyError, match=r"gardner, run 1 failed: .*another board"):
        azrun.evaluate(folder)
