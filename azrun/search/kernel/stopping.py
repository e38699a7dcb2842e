"""When a measured game counts as decided. It serves both Python and the kernels."""

from numba.extending import register_jitable

_WON, _DRAWN = 0.9, 0.9  # the value, or the chance of a draw
_PLIES = 8  # in a row, so that both sides agree several times


@register_jitable(forceinline=True, _nrt=False)
def follow(leaning: float, plies: int, white_value: float, draw: float) -> tuple[float, int, bool]:
    """White's score that the searches lean to, for how many plies, and whether that decides it."""
    now = (
        1.0
        if white_value > _WON
        else 0.0
        if white_value < -_WON
        else 0.5
        if draw > _DRAWN
        else -1.0
    )
    plies = plies + 1 if now == leaning else 1
    return now, plies, now >= 0 and plies >= _PLIES
