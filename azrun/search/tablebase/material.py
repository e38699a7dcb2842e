"""Sets of men: how they are written, what they can become, and the rules that no table covers."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from azrun.errors import StudyError
from azrun.search.tablebase.kernel.records import MOST_MEN
from variants import Variant
from variants.compiler.mechanics import keys_in_use
from variants.kernel.records import Ending
from variants.kernel.squares import mask, members
from variants.schema import BLACK, WHITE, for_side
from variants.text import as_typed, excerpt, listed

Men = tuple[int, ...]  # cells, from the highest

_SYMBOL = r"\+?[A-Z]"


def men_of(*cells: int) -> Men:
    return tuple(sorted(cells, reverse=True))


def white_cells(variant: Variant) -> dict[str, int]:
    """By symbol. Each piece has lost any first move."""
    forms = variant.forms
    return {forms.symbols[cell]: forms.moved(cell) for cell in forms.cells[::2]}


def parse(variant: Variant, text: str) -> Men:
    """White's men, a v, and Black's. Where V is a piece, only the small letter parts them."""
    typed, cells = "".join(as_typed(text).split()), white_cells(variant)
    armies = [it.upper() for it in re.split("v" if "V" in cells else "[vV]", typed)]
    if len(armies) != 2 or not all(re.fullmatch(f"({_SYMBOL})+", it) for it in armies):
        raise StudyError(
            f"\"{excerpt(text)}\" is no material. Write White's men, a v and Black's, as in KRvK."
        )
    men = [(it, side) for side, army in enumerate(armies) for it in re.findall(_SYMBOL, army)]
    for symbol, _ in men:
        if symbol not in cells:
            raise StudyError(f'{variant.name} has no piece "{symbol}". It has {listed(cells)}.')
    if len(men) > MOST_MEN:
        raise StudyError(
            f"{excerpt(typed)} has {len(men)} men. Give {MOST_MEN} at most, kings included."
        )
    found = men_of(*(cells[symbol] + side for symbol, side in men))
    for side, name in ((WHITE, "White"), (BLACK, "Black")):
        royals = royal_men(variant, side)
        is_royal = variant.tables["cells"]["royal_up_to"]
        if royals and not any(is_royal[cell] for cell in found if cell & 1 == side):
            symbol = variant.forms.symbols[royals[0]].upper()
            raise StudyError(f"{name} has no royal piece in {typed}. Add its {symbol}.")
    return found


def written(variant: Variant, men: Men) -> str:
    symbols = variant.forms.symbols
    armies = ([symbols[it] for it in men if it & 1 == side] for side in (WHITE, BLACK))
    return "v".join("".join(army).upper() for army in armies)


def royal_men(variant: Variant, side: int) -> list[int]:
    """Those that the side starts with."""
    cells, royal = variant.fens.start["cells"].tolist(), variant.tables["cells"]["royal_up_to"]
    return [variant.forms.moved(cell) for cell in cells if royal[cell] and cell & 1 == side]


def needed_tables(variant: Variant, men: Men) -> list[Men]:
    """All that captures and promotions can lead to, each after those that it leads to itself."""
    graph: dict[Men, set[Men]] = {}
    waiting = [men]
    while waiting:
        if (current := waiting.pop()) not in graph:
            graph[current] = set(_successors(variant, current))
            waiting += sorted(graph[current])
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError:
        raise _refusal(variant, ["`promotes_to` that leads back to the same piece"]) from None


def _successors(variant: Variant, men: Men) -> Iterator[Men]:
    for place, cell in enumerate(men):
        others, piece = men[:place] + men[place + 1 :], variant.forms.piece(cell)
        if variant.rules.explosions or piece.royal_up_to or not for_side(piece.royal, cell & 1):
            yield others
        for promoted in variant.forms.promotions(cell):
            yield men_of(*others, promoted)


def uncovered_rules(variant: Variant) -> list[str]:
    """Those that need more of a position than its men, or that decide a game without end."""
    rules, tables = variant.rules, variant.tables

    def decides(ending: Ending) -> bool:
        return bool((tables["scores"][ending] != tables["draw_score"]).any())

    found = {
        "`hooks`": variant.hooks is not None,
        "`drops`": tables["sides"]["drops"].any(),
        "`captures_to_hand`": tables["sides"]["captures_to_hand"].any(),
        "`checks`": rules.checks,
        "walls in its start": "*" in rules.start,
        **{f"`{key}`": True for key in keys_in_use(rules)},
        "`duple_check`": rules.duple_check,
        "`goal.when`": rules.goal and rules.goal.when != "at-once",
        **{
            f"`{key}`": any(getattr(it, key) != usual for it in rules.pieces.values())
            for key, usual in (("promotes_on_capture", False), ("hops_own_kind", True))
        },
        "`draws` that count for a side": tables["draw_score"] != 0.5,
        "`repetition` that is no draw": rules.repetition_count and decides(Ending.REPETITION),
        "`perpetual_check`": rules.repetition_count and decides(Ending.PERPETUAL_CHECK),
        "`move_clock_result` that is no draw": rules.move_clock and decides(Ending.MOVE_CLOCK),
    }
    return [name for name, holds in found.items() if holds]


def check_covered(variant: Variant, tables: list[Men]) -> None:
    names, forms = uncovered_rules(variant), variant.forms
    pairs = {(one, other) for men in tables for one in men for other in men if (one ^ other) & 1}
    for passer, captor in sorted(pairs):
        if not any(it.exposed for it in forms.reaches(passer)):
            continue
        for reach in forms.reaches(captor):
            paths = [it.low | it.high for it in reach.paths.values() if it.en_passant]
            targets = mask(square for it in (reach.en_passant, *paths) for square in members(it))
            if targets & reach.steps:
                names.append("`en_passant` on a square that the captor could also move to")
            if targets and variant.tables["goal_reply"]:
                names.append("`en_passant` together with `goal.reply`")
    if names:
        raise _refusal(variant, list(dict.fromkeys(names)))


def _refusal(variant: Variant, names: list[str]) -> StudyError:
    return StudyError(
        f"Tables of material cannot cover {variant.name}, which has {listed(names)}. "
        "Solve one position instead, with --fen."
    )
