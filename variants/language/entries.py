"""Rules as a flat set of single values, which is the form in which parents are merged.

A key that can differ by side is two entries, whose paths end in "white" and "black". So a
file can change one side and inherit the other.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from variants.errors import VariantError
from variants.language import guesses, regions
from variants.language.document import Document, KeyPath
from variants.language.keys import REGION_KEYS, SIDES, Key, every_key, key_at, keys_of, shown
from variants.schema import BLACK, MAX_VALUES, BySide, Rules, Section
from variants.text import did_you_mean, listed, nearest

HEADER_KEYS = ("version", "name", "description", "extends", "hooks")
TITLE_RULE = 'a name is up to 40 letters, digits, "-" and "_", and is not "all"'

_WHERE_TO_LOOK = " docs/rules.md has them all, and `azrun variants new NAME` writes the usual ones"


class Entry(NamedTuple):
    value: object
    shared: bool = False  # written once for both sides, which flips a region for Black


# The path of a table may be set too: it is present, or it was removed with `false`.
PRESENT = Entry("a table")
REMOVED = Entry("no table")

Entries = dict[KeyPath, Entry]


def read_entries(document: Document) -> Entries:
    """Every rule that a file sets, checked for its name and type."""
    rules = {name: value for name, value in document.data.items() if name not in HEADER_KEYS}
    try:
        entries = dict(islice(_read_table(rules, Rules, ()), MAX_VALUES + 1))
    except _Misfit as misfit:
        path, cause = misfit.args
        raise VariantError(
            f"{document.where(path)}: {'.'.join(path)}: {cause}", key=".".join(path)
        ) from None
    if len(entries) > MAX_VALUES:
        raise VariantError(f"{document.source}: a file can set {MAX_VALUES:,} values at most")
    return entries


def entries_of(rules: Rules) -> Entries:
    """Resolved rules as entries, with nothing left to a default."""
    return dict(_flatten(rules, ()))


def to_rules(entries: Mapping[KeyPath, Entry]) -> Rules:
    """Merged entries as rules. Raises VariantError with the key of whatever is missing."""
    size = [
        entries.get((name,), Entry(keys_of(Rules)[name].field.default)).value
        for name in ("files", "ranks")
    ]
    tree: dict[str, Any] = {}
    for path, entry in entries.items():
        table = tree
        for name in path[:-1]:
            table = table.setdefault(name, {})
        table.setdefault(path[-1], {} if entry is PRESENT else entry)
    return Rules.model_validate(_assemble(tree, Rules, (), size))


def written_key(path: KeyPath) -> str:
    """An entry's key without its side."""
    return ".".join(path[:-1] if path[0] != "hooks" and key_at(path).by_side else path)


class _Misfit(Exception):
    """A path, and what is wrong there."""


def _read_table(
    data: dict[str, Any], section: type[Section], prefix: KeyPath
) -> Iterator[tuple[KeyPath, Entry]]:
    for name, value in data.items():
        path = (*prefix, name)
        key = keys_of(section).get(name)
        if key is None:
            raise _Misfit(path, _unknown(path, section))
        if key.table is None:
            yield from _read_value(value, key, path)
        elif not key.named:
            yield from _read_section(value, key.table, path)
        elif not isinstance(value, dict):
            raise _Misfit(path, f"expected tables such as [{'.'.join(path)}.NAME]")
        else:
            for title, inner in value.items():
                _check_title((*path, title), inner, key.table)
                yield from _read_section(inner, key.table, (*path, title))


def _check_title(path: KeyPath, value: object, section: type[Section]) -> None:
    title = path[-1]
    if not isinstance(value, dict):
        if value is not False and title in keys_of(section):
            table = ".".join(path[:-1])
            raise _Misfit(path, f"this key needs a name before it, as in [{table}.NAME]")
        if title in (*keys_of(Rules), *HEADER_KEYS):
            raise _Misfit(path, _unknown(path, section))
    if not is_title(title):
        raise _Misfit(path, TITLE_RULE)


def is_title(name: str) -> bool:
    """Whether a piece, or a set of extra moves, may be called so."""
    return bool(re.fullmatch(r"[^\W_][\w-]{0,39}", name)) and name != "all"


