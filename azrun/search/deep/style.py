"""The margins of the deep search, and what the rules make of them."""

from azrun.search.deep.kernel.records import Style
from variants import Variant

NEVER = 1e6
PRIOR_POWER = 0.8

USUAL = Style(
    window=25,
    above=10,
    above_per_ply=55,
    above_if_rising=15,
    above_depth=7,
    below=90,
    below_per_ply=90,
    null_moves=12,
    null_reduction=3.5,
    null_share=0.25,
    gap=2.5,
    gap_per_ply=1.0,
    moves=3,
    moves_per_square=1.0,
    reduction=-0.4,
    reduction_by_gap=0.1,
    reduction_by_gap_and_depth=0.2,
    reduction_by_count=0.25,
    reduction_off_line=0.5,
    reduction_at_cut=0.3,
    obvious=0.4,
    singular_depth=5,
    singular_margin=6,
    singular=1,
    quiet_depth=6,
    quiet_margin=400,
    sacrifice=1,
    history=1.0,
    replies=1.0,
    follow_ups=0.5,
    history_rate=0.04,
    correction_rate=0.02,
    by_last_move=0.4,
    by_last_two=0.3,
    by_material=0.15,
    by_royals=0.15,
)


def style_for(variant: Variant) -> Style:
    """Whatever is unsafe under these rules is switched off."""
    tables, style = variant.tables, USUAL
    sides = tables["sides"]
    # Where moves are compulsory or use up the board, having to move is often what loses.
    if sides["must_capture"].any() or sides["must_drop"].any() or tables["row_length"]:
        style = style._replace(null_moves=NEVER)
    if tables["explosions"]:  # the captor is always lost, and the victim is not all that is won
        style = style._replace(sacrifice=NEVER)
    return style
