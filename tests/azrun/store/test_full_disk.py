"""A study on a small file system of its own, which really fills up."""

import ctypes
import errno
import os
import shutil
from pathlib import Path

import pytest

import azrun

CLONE_NEWNS, CLONE_NEWUSER, MS_REMOUNT = 0x20000, 0x10000000, 32
NO_MOUNTS = 77


def enter_own_namespace():
    """Then this process may mount, and no other sees it."""
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None).unshare(CLONE_NEWUSER | CLONE_NEWNS):
        raise PermissionError
    for name, text in {
        "setgroups": "deny",
        "uid_map": f"0 {user} 1",
        "gid_map": f"0 {group} 1",
    }.items():
        Path("/proc/self", name).write_text(text)


def mount(folder, size, flags=MS_REMOUNT):
    options = f"size={size}".encode()
    if ctypes.CDLL(None).mount(b"tmpfs", bytes(folder), b"tmpfs", ctypes.c_ulong(flags), options):
        raise PermissionError


def test_a_disk_that_fills_again_and_again_loses_nothing(lab, unbroken, in_a_child):
    disk = lab.folder / "disk"
    disk.mkdir()

    def study():
        try:
            enter_own_namespace()
            mount(disk, size := 4096, flags=0)
        except OSError:
            return NO_MOUNTS
        stopped_at = set()
        while True:
            try:
                lab.run(disk / "out")
                break
            except OSError as error:
                assert error.errno == errno.ENOSPC
                stopped_at.add(Path(error.filename).name.partition("-")[0])
            assert not [*disk.rglob("*.partial"), *disk.rglob(".tmp*")]
            mount(disk, size := size + 4096 if size < 40_000 else size + 1_500_000)
        assert stopped_at >= {"manifest.spare.toml", "log.jsonl", "checkpoint"}, stopped_at
        shutil.copytree(disk / "out", lab.out)

    if (code := in_a_child(study)) == NO_MOUNTS:
        pytest.skip("this system lets no user mount a file system")
    assert code == 0
    lab.assert_same(azrun.results(lab.out), unbroken.data)
