"""What engines and their interfaces call a variant."""

from variants import Variant
from variants.notation import tags

CHESS = "chess"
_ALIASES = {
    "classical": CHESS,
    "chess960": "fischerandom",
    "no-castling": "nocastle",
    "three-check": "3check",
}
_RARER = {"connect-four": ["cfour", "connect4"], "othello": ["flipello"]}


def uci_names(name: str) -> list[str]:
    """The values of UCI_Variant that may stand for a variant of ours, the most usual first."""
    return list(
        dict.fromkeys([_ALIASES.get(name, name.replace("-", "")), name, *_RARER.get(name, ())])
    )


def is_chess(variant: Variant) -> bool:
    """Whether any chess engine plays by these rules, once it is given the start position."""
    return tags.known_rules(variant) == tags.CHESS
