"""Finds the file that a name or path means, and reads it with all that it extends."""

import logging
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from variants.errors import VariantError
from variants.language import guesses
from variants.language.definition import HOOKS, Definition
from variants.language.document import Document, parse_document
from variants.language.entries import Entry, read_entries
from variants.language.hook_source import check_source
from variants.language.keys import shown
from variants.schema import FORMAT_VERSION, MAX_TEXT
from variants.text import did_you_mean, excerpt, one_line, read_text

BUILTIN_FOLDER = Path(__file__).resolve().parents[1] / "builtin"
BUILTIN_PREFIX = "builtin:"
ENGINE_FILE = BUILTIN_FOLDER.parent / "ini" / "parents.ini"  # Fairy-Stockfish's built-in variants
MAX_FILES_READ = 64
# A file may not share one of these names. It wins over any later one, since it may be the older.
_FIRST = """amazon antichess atomic berolina capablanca chess960 classical connect-four crazyhouse
extinction gardner grasshopper horde king-of-the-hill knightmate los-alamos minishogi nightrider
no-castling no-castling-10 pawn-back pawn-one-square pawn-sideways racing-kings self-capture
semi-torpedo shatranj shogi stalemate-win three-check torpedo"""
FIRST_NAMES = frozenset(_FIRST.split())


class Place(NamedTuple):
    """Where a variant is defined."""

    path: Path
    section: str | None = None  # of an ini file

    @property
    def is_builtin(self) -> bool:
        return self.path.parent == BUILTIN_FOLDER or self.path == ENGINE_FILE

    @property
    def name(self) -> str:
        return self.section or self.path.stem

    @property
    def is_ini(self) -> bool:
        return bool(re.search(r"\.ini(\.txt)?$", self.path.name, re.IGNORECASE))

    def text(self) -> str:
        return read_text(self.path, encoding="utf-8" if self.is_builtin else None)


def builtin_names() -> list[str]:
    """The names of the built-in variants, in alphabetical order."""
    return sorted(path.stem for path in BUILTIN_FOLDER.glob("*.toml"))


@cache
def engine_names() -> list[str]:
    """Those of Fairy-Stockfish's built-in variants that name none of ours."""
    found = re.findall(r"^\[([^:\]]+)", Place(ENGINE_FILE).text(), re.MULTILINE)
    return sorted(set(found) - set(builtin_names()))


def builtin_place(name: str) -> Place | None:
    if name in builtin_names():
        return Place(BUILTIN_FOLDER / f"{name}.toml")
    return Place(ENGINE_FILE, name) if name in engine_names() else None


def find(reference: str, folder: Path = Path(), asking: Path | None = None) -> Place:
    """Where a name or a path leads from `folder`. The file `asking` never means itself."""
    names = builtin_names() + engine_names()
    name = reference.removeprefix(BUILTIN_PREFIX)
    if reference.startswith(BUILTIN_PREFIX) or folder == BUILTIN_FOLDER:
        if place := builtin_place(name.lower()):
            return place
        raise VariantError(_unknown(name, names))

    if section := re.fullmatch(r"(.+\.ini(?:\.txt)?):([^/\\]+)", reference, re.IGNORECASE):
        return Place(_path(section[1], folder), section[2])
    path = _path(reference, folder)
    if re.search(r"[/\\]|\.(toml|ini|txt)$", reference, re.IGNORECASE):
        return Place(path)

    own = [it for it in (folder / f"{name}.toml", path) if _is_other_file(it, asking)]
    if name in FIRST_NAMES and own and own[0].suffix == ".toml":
        raise VariantError(
            f'"{name}" is both a built-in variant and the file {own[0]}. '
            f'Write "{name}.toml" for the file, or "{BUILTIN_PREFIX}{name}" for the built-in'
        )
    if own and name not in FIRST_NAMES:
        if name in names:
            _note_shadowing(name, own[0])
        return Place(own[0])
    nearby = [it.name for it in folder.glob("*.toml") if _is_other_file(it, asking)]
    is_clear = name in names or f"{name}.toml".lower() not in map(str.lower, nearby)
    if is_clear and (place := builtin_place(name.lower())):
        return place
    raise VariantError(_unknown(name, names + sorted(nearby)))


@cache
def _note_shadowing(name: str, path: Path) -> None:
    logging.getLogger("variants").warning(
        'Using the file %s. For the built-in variant, write "%s".', path, BUILTIN_PREFIX + name
    )


def _path(reference: str, folder: Path) -> Path:
    return Path.home() / reference[2:] if reference.startswith("~/") else folder / reference


def _is_other_file(path: Path, asking: Path | None) -> bool:
    try:
        return path.is_file() and not (asking and path.samefile(asking))
    except OSError:
        return False


def _unknown(name: str, names: list[str]) -> str:
    if cause := guesses.LACKING_VARIANTS.get(name.lower()):
        return f"{name} is not supported, as it needs {cause}"
    offer = did_you_mean(guesses.OTHER_NAMES.get(name.lower(), name), names)
    return (
        f'there is no variant "{excerpt(name)}".{offer} '
        "`azrun variants list` shows the built-in ones"
    )


