"""From rules to the tables that the kernel reads."""

import hashlib
from collections.abc import Iterable
from typing import Literal

import numpy as np

from variants.compiler import material, mechanics
from variants.compiler.forms import Form, Forms
from variants.compiler.movement import fan_of, region_mask
from variants.errors import VariantError
from variants.kernel import records
from variants.kernel.encoding import WALL
from variants.kernel.rays import pack_fan
from variants.kernel.records import Arrival, Ending, PathKind, Record, Tables
from variants.kernel.squares import Squares, mask, members, pack, unpack
from variants.language import results
from variants.schema import BLACK, WHITE, BySide, Rules, for_either, for_side

Pieces = Literal["all"] | list[str]

_UNLIMITED = 127  # more than a board holds
_ROWS = (("horizontal", 1, 0), ("vertical", 0, 1), ("diagonal", 1, 1), ("diagonal", -1, 1))
_SIDE_FLAGS = ("self_capture", "must_capture", "drops", "captures_to_hand", "must_drop")


def build(forms: Forms, *, hooked: bool) -> Tables:
    """All but what follows from the start position, and the addresses of hooks and mechanics."""
    tables = records.new(records.TABLES)
    _fill_board(tables, forms.rules)
    _fill_reaches(tables, forms)
    dead = material.DeadMaterial() if hooked else material.prove(forms)
    tables["dead_kings"], tables["dead_apart"] = dead.kings, bool(dead.apart)
    for cell in forms.cells:
        _fill_cell(tables["cells"][cell], forms, cell)
        tables["cells"][cell]["harmless_alone"] = cell in dead.alone
        tables["cells"][cell]["harmless_on_one_colour"] = cell in dead.on_one_colour
        tables["cells"][cell]["keeps_apart"] = cell in dead.apart
    for side in range(2):
        _fill_side(tables["sides"][side], forms, side)
    mechanics.fill(tables, forms)
    _fill_endings(tables, forms.rules, hooked)
    _fill_switches(tables, forms, hooked)
    tables["move_bound"] = _move_bound(tables, forms)
    return tables


def _keys(label: str, count: int) -> list[int]:
    """Hash keys that are the same on every machine."""
    keys = np.frombuffer(hashlib.shake_128(label.encode()).digest(8 * count), "<i8")
    return [int(key) for key in keys]


def _fill_board(tables: Tables, rules: Rules) -> None:
    files, ranks = rules.files, rules.ranks

    def squares(places: Iterable[tuple[int, int]]) -> tuple[int, int]:
        return pack(mask(r * files + f for f, r in places if 0 <= f < files and 0 <= r < ranks))

    everywhere = [(file, rank) for rank in range(ranks) for file in range(files)]
    tables["files"], tables["board"] = files, squares(everywhere)
    tables["bottom"] = squares(everywhere[:files])
    tables["light"] = pack(material.light_squares(rules))
    around = [(f, r) for f in (-1, 0, 1) for r in (-1, 0, 1) if f or r]
    for square, (file, rank) in enumerate(everywhere):
        tables["single"][square] = pack(1 << square)
        tables["neighbours"][square] = squares((file + f, rank + r) for f, r in around)
        tables["file_of"][square] = squares((file, r) for r in range(ranks))
        tables["rank_of"][square] = squares((f, rank) for f in range(files))
    for index, (direction, across, along) in enumerate(_ROWS):
        if rules.row and direction in rules.row.directions:
            tables["row_steps"][index] = along * files + across
            origins = [(f, r) for f, r in everywhere if 0 <= f + across < files]
            tables["row_origins"][index] = squares(origins)
    for side in range(2):
        tables["hand_keys"][side] = _keys(f"hand {side}", records.MAX_TYPES)
    tables["reach"]["key"][WALL] = _keys("wall", records.MAX_SQUARES)


