"""Split the text of an ini file into sections, keeping the line of everything."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from variants.errors import VariantError
from variants.ini import keys
from variants.schema import MAX_TEXT
from variants.text import excerpt

MAX_SECTIONS = 2_000
BUILT_IN = "Fairy-Stockfish's built-in variants"  # what messages call parents.ini

_HEADER = re.compile(r"\[([^\[\]:]*)(?::([^\[\]:]*))?\]")
_KEYS = {key.lower(): key for key in keys.ORDER}
_COMMENT = re.compile(r"(^|\s)[#;].*")


@dataclass(frozen=True)
class Line:
    """A place in a file, and what is written there."""

    file: str
    number: int
    text: str

    def error(self, message: str) -> VariantError:
        return VariantError(
            f"{self.file}, line {self.number}: {excerpt(self.text, 200)}: {message}"
        )


@dataclass(frozen=True)
class Entry:
    key: str
    value: str
    line: Line


@dataclass
class Section:
    """`[name:parent]` and the lines under it, which are judged only when the section is used."""

    name: str
    parent: str | None
    header: Line
    lines: list[Line] = field(default_factory=list)

    def entries(self) -> list[Entry]:
        """The settings. Of two with one key the later counts, as in Fairy-Stockfish."""
        return list({entry.key: entry for entry in map(_entry, self.lines)}.values())


@lru_cache(maxsize=4)
def split(text: str, file: str) -> list[Section]:
    sections: list[Section] = []
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line = Line(file, number, _COMMENT.sub("", raw).strip())
        if not line.text:
            continue
        if line.text.startswith("["):
            header = _HEADER.fullmatch(line.text)
            name, parent = (it and it.strip() for it in header.groups()) if header else ("", "")
            if not name or parent == "":
                raise line.error("write a header as [name] or [name:parent], alone on its line")
            if len(sections) == MAX_SECTIONS:
                raise line.error(f"a file can have {MAX_SECTIONS:,} sections at most")
            sections.append(Section(name, parent, line))
        elif sections:
            sections[-1].lines.append(line)
        else:
            raise line.error("this belongs to no variant. Put a header like [mine:chess] above it")
    return sections


def _entry(line: Line) -> Entry:
    if len(line.text) > MAX_TEXT:
        raise line.error(f"a line has {MAX_TEXT:,} characters at most")
    key, equals, value = (part.strip() for part in line.text.partition("="))
    if not equals or not re.fullmatch(r"[\w-]+", key):
        guess = re.fullmatch(r"(\w+)[\s:]+(.+)", line.text)
        example = f"{guess[1]} = {guess[2]}" if guess and not equals else "key = value"
        raise line.error(f"this is not a setting. Write `{example}`")
    # A word processor sets " - " as a dash, and people put values in quotes as TOML does.
    value = re.sub("[–—−]", "-", value)
    if quoted := re.fullmatch("[\"'“”„‘](.+)[\"'“”’]", value):
        value = quoted[1].strip()
    return Entry(_KEYS.get(key.lower(), key), value, line)
