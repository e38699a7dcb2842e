"""A TOML file that remembers the line of each key, and explains its syntax errors.

Slips with only one possible meaning are accepted: curly quotes, `True`, no-break spaces, and keys
in capitals.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from variants.errors import VariantError
from variants.text import excerpt, read_text

KeyPath = tuple[str, ...]

MAX_KEY_PARTS = 32  # tomllib's memory grows with their square
_NAMED_BY_USERS = ("pieces", "extra_moves", "rules")  # the case of the keys in these tables counts

# No token is looked for twice in the same text, so the time is linear whatever a file holds.
_TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\n]*)
    | (?<!\\)(?P<string>
        "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} | "(?:\\.|[^"\\\n])*+" | '[^'\n]*'
      )
    | (?P<curly>[“”„"][^“”„"\n]*[“”"] | [‘’‚'][^‘’‚'\n]*[‘’'])
    | (?P<word>[\w-]+)
    | (?P<space>[^\S\n]|\u200b)
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Document:
    source: str  # how messages name the file
    data: dict[str, Any]
    lines: dict[KeyPath, int]

    def line(self, path: KeyPath) -> int | None:
        """The line that sets a key, or else the first that names it or a table around it."""
        prefixes = (path[:length] for length in range(len(path), 0, -1))
        return next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), None)

    def where(self, path: KeyPath) -> str:
        line = self.line(path)
        return self.source if line is None else f"{self.source}, line {line}"


def read_document(path: Path, *, error: type[Exception] = VariantError) -> Document:
    return parse_document(read_text(path, error=error), str(path), error=error)


def parse_document(text: str, source: str, *, error: type[Exception] = VariantError) -> Document:
    try:
        text = mended(text)
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as cause:
        raise error(_explain(str(cause), text, source)) from None
    except (RecursionError, ValueError):
        raise error(f"{source}: a value is too large or too deeply nested") from None
    written = Document(source, data, _key_lines(text))
    lines = {_folded_path(path): line for path, line in reversed(written.lines.items())}
    return Document(source, _folded(data, (), written, error), lines)


def _folded_path(path: KeyPath) -> KeyPath:
    """Keys are in small letters, but a phone or a word processor may have given them capitals."""
    folded: list[str] = []
    for name in path:
        is_ours = not folded or folded[-1] not in _NAMED_BY_USERS
        capitalised = name in (name.upper(), name.title(), name.capitalize())
        folded.append(name.lower() if is_ours and capitalised else name)
    return tuple(folded)


def _folded(value: Any, path: KeyPath, written: Document, error: type[Exception]) -> Any:
    if len(path) > MAX_KEY_PARTS:
        raise error(f"{written.where(path)}: a value is too deeply nested")
    if isinstance(value, list):
        return [_folded(item, (*path, ""), written, error) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for name, item in value.items():
        key = _folded_path((*path[-1:], name))[-1]
        if key in table:
            raise error(f"{written.where((*path, name))}: {key} is set twice, in other capitals")
        table[key] = _folded(item, (*path, name), written, error)
    return table


def mended(text: str) -> str:
    """Without the slips that other readers of TOML would refuse."""
    return "".join(_mended_tokens(text))


def _mended_tokens(text: str) -> Iterator[str]:
    previous, dots = "", 0
    for token in _TOKEN.finditer(text):
        word = token[0]
        if token.lastgroup == "space":
            yield " "
            continue
        if token.lastgroup == "curly":
            word = f'"{word[1:-1]}"'
        elif previous == "=" and word.lower() in ("true", "false"):
            word = word.lower()
        is_name = token.lastgroup in ("word", "string", "curly")
        if word == "." != previous:
            dots += 1
        elif not (is_name and previous == "."):
            dots = 0
        if dots > MAX_KEY_PARTS:
            raise ValueError
        previous = word
        yield word


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """The first line and the tokens of each table header and each assignment."""
    line = first_line = 1
    depth = 0
    tokens: list[str] = []
    for token in _TOKEN.finditer(text + "\n"):
        word = token[0]
        if word == "\n":
            if depth <= 0 and tokens:
                yield first_line, tokens
                tokens = []
        elif token.lastgroup not in ("comment", "space"):
            if not tokens:
                first_line = line
            tokens.append(word)
            depth += (word in ("[", "{")) - (word in ("]", "}"))
        line += word.count("\n")
    if tokens:
        yield first_line, tokens


def _key_lines(text: str) -> dict[KeyPath, int]:
    lines: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for line, tokens in _statements(text):
        if tokens[0] == "[":
            path = table = _key_path(tokens)
        else:
            path = table + _key_path(tokens[: tokens.index("=")])
        for length in range(len(path)):
            lines.setdefault(path[: length + 1], line)
    return lines


def _key_path(tokens: list[str]) -> KeyPath:
    names = [token for token in tokens if token not in ("[", "]", ".")]
    return tuple(next(iter(tomllib.loads(f"{name} = 0"))) for name in names)


def _explain(message: str, text: str, source: str) -> str:
    lines = text.split("\n")
    cause, _, place = message.partition(" (at ")
    numbers = re.match(r"line (\d+)", place)
    number = int(numbers[1]) if numbers else len(text.rstrip().split("\n"))
    if not numbers or "Unclosed" in cause or "Invalid value" in cause:
        # A bracket that was left open is only noticed further down.
        starts = [start for start, _ in _statements(text) if start <= number]
        number = starts[-1] if starts else number
    line = lines[number - 1].strip()
    return f"{source}, line {number}: cannot read `{excerpt(line)}`. {_advice(cause, line[:200])}"


def _advice(cause: str, line: str) -> str:
    line = re.sub(r"""\s*#[^"']*$""", "", line)
    key, equals, value = (part.strip() for part in line.partition("="))
    if re.search("overwrite|twice|redefine|mutate|Duplicate", cause):
        return "It is already set further up. Set each key once, and keep a table's keys together"
    if re.fullmatch(r"\[[\w-]+:[\w-]+\]", line):
        return "That is Fairy-Stockfish's form: end the file's name in \".ini\", or use `extends`"
    if line.startswith((";", "//")):
        return "A comment starts with #"
    if line.startswith("["):
        return "A table's name is written like [pieces.pawn], on a line of its own"
    if not equals:
        parts = re.fullmatch(r"([\w.-]+)\s*:\s*(\S.*)", line)
        if parts:
            return f"Write `{parts[1]} = {_literal(parts[2])}`"
        return "Each line is `key = value`, a [table], or a comment that starts with #"
    if re.fullmatch(r"[\w. -]+ [\w.-]+", key):
        return f"A key has no spaces: `{'_'.join(key.split())}`"
    if not value:
        return "A value must follow the ="
    if not key.isascii():
        return "A key with such letters goes in quotes"
    if "\\" in value:
        return "Write / in place of \\, or put the text in 'single quotes'"
    if not re.search(r"""["'\[\]{}]""", value):
        return f"Write `{key} = {_literal(value)}`"
    return f'{cause}. Text goes in quotes, and a list is written ["one", "two"]'


def _literal(value: str) -> str:
    """What was most likely meant by a value that is not TOML."""
    value = value.rstrip(",; ")
    if value.lower() in ("true", "yes", "on"):
        return "true"
    if value.lower() in ("false", "no", "off"):
        return "false"
    if re.fullmatch(r"\d{1,9}", value):
        return str(int(value))
    if re.fullmatch(r"-?\d+[.,]\d+", value):
        return value.replace(",", ".")
    return value if value.startswith(('"', "[")) else f'"{value}"'
