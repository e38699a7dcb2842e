"""Drafts, by name. No request can overwrite or delete text that it has not seen."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

from azrun.errors import StudyError
from azrun.store.files import DEVICE_NAME, write_atomically
from variants import VariantError
from variants.files import rename
from variants.language.reader import FIRST_NAMES
from variants.text import encoding_of, read_text

REMOVED = "removed/"  # begins the name of a draft that was put away
LONGEST_NAME = 60


def check_name(name: str) -> None:
    """It must do as a file's name on any system, and as an argument of any command.

    A draft may be older than a built-in variant outside `FIRST_NAMES`, and so may share its name.
    """
    if not re.fullmatch(rf"[^\W_]([\w -]{{0,{LONGEST_NAME - 2}}}[\w-])?", name):
        raise StudyError(
            f"A name has up to {LONGEST_NAME} letters, digits, spaces, - and _, "
            "and begins with a letter or a digit."
        )
    if name.lower() in FIRST_NAMES or DEVICE_NAME.fullmatch(name.lower()):
        owner = "a built-in variant" if name.lower() in FIRST_NAMES else "a device on Windows"
        raise StudyError(f'"{name}" is {owner}. Try "my-{name}".')


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def texts(self) -> dict[str, str]:
        found = {}
        for name, path in self._paths().items():
            with suppress(OSError, VariantError):  # it has just been renamed, or is no text
                found[name] = _text(path, path.stat().st_mtime_ns, path.stat().st_size)
        return found

    def save(self, name: str, text: str, base: str | None) -> tuple[str, str]:
        """The name and the text as they are stored.

        `base` is the text that was edited. If the file has another, the edit gets a new name.
        """
        content, path = text.encode(errors="replace"), self._paths().get(name)
        try:
            encoding_of(content)
        except UnicodeError:  # it would replace the draft with a file that cannot be read back
            raise StudyError("It is not plain text. Undo what was pasted.") from None
        if path is None or name.startswith(REMOVED) or read_text(path) not in (base, text):
            name = self._free(_usable(name.removeprefix(REMOVED)))
            path = self._path(name)
        write_atomically(path, content)
        return name, read_text(path)

    def rename(self, name: str, new: str) -> str:
        check_name(new)
        if new.lower() in (it.lower() for it in self._paths() if it != name):
            raise StudyError(f'There is a draft "{new}" already.')
        return self._move(name, new)

    def put_away(self, name: str) -> str:
        return self._move(name, self._free(REMOVED + name.removeprefix(REMOVED)))

    def bring_back(self, name: str) -> str:
        return self._move(name, self._free(_usable(name.removeprefix(REMOVED))))

    def _move(self, name: str, new: str) -> str:
        if (path := self._paths().get(name)) is None:
            raise StudyError(f'There is no draft "{name}".')
        self._path(new).parent.mkdir(exist_ok=True)
        rename(path, self._path(new))
        return new

    def _paths(self) -> dict[str, Path]:
        """A request's name is looked up here, or else checked, before it becomes a path."""
        return {
            prefix + path.stem: path
            for prefix in ("", REMOVED)
            for path in sorted(self._folder.glob(f"{prefix}*.toml"))
        }

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.toml"

    def _free(self, name: str) -> str:
        taken = {it.lower() for it in self._paths()}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(it for it in names if it.lower() not in taken)


def _usable(name: str) -> str:
    """The nearest name that `check_name` accepts, with room for a number."""
    plain = re.sub(r"[^\w -]+", "-", name)[: LONGEST_NAME - 8].strip("_- ") or "variant"
    try:
        check_name(plain)
    except StudyError:
        return f"my-{plain}"
    return plain


@lru_cache(maxsize=1024)
def _text(path: Path, modified: int, size: int) -> str:
    return read_text(path)
