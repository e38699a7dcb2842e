"""One sentence for each topic of the rules, a subject to a module."""

from collections.abc import Iterator

from variants.explain.statements import board, drops, endings, moves, pieces
from variants.explain.statements.statement import Statement
from variants.schema import BLACK, WHITE, Rules


def statements(rules: Rules) -> dict[str, list[Statement]]:
    """For each topic, one statement, or one for each side if they differ."""
    topics = {}
    for white, black in zip(_for_side(rules, WHITE), _for_side(rules, BLACK), strict=True):
        topics[white.topic] = [white]
        if white != black:
            topics[white.topic] = [
                Statement(it.topic, f"For {side}, {it.sentence[0].lower()}{it.sentence[1:]}")
                for side, it in (("White", white), ("Black", black))
            ]
    return topics


def _for_side(rules: Rules, side: int) -> Iterator[Statement]:
    for subject in (board, pieces, moves, drops, endings):
        yield from subject.statements(rules, side)
