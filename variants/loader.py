"""From a name or a path to a variant."""

import os
from pathlib import Path

from variants import ini
from variants.building import build_variant, builtin_variant
from variants.errors import VariantError
from variants.family import lineage
from variants.language import reader
from variants.language.definition import Definition, difference
from variants.language.document import Document
from variants.language.entries import entries_of
from variants.language.reader import Place, Reader, TextReader
from variants.stored import load_stored
from variants.variant import Variant


def load(name_or_path: str | os.PathLike[str], *, name: str | None = None) -> Variant:
    """A built-in variant, a rule file, or a section of a Fairy-Stockfish ini.

    `name` picks the section, as does a path of the form "variants.ini:section". A name that is
    both built in and a file of the current folder is an error: "builtin:NAME" and "NAME.toml" say
    which is meant. The file's hooks, if it has any, are run and compiled.

    Everything that is wrong with a definition raises VariantError.
    """
    return _load(name_or_path, name, compile_hooks=True)


def inspect(name_or_path: str, name: str | None = None) -> Variant:
    """As `load`, but hooks do not run until a board is made."""
    return _load(name_or_path, name, compile_hooks=False)


def load_text(text: str, name: str) -> Variant:
    """Rules that were typed or pasted. They may have no hooks, and only built-in parents."""
    builder = _Builder()
    return builder.build(TextReader(builder.convert_builtin).read_text(text, name))


def read_text(text: str, name: str) -> Definition:
    """The same, as far as their keys: the start is not looked at."""
    return TextReader(_Builder().convert_builtin).read_text(text, name)


def _load(name_or_path: str | os.PathLike[str], name: str | None, compile_hooks: bool) -> Variant:
    if isinstance(name_or_path, str):
        place = reader.find(name_or_path.strip())
    else:
        place = Place(Path(name_or_path))
    if place.is_ini:
        return _load_section(place._replace(section=name or place.section))
    builder = _Builder()
    definition = Reader(builder.convert).read(place)
    variant = builder.build(definition)
    if name not in (None, variant.name):
        raise VariantError(f'{name_or_path} defines "{variant.name}" alone, and no "{name}"')
    if compile_hooks and variant.hooks is not None:
        try:
            variant.tables  # noqa: B018 (a fault in the hooks is reported now, with its file)
        except VariantError as error:
            raise definition.located(error) from error
    return variant


def _load_section(place: Place) -> Variant:
    return ini.load_parent(place.name) if place.is_builtin else ini.load(place.path, place.section)


class _Builder:
    """Builds the variant of each definition once."""

    def __init__(self) -> None:
        self._built: dict[Definition, Variant] = {}

    def build(self, definition: Definition) -> Variant:
        if _is_builtin(definition):
            return builtin_variant(definition.name)
        if definition not in self._built:
            parents = [*map(self.build, definition.parents)]
            self._built[definition] = build_variant(definition, parents)
        return self._built[definition]

    def convert_builtin(self, place: Place) -> Definition:
        """Text that calls itself stored must not lead to the file whose name it was given."""
        if not place.is_builtin:
            raise VariantError(f"{place.path} is not a plain rule file")
        return self.convert(place)

    def convert(self, place: Place) -> Definition:
        """An ini section or stored rules, as a difference from the nearest built-in ancestor."""
        variant = _load_section(place) if place.is_ini else load_stored(place.path)
        base = next((it for it in lineage(variant)[1:] if _equals_builtin(it)), None)
        entries = difference(variant.rules, base.rules) if base else entries_of(variant.rules)
        parents = (reader.builtin(base.name),) if base else ()
        document = Document(str(place.path), {}, {})
        definition = Definition(variant.name, variant.description, document, entries, parents)
        self._built[definition] = variant
        return definition


def _is_builtin(definition: Definition) -> bool:
    name = definition.name
    return name in reader.builtin_names() and reader.builtin(name) is definition


def _equals_builtin(variant: Variant) -> bool:
    name = variant.name
    return name in reader.builtin_names() and reader.builtin(name).rules == variant.rules