def _fill_reaches(tables: Tables, forms: Forms) -> None:
    paths: list[tuple[object, ...]] = []
    fans: dict[tuple[tuple[Squares, ...], tuple[Squares, ...]], int] = {}
    for cell in forms.cells:
        rows, keys = [], _keys(f"cell {cell}", records.MAX_SQUARES)
        for reach, key in zip(forms.reaches(cell), keys, strict=False):
            start, fan = len(paths), fan_of(reach)
            paths += [(pack(low), pack(high), *rest) for low, high, *rest in fan.loose + fan.held]
            hot = map(pack, (reach.quiet, reach.captures, reach.threats))
            cold = map(pack, (reach.steps, reach.en_passant, reach.exposed, reach.resets_clock))
            index = fans.setdefault((fan.upwards, fan.downwards), len(fans))
            rows.append((*hot, start, start + len(fan.loose), len(paths), index, key, *cold))
        if len(paths) > records.MAX_PATHS:
            raise VariantError(
                f"the pieces have more than {records.MAX_PATHS:,} rides and lame leaps over all "
                "squares, which is the limit. Use fewer pieces that have many",
                key="pieces",
            )
        tables["reach"][cell, : len(rows)] = np.array(rows, records.REACH)
    tables["paths"][: len(paths)] = np.array(paths, records.PATH)
    tables["fans"]["words"][: len(fans)] = np.array([pack_fan(*it) for it in fans], np.uint64)


def _fill_cell(row: Record, forms: Forms, cell: int) -> None:
    rules, piece, name, side = forms.rules, forms.piece(cell), forms.form(cell).name, cell & 1
    region = livable = region_mask(rules, piece.region, side)
    if not rules.allow_stranded:
        livable &= mask(s for s, it in enumerate(forms.reaches(forms.moved(cell))) if it.targets)
    row["region"], row["livable"] = pack(region), pack(livable)
    dropped = forms.unflipped(cell)
    row["drop_region"] = pack(livable & region_mask(rules, dropped.drop_region, side))
    row["drop_type"] = forms.types.index(forms.form(cell).flipped_from or name)
    if piece.drop_flipped and not forms.form(cell).flipped_from:
        (row["flipped_drop"],) = forms.promotions(cell)
    if rules.goal and _lists(_side_pieces(rules.goal.pieces, side), name):
        row["goal"] = pack(region_mask(rules, rules.goal.region, side))
    row["in_rows"] = bool(rules.row and _lists(rules.row.pieces, name))

    promotions = forms.promotions(cell)
    promoting = dropped if promotions else piece
    if promotions:
        row["promotion_zone"] = pack(region_mask(rules, promoting.promotion_zone, side))
        row["promotion_count"] = len(promotions)
        row["promotions"][: len(promotions)] = promotions
    row["flips"], row["must_promote"] = bool(promoting.flips_to), promoting.must_promote
    row["promotes_on_capture"] = promoting.promotes_on_capture
    row["promotion_limit"] = min(piece.promotion_limit or _UNLIMITED, _UNLIMITED)

    row["type"], row["rank"] = forms.types.index(name), forms.rank[name]
    row["moved"], row["hand_type"] = forms.moved(cell), forms.types.index(forms.captured_as(cell))
    if for_side(piece.royal, side):
        row["royal_up_to"] = min(piece.royal_up_to or _UNLIMITED, _UNLIMITED)
    row["drop_file_limit"] = min(piece.drop_file_limit or 0, _UNLIMITED)
    row["drop_mate"] = piece.drop_mate is not False
    row["drop_mate_loses"] = piece.drop_mate == "dropper-loses"
    row["survives_explosions"], row["unlimited"] = piece.survives_explosions, piece.unlimited
    row["one_way"] = _only_advances(forms, cell)


def _side_pieces(pieces: Pieces | BySide[Pieces], side: int) -> Pieces:
    if isinstance(pieces, BySide):
        return pieces.black if side == BLACK else pieces.white
    return pieces


