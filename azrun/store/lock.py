"""One process at a time in a study's folder, and never in a folder that is not ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from azrun.errors import StudyError
from azrun.store.contents import check_no_links
from azrun.store.files import PARTIAL
from azrun.store.manifest import FILE_NAME, SPARE_NAME, read_manifest

LOCK_NAME = ".azrun.lock"
# What file managers leave in an empty folder, and what a start that was killed leaves.
HARMLESS = {".DS_Store", "Thumbs.db", "desktop.ini", LOCK_NAME, FILE_NAME + PARTIAL}


def check_is_ours(folder: Path) -> None:
    """Refuse anything but a study's folder, an empty one, or a path that is free."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise StudyError(f"{folder} is a file. Give --out a new or empty folder.")
    if (folder / FILE_NAME).exists() or (folder / SPARE_NAME).exists():
        read_manifest(folder)
    elif others := sorted({path.name for path in folder.iterdir()} - HARMLESS):
        raise StudyError(
            f"{folder} is not a study's folder, and holds other files, such as {others[0]}. "
            "Give --out a new or empty folder."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The operating system lets go of the lock when the process ends, however it ends."""
    check_is_ours(folder)
    check_no_links(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_NAME)
    try:
        held = lock.acquire(timeout=0.5)  # `is_in_use` holds it for an instant
    except Timeout:
        raise StudyError(
            f"Another azrun is working in {folder}. Wait for it, or give --out another folder. "
            "`azrun status` shows how far it is."
        ) from None
    with held:
        yield


def is_in_use(folder: Path) -> bool:
    if not (folder / LOCK_NAME).is_file() or (folder / LOCK_NAME).is_symlink():
        return False
    try:
        with FileLock(folder / LOCK_NAME, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read
        return False
