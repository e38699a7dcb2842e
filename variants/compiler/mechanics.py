"""From rules to the tables that `variants.mechanics` reads."""

from enum import IntEnum

from variants.compiler.forms import Forms
from variants.compiler.movement import region_mask
from variants.errors import VariantError
from variants.kernel.records import PathKind, Record, Tables
from variants.kernel.squares import mask, pack
from variants.language import results
from variants.mechanics.kernel.choices import Conversion, DropWhere, Passing, WallKind
from variants.schema import BLACK, WHITE, Rules, for_either, for_side

_COMPASS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_PASSING = {False: Passing.NEVER, True: Passing.ALWAYS, "when-stuck": Passing.WHEN_STUCK}


def keys_in_use(rules: Rules) -> list[str]:
    """Those that need the mechanics."""
    pieces = rules.pieces.values()
    found = {
        **{key: getattr(rules, key) for key in ("turns", "walls", "surrounding", "counting")},
        **{key: getattr(rules, key) for key in ("chasing", "gating", "castling_drop_file")},
        **{key: getattr(rules, key) for key in ("full_board", "facing_royals")},
        "move_clock_checks": rules.move_clock_checks,
        "passing": for_either(rules.passing),
        "conversion": rules.conversion != "none",
        "drop_where": rules.drop_where != "anywhere",
        "first_drops": rules.first_drops != "none",
        "royals_may_flee": not rules.royals_may_flee,
        "castling_past_facing": not rules.castling_past_facing,
        "castling_same_wing": not rules.castling_same_wing,
        "petrifies": any(it.petrifies for it in pieces),
        "drop_on_both_colours": any(it.drop_on_both_colours for it in pieces),
        results.LEADER: results.goes_by_points(rules),
    }
    return [key for key, value in found.items() if value]


def castling_rank(rules: Rules, side: int) -> int:
    """From 0. It may lie off the board."""
    rank = for_side(rules.castling_rank, side)
    return rank - 1 if side == WHITE else rules.ranks - rank


def fill(tables: Tables, forms: Forms) -> None:
    row, rules = tables["mechanics"], forms.rules
    _check(rules)
    _fill_compass(row, rules)
    _fill_pieces(row, forms)
    for side in range(2):
        _fill_side(row, forms, side)
    row["walls"] = _number(WallKind, rules.walls.kind if rules.walls else "none")
    row["conversion"] = _number(Conversion, rules.conversion)
    row["drop_where"] = _number(DropWhere, rules.drop_where)
    if rules.turns:
        row["first_turn"], row["growth"] = rules.turns.first or 0, rules.turns.growth
        row["checks_last"] = rules.turns.check == "last-move-only"
    if rules.surrounding:
        row["suicide"], row["superko"] = rules.surrounding.suicide, rules.surrounding.superko
    if rules.counting:
        row["counting_moves"] = rules.counting.moves or 0
        row["counts_from_pieces"] = rules.counting.from_pieces
    for key in ("surrounding", "area", "gating", "counting", "chasing", "full_board"):
        row[key] = bool(getattr(rules, key))
    row["clock_checks"], row["facing_ends"] = (
        rules.move_clock_checks or 0,
        bool(rules.facing_royals),
    )
    row["royals_stay"], row["facing_bars"] = (
        not rules.royals_may_flee,
        not rules.castling_past_facing,
    )
    row["wings_differ"] = not rules.castling_same_wing
    row["limits_walls"] = bool(rules.walls and rules.walls.region != "all")
    moves_about = any(it.targets for cell in forms.cells for it in forms.reaches(cell))
    limits = ("on_both_colours", "royals_stay", "facing_bars", "facing_ends", "checks_last")
    row["restricts"] = any(row[it] for it in (*limits, "limits_walls")) or (
        row["surrounding"] and moves_about
    )


def white_bonus(rules: Rules, first_player: int) -> float:
    komi = rules.area.komi if rules.area else 0
    lead = for_side(rules.bonus, WHITE) - for_side(rules.bonus, BLACK)
    return lead + (komi if first_player == BLACK else -komi)


