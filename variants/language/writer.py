"""Write rules as a file that a designer can read and go on editing."""

import json
from collections.abc import Iterator

import tomli_w

from variants.language import reader
from variants.language.keys import keys_of
from variants.schema import FORMAT_VERSION, BySide, Rules, Section


def rule_file(name: str, description: str, rules: Rules, parent: str | None) -> str:
    """Only what differs from the built-in `parent`, or from the language's defaults."""
    header = {"version": FORMAT_VERSION, "name": name, "description": description}
    if parent:
        header["extends"] = f"builtin:{parent}"
    base = reader.builtin(parent).rules if parent else Rules()
    return "\n".join([tomli_w.dumps(header), *_tables(rules, base, "")])


def _tables(new: Section, old: Section | None, path: str) -> Iterator[str]:
    """One block of text for this table if it has changes, and then those of the tables in it."""
    lines, inner = [], []
    for name, key in keys_of(type(new)).items():
        value, before = (
            getattr(new, name),
            getattr(old, name) if old is not None else key.field.default,
        )
        if value == before:
            continue
        if key.named:
            lines += [f"{name}.{title} = false" for title in before if title not in value]
            inner += [(value[title], before.get(title), f"{name}.{title}") for title in value]
        elif key.table is not None and value is not None:
            inner.append((value, before, name))
        else:
            lines.append(f"{name} = {_spell(value)}")
    if lines or old is None:
        yield "".join(line + "\n" for line in ([f"[{path}]"] if path else []) + lines)
    for value, before, name in inner:
        yield from _tables(value, before, f"{path}.{name}" if path else name)


def _spell(value: object) -> str:
    if isinstance(value, BySide):
        return f"{{ white = {_spell(value.white)}, black = {_spell(value.black)} }}"
    return json.dumps(False if value is None else value)
