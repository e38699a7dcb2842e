"""From a section of an ini file to a variant, or to a rule file."""

import os
from contextlib import suppress
from pathlib import Path

from variants.building import builtin_variant
from variants.errors import VariantError
from variants.ini.catalogue import Catalogue, built_in, resolve
from variants.ini.sections import BUILT_IN, Section
from variants.ini.translate import translate
from variants.language import reader
from variants.language.document import Document
from variants.language.validation import validate
from variants.language.writer import rule_file
from variants.variant import Variant

# Our built-in variants, by Fairy-Stockfish's names. They give an import its place in a family,
# never its rules.
_RELATIVES = {
    "3check": "three-check",
    "flipello": "othello",
    "kingofthehill": "king-of-the-hill",
    "losalamos": "los-alamos",
    "nocastle": "no-castling",
    "pawnback": "pawn-back",
    "pawnsideways": "pawn-sideways",
    "racingkings": "racing-kings",
}
_NEAREST_PARENTS = 8  # of a longer chain within one file, the rest only lend their rules


def section_names(path: str | os.PathLike[str]) -> list[str]:
    """The variants that a file defines, in its order, whether or not they load."""
    return Catalogue(Path(path)).names


def load(path: str | os.PathLike[str], name: str | None = None) -> Variant:
    """One section. Faults in sections that it does not extend do not matter."""
    return _load(Catalogue(Path(path)), name)


def _load(catalogue: Catalogue, name: str | None) -> Variant:
    chain = catalogue.chain(catalogue.find(name))
    relative = _relative(chain)
    parent = builtin_variant(relative) if relative else None
    own = [section for section in chain if section.header.file != BUILT_IN]
    has_mechanics = resolve(chain).has_mechanics
    for depth in reversed(range(1, min(len(own), _NEAREST_PARENTS))):
        with suppress(VariantError):  # a parent may be a template that is no game by itself
            if has_mechanics or not resolve(chain[depth:]).has_mechanics:
                parent = _variant(chain[depth:], parent)
    return _variant(chain, parent)


def load_parent(name: str) -> Variant:
    """One of the variants that are built into Fairy-Stockfish."""
    chain = built_in().chain(built_in().find(name))
    relative = _relative(chain)
    return _variant(chain, builtin_variant(relative) if relative else None)


def to_toml(path: str | os.PathLike[str], name: str | None = None) -> str:
    """A rule file with the same rules, written as a difference from the nearest built-in."""
    return section_to_toml(Catalogue(Path(path)), name)


def section_to_toml(catalogue: Catalogue, name: str | None) -> str:
    variant = _load(catalogue, name)
    parent = _relative(catalogue.chain(catalogue.find(name)))
    return rule_file(variant.name, variant.description, variant.rules, parent)


def _relative(chain: list[Section]) -> str | None:
    """A section without mechanics has no ancestor that has them, so that stored families hold."""
    names = [_RELATIVES.get(it.name, it.name) for it in chain if it.header.file == BUILT_IN]
    if names and names[0] in reader.FIRST_NAMES:
        return names[0]
    later = [name for name in names if name in set(reader.builtin_names()) - reader.FIRST_NAMES]
    if later and resolve(chain).has_mechanics:
        return later[0]
    return "classical" if "chess" in names else None


def _description(section: Section) -> str:
    if section.header.file == BUILT_IN:
        return f"The variant that Fairy-Stockfish calls {section.name}, played by its rules."
    return f"Imported from {Path(section.header.file).name}."


def _variant(chain: list[Section], parent: Variant | None) -> Variant:
    section = chain[0]
    try:
        reader.check_name(section.name, Document(section.header.file, {}, {}))
    except VariantError:
        message = "a name has at most 80 characters, no slash, and no dot at the start"
        raise section.header.error(message) from None
    definition = resolve(chain)
    rules = translate(definition)
    try:
        validate(rules)
        variant = Variant(
            section.name,
            rules,
            description=_description(section),
            ancestors=(parent.name, *parent.ancestors) if parent else (),
            parents=(parent,) if parent else (),
        )
    except VariantError as error:
        raise definition.error(str(error), *(["startFen"] * (error.key == "start"))) from None
    if ending := variant.board().outcome(draw_rules=False):
        message = f"the game is over before the first move ({ending.termination.value})"
        raise definition.error(message, "startFen")
    return variant