def _number(choices: type[IntEnum], word: str) -> int:
    return choices[word.upper().replace("-", "_")]


def _fill_compass(row: Record, rules: Rules) -> None:
    files, ranks = rules.files, rules.ranks
    for index, (across, along) in enumerate(_COMPASS):
        row["compass_steps"][index] = along * files + across
        row["compass_origins"][index] = pack(
            mask(
                it
                for it in range(files * ranks)
                if 0 <= it % files + across < files and 0 <= it // files + along < ranks
            )
        )


def _fill_pieces(row: Record, forms: Forms) -> None:
    rules = forms.rules
    riders = {
        forms.form(cell).name
        for cell in forms.cells
        for reach in forms.reaches(cell)
        if any(path.kind != PathKind.LAME for path in reach.paths.values())
    }
    for field, names in {
        "riders": riders,
        "exempt": rules.chasing.exempt if rules.chasing else [],
        "delaying_count": rules.counting.without if rules.counting else [],
        "petrifying": [name for name, it in rules.pieces.items() if it.petrifies],
        "on_both_colours": [name for name, it in rules.pieces.items() if it.drop_on_both_colours],
    }.items():
        row[field] = mask(map(forms.types.index, names))
    for kind, piece in enumerate(rules.pieces[name] for name in forms.types):
        row["points"][kind] = piece.points
        row["counting_limits"][kind] = piece.counting_limit or 0, piece.counting_limit_pair or 0


def _fill_side(row: Record, forms: Forms, side: int) -> None:
    rules = forms.rules
    for field, region in (
        ("wall_regions", rules.walls.region if rules.walls else "none"),
        ("first_drops", rules.first_drops),
        ("homes", rules.chasing.home if rules.chasing else "none"),
    ):
        row[field][side] = pack(region_mask(rules, region, side))
    row["turn_lengths"][side] = for_side(rules.turns.moves, side) if rules.turns else 1
    row["passing"][side] = _PASSING[for_side(rules.passing, side)]
    row["dropped_king"][side] = -1
    if rules.castling_drop_file and for_side(rules.castling, side):
        file, rank = ord(rules.castling_drop_file) - ord("a"), castling_rank(rules, side)
        if not (file < rules.files and 0 <= rank < rules.ranks):
            raise VariantError("the board has no such square", key="castling_drop_file")
        row["dropped_king"][side] = rank * rules.files + file
        row["castling_kings"][side] = forms.types.index(for_side(rules.castling_king, side))
        rooks = for_side(rules.castling_rooks, side)
        row["castling_rooks"][side] = mask(map(forms.types.index, rooks))


def _check(rules: Rules) -> None:
    """Refuses combinations that have no one meaning."""
    is_duck = rules.walls is not None and rules.walls.kind == "duck"
    for name, piece in rules.pieces.items():
        key, is_royal = f"pieces.{name}", for_either(piece.royal)
        if piece.petrifies and is_royal:
            cause = 'a royal piece cannot turn to stone. Let it only move, as with "mK"'
            raise VariantError(cause, key=f"{key}.petrifies")
        if piece.petrifies and is_duck:
            cause = "a FEN could not tell such a wall from the duck. Keep one of the two"
            raise VariantError(cause, key=f"{key}.petrifies")
        if is_royal and rules.surrounding:
            raise VariantError(
                f"a surrounded {name} could be taken without a check. Make it `royal = false`, "
                "and let [extinction] end the game",
                key="surrounding",
            )
    if rules.chasing and (rules.turns or rules.walls):
        cause = "a chase is judged on turns of one move, without walls. Set `chasing = false`"
        raise VariantError(cause, key="chasing")
    if rules.gating and rules.files > 10:
        cause = "a FEN could not tell a gate on file k from castling. Use 10 files at most"
        raise VariantError(cause, key="gating")
    if rules.facing_royals and not rules.royals_may_face:
        cause = "royal pieces never face each other here. Set `royals_may_face = true`"
        raise VariantError(cause, key="facing_royals")
