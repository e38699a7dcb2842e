"""A position as text."""

import re
from string import ascii_lowercase


def draw(fen: str) -> list[str]:
    """The lines of a diagram with White at the bottom, in capitals, and any hands below it."""
    placement, _, hands = fen.split()[0].removesuffix("]").partition("[")
    ranks = [
        re.findall(r"\+?[^+~]~?", re.sub(r"\d+", lambda run: "." * int(run[0]), rank))
        for rank in placement.split("/")
    ]
    width = max(len(cell) for rank in ranks for cell in rank)
    labels = [*map(str, range(len(ranks), 0, -1)), ""]
    rows = [*ranks, list(ascii_lowercase[: len(ranks[0])])]
    lines = [
        f"{label:>2}  {' '.join(cell.rjust(width) for cell in row)}"
        for label, row in zip(labels, rows, strict=True)
    ]
    return [*lines, f"In hand: {hands}"] if hands.strip("-") else lines
