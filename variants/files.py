"""Files that take another's place whole, even while a program on Windows holds that one open."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tenacity

# Windows refuses to replace or remove a file that is open, as it is for a moment in a virus scan.
patiently = tenacity.retry(
    retry=tenacity.retry_if_exception_type(PermissionError),
    wait=tenacity.wait_exponential(multiplier=0.01),
    stop=tenacity.stop_after_attempt(9),  # 2.5 s in all
    reraise=True,
)


@patiently
def rename(path: Path, new: Path) -> None:
    path.replace(new)


@patiently
def remove(path: Path) -> None:
    path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[Path]:
    """`draft` is to be written, and then takes the place of `path`. Errors name `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with naming(path):
            remove(draft)
            yield draft
            rename(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A write that fails does not say to which file."""
    try:
        yield
    except OSError as error:
        held = isinstance(error, PermissionError) and path.exists()
        advice = ". If another program has it open, close it" if held else ""
        raise OSError(error.errno, f"{error.strerror or error}{advice}", str(path)) from error
