"""Changing some keys of a rule file, and leaving its comments and layout as they are."""

import re
from collections.abc import Mapping, MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from variants import VariantError
from variants.language.document import KeyPath, mended, parse_document

Changes = dict[KeyPath, object]  # None takes a key out of the file

_FIRST_TABLE = re.compile(r"(?m)(?:^[ \t]*(?:#.*)?\n)*^[ \t]*\[[\w\"'][^\],\n]*\][ \t]*(?:#.*)?$")


def changed(text: str, changes: Changes, source: str) -> str:
    for path, value in changes.items():
        parse_document(text, source)  # its messages are the better ones
        try:
            before = mended(text).rstrip("\n") + "\n"
            text = _with_comments(before, _with(before, path, value))
        except TOMLKitError as error:
            raise VariantError(f"Change {'.'.join(path)} in the text: {error}") from None
    return text


def _with(text: str, path: KeyPath, value: object) -> str:
    document = tomlkit.parse(text)
    table: MutableMapping[str, Any] = document
    *outer, last = path
    while outer and isinstance(table.get(_spelt(table, outer[0])), Mapping):
        table = table[_spelt(table, outer.pop(0))]
    key = _spelt(table, [*outer, last][0])
    if value is None:
        if not outer:
            table.pop(key, None)
        return document.as_string()
    if not outer and (key in table or table is not document):
        table[key] = value
        return document.as_string()
    if not outer:
        return _above_tables(text, tomlkit.dumps({key: value}))
    table.pop(key, None)  # it may be `false`
    header = ".".join(tomlkit.key(it).as_string() for it in path[:-1])
    appended = f"{document.as_string().rstrip()}\n\n[{header}]\n{tomlkit.dumps({last: value})}"
    if not isinstance(table, tomlkit.items.InlineTable):
        return appended
    for name in reversed([*outer, last][1:]):  # no header can add to a table in braces
        inner = tomlkit.inline_table()
        inner[name], value = value, inner
    table[key] = value
    return document.as_string()


def _with_comments(old: str, new: str) -> str:
    """A table that is removed takes the comments below it along, which may be the next one's."""
    before, after, lines = old.split("\n"), new.split("\n"), []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        gone = [it for it in before[start:end] if kind != "equal" and it not in after]
        lines += after[new_start:new_end] + [it for it in gone if it.lstrip().startswith("#")]
    return "\n".join(lines)


def _spelt(table: Mapping[str, Any], name: str) -> str:
    """Rule files may have keys in capitals."""
    return name if name in table else next((it for it in table if it.lower() == name), name)


def _above_tables(text: str, line: str) -> str:
    """tomlkit would put the line between the first table and the comment that belongs to it."""
    found = _FIRST_TABLE.search(text)
    return f"{text[: found.start()]}{line}{text[found.start() :]}" if found else text + line
