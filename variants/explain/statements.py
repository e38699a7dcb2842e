"""One sentence for each topic of the rules."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from variants.explain import phrases
from variants.explain.phrases import a, count, result
from variants.schema import BLACK, WHITE, Piece, Rules, for_side
from variants.text import listed


class Statement(NamedTuple):
    topic: str
    sentence: str
    notable: bool = True  # otherwise it goes without saying, unless the parent differs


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
    yield from _board(rules)
    for name, piece in sorted(rules.pieces.items(), key=lambda item: item[1].letter is None):
        yield from _movement(rules, name, piece, side)
        yield from _status(rules, name, piece, side)
        yield from _promotion(rules, name, piece, side)
        yield from _dropping(rules, name, piece)
    yield from _castling(rules, side)
    yield from _captures(rules, side)
    yield from _drops(rules, side)
    yield from _wins(rules, side)
    yield from _draws(rules)


def _switch(topic: str, notable: object, on: str, off: str) -> Statement:
    return Statement(topic, on if notable else off, bool(notable))


def _board(rules: Rules) -> Iterator[Statement]:
    yield Statement("size", f"The board has {rules.files} files and {rules.ranks} ranks.")
    placement, *fields = rules.start.split() or [""]
    start = "The board starts empty." if placement == "empty" else f"The start is {placement}."
    yield Statement("start", start)
    rights = fields[1] if len(fields) > 1 else "-"
    yield Statement(
        "rights",
        f"The castling rights at the start are {'none' if rights == '-' else rights}.",
        notable=rights != "KQkq" and rules.castling is not False,
    )
    rest = " ".join(fields[2:])
    yield _switch(
        "counters",
        rest not in ("", "-", "- 0", "- 0 1"),
        f'The start\'s en passant square and counters are "{rest}".',
        "The game starts at move 1.",
    )
    turn = "".join(fields[:1]).lower()
    black_first = rules.first_move == "black" if rules.first_move else turn == "b"
    yield _switch("first", black_first, "Black moves first.", "White moves first.")
    alike = "the same for both sides" if rules.shuffle == "mirrored" else "each side on its own"
    yield _switch(
        "shuffle",
        rules.shuffle != "none",
        f"The back ranks are shuffled for each game, {alike}.",
        "The back ranks are not shuffled.",
    )


def _movement(rules: Rules, name: str, piece: Piece, side: int) -> Iterator[Statement]:
    letter = f" ({piece.letter.upper()})" if piece.letter else ""
    moves = phrases.moves(for_side(piece.moves, side))
    yield Statement(f"{name}.moves", f"The {name}{letter} {moves}.")
    origin = _double_step_origin(rules, piece, side)
    yield _switch(
        f"{name}.double_step",
        origin != "no square",
        f"The {name} may make a double step from {origin}.",
        f"The {name} has no double step.",
    )
    for title, extra in piece.extra_moves.items():
        text = for_side(extra.moves, side)
        origin = phrases.place(extra.origin, rules)
        sentence = "The" if origin == "any square" else f"From {origin}, the"
        sentence += f" {name} also {phrases.moves(text)}."
        if extra.allows_en_passant:
            unless = ", unless it is royal" * for_side(piece.royal, side)
            sentence += f" It can then be taken en passant{unless}."
        if extra.resets_clock not in (None, for_side(piece.resets_clock, side)):
            sentence += (
                f" That {'resets' if extra.resets_clock else 'does not reset'} the move clock."
            )
        none = f'The {name} has no "{title}" moves.'
        yield _switch(f"{name}.extra_moves.{title}", text.strip(), sentence, none)
    region = phrases.place(piece.region, rules)
    yield _switch(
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
    few = f" while its side has at most {piece.royal_up_to}" if piece.royal_up_to else ""
    yield _switch(
        f"{name}.royal",
        for_side(piece.royal, side),
        f"The {name} is royal{few}: it may not be left in check.",
        f"The {name} is not royal: it can be left attacked, and be captured.",
    )
    resets_clock = _switch(
        f"{name}.resets_clock",
        for_side(piece.resets_clock, side),
        f"The {name}'s moves reset the move clock.",
        f"The {name}'s moves do not reset the move clock.",
    )
    yield from [resets_clock] if rules.move_clock else []
    yield _switch(
        f"{name}.survives_explosions",
        piece.survives_explosions,
        f"The {name} survives an explosion next to it.",
        f"The {name} does not survive explosions.",
    )


def _promotion(rules: Rules, name: str, piece: Piece, side: int) -> Iterator[Statement]:
    zone = phrases.place(piece.promotion_zone, rules)
    choices = listed(sorted(for_side(piece.promotes_to, side)), "or")
    verb = "promotes" if piece.must_promote else "may promote"
    ways = [f"to {choices} on reaching {zone}"] if choices else []
    if piece.flips_to:
        ways.append(f"to {piece.flips_to} on a move into, within or out of {zone}")
    yield _switch(
        f"{name}.promotion",
        ways,
        f"The {name} {verb} {', or '.join(ways)}.",
        f"The {name} does not promote.",
    )
    yield _switch(
        f"{name}.promotion_limit",
        piece.promotion_limit,
        f"Nothing promotes to {name} while its side has {piece.promotion_limit} or more.",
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
    free = f"The {name} has no limits of its own on drops."
    yield _switch(f"{name}.drops", limits, " ".join(limits), free)
    yield _switch(
        f"{name}.unlimited",
        piece.unlimited,
        f"Each side always has another {name} to drop.",
        f"The {name} can only be dropped if one is in hand.",
    )


def _castling(rules: Rules, side: int) -> Iterator[Statement]:
    allowed = for_side(rules.castling, side)
    rooks = listed(sorted(for_side(rules.castling_rooks, side)), "or")
    yield _switch(
        "castling",
        allowed,
        f"The {for_side(rules.castling_king, side)} may castle with {a(rooks)} on its "
        f"{phrases.ordinal(rules.castling_rank)} rank, and lands on file "
        f"{rules.castling_queenside_file} or {rules.castling_kingside_file}.",
        "Castling is not allowed.",
    )
    yield _switch(
        "castling_from_move",
        rules.castling_from_move > 1,
        f"Castling is not allowed before move {rules.castling_from_move}.",
        "Castling does not depend on the move number.",
    )
    yield _switch(
        "castling_notation",
        rules.castling_notation == "king-to-rook",
        "Castling is written as the king moving onto its rook.",
        "Castling is written as the king's own move.",
    )


def _captures(rules: Rules, side: int) -> Iterator[Statement]:
    passed = phrases.place(rules.en_passant, rules)
    own = ", even if only a side's own pieces can be taken"
    yield _switch(
        "en_passant",
        passed != "any square",
        "There is no en passant."
        if passed == "no square"
        else f"A piece can only be taken en passant as it passes {passed}.",
        "En passant is possible on any square.",
    )
    yield _switch(
        "en_passant_promotes",
        not rules.en_passant_promotes,
        "A capture en passant never promotes.",
        "A capture en passant promotes as any other move does.",
    )
    yield _switch(
        "royals_may_face",
        not rules.royals_may_face,
        "No move may leave opposing royal pieces facing each other along an open rank or file.",
        "Royal pieces may face each other.",
    )
    yield _switch(
        "allow_stranded",
        not rules.allow_stranded,
        "No piece may be moved or dropped where it could never move again.",
        "A piece may go where it could never move again.",
    )
    yield _switch(
        "allow_checks", not rules.allow_checks, "Giving check is forbidden.", "Check is allowed."
    )
    yield _switch(
        "self_capture",
        for_side(rules.self_capture, side),
        "A piece may capture those of its own side, except royal ones.",
        "A piece may not capture those of its own side.",
    )
    yield _switch(
        "must_capture",
        for_side(rules.must_capture, side),
        f"Capturing is compulsory{own * for_side(rules.self_capture, side)}.",
        "Capturing is optional.",
    )
    yield _switch(
        "explosions",
        rules.explosions,
        "A capture explodes: it removes the capturing piece and those next to it.",
        "Captures do not explode.",
    )


def _drops(rules: Rules, side: int) -> Iterator[Statement]:
    yield _switch(
        "drops",
        for_side(rules.drops, side),
        "A turn may be used to drop a piece from the hand on an empty square.",
        "There are no drops.",
    )
    promoted = "loses its promotion" if rules.captures_demote else "stays promoted"
    if not rules.captures_demote and not all(piece.letter for piece in rules.pieces.values()):
        promoted += " only if it has a letter of its own"
    unless = ", unless it can capture" * for_side(rules.must_capture, side)
    yield _switch(
        "captures_to_hand",
        for_side(rules.captures_to_hand, side),
        f"A captured piece goes to the captor's hand, and {promoted}.",
        "A captured piece leaves the game.",
    )
    yield _switch(
        "must_drop",
        for_side(rules.must_drop, side),
        f"A side that can drop a piece must do so{unless}.",
        "Dropping is optional.",
    )
    yield _switch(
        "drop_checks", not rules.drop_checks, "A drop may not give check.", "A drop may give check."
    )
    yield _switch(
        "gravity",
        rules.gravity,
        "A piece is dropped on the bottom rank, or on top of another.",
        "A dropped piece needs nothing below it.",
    )


def _wins(rules: Rules, side: int) -> Iterator[Statement]:
    royal = any(
        for_side(it.royal, owner) for it in rules.pieces.values() for owner in (WHITE, BLACK)
    )
    mate = f"On checkmate, {result(rules.checkmate)}."
    yield _switch("checkmate", royal, mate, "There is no checkmate.")
    yield Statement("stalemate", f"On stalemate, {result(rules.stalemate)}.")
    endings = {
        "bare_king": (_bare_king(rules), "A bare king plays on."),
        "extinction": (_extinction(rules, side), "Losing pieces does not end the game."),
        "goal": (_goal(rules, side), "There is no goal to reach."),
        "checks": (_checks(rules, side), "Checks are not counted."),
        "row": (_row(rules), "Rows of pieces do not end the game."),
    }
    for topic, (sentence, otherwise) in endings.items():
        yield _switch(topic, sentence, sentence, otherwise)


def _bare_king(rules: Rules) -> str:
    if rules.bare_king is None:
        return ""
    reply = " Against a single piece, it first gets one move to bare the other king."
    sentence = f"When a side has only its king left, {result(rules.bare_king)}."
    return sentence + reply * rules.bare_king_reply


def _extinction(rules: Rules, side: int) -> str:
    if (ending := rules.extinction) is None:
        return ""
    pieces: Literal["all"] | list[str] = for_side(ending.pieces, side)
    if not pieces:
        return "Losing pieces does not end the game."
    few = f"at most {ending.at_most}" if ending.at_most else "no"
    sentence = f"When a side has {few} {'piece' if pieces == 'all' else pieces[0]}s left"
    if pieces != "all" and len(pieces) > 1:
        kinds = ", ".join(sorted(pieces))
        sentence = f"When a side has {few} pieces left of any one kind ({kinds})"
    if ending.opponent_at_least:
        sentence += f" and the other has at least {ending.opponent_at_least}"
    both = " If a move does that to both sides, it counts for the mover."
    return f"{sentence}, {result(ending.result)}.{both * (ending.if_both == 'mover')}"


def _goal(rules: Rules, side: int) -> str:
    if (goal := rules.goal) is None:
        return ""
    pieces: Literal["all"] | list[str] = for_side(goal.pieces, side)
    if not pieces:
        return "There is no goal to reach."
    kinds = "piece" if pieces == "all" else listed(sorted(pieces), "or")
    arrivals = a(kinds) if goal.count == 1 else count(goal.count, kinds)
    reply = " The second player draws by arriving on the very next move."
    region = phrases.place(goal.region, rules)
    return f"When a side has {arrivals} on {region}, {result(goal.result)}.{reply * goal.reply}"


def _checks(rules: Rules, side: int) -> str:
    if (checks := rules.checks) is None:
        return ""
    return f"After giving {count(for_side(checks.count, side), 'check')}, {result(checks.result)}."


def _row(rules: Rules) -> str:
    if (row := rules.row) is None:
        return ""
    kinds = "piece" if row.pieces == "all" else listed(sorted(row.pieces), "or")
    lines = listed(sorted(row.directions), "or")
    return f"When a side has {count(row.length, kinds)} in a {lines} row, {result(row.result)}."


def _draws(rules: Rules) -> Iterator[Statement]:
    yield _switch(
        "repetition",
        rules.repetition_count,
        f"When a position has occurred {count(rules.repetition_count, 'time')}, "
        f"{result(rules.repetition)}.",
        "Repetition does not end the game.",
    )
    yield _switch(
        "perpetual_check",
        rules.perpetual_check,
        f"On a repetition by perpetual check, {result(rules.perpetual_check or 'draw')}.",
        "Perpetual check is a repetition like any other.",
    )
    yield _switch(
        "move_clock",
        rules.move_clock,
        f"After {count(rules.move_clock, 'move')} each without a capture or another move that "
        f"resets the clock, {result(rules.move_clock_result)}.",
        "There is no move clock.",
    )
    yield _switch(
        "promotion_resets_clock",
        not rules.promotion_resets_clock,
        "A promotion does not in itself reset the move clock.",
        "A promotion resets the move clock.",
    )
    yield _switch(
        "insufficient_material",
        rules.insufficient_material,
        "The game is drawn when the pieces left provably allow no other result.",
        "Lack of material does not end the game.",
    )
    yield _switch(
        "draws",
        rules.draws != "draw",
        f"Whenever the game would be drawn, {result(rules.draws)}.",
        "A draw is half a point each.",
    )
