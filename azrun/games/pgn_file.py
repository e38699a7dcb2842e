"""Adding games to a PGN file that may hold the user's own."""

import codecs
import re
from pathlib import Path
from typing import TextIO

from azrun.errors import StudyError
from variants.text import encoding_of, without_marks

_HEAD_BYTES = 1 << 16
_TAG = re.compile(r"""(?m)(?:^|\r)\s*\[\w+\s+["'“„]""")


def encoding_to_add(path: Path) -> str:
    """That of the games in the file. A file that games would spoil is refused."""
    if not path.is_file():
        return "utf-8"
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    refusal = StudyError(f"{path} holds something other than games. Give --pgn another file.")
    try:
        encoding = encoding_of(head)
    except UnicodeError:
        raise refusal from None
    text = without_marks(head.decode(encoding, "replace"))
    if text.strip() and not _TAG.search(text) and path.suffix.lower() != ".pgn":
        raise refusal
    if encoding in ("utf-16", "utf-32"):  # these would add in this machine's byte order
        return encoding + ("-le" if head.startswith(codecs.BOM_LE) else "-be")
    return "utf-8" if encoding in ("utf-8-sig", "cp1252") else encoding


def open_to_add(path: Path) -> TextIO:
    encoding = encoding_to_add(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a", encoding=encoding)
    if file.seekable() and file.tell():
        file.write("\n")  # what is there may not end in a blank line
    return file