def _read_section(
    value: object, section: type[Section], path: KeyPath
) -> Iterator[tuple[KeyPath, Entry]]:
    if value is False:
        yield path, REMOVED
    elif isinstance(value, dict):
        yield path, PRESENT
        yield from _read_table(value, section, path)
    else:
        keys = keys_of(section)
        needed = [name for name in keys if keys[name].field.is_required()] or list(keys)[:2]
        needed = [f"{it} ({keys[it].expected()})" if it == "kind" else it for it in needed]
        raise _Misfit(
            path,
            f"expected a table, not {shown(value)}. Write [{'.'.join(path)}] with "
            f"{listed(needed)} below it, or `{path[-1]} = false` to remove it",
        )


def _read_value(value: object, key: Key, path: KeyPath) -> Iterator[tuple[KeyPath, Entry]]:
    def read(item: object, where: KeyPath) -> object:
        try:
            return key.read(item)
        except VariantError as error:
            raise _Misfit(where, str(error)) from None

    if not key.by_side:
        yield path, Entry(read(value, path))
    elif isinstance(value, dict) and value:
        for side, item in value.items():
            if side not in SIDES:
                raise _Misfit((*path, side), 'the sides are "white" and "black"')
            yield (*path, side), Entry(read(item, (*path, side)))
    else:
        for side in SIDES:
            yield (*path, side), Entry(read(value, path), shared=True)


def _unknown(path: KeyPath, section: type[Section]) -> str:
    name = path[-1]
    if len(path) > 1 and name in (*keys_of(Rules), *HEADER_KEYS):
        return (
            f'"{name}" is a rule of the whole game, but every line below a [table] belongs to '
            "that table. Move it above the first [table]"
        )
    here = [*keys_of(section), *(HEADER_KEYS if len(path) == 1 else ())]
    if synonym := guesses.synonym(name):
        name = synonym
    elif explanation := guesses.explanation(name):
        return explanation
    homes: dict[str, list[str]] = {}
    for other in every_key():
        homes.setdefault(other[-1], []).append(f"[{'.'.join(other[:-1])}]")
    for close in nearest(name, [*homes, *here])[:1]:
        if close not in here and "[]" not in homes[close]:
            return f'no such key here. "{close}" belongs below {listed(homes[close], "or")}'
    known = f" The keys here are {listed(here)}" if len(path) > 1 else _WHERE_TO_LOOK
    return f"no such key.{did_you_mean(name, here) or known}"


def _flatten(section: Section, prefix: KeyPath) -> Iterator[tuple[KeyPath, Entry]]:
    for name, key in keys_of(type(section)).items():
        path, value = (*prefix, name), getattr(section, name)
        if key.table is not None:
            tables = (
                {(*path, title): value[title] for title in value} if key.named else {path: value}
            )
            for inner_path, table in tables.items():
                if table is not None:
                    yield inner_path, PRESENT
                    yield from _flatten(table, inner_path)
        elif isinstance(value, BySide):
            yield from (((*path, side), Entry(getattr(value, side))) for side in SIDES)
        elif key.by_side:
            yield from (((*path, side), Entry(value, shared=True)) for side in SIDES)
        else:
            yield path, Entry(value)


def _assemble(
    tree: dict[str, Any], section: type[Section], prefix: KeyPath, size: list[Any]
) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, key in keys_of(section).items():
        path = (*prefix, name)
        if name not in tree:
            if key.field.is_required():
                raise VariantError(f'"{name}" is missing: {key.expected()}', key=".".join(prefix))
        elif key.table is None:
            data[name] = _join(tree[name], key, path, size) if key.by_side else tree[name].value
        elif key.named:
            data[name] = {
                title: _assemble(inner, key.table, (*path, title), size)
                for title, inner in tree[name].items()
            }
        else:
            data[name] = _assemble(tree[name], key.table, path, size)
    return data


def _join(sides: dict[str, Entry], key: Key, path: KeyPath, size: list[Any]) -> object:
    """The two sides' entries as one value."""
    for side in SIDES:
        if side not in sides and key.field.is_required():
            raise VariantError(f'"{side}" is missing: {key.expected()}', key=".".join(path))
    white, black = (sides.get(side, Entry(key.field.default, shared=True)) for side in SIDES)
    is_region = key.name in REGION_KEYS
    if white.value == black.value and (black.shared or not is_region):
        return white.value
    if is_region and black.shared:
        try:
            literal = regions.spell(regions.squares(str(black.value), BLACK, *size), *size)
        except VariantError as error:
            raise VariantError(str(error), key=".".join((*path, "black"))) from None
        return {"white": white.value, "black": literal}
    return {"white": white.value, "black": black.value}
