"""What a player would look up: the main lines, their traps, and which pieces can mate."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures import opening_tree
from analysis.report.blocks import VARIANT, Block, Column, Lead, LeftOut, Table, whole
from analysis.report.figures import Painter
from analysis.wording import percent, rough_percent, some
from variants.text import listed

MOST_TRAPS_SHOWN = 5  # of each variant
USUALLY = 0.5  # of the positions


def theory(findings: Findings, painter: Painter) -> Iterator[Block]:
    yield from _lone_mates(findings)
    yield from _tree(findings)
    yield from _traps(findings)


def _tree(findings: Findings) -> Iterator[Block]:
    tree = opening_tree.opening_tree(findings.data, findings.games)
    if tree.empty:
        yield LeftOut("The opening tree", f"A line needs {opening_tree.FEWEST_GAMES} games.")
        return
    branches = ["\u2003" * (it - 1) + "└ " * (it > 1) for it in tree["plies"]]
    yield Table(
        "opening-tree",
        "The opening tree",
        "The most played lines, each below the one that it continues. Scores of lines with few "
        "games differ by luck: mind the intervals.",
        tree,
        (
            VARIANT,
            Column("line", "Line"),
            Column("share", "Share of games", percent),
            Column("white_score", "White's score", percent),
            Column("draw_rate", "Draws", percent),
        ),
        shown=tree.assign(line=branches + tree["line"]),
    )


def _traps(findings: Findings) -> Iterator[Block]:
    data = findings.data
    if data.traps is None:
        yield LeftOut("Traps in the opening", setting="measure.trap_lines")
        return
    traps = opening_tree.traps(data, data.traps)
    if traps.empty:
        yield Lead("No opening trap was found: no natural move that was tried loses at once.")
        return
    first = traps.nlargest(1, "chance").iloc[0]
    safe = [it for it in data.traps["variant"].unique() if it not in set(traps["variant"])]
    yield Lead(
        f"The likeliest opening trap is in {first['variant']}: {first['trap']} looks natural, and "
        f"loses to {first['reply']}." + f" None was found in {some(safe, 10)}." * bool(safe)
    )
    shown = traps.groupby("variant", sort=False).head(MOST_TRAPS_SHOWN)
    yield Table(
        "traps",
        "Traps in the opening",
        "Moves that the agents like at first sight, and that lose at once where another move "
        "holds. “Falls in” is how often an agent that does not search would play that very line.",
        traps,
        (
            VARIANT,
            Column("trap", "The last move is the trap"),
            Column("reply", "It loses to"),
            Column("sure", "How sure"),
            Column("chance", "Falls in", percent),
        ),
        shown=shown.assign(
            sure=[
                "proven" if it["proven"] else f"expected score {rough_percent(it['score'])}"
                for it in shown.to_dict("records")
            ]
        ),
    )


def _lone_mates(findings: Findings) -> Iterator[Block]:
    table = findings.data.lone_mates
    if table is None:
        why = "It needs one king a side, and rules that `azrun solve --material` covers."
        yield LeftOut("Which lone pieces can mate", f"{why} A study asks with measure.proof.")
        return
    alike: dict[str, list[str]] = {}
    for name, own in table.groupby("variant", sort=False):
        winners = own.loc[own["share_won"] > USUALLY, "piece"].tolist()
        alike.setdefault(f"the {listed(winners, 'or')}" if winners else "", []).append(str(name))
    said = [
        f"In {some(names)}, "
        + (f"{pieces} usually wins" if pieces else "no single piece usually wins")
        for pieces, names in list(alike.items())[:3]
    ]
    yield Lead(
        f"{said[0]} with its king against a bare king. " + "".join(f"{it}. " for it in said[1:])
    )
    yield Table(
        "lone-mates",
        "King and one piece against a bare king",
        "Exact, from every position with that side to move, and without the move clock. A pawn "
        "may promote, and any way of winning counts.",
        table,
        (
            VARIANT,
            Column("piece", "Piece"),
            Column("share_won", "Positions won", percent),
            Column("longest_win", "Longest win, moves", whole),
        ),
        shown=table.assign(longest_win=pd.to_numeric(table["longest_win"])),
        folded=True,
    )
