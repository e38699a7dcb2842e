"""The `Variant` tag under which other programs open a game with the right rules."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from variants.language import reader
from variants.schema import Rules

if TYPE_CHECKING:
    from variants.variant import Variant

CHESS = "classical"
OWN_TAG = "AzrunVariant"  # our name, where `Variant` alone would lead to another
# python-chess and lichess read these, in any case. So does cutechess, but for the last three.
_TAGS = {
    CHESS: None,
    "antichess": "Antichess",
    "atomic": "Atomic",
    "crazyhouse": "Crazyhouse",
    "horde": "Horde",
    "king-of-the-hill": "King of the Hill",
    "racing-kings": "Racing Kings",
    "three-check": "Three-check",
}
_SHUFFLED_CHESS = "chess960", "fischerandom"  # all three read this spelling
_CUTECHESS = {"los-alamos": "losalamos"}
_IN_THE_FEN = {"start", "first_move", "shuffle", "castling_notation"}


@lru_cache(maxsize=256)
def known_rules(variant: "Variant") -> str | None:
    """The widely known variant that has these rules, once it is given the start position."""
    left_out = _IN_THE_FEN | ({"castling"} if variant.rules.castling is False else set())

    def essence(rules: Rules) -> dict[str, Any]:
        return rules.model_dump(exclude=left_out)

    own = essence(variant.rules)
    alike = (name for name in _TAGS if essence(reader.builtin(name).rules) == own)
    return next(alike, None) if variant.hooks is None else None


def variant_tags(variant: "Variant") -> dict[str, str]:
    if (name := known_rules(variant)) is None:
        return {"Variant": _CUTECHESS.get(variant.name, variant.name)}
    tag = _TAGS[name]
    if name == CHESS and variant.rules.shuffle != "none":
        name, tag = _SHUFFLED_CHESS
    return ({"Variant": tag} if tag else {}) | (
        {} if name == variant.name else {OWN_TAG: variant.name}
    )


def is_implied(variant: "Variant", fen: str) -> bool:
    """Whether a game from here needs no FEN tag."""
    return (
        known_rules(variant) == variant.name and fen == variant.start_fen and _is_builtin(variant)
    )


@lru_cache(maxsize=256)
def _is_builtin(variant: "Variant") -> bool:
    return reader.builtin(variant.name).rules == variant.rules
