"""Keys that do nothing without another."""

from collections.abc import Iterator, Sequence

from variants.board import Board
from variants.kernel.squares import unpack
from variants.language import betza, results
from variants.schema import BLACK, WHITE, Piece, Rules, for_either, for_side

SIDES = (WHITE, BLACK)
# A key and whether it is set; what it needs, and whether that is there.
Need = tuple[str, object, str, object]
_LEADER = 'a result that goes by points, such as `draws = "leader-wins"`'


def in_general(rules: Rules, board: Board) -> Iterator[str]:
    needs = [*_of_moves(rules), *_of_drops(rules), *_of_endings(rules)]
    for name in rules.pieces:
        needs += _of_piece(rules, name)
    for key, is_set, needed, is_there in needs:
        if is_set and not is_there:
            yield f"{key} has no effect without {needed}."
    has_rights = unpack(board.position["castlers"]) or rules.castling_drop_file
    if for_either(rules.castling) and not has_rights:
        yield "Castling is on, but start gives no castling rights, such as KQkq."
    if rules.gating and not unpack(board.position["gates"]):
        yield (
            "No piece can enter by gating. The start needs pieces in hand, and the files of the "
            "gates among its castling rights, as in [Hh] w KQBGkqbg."
        )
    if rules.row and rules.row.length > _longest_row(rules, rules.row.directions):
        yield f"A row of {rules.row.length} does not fit on the board."
    if for_side(rules.bonus, WHITE) == for_side(rules.bonus, BLACK) != 0:
        yield "Both sides get the same bonus, so it cancels out. Give it to one: bonus.black = 1."
    if rules.stalemate != "draw" and all(for_side(rules.passing, it) is True for it in SIDES):
        yield "There is never a stalemate, since a side can always pass."


def of_side(rules: Rules, board: Board, side: int) -> Iterator[str]:
    drops, captures_to_hand = for_side(rules.drops, side), for_side(rules.captures_to_hand, side)
    is_held = captures_to_hand or any(board.hand(side == WHITE).values())
    if drops and not (is_held or any(piece.unlimited for piece in rules.pieces.values())):
        yield "There is never anything to drop. Set captures_to_hand, or fill the hand in start."
    has_gates = unpack(board.position["gates"]) & unpack(board.position["pieces"][side])
    if is_held and not (drops or has_gates):
        remedy = "Give it gates in start, or set" if rules.gating else "Set"
        yield f"The pieces in hand can never be used. {remedy} drops = true."
    if for_side(rules.must_drop, side) and not drops:
        yield "The key must_drop has no effect without drops."


def _has_royal(rules: Rules) -> bool:
    return any(for_either(piece.royal) for piece in rules.pieces.values())


def _of_moves(rules: Rules) -> list[Need]:
    royal, castling, turns = _has_royal(rules), for_either(rules.castling), rules.turns
    few_royal = any(piece.royal_up_to for piece in rules.pieces.values())
    is_long = turns and (
        turns.growth or max(turns.first or 1, *(for_side(turns.moves, it) for it in SIDES)) > 1
    )
    return [
        ("allow_checks", not rules.allow_checks, "a royal piece", royal),
        ("royals_may_face", not rules.royals_may_face, "a royal piece", royal),
        ("royals_may_flee", not rules.royals_may_flee, "a royal piece", royal),
        ("duple_check", rules.duple_check, "royal_up_to", few_royal),
        ("flips_escape_check", not rules.flips_escape_check, "royal_up_to", few_royal),
        ("castling_from_move", rules.castling_from_move > 1, "castling", castling),
        ("castling_drop_file", rules.castling_drop_file, "castling", castling),
        ("castling_same_wing", not rules.castling_same_wing, "castling", castling),
        ("castling_past_facing", not rules.castling_past_facing, "castling", castling),
        ("[turns]", turns, "a turn of several moves", is_long),
        ("turns.check", turns and turns.check != "ends-turn", "a royal piece", royal),
    ]