def _lists(pieces: Pieces, name: str) -> bool:
    return pieces == "all" or name in pieces


def _only_advances(forms: Forms, cell: int) -> bool:
    if any(cell in forms.promotions(other) for other in forms.cells):
        return False  # a promotion could put another back where it stood
    files = forms.rules.files
    for square, reach in enumerate(forms.reaches(cell)):
        rank_start = square - square % files
        behind = (
            reach.targets >> rank_start if cell & 1 else reach.targets % (1 << rank_start + files)
        )
        if behind:
            return False
    return True


def _fill_side(row: Record, forms: Forms, side: int) -> None:
    rules = forms.rules
    row["en_passant"] = pack(region_mask(rules, rules.en_passant, side))
    for flag in _SIDE_FLAGS:
        row[flag] = for_side(getattr(rules, flag), side)
    for kind, name in enumerate(forms.types):
        if rules.pieces[name].letter:
            row["drop_cells"][kind] = forms.cell(Form(name), side)
    if rules.extinction:
        pieces = _side_pieces(rules.extinction.pieces, side)
        row["extinct_as_a_whole"] = pieces == "all"
        row["extinct_types"] = mask(k for k, name in enumerate(forms.types) if _lists(pieces, name))

    # -1 where the board has no such squares: a FEN that gives that right is refused.
    row["castling_king_to"] = row["castling_rook_to"] = -1
    rank = mechanics.castling_rank(rules, side)
    for wing, letter in enumerate((rules.castling_queenside_file, rules.castling_kingside_file)):
        king = ord(for_side(letter, side)) - ord("a")
        rook = king - 1 if wing else king + 1
        if 0 <= rank < rules.ranks and min(king, rook) >= 0 and max(king, rook) < rules.files:
            row["castling_king_to"][wing] = rank * rules.files + king
            row["castling_rook_to"][wing] = rank * rules.files + rook


def _fill_endings(tables: Tables, rules: Rules, hooked: bool) -> None:
    draws = [results.white_score(rules.draws, subject) for subject in range(2)]
    tables["scores"][:], by_points = draws, tables["mechanics"]["by_points"]
    by_points[Ending.NONE] = results.names_leader(rules.draws)
    tables["draw_score"] = 0.5 if by_points[Ending.NONE] else draws[WHITE]
    special = {
        Ending.BARE_KING: rules.bare_king,
        Ending.EXTINCTION: rules.extinction.result if rules.extinction else None,
        Ending.GOAL: rules.goal.result if rules.goal else None,
        Ending.CHECKS: rules.checks.result if rules.checks else None,
        Ending.ROW: rules.row.result if rules.row else None,
    }
    usual = {
        Ending.CHECKMATE: rules.checkmate,
        Ending.STALEMATE: rules.stalemate,
        Ending.REPETITION: rules.repetition,
        Ending.PERPETUAL_CHECK: rules.perpetual_check,
        Ending.MOVE_CLOCK: rules.move_clock_result,
        Ending.TWO_PASSES: rules.two_passes,
        Ending.FULL_BOARD: rules.full_board,
        Ending.FACING_ROYALS: rules.facing_royals,
        Ending.PERPETUAL_CHASE: rules.chasing.result if rules.chasing else None,
    }
    for ending, result in (special | usual).items():
        is_draw = result is None or results.white_score(result, WHITE) == 0.5
        result = rules.draws if is_draw or result is None else result
        tables["scores"][ending] = [results.white_score(result, subject) for subject in range(2)]
        by_points[ending] = results.names_leader(result)
    tables["special_endings"] = hooked or rules.explosions or any(special.values())

    if rules.repetition_count == 1:
        raise VariantError(
            "every position occurs once. Write 2 or more, or 0 for no such rule",
            key="repetition_count",
        )
    tables["repetition_count"], tables["clock_limit"] = rules.repetition_count, 2 * rules.move_clock
    tables["perpetual_check"] = rules.perpetual_check is not None
    repeating = tables["scores"][Ending.REPETITION]
    tables["plain_repetition"] = (
        rules.repetition_count
        and not (rules.perpetual_check or rules.chasing)
        and repeating[0] == repeating[1]
    )
    tables["bare_king"], tables["bare_king_reply"] = bool(rules.bare_king), rules.bare_king_reply
    tables["counts_checks"] = rules.checks is not None
    tables["row_length"] = rules.row.length if rules.row else 0
    if rules.goal:
        tables["goal_count"], tables["goal_reply"] = rules.goal.count, rules.goal.reply
        tables["goal_arrival"] = Arrival[rules.goal.when.upper().replace("-", "_")]
        tables["goal_or_full"] = rules.goal.or_full
    if rules.extinction:
        tables["extinction"], tables["extinct_at_most"] = True, rules.extinction.at_most
        tables["extinct_opponent_at_least"] = rules.extinction.opponent_at_least
        tables["extinct_mover_first"] = rules.extinction.if_both == "mover"


