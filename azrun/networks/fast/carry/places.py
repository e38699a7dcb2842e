"""What a square's place says, whatever the board's size."""

from typing import NamedTuple

import numpy as np

from azrun.networks.fast.kernel.features import NEAR, NEAR_ROWS
from azrun.networks.traits import Numbers, hats

_GRID = 8
_FINE = 0.7  # the weight of one cell of the grid, beside the smooth traits


class Places(NamedTuple):
    """Each is (places, traits)."""

    smooth: Numbers
    even: Numbers  # those, and a fine grid on which left and right are alike
    odd: Numbers  # what tells left from right


def squares_of(files: int, ranks: int) -> Places:
    rank, file = np.divmod(np.arange(files * ranks), files)
    along, across = _on_grid(ranks)[rank], _on_grid(files)[file]
    y, x = 2 * along / (_GRID - 1) - 1, 2 * across / (_GRID - 1) - 1
    ends = [0.5 * (rank == it) for it in (0, 1, ranks - 1)]
    smooth = np.column_stack([np.ones_like(y), y, y**2 - 0.4, 2 * abs(x) - 1.1, *ends])
    grid = hats(along, range(_GRID))[:, :, None] * hats(across, range(_GRID))[:, None, :]
    left, right = grid[:, :, : _GRID // 2], grid[:, :, ::-1][:, :, : _GRID // 2]
    even, odd = (_FINE * it.reshape(len(x), -1) for it in (left + right, left - right))
    return Places(smooth, np.hstack([smooth, even]), np.column_stack([x / 2, x * y / 2, odd / 2]))


def beside_a_king() -> Places:
    """Of the rows of "nearness", for one owner."""
    ahead, across = np.divmod(np.arange(NEAR_ROWS), NEAR + 1)
    ahead, exact = ahead - NEAR, _FINE * np.eye(NEAR_ROWS)
    distance = np.maximum(abs(ahead), across)
    rings = np.column_stack([0.6 ** (distance - 1.0), ahead / NEAR / 2])
    near = exact[:, (distance > 0) & (distance <= 2)]
    return Places(np.hstack([rings, near]), np.hstack([rings, exact]), exact[:, :0])


def _on_grid(lines: int) -> Numbers:
    """The two outer lines on each side keep their places, and the middle is stretched."""
    if lines < 5:
        return np.linspace(0, _GRID - 1, lines)
    return np.interp(range(lines), [0, 1, lines - 2, lines - 1], [0, 1, _GRID - 2, _GRID - 1])
