"""The symmetries of a rule set, which let a network share what it learns."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import BaseModel

from variants.compiler.forms import Forms
from variants.kernel.records import Tables
from variants.kernel.squares import mask, members, unpack
from variants.schema import BySide, Turns

_REGIONS = ("region", "livable", "promotion_zone", "drop_region", "goal")
_REGION_KEYS = {*_REGIONS, "origin", "within", "double_step", "en_passant", "first_drops", "home"}


class Symmetry(NamedTuple):
    black_view: tuple[int, ...]  # for each square, the one that plays its part for White
    colours: bool  # under that view, the sides have the same rules
    files: bool  # left and right are alike, but for castling


def find(forms: Forms, tables: Tables, *, hooked: bool) -> Symmetry:
    rules = forms.rules
    files, ranks = rules.files, rules.ranks

    def view(place: Callable[[int, int], tuple[int, int]]) -> tuple[int, ...]:
        places = (place(*divmod(square, files)) for square in range(files * ranks))
        return tuple(rank * files + file for rank, file in places)

    flipped = view(lambda rank, file: (ranks - 1 - rank, file))
    turned = view(lambda rank, file: (ranks - 1 - rank, files - 1 - file))
    same = view(lambda rank, file: (rank, file))
    mirrored = view(lambda rank, file: (rank, files - 1 - file))

    views = [same] if rules.gravity else [flipped, turned, same]
    fitting = next((it for it in views if _maps(forms, tables, it, swap=1)), None)
    scores, castles = tables["scores"], rules.castling is not False
    colours = (
        fitting is not None
        and not (hooked or (rules.goal and rules.goal.reply) or _differs_by_side(rules))
        and not (castles and (fitting != flipped or rules.castling_from_move > 1))
        and not (tables["mechanics"]["bonus"] or (rules.turns and _changes_length(rules.turns)))
        and tables["draw_score"] == 0.5
        and (abs(scores.sum(axis=1) - 1) < 1e-9).all()
    )
    return Symmetry(
        fitting or views[0], bool(colours), not hooked and _maps(forms, tables, mirrored, swap=0)
    )


def _changes_length(turns: Turns) -> bool:
    return bool(turns.first or turns.growth)


def _maps(forms: Forms, tables: Tables, view: tuple[int, ...], swap: int) -> bool:
    """Whether each piece, seen through `view`, moves like itself or like its opposite number."""

    def seen(squares: int) -> int:
        return mask(view[square] for square in members(squares))

    for cell in forms.cells:
        ours, theirs = tables["cells"][cell], tables["cells"][cell ^ swap]
        if any(seen(unpack(ours[key])) != unpack(theirs[key]) for key in _REGIONS):
            return False
        for square, reach in enumerate(forms.reaches(cell)):
            other = forms.reaches(cell ^ swap)[view[square]]
            for key in ("quiet", "threats", "on_empty_board", "targets", "exposed"):
                if seen(getattr(reach, key)) != getattr(other, key):
                    return False
    rules = tables["mechanics"]
    by_side = (
        tables["sides"]["en_passant"],
        rules["wall_regions"],
        rules["first_drops"],
        rules["homes"],
    )
    return all(seen(unpack(it[s])) == unpack(it[s ^ swap]) for it in by_side for s in range(2))


def _differs_by_side(value: object) -> bool:
    """Regions aside, which `_maps` compares."""
    if isinstance(value, BySide):
        return bool(value.white != value.black)
    if isinstance(value, BaseModel):
        return any(_differs_by_side(item) for key, item in value if key not in _REGION_KEYS)
    return isinstance(value, dict) and any(map(_differs_by_side, value.values()))
