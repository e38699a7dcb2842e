"""The margins of the deep search, and what the rules make of them."""

from azrun.search.deep.kernel.records import Style
from variants import Variant
from variants.schema import for_either, has_long_turns

NEVER = 1e6
PRIOR_POWER = 0.62

# Tuned as a whole by SPSA, in games of a shipped agent against itself at 4 and 10 ms a move.
USUAL = Style(
    window=13,
    above=24,
    above_per_ply=100,
    above_if_rising=10,
    above_depth=7,
    below=94,
    below_per_ply=51,
    null_moves=12,
    null_reduction=4.1,
    null_share=0.25,
    gap=2.7,
    gap_per_ply=1.2,
    moves=2.4,
    moves_per_square=0.55,
    reduction=-0.78,
    reduction_by_gap=0.024,
    reduction_by_gap_and_depth=0.24,
    reduction_by_count=0.31,
    reduction_off_line=0.5,
    reduction_at_cut=0.15,
    obvious=0.8,
    singular_depth=5.8,
    singular_margin=6.1,
    singular=0.99,
    quiet_depth=3.7,
    quiet_margin=590,
    sacrifice=2,
    history=1.4,
    replies=1.1,
    follow_ups=0.66,
    history_rate=0.073,
    correction_rate=0.025,
    by_last_move=0.32,
    by_last_two=0.19,
    by_material=0.25,
)


def style_for(variant: Variant) -> Style:
    """Without the null move, or the pruning of sacrifices, where the rules make them unsafe.

    Futility and standing pat go by the position: `kernel.nodes` leaves them out at a forced move.
    """
    tables, style = variant.tables, USUAL
    sides, rules = tables["sides"], variant.rules
    # Where moves are compulsory or use up the board, having to move is often what loses.
    # Of a hook, nothing is known.
    is_compulsory = sides["must_capture"].any() or sides["must_drop"].any()
    uses_up_board = rules.row or rules.walls or rules.conversion != "none"
    # A null move is one side's whole turn, and is needless where the rules have passing.
    has_other_turns = has_long_turns(rules) or for_either(rules.passing)
    if is_compulsory or uses_up_board or has_other_turns or variant.hooks:
        style = style._replace(null_moves=NEVER)
    if tables["explosions"]:  # the captor is always lost, and the victim is not all that is won
        style = style._replace(sacrifice=NEVER)  # none is too large to try
    return style
