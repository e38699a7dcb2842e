"""Castling, captures and checks."""

from collections.abc import Iterator

from variants.explain import phrases
from variants.explain.phrases import a
from variants.explain.statements.statement import Statement, switch
from variants.schema import Rules, for_either, for_side
from variants.text import listed

_CONVERSIONS = {
    "none": "No piece changes sides.",
    "enclosed": "A piece that arrives turns to its side each unbroken line of enemy pieces, "
    "straight or diagonal, between it and another of its own.",
    "adjacent": "A piece that arrives turns the enemy pieces around it to its side.",
    "adjacent-if-supported": "A piece that moves, or is dropped next to one of its own, turns the "
    "enemy pieces around it to its side.",
}


def statements(rules: Rules, side: int) -> Iterator[Statement]:
    yield from _castling(rules, side)
    yield from _captures(rules, side)
    yield from _checks(rules)


def _castling(rules: Rules, side: int) -> Iterator[Statement]:
    allowed = for_side(rules.castling, side)
    rooks = listed(sorted(for_side(rules.castling_rooks, side)), "or")
    king = for_side(rules.castling_king, side)
    yield switch(
        "castling",
        allowed,
        f"The {king} may castle with {a(rooks)} on its "
        f"{phrases.ordinal(for_side(rules.castling_rank, side))} rank, and lands on file "
        f"{for_side(rules.castling_queenside_file, side)} or "
        f"{for_side(rules.castling_kingside_file, side)}.",
        "Castling is not allowed.",
    )
    yield switch(
        "castling_drop_file",
        rules.castling_drop_file,
        f"Drops give the right to castle, once the {king} stands on file "
        f"{rules.castling_drop_file} and {a(rooks)} at an end of its rank.",
        "Drops give no right to castle.",
    )
    yield switch(
        "castling_past_facing",
        not rules.castling_past_facing,
        f"The {king} may not castle over or onto a square where it faces a royal piece.",
        f"The {king} may castle past a square where it faces a royal piece.",
    )
    yield switch(
        "castling_same_wing",
        not rules.castling_same_wing,
        "Once the opponent has castled, a side may castle only on the other wing.",
        "A side may castle on the wing where the opponent has castled.",
    )
    yield switch(
        "castling_from_move",
        rules.castling_from_move > 1,
        f"Castling is not allowed before move {rules.castling_from_move}.",
        "Castling does not depend on the move number.",
    )
    yield switch(
        "castling_notation",
        rules.castling_notation == "king-to-rook",
        "Castling is written as the king moving onto its rook.",
        "Castling is written as the king's own move.",
    )


def _captures(rules: Rules, side: int) -> Iterator[Statement]:
    passed = phrases.place(rules.en_passant, rules)
    own = ", even if only a side's own pieces can be taken"
    yield switch(
        "en_passant",
        passed != "any square",
        "There is no en passant."
        if passed == "no square"
        else f"A piece can only be taken en passant as it passes {passed}.",
        "En passant is possible on any square.",
    )
    can_be_taken = passed != "no square" and any(
        phrases.place(piece.double_step, rules) != "no square"
        or any(extra.allows_en_passant for extra in piece.extra_moves.values())
        for piece in rules.pieces.values()
    )
    yield Statement(
        "en_passant_in_turns",
        "En passant is for a turn's first move, against the other side's last double step.",
        bool(rules.turns and can_be_taken),
    )
    yield switch(
        "en_passant_promotes",
        not rules.en_passant_promotes,
        "A capture en passant never promotes.",
        "A capture en passant promotes as any other move does.",
    )
    yield switch(
        "royals_may_face",
        not rules.royals_may_face,
        "No move may leave opposing royal pieces facing each other along an open rank or file.",
        "Royal pieces may face each other.",
    )
    yield switch(
        "allow_stranded",
        not rules.allow_stranded,
        "No piece may be moved or dropped where it could never move again.",
        "A piece may go where it could never move again.",
    )
    yield switch(
        "allow_checks", not rules.allow_checks, "Giving check is forbidden.", "Check is allowed."
    )
    yield switch(
        "self_capture",
        for_side(rules.self_capture, side),
        "A piece may capture those of its own side, except royal ones.",
        "A piece may not capture those of its own side.",
    )
    yield switch(
        "must_capture",
        for_side(rules.must_capture, side),
        f"Capturing is compulsory{own * for_side(rules.self_capture, side)}.",
        "Capturing is optional.",
    )
    yield switch(
        "explosions",
        rules.explosions,
        "A capture explodes: it removes the capturing piece and those next to it.",
        "Captures do not explode.",
    )
    yield Statement("conversion", _conversion(rules), notable=rules.conversion != "none")
    surrounding = _surrounding(rules)
    yield switch("surrounding", surrounding, surrounding, "Surrounding a piece does not take it.")


def _conversion(rules: Rules) -> str:
    royal = rules.conversion != "none" and any(for_either(it.royal) for it in rules.pieces.values())
    return _CONVERSIONS[rules.conversion] + " Royal pieces never change sides." * royal


def _surrounding(rules: Rules) -> str:
    if (surrounding := rules.surrounding) is None:
        return ""
    suicide = (
        "A move that captures nothing may do that to its own group (suicide)."
        if surrounding.suicide
        else "A move may not do that to its own group (suicide), unless it captures."
    )
    return (
        "Pieces of one side that touch orthogonally are a group, which is captured when its last "
        f"empty neighbour is filled. {suicide}"
        + " No drop may bring back an earlier board (superko)."
        * surrounding.superko
    )


def _checks(rules: Rules) -> Iterator[Statement]:
    yield switch(
        "royals_may_flee",
        not rules.royals_may_flee,
        "A royal piece in check may move only to take the piece that checks it.",
        "A royal piece may move out of check.",
    )
    yield switch(
        "duple_check",
        rules.duple_check,
        "A side with too many pieces of a kind for them to be royal is in check when all of them "
        "are attacked.",
        "Pieces that are too many to be royal may all be left attacked.",
    )
    yield switch(
        "flips_escape_check",
        not rules.flips_escape_check,
        "A side may not escape check by flipping a piece so that it has too many to be royal.",
        "A side may escape check by flipping a piece so that it has too many to be royal.",
    )
