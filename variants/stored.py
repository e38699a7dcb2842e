"""Resolved rules as one TOML file that needs no other, for run folders.

The rules stand at the top with every key set. The table [stored] holds the rest: the name, the
source of the hooks, and the ancestors in the same form.
"""

import os
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import ValidationError

from variants.errors import VariantError
from variants.family import identity, lineage
from variants.language.document import Document, read_document
from variants.language.hook_source import check_source, stand_in
from variants.language.reader import MAX_FILES_READ, check_name, check_version
from variants.language.validation import validate
from variants.schema import FORMAT_VERSION, Rules, Section
from variants.variant import Variant

HookPolicy = Literal["refuse", "trust", "skip"]


class _Record(Section):
    name: str
    description: str
    ancestors: list[str]
    parents: list[int]  # positions in `family`
    hooks: str | None = None


class _Member(_Record):
    rules: Rules


class _Stored(_Record):
    family: list[_Member]  # parents before their children


def to_toml(variant: Variant) -> str:
    """The text that `load_stored` turns back into this variant."""
    family = lineage(variant)[:0:-1]
    positions = {identity(member): position for position, member in enumerate(family)}

    def record(member: Variant) -> dict[str, Any]:
        parents = [positions[key] for key in map(identity, member.parents) if key in positions]
        return {
            "name": member.name,
            "description": member.description,
            "ancestors": list(member.ancestors),
            "parents": [it for it in parents if it < positions.get(identity(member), len(family))],
        } | ({} if member.hooks is None else {"hooks": member.hooks})

    members = [record(it) | {"rules": it.rules.model_dump(exclude_none=True)} for it in family]
    data = variant.rules.model_dump(exclude_none=True)
    return tomli_w.dumps(
        data | {"stored": record(variant) | {"family": members}}, multiline_strings=True
    )


def load_stored(path: str | os.PathLike[str], *, hooks: HookPolicy = "refuse") -> Variant:
    """The variant that `to_toml` wrote. Hooks in it are Python, from whoever wrote the file.

    "refuse" raises VariantError if there are any, and "trust" runs them when they are needed.
    "skip" never runs them: games can be replayed and the rules described, but moves that a hook
    forbids are legal, its endings are missing, and the digest differs.
    """
    document = read_document(Path(path))
    stored, rules = _read(document)
    if hooks == "refuse" and stored.hooks is not None:
        raise VariantError(
            f"{document.where(('stored', 'hooks'))}: these rules hold Python code, which could do "
            "anything on this computer. Read it, and pass --trust-hooks if you trust it, or name "
            "the rule file that it came from",
            key="hooks",
        )
    built: list[Variant] = []
    for record, its_rules in [
        *((member, member.rules) for member in stored.family),
        (stored, rules),
    ]:
        check_name(record.name, document)
        try:
            built.append(_build(record, its_rules, built, trusted=hooks == "trust"))
        except VariantError as error:
            raise _damaged(document, f"{error.key or record.name}: {error}") from None
    return built[-1]


def _read(document: Document) -> tuple[_Stored, Rules]:
    check_version(document)
    data = dict(document.data)
    if "stored" not in data:
        raise _damaged(document, "the table [stored] is missing")
    try:
        stored, rules = _Stored.model_validate(data.pop("stored")), Rules.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(document, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    if len(stored.family) > 2 * MAX_FILES_READ:
        raise _damaged(document, "it has too many ancestors")
    return stored, rules


def _build(record: _Record, rules: Rules, earlier: list[Variant], trusted: bool) -> Variant:
    if not all(0 <= position < len(earlier) for position in record.parents):
        raise VariantError("a parent is missing")
    rules = rules.model_copy(update={"version": FORMAT_VERSION})  # each has only added keys
    validate(rules)
    source = record.hooks
    if source is not None:
        check_source(source, "its source")
        source = source if trusted else stand_in(source)
    return Variant(
        record.name,
        rules,
        description=record.description,
        ancestors=tuple(record.ancestors),
        parents=tuple(earlier[position] for position in record.parents),
        hooks=source,
    )


def _damaged(document: Document, cause: str) -> VariantError:
    return VariantError(f"{document.source} is damaged, or holds no stored rules: {cause}")
