"""The sections of a file together with the built-in parents, and which extends which."""

from functools import cache
from pathlib import Path

from variants.errors import VariantError
from variants.ini import sections
from variants.ini.definition import Definition
from variants.ini.sections import Section
from variants.language.guesses import LACKING_VARIANTS
from variants.text import did_you_mean, listed, read_text

_MAX_DEPTH = 200


class Catalogue:
    def __init__(self, path: Path, label: str | None = None, text: str | None = None) -> None:
        """With `text`, the path only names it."""
        self.label = label or str(path)
        self.sections = sections.split(read_text(path) if text is None else text, self.label)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(section.name for section in self.sections))

    def find(self, name: str | None) -> Section:
        """The section of that name, which may be left out if the file has only one."""
        names = self.names
        if not names:
            raise VariantError(f"{self.label} has no variant. Start one with [mine:chess]")
        some = listed(names if len(names) <= 8 else [*names[:6], f"{len(names) - 6} more"])
        if name is None and len(names) > 1:
            raise VariantError(
                f'{self.label} defines {some}. Choose one, as in "{self.label}:{names[0]}"'
            )
        found = [section for section in self.sections if name in (None, section.name)]
        if not found:
            offer = did_you_mean(name or "", names) or f" It defines {some}"
            raise VariantError(f'{self.label} has no variant "{name}".{offer}')
        if len(found) > 1:
            first = found[0].header.number
            raise found[1].header.error(f"line {first} has this name already. Rename one of them")
        return found[0]

    def chain(self, section: Section) -> list[Section]:
        """The section and its ancestors, nearest first. The file's own come before built-ins."""
        chain = [section]
        while (parent := section.parent) is not None:
            above = [it.name for it in self.sections if it.header.number < section.header.number]
            if len(chain) > _MAX_DEPTH:
                raise chain[0].header.error(f"it has more than {_MAX_DEPTH} ancestors")
            if parent in above:
                section = self.find(parent)
                chain.append(section)
            elif (name := parent.lower()) in built_in().names and name not in map(str.lower, above):
                return chain + built_in().chain(built_in().find(name))
            else:
                raise section.header.error(self._missing(parent, above))
        return chain

    def _missing(self, parent: str, above: list[str]) -> str:
        if parent in LACKING_VARIANTS:
            return f"the parent {parent} is not supported, as it needs {LACKING_VARIANTS[parent]}"
        if parent in self.names:
            return f"the parent {parent} must be defined above its child"
        choices = [*above, *built_in().names, *LACKING_VARIANTS]
        offer = did_you_mean(parent, choices) or ' Ordinary chess is called "chess"'
        return f'there is no parent "{parent}".{offer}'


@cache
def built_in() -> Catalogue:
    return Catalogue(Path(__file__).with_name("parents.ini"), sections.BUILT_IN)


def resolve(chain: list[Section]) -> Definition:
    definition = Definition(chain[-1].header)
    for section in reversed(chain):
        definition = definition.child(section)
    return definition
