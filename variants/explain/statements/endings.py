"""How a game ends, and whose it then is."""

from collections.abc import Iterator
from typing import Literal

from variants.explain import phrases
from variants.explain.phrases import a, count, result
from variants.explain.statements.statement import Statement, switch
from variants.language import results
from variants.schema import BLACK, WHITE, Rules, for_either, for_side
from variants.text import listed

_SAFETY = {
    "at-once": "",
    "unattacked": ", safe from capture",
    "after-reply": " after the other side's reply",
    "unattacked-or-after-reply": ", either safe from capture or after the other side's reply",
}


def statements(rules: Rules, side: int) -> Iterator[Statement]:
    yield from _wins(rules, side)
    yield from _draws(rules)
    yield from _points(rules, side)


def _wins(rules: Rules, side: int) -> Iterator[Statement]:
    royal = any(for_either(it.royal) for it in rules.pieces.values())
    mate = f"On checkmate, {result(rules.checkmate)}."
    yield switch("checkmate", royal, mate, "There is no checkmate.")
    can_occur = not all(for_side(rules.passing, it) is True for it in (WHITE, BLACK))
    yield Statement("stalemate", f"On stalemate, {result(rules.stalemate)}.", can_occur)
    passes = f"After two passes in a row, {result(rules.two_passes)}."
    yield Statement("two_passes", passes, for_either(rules.passing) or rules.two_passes != "draw")
    endings = {
        "bare_king": (_bare_king(rules), "A bare king plays on."),
        "extinction": (_extinction(rules, side), "Losing pieces does not end the game."),
        "goal": (_goal(rules, side), "There is no goal to reach."),
        "checks": (_checks(rules, side), "Checks are not counted."),
        "row": (_row(rules), "Rows of pieces do not end the game."),
        "full_board": (_full_board(rules), "A full board does not in itself end the game."),
        "facing_royals": (_facing(rules), "Royal pieces that face each other end nothing."),
        "counting": (_counting(rules), "No ending has to be won within a count."),
        "chasing": (_chasing(rules), "A perpetual chase is a repetition like any other."),
    }
    for topic, (sentence, otherwise) in endings.items():
        yield switch(topic, sentence, sentence, otherwise)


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
    sentence = f"When a side has {arrivals} on {region}{_SAFETY[goal.when]}, {result(goal.result)}."
    full = " One is enough if its own move leaves none of those squares empty."
    return sentence + full * goal.or_full + reply * goal.reply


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


def _full_board(rules: Rules) -> str:
    return f"When no square is empty, {result(rules.full_board)}." if rules.full_board else ""


def _facing(rules: Rules) -> str:
    if rules.facing_royals is None:
        return ""
    return (
        "When opposing royal pieces face each other along an open rank or file, the side to move "
        f"must part them or pass. If it passes, {result(rules.facing_royals)}."
    )


def _counting(rules: Rules) -> str:
    if (counting := rules.counting) is None:
        return ""
    kinds = listed(sorted(counting.without), "or")
    sentence = f"Once no {kinds} is on the board, moves" if kinds else "Moves"
    limit = f"after {count(counting.moves, 'move')} each" if counting.moves else "at a limit"
    start = "the number of pieces on the board" if counting.from_pieces else "0"
    return (
        f"{sentence} are counted, and the game is drawn {limit}. A bare king counts anew from "
        f"{start}, up to the least limit that the other side's pieces give."
    )


def _chasing(rules: Rules) -> str:
    if (chasing := rules.chasing) is None:
        return ""
    sentence = (
        "On a repetition in which one side chased the same piece with each move, "
        f"{result(chasing.result)}. A chase is a new threat to take a piece that is undefended, "
        "or counts more points than its attacker."
    )
    exempt = listed(sorted(chasing.exempt), "or")
    if not exempt:
        return f"{sentence} A threat by a royal piece is no chase."
    sentence += f" A threat by a royal piece or {a(exempt)} is no chase"
    home = phrases.place(chasing.home, rules)
    return sentence + ("." if home == "no square" else f", nor is one to {a(exempt)} on {home}.")


def _draws(rules: Rules) -> Iterator[Statement]:
    yield switch(
        "repetition",
        rules.repetition_count,
        f"When a position has occurred {count(rules.repetition_count, 'time')}, "
        f"{result(rules.repetition)}.",
        "Repetition does not end the game.",
    )
    yield switch(
        "perpetual_check",
        rules.perpetual_check,
        f"On a repetition by perpetual check, {result(rules.perpetual_check or 'draw')}.",
        "Perpetual check is a repetition like any other.",
    )
    yield switch(
        "move_clock",
        rules.move_clock,
        f"After {count(rules.move_clock, 'move')} each without a capture or another move that "
        f"resets the clock, {result(rules.move_clock_result)}.",
        "There is no move clock.",
    )
    yield switch(
        "move_clock_checks",
        rules.move_clock_checks,
        f"Once a side has given {count(rules.move_clock_checks or 0, 'check')} since the clock "
        "was reset, its further checks and their replies are not counted.",
        "The move clock counts checks like other moves.",
    )
    yield switch(
        "promotion_resets_clock",
        not rules.promotion_resets_clock,
        "A promotion does not in itself reset the move clock.",
        "A promotion resets the move clock.",
    )
    material = switch(
        "insufficient_material",
        rules.insufficient_material,
        "The game is drawn when the pieces left provably allow no other result.",
        "Lack of material does not end the game.",
    )
    can_run_out = not any(piece.unlimited for piece in rules.pieces.values())
    yield material._replace(notable=material.notable and can_run_out)
    yield switch(
        "draws",
        rules.draws != "draw",
        f"Whenever the game would be drawn, {result(rules.draws)}.",
        "A draw is half a point each.",
    )


def _points(rules: Rules, side: int) -> Iterator[Statement]:
    is_plain = all(piece.points == 1 for piece in rules.pieces.values())
    yield switch(
        "points",
        results.goes_by_points(rules),
        f"Each piece on the board is a point for its side{'' if is_plain else ', unless stated'}. "
        "Equal points are a draw.",
        "No result goes by points.",
    )
    yield switch(
        "area",
        rules.area,
        "Empty squares that only one side's pieces border are points for it too. No piece counts "
        "as dead until it is captured.",
        "Empty squares are nobody's points.",
    )
    komi = rules.area.komi if rules.area else 0
    yield switch(
        "komi", komi, f"The second player gets {_in_points(komi)} more (komi).", "There is no komi."
    )
    bonus = for_side(rules.bonus, side)
    yield switch("bonus", bonus, f"The bonus is {_in_points(bonus)}.", "There is no bonus.")


def _in_points(number: float) -> str:
    return f"{number:g} point{'s' * (number != 1)}"
