"""Text files as people really save them, and the nearest spelling of a mistyped word."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from variants.errors import VariantError

MAX_BYTES = 1_000_000

_ENCODINGS = ["cp1252", "utf-8", "utf-8-sig"]
_ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# One control code, such as Ctrl-Z, would make a short text look binary. Beside a zero, such a
# byte is part of a wide letter.
_STRAY_CODE = re.compile(rb"(?<!\x00)[\x01-\x1f](?!\x00)")
# Python calls these unprintable: other spaces, what joins emoji and letters, and the newest emoji.
_SHOWN = re.compile(
    r"[\xa0\u2000-\u200a\u202f\u205f\u3000\u200c\u200d\U000e0020-\U000e007f\U0001f300-\U0001faff]"
)
_TYPESET = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, strict=True))
    | {"♙": "", "♟": "", "×": "x", "…": "...", "½": "1/2", "¼": "1/4", "¾": "3/4"}
    | dict.fromkeys("\u200b\ufe0e\ufe0f\ufeff", "")
)


def read_text(
    path: Path, *, error: type[Exception] = VariantError, encoding: str | None = None
) -> str:
    """The text of a small file, with "\\n" line ends. Any failure is raised as `error`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise error(f"{path}: no such file.{_similar_files(path)}") from None
    except IsADirectoryError:
        raise error(f"{path} is a folder. Name a file in it") from None
    except (OSError, ValueError) as cause:
        raise error(f"{path} cannot be read: {getattr(cause, 'strerror', cause)}") from None
    if len(data) > MAX_BYTES:
        raise error(f"{path} is too large: the limit is {MAX_BYTES:,} bytes")
    try:
        text = without_marks(data.decode(encoding or encoding_of(data), "replace"))
    except UnicodeError:
        advice = "In a word processor, save it as plain text"
        raise error(f"{path} is not plain text. {advice}") from None
    return re.sub(r"\r*\n|\r", "\n", text)


def encoding_of(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, as Python names it. `data` may be a file's start.

    Raises UnicodeError for what is not plain text.
    """
    import chardet  # built-in variants and workers do without it, and its models load slowly

    encoding = chardet.detect(
        _STRAY_CODE.sub(b" ", data),
        max_bytes=MAX_BYTES,
        compat_names=False,
        include_encodings=_ENCODINGS,
    )["encoding"]
    if encoding is None or data.startswith(b"{\\rtf") or "\0" in data.decode(encoding, "replace"):
        raise UnicodeError("not plain text")
    return encoding


def without_marks(text: str) -> str:
    """Joined files have byte-order marks in the middle, and DOS ends a file with Ctrl-Z."""
    return text.replace("\ufeff", "").replace("ï»¿", "").replace("\x1a", "")


def as_typed(notation: str) -> str:
    """Chess notation without the figurines, dashes and fractions of a typeset page."""
    return notation if notation.isascii() else notation.translate(_TYPESET)


def excerpt(text: str, length: int = 100) -> str:
    """The start of a user's text, for a message of one line."""
    return one_line(text[:length]) + "..." * (len(text) > length)


def one_line(text: str) -> str:
    """With a space for each control code, line end or other character that is not for show."""
    if text.isprintable():
        return text
    return "".join(it if it.isprintable() or _SHOWN.match(it) else " " for it in text)


def nearest(word: str, choices: Iterable[str]) -> list[str]:
    """Up to three choices that `word` may have been meant for, best first."""
    by_letters = {_letters(choice): choice for choice in choices}
    wanted = _letters(word)[:100]
    if wanted in by_letters:
        return [by_letters[wanted]]
    close = difflib.get_close_matches(wanted, by_letters, cutoff=0.7)
    within = [other for other in by_letters if _overlap(wanted, other)]
    return [by_letters[other] for other in dict.fromkeys(close + within)][:3]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, after a space; empty if none is near."""
    found = nearest(word, choices)
    return f" Did you mean {listed(map(quoted, found), 'or')}?" if found else ""


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Words joined as in a sentence: "a, b and c"."""
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    return f'"{text}"'


def _letters(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.lower())


def _overlap(first: str, second: str) -> bool:
    return min(len(first), len(second)) >= 4 and (first in second or second in first)


def _similar_files(path: Path) -> str:
    try:
        return did_you_mean(path.name, sorted(other.name for other in path.parent.iterdir()))
    except OSError:
        return ""
