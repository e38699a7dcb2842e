import errno
import os

import numpy as np
import pytest

from azrun.errors import DamagedFileError, StudyError
from azrun.store import files
from azrun.store.row_files import gaps, list_row_files, write_row_file

ARRAYS = {"turned": np.arange(12, dtype=np.int16).reshape(3, 4).T, "step": np.array(7.5)}


def test_arrays_keep_their_shapes_and_details(tmp_path):
    files.save_arrays(tmp_path / "a", ARRAYS | {"empty": np.zeros((0, 3))}, {"games": 16})
    arrays, details = files.load_arrays(tmp_path / "a")
    assert details == {"games": 16}
    assert arrays["empty"].shape == (0, 3)
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_every_cut_and_every_changed_byte_is_noticed(tmp_path):
    path = tmp_path / "arrays"
    files.save_arrays(path, ARRAYS, {"games": 16})
    whole = path.read_bytes()
    for index in range(len(whole)):
        changed = whole[:index] + bytes([whole[index] ^ 0x10]) + whole[index + 1 :]
        for content in (whole[:index], changed):
            path.write_bytes(content)
            with pytest.raises(DamagedFileError, match="arrays is damaged"):
                files.load_arrays(path)


def test_a_newer_format_is_refused_and_not_taken_for_damage(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(files, "ARRAYS_VERSION", files.ARRAYS_VERSION + 1)
        files.save_arrays(tmp_path / "a", ARRAYS)
    with pytest.raises(StudyError, match="newer azrun") as caught:
        files.load_arrays(tmp_path / "a")
    assert not isinstance(caught.value, DamagedFileError)


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    files.write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*file"):
        files.write_atomically(tmp_path / "file", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"old"}


def test_file_names_are_safe_and_distinct():
    texts = [
        "torpedo",
        "Torpedo",
        "../torpedo",
        "tor pedo",
        "tor-pedo",
        "con",
        "象棋",
        "将棋",
        "",
        "a" * 300,
    ]
    names = [files.file_name(text) for text in texts]
    assert names[0] == "torpedo"
    assert len({name.lower() for name in names}) == len(texts)
    assert all(name.replace("-", "").replace("_", "").isalnum() for name in names)
    assert "con" not in names
    assert max(map(len, names)) < 60


def test_a_log_line_that_was_cut_short_is_skipped(tmp_path):
    (tmp_path / "log").write_bytes(b'{"generation": 1}\n\xff\n{"generation": 2, "pos')
    assert files.read_lines(tmp_path / "log") == [{"generation": 1}]


def test_parts_tell_what_is_missing(tmp_path):
    for items in (range(2, 5), range(5, 6), range(8, 12)):
        write_row_file(tmp_path, items, [{"item": item} for item in items])

    def missing(count):
        return list(gaps(list_row_files(tmp_path, count), count))

    assert missing(1) == [range(1)]
    assert missing(7) == [range(2), range(6, 7)]
    assert missing(10) == [range(2), range(6, 8)]
    assert missing(14) == [range(2), range(6, 8), range(12, 14)]
