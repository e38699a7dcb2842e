"""How variants are related."""

from collections.abc import Sequence

from variants.variant import Variant


def identity(variant: Variant) -> tuple[str, str]:
    """A name is not enough, since a user's variant may share that of a built-in."""
    return variant.name, variant.digest


def lineage(variant: Variant) -> list[Variant]:
    """The variant and then its ancestors, each after all that descend from it."""
    found: dict[tuple[str, str], Variant] = {}

    def visit(member: Variant) -> None:
        for parent in reversed(member.parents):
            if identity(parent) not in found:
                visit(parent)
        found[identity(member)] = member

    visit(variant)
    return list(reversed(found.values()))


def common_ancestor(variants: Sequence[Variant]) -> Variant | None:
    """The nearest variant that all of these are, or descend from; None if they are unrelated.

    For a single variant it is its earliest ancestor on the same board, or else the family's root.
    """
    families = [lineage(variant) for variant in variants]
    if not families:
        return None
    if len({identity(variant) for variant in variants}) == 1:
        own, *ancestors = families[0]
        board = own.rules.files, own.rules.ranks
        alike = [other for other in ancestors if (other.rules.files, other.rules.ranks) == board]
        return (alike or families[0])[-1]
    shared = set.intersection(*({*map(identity, family)} for family in families))
    return next((member for member in families[0] if identity(member) in shared), None)


def derived(variant: Variant, name: str, **changes: object) -> Variant:
    """A child with these keys of its rules changed."""
    return Variant(
        name,
        variant.rules.model_copy(update=changes),
        description=variant.description,
        ancestors=(variant.name, *variant.ancestors),
        parents=(variant,),
        hooks=variant.hooks,
    )


def shuffled(variant: Variant) -> Variant:
    """The same game from the starts of Chess960, where any square may hold a castling right."""
    if variant.rules.shuffle != "none":
        return variant
    changes = {"shuffle": "mirrored", "castling_notation": "king-to-rook"}
    return derived(variant, f"{variant.name}960", **changes)