def _of_drops(rules: Rules) -> list[Need]:
    drops, to_hand = for_either(rules.drops), for_either(rules.captures_to_hand)
    return [
        ("gravity", rules.gravity, "drops", drops),
        ("drop_checks", not rules.drop_checks, "drops", drops),
        ("drop_where", rules.drop_where != "anywhere", "drops", drops),
        ("first_drops", rules.first_drops != "none", "drops", drops),
        ("castling_drop_file", rules.castling_drop_file, "drops", drops),
        ("captures_demote", not rules.captures_demote, "captures_to_hand", to_hand),
    ]


def _of_endings(rules: Rules) -> list[Need]:
    royal, by_points = _has_royal(rules), results.goes_by_points(rules)
    pieces, counting, chasing, goal = (
        rules.pieces.values(),
        rules.counting,
        rules.chasing,
        rules.goal,
    )
    both_pass = all(for_side(rules.passing, side) for side in SIDES)
    fills = for_either(rules.drops) or rules.walls or rules.gating
    limits = any(piece.counting_limit or piece.counting_limit_pair for piece in pieces)
    valued = any(piece.points != 1 for piece in pieces)
    return [
        ("bare_king_reply", rules.bare_king_reply, "bare_king", rules.bare_king),
        ("perpetual_check", rules.perpetual_check, "repetition_count", rules.repetition_count),
        ("repetition", rules.repetition != "draw", "repetition_count", rules.repetition_count),
        ("move_clock_result", rules.move_clock_result != "draw", "move_clock", rules.move_clock),
        ("move_clock_checks", rules.move_clock_checks, "move_clock", rules.move_clock),
        ("[checks]", rules.checks, "a royal piece", royal),
        ("[checks]", rules.checks, "allow_checks", rules.allow_checks),
        ("checkmate", rules.checkmate != "mated-side-loses", "a royal piece", royal),
        ("facing_royals", rules.facing_royals, "a royal piece", royal),
        ("two_passes", rules.two_passes != "draw", "passing for both sides", both_pass),
        ("full_board", rules.full_board, "drops or [walls]", fills),
        ("goal.or_full", goal and goal.or_full, "a count above 1", goal and goal.count > 1),
        ("[counting]", counting and not counting.moves, "moves, or a counting_limit", limits),
        ("A piece's counting_limit", limits, "[counting]", counting),
        ("[chasing]", chasing, "repetition_count", rules.repetition_count),
        ("chasing.home", chasing and chasing.home != "none", "exempt", chasing and chasing.exempt),
        ("The key points", valued, _LEADER, by_points or chasing),
        ("bonus", for_either(rules.bonus), _LEADER, by_points),
        ("[area]", rules.area, _LEADER, by_points),
    ]


def _of_piece(rules: Rules, name: str) -> list[Need]:
    piece, drops = rules.pieces[name], for_either(rules.drops)
    limited = piece.drop_file_limit or piece.drop_mate is not True or piece.drop_on_both_colours
    limited = limited or (piece.drop_region != "all" and not rules.gating)
    zoned = piece.promotion_zone != "last rank" or piece.promotes_on_capture
    promotes = piece.flips_to or for_either(piece.promotes_to)
    arises = any(
        name in (other.flips_to, *for_side(other.promotes_to, side))
        for other in rules.pieces.values()
        for side in SIDES
    )
    needs: list[Need] = [
        ("way of promoting", zoned or not piece.must_promote, "promotes_to or flips_to", promotes),
        ("promotion_limit", piece.promotion_limit, "a promotion to it", arises),
        ("unlimited", piece.unlimited, "drops", drops or rules.gating),
        ("limit on drops", limited, "drops", drops),
        ("drop_flipped", piece.drop_flipped, "drops", drops),
        ("survives_explosions", piece.survives_explosions, "explosions", rules.explosions),
        ("hops_own_kind", not piece.hops_own_kind, "a hop, such as pR", _hops(piece)),
    ]
    return [(f"The {name}'s {need[0]}", *need[1:]) for need in needs]


def _hops(piece: Piece) -> bool:
    texts = [piece.moves, *(extra.moves for extra in piece.extra_moves.values())]
    steps = (step for it in texts for side in SIDES for step in betza.parse(for_side(it, side)))
    return any(step.hop != betza.Hop.NONE for step in steps)


def _longest_row(rules: Rules, directions: Sequence[str]) -> int:
    lengths = {"horizontal": rules.files, "vertical": rules.ranks}
    return max((lengths.get(name, min(lengths.values())) for name in directions), default=0)
