"""Adding games to a PGN file that may hold the user's own."""

import re
from pathlib import Path
from typing import TextIO

from azrun.errors import StudyError
from variants.text import decode

_HEAD_BYTES = 1 << 16
_TAG = re.compile(r"""(?m)^\s*\[\w+\s+["'“„]""")
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


def encoding_to_add(path: Path) -> str:
    """That of the games in the file. A file that games would spoil is refused."""
    if not path.is_file():
        return "utf-8"
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    wide = next((it for it in _WIDE if _begins_in(head, it)), None)
    text = head.decode(wide, "replace").removeprefix("\ufeff") if wide else decode(head)
    is_pgn = not text.strip() or _TAG.search(text) or path.suffix.lower() == ".pgn"
    if "\0" in text or not is_pgn:
        raise StudyError(f"{path} holds something other than games. Give --pgn another file.")
    return wide or "utf-8"


def open_to_add(path: Path) -> TextIO:
    encoding = encoding_to_add(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a", encoding=encoding)
    if file.seekable() and file.tell():
        file.write("\n")  # what is there may not end in a blank line
    return file


def _begins_in(head: bytes, encoding: str) -> bool:
    """With a byte-order mark, or with a letter that any PGN could start with."""
    first = head[:4].decode(encoding, "ignore")[:1]
    return first == "\ufeff" or "\0" < first < "\x7f"
