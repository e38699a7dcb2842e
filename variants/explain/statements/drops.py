"""Hands, and how pieces enter from them."""

from collections.abc import Iterator

from variants.explain import phrases
from variants.explain.statements.statement import Statement, switch
from variants.schema import Rules, for_side

_WHERE = {
    "anywhere": "A drop does not depend on the pieces near it.",
    "enclosing": "A drop must enclose a line of enemy pieces, straight or diagonal, against a "
    "piece of the same side.",
    "beside-own": "A drop must be next to a piece of the same side, orthogonally or diagonally.",
    "clear-of-enemy": "A drop may not be orthogonally next to an enemy piece.",
}


def statements(rules: Rules, side: int) -> Iterator[Statement]:
    yield switch(
        "drops",
        for_side(rules.drops, side),
        "A turn may be used to drop a piece from the hand on an empty square.",
        "There are no drops.",
    )
    promoted = "loses its promotion" if rules.captures_demote else "stays promoted"
    if not rules.captures_demote and not all(piece.letter for piece in rules.pieces.values()):
        promoted += " only if it has a letter of its own"
    unless = ", unless it can capture" * for_side(rules.must_capture, side)
    yield switch(
        "captures_to_hand",
        for_side(rules.captures_to_hand, side),
        f"A captured piece goes to the captor's hand, and {promoted}.",
        "A captured piece leaves the game.",
    )
    yield switch(
        "must_drop",
        for_side(rules.must_drop, side),
        f"A side that can drop a piece must do so{unless}.",
        "Dropping is optional.",
    )
    yield switch(
        "drop_checks", not rules.drop_checks, "A drop may not give check.", "A drop may give check."
    )
    yield switch(
        "gravity",
        rules.gravity,
        "A piece is dropped on the bottom rank, or on top of another.",
        "A dropped piece needs nothing below it.",
    )
    yield Statement("drop_where", _WHERE[rules.drop_where], rules.drop_where != "anywhere")
    first = phrases.place(rules.first_drops, rules)
    yield switch(
        "first_drops",
        first != "no square",
        f"While there is room on {first}, a drop must go there, whatever stands near.",
        "No square has to be filled first.",
    )
    yield switch(
        "gating",
        rules.gating,
        "When a piece first leaves a gate, one from the hand may enter there in the same move.",
        "There are no gates.",
    )
