"""From a definition that has been read to its variant."""

from functools import cache

from variants.errors import VariantError
from variants.language import reader
from variants.language.definition import Definition
from variants.variant import Variant


@cache
def builtin_variant(name: str) -> Variant:
    definition = reader.builtin(name)
    return build_variant(
        definition, [builtin_variant(parent.name) for parent in definition.parents]
    )


def build_variant(definition: Definition, parents: list[Variant]) -> Variant:
    try:
        return Variant(
            definition.name,
            definition.rules,
            description=definition.description,
            ancestors=tuple(ancestor.name for ancestor in definition.ancestors),
            parents=tuple(parents),
            hooks=definition.hooks,
        )
    except VariantError as error:
        raise definition.located(error) from None
