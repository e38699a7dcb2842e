"""Changing a variant's keys, and the pieces of a position."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from variants import Variant, VariantError
from variants.building import build_variant
from variants.family import derived
from variants.kernel.records import Position
from variants.kernel.squares import mask, pack, unpack
from variants.language.definition import HOOKS, Definition
from variants.language.document import Document
from variants.language.entries import Entry, entries_of, read_entries

LONGEST_STEM = 64  # a name has 80 characters at most


def changed(variant: Variant, keys: dict[str, Any], source: str, name: str = "") -> Variant:
    """As by a rule file with these keys, which extends it. Errors name `source`."""
    own = entries_of(variant.rules) | {HOOKS: Entry(variant.hooks)}
    parent = Definition(variant.name, "", Document(variant.name, {}, {}), own, ())
    document = Document(source, keys, {})
    child = Definition(name or variant.name, "", document, read_entries(document), (parent,))
    child.rules  # noqa: B018 (or `build_variant` would name the source twice)
    return build_variant(child, [variant])


def with_shuffle(variant: Variant, *kinds: str) -> Variant:
    """By the first of these `kinds` that its start allows. Then any file can hold a right."""
    if variant.rules.shuffle == "none":
        for kind in kinds:
            with suppress(VariantError):
                return derived(variant, variant.name, shuffle=kind)
    return variant


def named(variant: Variant, suffix: str) -> Variant:
    return derived(variant, f"{variant.name[:LONGEST_STEM]}-{suffix}")


def with_cells(variant: Variant, position: Position, changes: Mapping[int, int]) -> Position:
    """By square; 0 empties it. A right to castle goes with the piece that held it."""
    found, cells = position.copy(), position["cells"].tolist()
    variant.fens.place(found, [changes.get(square, it) for square, it in enumerate(cells)])
    castlers = unpack(position["castlers"]) & ~mask(changes)
    for side, king in enumerate(position["castling_king"].tolist()):
        if king in changes:
            castlers &= ~unpack(position["pieces"][side])
    found["castlers"] = pack(castlers)
    return found