class Reader:
    """Reads each file once, so that a parent that is reached by two routes is one parent.

    `convert` gives the definition of what is not a plain rule file: an ini, or stored rules.
    """

    def __init__(self, convert: Callable[[Place], Definition] | None = None) -> None:
        self._convert = convert
        self._read: dict[Place, Definition] = {}
        self._reading: list[Place] = []

    def read(self, place: Place) -> Definition:
        is_ours = place.is_builtin and not place.is_ini
        return builtin(place.name) if is_ours else self._read_once(place)

    def _read_once(self, place: Place) -> Definition:
        text = place.text()
        real = Place(place.path.resolve(), place.section)
        if real not in self._read:
            self._reading.append(real)
            self._read[real] = self._define(place, text)
            self._reading.pop()
        return self._read[real]

    def _define(self, place: Place, text: str) -> Definition:
        source = f"the built-in {place.path.name}" if place.is_builtin else str(place.path)
        document = None if place.is_ini else parse_document(text, source)
        if document is None or "stored" in document.data:
            if self._convert is None:
                raise VariantError(f"{source} is not a plain rule file")
            return self._convert(place)
        check_version(document)
        stem = re.sub(r"(\.toml)?(\.txt)?$", "", place.path.name, count=1, flags=re.IGNORECASE)
        name = check_name(_text(document, "name", stem), document)
        description = _text(document, "description", "")
        entries = read_entries(document)
        if "hooks" in document.data:
            entries[HOOKS] = Entry(_hooks(document, place.path.parent))
        definition = Definition(
            name, description, document, entries, self._parents(document, place)
        )
        definition.rules  # noqa: B018 (a fault is reported for the file that has it, not a child)
        return definition

    def _parents(self, document: Document, place: Place) -> tuple[Definition, ...]:
        extends = document.data.get("extends", [])
        references = [extends] if isinstance(extends, str) else extends
        if not isinstance(references, list) or not all(isinstance(it, str) for it in references):
            raise _error(
                document, "extends", f"expected a name or a list of names, not {shown(extends)}"
            )
        if len(references) > MAX_FILES_READ:
            raise _error(document, "extends", f"a file can have {MAX_FILES_READ} parents at most")
        parents = []
        for reference in references:
            try:
                parent = self._find_parent(reference.strip(), place)
            except VariantError as error:
                raise _error(document, "extends", str(error)) from None
            parents.append(self.read(parent))
        return tuple(dict.fromkeys(parents))

    def _find_parent(self, reference: str, child: Place) -> Place:
        if "," in reference and not _is_other_file(child.path.parent / reference, None):
            names = [name.strip() for name in reference.split(",")]
            raise VariantError(f"several parents are a list: {shown(names)}")
        parent = find(reference.replace("\\", "/"), child.path.parent, asking=child.path)
        parent.text()
        real = Place(parent.path.resolve(), parent.section)
        if real in self._reading:
            circle = [it.path.name for it in (*self._reading[self._reading.index(real) :], real)]
            raise VariantError(f"a file cannot descend from itself: {' extends '.join(circle)}")
        if len(self._read) + len(self._reading) >= MAX_FILES_READ:
            raise VariantError(f"a variant can be made of {MAX_FILES_READ} files at most")
        return parent


class TextReader(Reader):
    """Reads rules that are in no file, and that can lead to no file but the built-in ones."""

    def read_text(self, text: str, name: str) -> Definition:
        place = Place(Path(f"{check_name(name, Document('the file', {}, {}))}.toml"))
        document = parse_document(text, str(place.path))
        if document.data.get("hooks", False) is not False:
            cause = "Python is not run from here. Save the rules, and use `azrun play FILE`"
            raise _error(document, "hooks", cause)
        return self._define(place, text)

    def _find_parent(self, reference: str, child: Place) -> Place:
        if re.search(r"[/\\.]", reference):
            raise VariantError('only built-in variants can be extended here, such as "classical"')
        return find(reference, BUILTIN_FOLDER)


@cache
def builtin(name: str) -> Definition:
    return Reader()._read_once(Place(BUILTIN_FOLDER / f"{name}.toml"))


def check_version(document: Document) -> None:
    version = document.data.get("version", FORMAT_VERSION)
    if type(version) is not int or version < 1:
        raise _error(
            document,
            "version",
            f"this is the version of the rule language. Write `version = {FORMAT_VERSION}`",
        )
    if version > FORMAT_VERSION:
        raise _error(
            document,
            "version",
            f"the file is in version {version} of the rule language, and this azrun reads "
            f"version {FORMAT_VERSION}. Upgrade azrun, or write `version = {FORMAT_VERSION}`",
        )


def check_name(name: str, document: Document) -> str:
    """Names become the names of files, so they may not lead to another folder."""
    if not re.fullmatch(r"[^./\\\s][^/\\]{0,79}", name):
        raise _error(
            document,
            "name",
            f"{shown(name)} cannot name a variant. Set `name` to at most 80 characters, "
            "with no slash, and no dot or space at the start",
        )
    if odd := [it for it, kept in zip(name, one_line(name), strict=True) if it != kept]:
        message = f"a name cannot hold the invisible character U+{ord(odd[0]):04X}. Remove it"
        raise _error(document, "name", message)
    return name


def _text(document: Document, key: str, default: str) -> str:
    value = document.data.get(key, default)
    if not isinstance(value, str):
        raise _error(document, key, f"expected text in quotes, not {shown(value)}")
    if len(value) > MAX_TEXT:
        raise _error(document, key, f"a value has {MAX_TEXT:,} characters at most")
    return value


def _hooks(document: Document, folder: Path) -> str | None:
    if document.data["hooks"] is False:
        return None
    path = _path(_text(document, "hooks", "").replace("\\", "/"), folder)
    try:
        source = read_text(path)
    except VariantError as error:
        raise _error(document, "hooks", str(error)) from None
    check_source(source, str(path))
    return source


def _error(document: Document, key: str, cause: str) -> VariantError:
    return VariantError(f"{document.where((key,))}: {key}: {cause}", key=key)
