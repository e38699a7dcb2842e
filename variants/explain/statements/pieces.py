"""Each piece: its moves, its standing, its promotion and its drops."""

from collections.abc import Iterator

from variants.explain import phrases
from variants.explain.phrases import a, count
from variants.explain.statements.statement import Statement, switch
from variants.schema import Piece, Rules, for_side
from variants.text import listed


def statements(rules: Rules, side: int) -> Iterator[Statement]:
    for name, piece in sorted(rules.pieces.items(), key=lambda item: item[1].letter is None):
        yield from _movement(rules, name, piece, side)
        yield from _status(rules, name, piece, side)
        yield from _promotion(rules, name, piece, side)
        yield from _dropping(rules, name, piece)


def _movement(rules: Rules, name: str, piece: Piece, side: int) -> Iterator[Statement]:
    letter = f" ({piece.letter.upper()})" if piece.letter else ""
    moves = phrases.moves(for_side(piece.moves, side))
    yield Statement(f"{name}.moves", f"The {name}{letter} {moves}.")
    yield switch(
        f"{name}.hops_own_kind",
        not piece.hops_own_kind,
        f"The {name} neither hops over another {name}, nor captures one by a hop.",
        f"The {name} may hop over another {name}, or capture one by a hop.",
    )
    origin = _double_step_origin(rules, piece, side)
    yield switch(
        f"{name}.double_step",
        origin != "no square",
        f"The {name} may make a double step from {origin}.",
        f"The {name} has no double step.",
    )
    for title, extra in piece.extra_moves.items():
        text = for_side(extra.moves, side)
        origin = phrases.place(extra.origin, rules)
        sentence = "The" if origin == "any square" else f"From {origin}, the"
        within = phrases.place(extra.within, rules)
        bounds = "" if within == "any square" else f", keeping to {within}"
        if bounds and within == origin:
            bounds = ", keeping to those squares"
        sentence += f" {name} also {phrases.moves(text)}{bounds}."
        if extra.allows_en_passant:
            unless = ", unless it is royal" * for_side(piece.royal, side)
            sentence += f" It can then be taken en passant{unless}."
        if extra.resets_clock not in (None, for_side(piece.resets_clock, side)):
            sentence += (
                f" That {'resets' if extra.resets_clock else 'does not reset'} the move clock."
            )
        none = f'The {name} has no "{title}" moves.'
        yield switch(f"{name}.extra_moves.{title}", text.strip(), sentence, none)
    region = phrases.place(piece.region, rules)
    yield switch(
        f"{name}.region",
        region != "any square",
        f"The {name} is confined to {region}.",
        f"The {name} may go anywhere on the board.",
    )


def _double_step_origin(rules: Rules, piece: Piece, side: int) -> str:
    """Both sides' squares at once. If only one side has any, each is told its own."""
    both = phrases.place(piece.double_step, rules)
    each = both.removesuffix(" for Black").split(" for White and ")
    return each[side] if len(each) == 2 and "no square" in each else both


def _status(rules: Rules, name: str, piece: Piece, side: int) -> Iterator[Statement]:
    few = f" while its side has at most {count(piece.royal_up_to or 1, name)}"
    yield switch(
        f"{name}.royal",
        for_side(piece.royal, side),
        f"The {name} is royal{few * bool(piece.royal_up_to)}: it may not be left in check.",
        f"The {name} is not royal: it can be left attacked, and be captured.",
    )
    resets_clock = switch(
        f"{name}.resets_clock",
        for_side(piece.resets_clock, side),
        f"The {name}'s moves reset the move clock.",
        f"The {name}'s moves do not reset the move clock.",
    )
    yield from [resets_clock] if rules.move_clock else []
    yield switch(
        f"{name}.survives_explosions",
        piece.survives_explosions,
        f"The {name} survives an explosion next to it.",
        f"The {name} does not survive explosions.",
    )
    yield switch(
        f"{name}.petrifies",
        piece.petrifies,
        f"The {name} turns into a wall when it captures.",
        f"The {name} does not turn into a wall.",
    )
    worth = f"The {name} counts as {count(piece.points, 'point')}."
    yield Statement(f"{name}.points", worth, notable=piece.points != 1)
    limits = [
        f"{count(moves, 'move')} against {holding}"
        for moves, holding in (
            (piece.counting_limit, a(name)),
            (piece.counting_limit_pair, f"two or more {name}s"),
        )
        if moves
    ]
    yield switch(
        f"{name}.counting_limit",
        limits,
        f"A bare king's count ends at {', and at '.join(limits)}.",
        f"The {name} does not shorten a bare king's count.",
    )


def _promotion(rules: Rules, name: str, piece: Piece, side: int) -> Iterator[Statement]:
    zone = phrases.place(piece.promotion_zone, rules)
    choices = listed(sorted(for_side(piece.promotes_to, side)), "or")
    verb = "promotes" if piece.must_promote else "may promote"
    ways = [f"to {choices} on reaching {zone}"] if choices else []
    if piece.flips_to:
        when = "any move" if zone == "any square" else f"a move into, within or out of {zone}"
        ways.append(f"to {piece.flips_to} on {when}")
    only = ", but only by a capture" * piece.promotes_on_capture
    yield switch(
        f"{name}.promotion",
        ways,
        f"The {name} {verb} {', or '.join(ways)}{only}.",
        f"The {name} does not promote.",
    )
    yield switch(
        f"{name}.flips_back",
        piece.flips_back,
        f"A promoted {name} turns back in the same way.",
        f"A promoted {name} does not turn back.",
    )
    yield switch(
        f"{name}.promotion_limit",
        piece.promotion_limit,
        f"Nothing promotes to {name} while its side has "
        f"{count(piece.promotion_limit or 1, name)} or more.",
        f"Promotion to {name} is not limited.",
    )


def _dropping(rules: Rules, name: str, piece: Piece) -> Iterator[Statement]:
    region = phrases.place(piece.drop_region, rules)
    limits = [f"The {name} may only be dropped on {region}."] if region != "any square" else []
    if piece.drop_file_limit:
        others = count(piece.drop_file_limit, name)
        limits.append(f"The {name} may not be dropped on a file where its side has {others}.")
    if piece.drop_mate is not True:
        verdict = "loses" if piece.drop_mate else "is forbidden"
        limits.append(f"Giving mate by dropping {a(name)} {verdict}.")
    if piece.drop_on_both_colours:
        limits.append(f"A side's drops must share its {name}s evenly between the square colours.")
    free = f"The {name} has no limits of its own on drops."
    yield switch(f"{name}.drops", limits, " ".join(limits), free)
    yield switch(
        f"{name}.unlimited",
        piece.unlimited,
        f"Each side always has another {name} to drop.",
        f"The {name} can only be dropped if one is in hand.",
    )
    yield switch(
        f"{name}.drop_flipped",
        piece.drop_flipped,
        f"The {name} may be dropped either way up.",
        f"The {name} is only dropped unpromoted.",
    )