def _fill_switches(tables: Tables, forms: Forms, hooked: bool) -> None:
    rules, cells, sides = forms.rules, tables["cells"][2 : forms.cells.stop], tables["sides"]
    for key in (
        *("explosions", "gravity", "allow_checks", "drop_checks"),
        *("promotion_resets_clock", "castling_from_move"),
        *("royals_may_face", "en_passant_promotes", "duple_check", "flips_escape_check"),
    ):
        tables[key] = getattr(rules, key)
    tables["types"], tables["ranks_of_pieces"] = len(forms.types), len(set(forms.rank.values()))
    tables["captures_are_final"] = not (
        (sides["drops"] | sides["captures_to_hand"]).any()
        or rules.gating
        or rules.conversion != "none"
    )

    royal = tables["cells"]["royal_up_to"]
    tables["changing_royals"] = ((royal > 0) & (royal < _UNLIMITED)).any()
    tables["careful"] = (
        rules.explosions
        or tables["changing_royals"]
        or rules.duple_check
        or (royal.any() and (rules.conversion != "none" or rules.walls is not None))
        or (tables["paths"]["kind"] >= PathKind.CANNON).any()
        or any(royal[to] or royal[cell] for cell in forms.cells for to in forms.promotions(cell))
    )
    tables["filters"] = (
        hooked
        or not rules.royals_may_face
        or not (rules.allow_checks and rules.drop_checks and cells["drop_mate"].all())
        or (sides["must_capture"] | sides["must_drop"]).any()
    )


def _move_bound(tables: Tables, forms: Forms) -> int:
    """No position has more moves: each square holds whatever has the most from there."""
    squares = members(unpack(tables["board"]))
    most = [0] * len(squares)
    for cell in forms.cells:
        row = tables["cells"][cell]
        zone: Squares = unpack(row["promotion_zone"])
        choices, flips = int(row["promotion_count"]), bool(row["flips"])
        for square, reach in enumerate(forms.reaches(cell)):
            promoting = reach.targets if flips else reach.targets & zone
            moves = reach.targets.bit_count() + choices * promoting.bit_count()
            most[square] = max(most[square], moves)
    rules = forms.rules
    faces = len(forms.types) + sum(it.drop_flipped for it in rules.pieces.values())
    drops = max(faces * for_either(rules.drops), rules.walls is not None)
    bound = sum(max(moves, drops) for moves in most) + 2 + bool(mechanics.keys_in_use(rules))
    if rules.gating:  # from a rank, and from both squares of castling
        bound += (sum(sorted(most)[-rules.files :]) + 4) * len(forms.types)
    if bound > records.MAX_MOVES:
        raise VariantError(
            f"a position could have {bound:,} moves, and {records.MAX_MOVES:,} is the limit. "
            "Use fewer promotion choices, or a smaller zone",
            key="pieces",
        )
    return bound
