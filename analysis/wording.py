"""Numbers as the report writes them."""

import math
from collections.abc import Sequence

from variants.text import listed

MISSING = "–"


def number(value: float, digits: int = 1, *, signed: bool = False) -> str:
    if math.isnan(value):
        return MISSING
    value = round(value, digits) + 0.0
    text = f"{value:{'+' if signed and value else ''},.{digits}f}"
    return text.replace("-", "−").replace("inf", "∞")


def percent(share: float, digits: int = 1) -> str:
    return MISSING if math.isnan(share) else number(100 * share, digits) + "%"


def rough_percent(share: float) -> str:
    """In whole percent, unless that would make a little into none, or nearly all into all."""
    if 0 < min(share, 1 - share) < 0.0005:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return percent(share, int(0 < min(share, 1 - share) < 0.01))


def points(difference: float) -> str:
    """A difference of two rates, in percentage points and with its sign."""
    return number(100 * difference, signed=True)


def rough_points(size: float) -> str:
    """The size of a difference in percentage points, no more exactly than it is known."""
    return number(100 * size, 0 if size >= 0.02 else 1)


def elo_gain(elo: float) -> str:
    """No match of these sizes measures a gap beyond 800."""
    if math.isnan(elo) or abs(elo) <= 800:
        return number(elo, 0, signed=True)
    return "over +800" if elo > 0 else "under −800"


def some(names: Sequence[str], most: int = 3) -> str:
    """A list in words, which stays short."""
    if len(names) <= most:
        return listed(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} others"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def large(count: float) -> str:
    """A count that may run to many powers of ten, with two significant digits."""
    if not math.isfinite(count) or count < 100:
        return number(count, 0)
    if count < 1e7:
        return number(float(f"{count:.2g}"), 0)
    mantissa, power = f"{count:.1e}".split("e")
    raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{mantissa} × 10{raised}"


def cause_words(termination: str) -> str:
    """A game's `termination`, as a page says it."""
    return {"facing-royals": "facing kings", "counting": "count ran out"}.get(
        termination, termination.replace("-", " ")
    )


def ply_words(has_long_turns: bool) -> str:
    if has_long_turns:
        return "A ply is one move or one wall, so a turn may hold several."
    return "A ply is one move by one side."
