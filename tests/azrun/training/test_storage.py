"""A finished run is small, and loses nothing by that."""

import numpy as np
import pytest

import azrun
from azrun.errors import DamagedFileError
from azrun.store import files
from azrun.store.agents import checkpoints
from azrun.store.folder import open_study
from azrun.training import snapshots


@pytest.mark.parametrize("kind", ["i2", "u1", "f4", "f8", "i8", "?"])
def test_packing_keeps_every_bit(tmp_path, kind):
    noise = np.random.default_rng(0).integers(0, 2 if kind == "?" else 256, (2, 5, 64), np.uint8)
    base, other = ({"a": it.view(kind), "one": np.array(3), "none": it[:0]} for it in noise)
    files.save_arrays(tmp_path / "base", base, packed=True)
    files.save_arrays(tmp_path / "other", other | {"new": noise}, base=tmp_path / "base")
    for name, arrays in {"base": base, "other": other | {"new": noise}}.items():
        found = files.load_arrays(tmp_path / name)[0]
        assert {key: (it.dtype, it.shape, it.tobytes()) for key, it in found.items()} == {
            key: (it.dtype, it.shape, it.tobytes()) for key, it in arrays.items()
        }


def test_a_packed_file_is_never_read_as_other_numbers(tmp_path):
    rows = np.arange(40, dtype=np.int16)
    files.save_arrays(base := tmp_path / "base", {"rows": rows}, packed=True)
    files.save_arrays(path := tmp_path / "other", {"rows": rows + 1}, base=base)
    whole, noticed = path.read_bytes(), 0
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            assert files.load_arrays(path)[0]["rows"].tolist() == (rows + 1).tolist()
        except DamagedFileError:
            noticed += 1
    assert noticed > 0.9 * len(whole)
    path.write_bytes(whole)
    files.save_arrays(base, {"rows": rows * 2})
    with pytest.raises(DamagedFileError, match="checksum"):
        files.load_arrays(path)
    base.unlink()
    with pytest.raises(DamagedFileError, match=r"other cannot be read without.*base is missing"):
        files.load_arrays(path)


def test_a_finished_run_keeps_every_checkpoint_in_less_room(lab, no_workers, monkeypatch):
    written, conclude = {}, snapshots.conclude

    def noting(run, agent, generation):
        written[generation.positions] = agent
        conclude(run, agent, generation)

    monkeypatch.setattr(snapshots, "conclude", noting)
    for positions in (800, 1200):
        lab.run(variants=["gardner"], training={"positions": positions})
    study = open_study(lab.out, "skip")
    (run,) = study.runs
    assert len(checkpoints(run)) == 8
    for positions in checkpoints(run):
        np.testing.assert_equal(run.weights(positions), written[positions].weights)
    last = snapshots.last_agent(run, study.network(run.variant))
    np.testing.assert_equal(last.state, written[1200].state)
    plain = sum(it.nbytes for it in last.weights.values())
    assert sum(it.stat().st_size for it in run.path.glob("*.safetensors")) < 4 * plain
    assert len(azrun.results(lab.out).games) == 7
