"""Giving a rule set's tables the addresses of the mechanics."""

from numba import from_dtype, types

from variants.kernel import records
from variants.kernel.jit import address
from variants.kernel.records import Tables
from variants.mechanics.kernel import callbacks


def link(tables: Tables) -> None:
    """The first time ever, this compiles them."""
    rules, position, moves = map(from_dtype, (records.TABLES, records.POSITION, records.MOVES))
    moving, listing = (rules, position, types.int64, position), (rules, position, moves)
    signatures = {
        **dict.fromkeys(("aftermath", "hand_over"), moving),
        **dict.fromkeys(("restrict", "conclude"), listing),
        "judge": (rules, position, types.int64[::1], types.int64, moves),
    }
    for name, signature in signatures.items():
        tables["mechanics"][name] = address(getattr(callbacks, name), *signature)
