"""The section on how the games go."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures.endings import endings
from analysis.measures.outcomes import estimate
from analysis.measures.swings import LEAD, LOSING
from analysis.report.blocks import VARIANT, Block, Column, Figure, LeftOut, Table, precise, whole
from analysis.report.figures import Painter
from analysis.statistics.estimates import columns
from analysis.statistics.scales import Scale
from analysis.wording import cause_words, number, percent, ply_words


def play(findings: Findings, painter: Painter) -> Iterator[Block]:
    table = endings(findings.data, findings.games, findings.outcomes.counts)
    for name, title, rows, reading in (
        ("draws", "Draws by cause", table[table["result"] == "draw"], "are drawn"),
        ("wins", "Wins by cause", table[table["result"] == "win"], "are won"),
    ):
        if len(rows):
            shares = rows.pivot(index="variant", columns="termination", values="share")
            shares = shares[shares.sum().sort_values(ascending=False, kind="stable").index]
            if name == "draws" or shares.shape[1] > 1:
                yield Figure(
                    f"{name}-by-cause",
                    title,
                    f"The whole bar is the share of all games that {reading}, split by the rule "
                    "that ended them.",
                    painter.shares(shares.rename(columns=cause_words), "Share of all games"),
                )
    finished = findings.whole_games[["variant", "plies", "weight", "white_score"]].dropna()
    if len(finished):
        yield Figure(
            "length",
            "Length",
            "Half of the finished games fall in the box, and nine in ten along the line. The "
            f"mark within is the median. {ply_words(findings.has_long_turns)}",
            painter.boxes(finished, "plies", "Plies"),
        )
    yield from _character(findings)
    yield _endings(table)


def _endings(table: pd.DataFrame) -> Table:
    return Table(
        "endings",
        "Endings by cause and length",
        "Short draws by repetition often say more about the players than about the rules.",
        table,
        (
            VARIANT,
            Column("result", "Result"),
            Column("termination", "Cause"),
            Column("games", "Games", whole),
            Column("share", "Share", percent),
            Column("median_plies", "Median plies", whole),
        ),
        shown=table.assign(termination=table["termination"].map(cause_words)),
        folded=True,
    )


def _character(findings: Findings) -> Iterator[Block]:
    data, games, swings = findings.data, findings.games, findings.swings
    legal = pd.concat(it.branching for it in findings.replayed.values()).reindex(games.index)
    measures = {
        "plies": findings.outcomes.length,
        "branching": estimate(data, games, legal, Scale.COUNT, least=1),
        "lead_changes": estimate(data, games, swings["lead_changes"], Scale.COUNT),
        "comebacks": estimate(data, games, swings["comeback"], Scale.RATE),
    }
    rows = []
    for name in findings.names:
        part = findings.games_of[name]
        row: dict[str, object] = {"variant": name}
        for key, estimates in measures.items():
            row |= columns(key, estimates.level(name))
        row["shortest_white_win"] = part.loc[part["white_score"] > 0.5, "plies"].min()
        row["shortest_black_win"] = part.loc[part["white_score"] < 0.5, "plies"].min()
        rows.append(row)
    reading = "Branching is the number of legal moves in a position."
    if swings["lead_changes"].notna().any():
        reading += (
            f" A side leads when the agents expect it to score {LEAD:.0%}. A comeback is a win "
            f"from {LOSING:.0%} or less, as a share of wins."
        )
    else:
        yield LeftOut("Lead changes and comebacks", "They need the players' view of each position.")
    yield Table(
        "character",
        "Character",
        reading,
        pd.DataFrame(rows),
        (
            VARIANT,
            Column("plies", "Mean plies", number),
            Column("branching", "Branching", number),
            Column("lead_changes", "Lead changes a game", precise),
            Column("comebacks", "Comebacks", percent),
            Column("shortest_white_win", "Shortest White win, plies", whole),
            Column("shortest_black_win", "Shortest Black win", whole),
        ),
    )
