"""A stored network names its groups of inputs, so that a later release can add one.

The rows of a group that it does not name start at zero.
"""

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.networks.fast.layout import Layout

NAMES = "inputs"  # among the arrays: the names, in ASCII and with spaces between
# Version 1 stored none. It had whichever of these the rules called for.
_FIRST_GROUPS = (
    "bias black clock castling castling_wait move_number en_passant checks mobility flights "
    "nearness hands gaps"
)
_BY_ROW = ("rows", "rows.mean_square", "rows.momentum_buffer")


def names_of(layout: Layout) -> Arrays:
    text = " ".join(dict.fromkeys(str(label[0]) for label in layout.extras))
    return {NAMES: np.frombuffer(text.encode(), np.uint8)}


def stored_inputs(layout: Layout, arrays: Arrays) -> NDArray[np.int64]:
    """Where the layout has each input of these weights, or of this learner's state."""
    text = arrays[NAMES].tobytes().decode(errors="replace") if NAMES in arrays else _FIRST_GROUPS
    order = {name: place for place, name in enumerate(text.split())}
    first = layout.inputs - len(layout.extras)
    known = sorted(
        (order[str(it[0])], row) for row, it in enumerate(layout.extras, first) if it[0] in order
    )
    return np.array([*range(first), *(row for _, row in known)])


def fitted(layout: Layout, arrays: Arrays) -> Arrays:
    """Without the names, and with a row for each of the layout's inputs."""
    found = {name: it for name, it in arrays.items() if name != NAMES}
    if np.array_equal(arrays.get(NAMES, ()), names_of(layout)[NAMES]):
        return found
    places = stored_inputs(layout, arrays)
    for name in _BY_ROW:
        if (old := found.get(name)) is not None and old.ndim and len(old) >= len(places):
            inputs = np.zeros((layout.inputs, *old.shape[1:]), old.dtype)
            inputs[places] = old[: len(places)]
            found[name] = np.concatenate([inputs, old[len(places) :]])
    return found
