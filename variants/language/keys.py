"""What the schema says of each key: its kind, its type in words, and whether a value fits."""

import re
import types
import typing
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from variants.errors import VariantError
from variants.language.document import KeyPath
from variants.language.results import SUBJECTS
from variants.schema import BySide, Rules, Section
from variants.text import did_you_mean, listed, quoted

SIDES = ("white", "black")
# Regions and moves are plain strings to the schema.
REGION_KEYS = {"origin", "double_step", "region", "promotion_zone", "drop_region", "en_passant"}
REGION_KEYS |= {"within", "first_drops", "home"}
BETZA_KEYS = {"moves"}
PIECE_KEYS = {"promotes_to", "flips_to", "pieces", "castling_king", "castling_rooks"}
PIECE_KEYS |= {"exempt", "without"}


@dataclass(frozen=True)
class Key:
    name: str
    field: FieldInfo
    choices: tuple[Any, ...]  # the types of a plain value
    by_side: bool
    optional: bool
    table: type[Section] | None  # the keys below it
    named: bool  # it holds several such tables, each under a name of the user's

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        annotation: Any = self.field.annotation
        constrained = (annotation, *self.field.metadata)
        annotation = Annotated[constrained] if self.field.metadata else annotation
        return TypeAdapter(annotation)

    def read(self, value: object) -> object:
        """The value as the schema holds it. `false` unsets an optional key."""
        if value is False and self.optional and bool not in self.choices:
            return None
        value = self._plainly(value)
        if not isinstance(value, dict):
            try:
                self._adapter.validate_python(value, strict=True)
            except ValidationError:
                pass
            else:
                return value
        raise VariantError(f"expected {self.expected()}, not {shown(value)}.{self._hint(value)}")

    def _plainly(self, value: object) -> object:
        """The language's own words may have capitals or typeset dashes. Users' names keep both."""
        if isinstance(value, list) and self.name not in PIECE_KEYS:
            return [*map(self._plainly, value)]
        is_result = self.name in SUBJECTS or self.name == "result"
        if isinstance(value, str) and (is_result or self.name in ("start", *REGION_KEYS)):
            value = " ".join(re.sub("[‐‑–—−]", "-", value).split())
            is_fen = self.name == "start" and value.lower() != "empty"
            return value if is_fen else value.lower()
        if isinstance(value, str) and value.lower() in self._words():
            return value.lower()
        return value

    def expected(self) -> str:
        words = [_in_words(choice, self.name, self.field.metadata) for choice in self.choices]
        if self.optional and bool not in self.choices:
            words.append("false to turn it off")
        return ", or ".join(words)

    def _hint(self, value: object) -> str:
        if isinstance(value, list):
            value = next((item for item in value if item not in self._words()), None)
            return did_you_mean(value, self._words()) if isinstance(value, str) else ""
        if isinstance(value, dict):
            return " This key is the same for both sides" if set(value) & set(SIDES) else ""
        if value is False and any(getattr(it, "ge", None) == 0 for it in self.field.metadata):
            return " Write 0"
        if not isinstance(value, str):
            return ""
        if value.lower() in ("true", "false") or re.fullmatch(r"-?\d+(\.\d+)?", value):
            return " Leave out the quotes"
        if any(typing.get_origin(choice) is list for choice in self.choices):
            names = value.replace(",", " ").split()
            return f" Write {shown(names)}"
        return did_you_mean(value, self._words())

    def _words(self) -> list[str]:
        return [word for choice in self.choices for word in _literals(choice)]


@cache
def keys_of(section: type[Section]) -> dict[str, Key]:
    return {name: _key(name, field) for name, field in section.model_fields.items()}


def key_at(path: KeyPath) -> Key:
    """The key that a path ends at, or in: "pieces.pawn" and "castling.white" end in a key."""
    key, rest = keys_of(Rules)[path[0]], path[1:]
    while key.table is not None and len(rest) > key.named:
        rest = rest[key.named :]
        key, rest = keys_of(key.table)[rest[0]], rest[1:]
    return key


def every_key(section: type[Section] = Rules, prefix: KeyPath = ()) -> dict[KeyPath, Key]:
    """All keys of the language, with "NAME" where the user's names go."""
    found = {}
    for name, key in keys_of(section).items():
        found[(*prefix, name)] = key
        if key.table is not None:
            found |= every_key(key.table, (*prefix, name, *["NAME"] * key.named))
    return found


def shown(value: object) -> str:
    """A value as it is written in a file, cut short if it is long."""
    if isinstance(value, bool) or value is None:
        return "true" if value else "false"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        items = ["[...]" if isinstance(item, list) else shown(item) for item in value[:12]]
        return f"[{', '.join(items)}{', ...' if len(value) > 12 else ''}]"
    text = str(value) if len(str(value)) <= 100 else str(value)[:100] + "..."
    return quoted(text) if isinstance(value, str) else text


def _key(name: str, field: FieldInfo) -> Key:
    annotation = field.annotation
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    members = typing.get_args(annotation) if is_union else (annotation,)
    named = typing.get_origin(annotation) is dict
    sided = [member for member in members if _is_a(member, BySide)]
    choices = tuple(member for member in members if member not in (*sided, type(None)))
    first = typing.get_args(annotation)[1] if named else choices[0]
    table = first if _is_a(first, Section) else None
    return Key(name, field, choices, bool(sided), type(None) in members, table, named)


def _is_a(annotation: Any, base: type) -> bool:
    plain = typing.get_origin(annotation) is None and isinstance(annotation, type)
    return plain and issubclass(annotation, base)


def _literals(annotation: Any) -> list[str]:
    arguments = typing.get_args(annotation)
    if typing.get_origin(annotation) is Literal:
        return list(arguments)
    return _literals(arguments[0]) if typing.get_origin(annotation) is list else []


def _in_words(annotation: Any, name: str, limits: list[Any]) -> str:
    origin, words = typing.get_origin(annotation), listed(map(quoted, _literals(annotation)), "or")
    if origin is Annotated:
        inner, field = typing.get_args(annotation)
        return _in_words(inner, name, field.metadata)
    if origin is Literal:
        return words
    if origin is list:
        return f"a list of {words or 'piece names'}"
    if annotation is bool:
        return "true or false"
    if annotation in (int, float):
        low = "".join(f" from {limit.ge}" for limit in limits if hasattr(limit, "ge"))
        high = "".join(f" to {limit.le}" for limit in limits if hasattr(limit, "le"))
        return f"a {'whole ' * (annotation is int)}number{low}{high}"
    if name in REGION_KEYS:
        return 'a region in quotes, such as "rank 2" or "none"'
    if name in SUBJECTS or name == "result":
        return 'a result in quotes, such as "draw"'
    return "text in quotes"
