"""The section on piece values."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures.piece_values import FEWEST_GAMES
from analysis.report.blocks import VARIANT, Block, Column, Lead, LeftOut, Table
from analysis.report.figures import Painter
from analysis.wording import number, some
from variants.text import listed

MOST_TOLD = 5  # variants, in words


def values(findings: Findings, painter: Painter) -> Iterator[Block]:
    table = findings.piece_values
    need = (
        f"A piece needs {FEWEST_GAMES} games in which one side has more of it, and that must tell."
    )
    pieces = {name: findings.data.variants[name].rules.pieces for name in findings.names}
    if table.empty:
        has_kinds = any(len(it) > 1 for it in pieces.values())
        yield LeftOut("Piece values", need if has_kinds else "There is only one kind of piece.")
        return
    yield Lead(in_words(table, findings.data.baseline))
    order = table.groupby("piece")["value"].mean().sort_values().index
    rows: dict[str, dict[str, object]] = {}
    for row in table.to_dict("records"):
        cells = rows.setdefault(row["variant"], {"variant": row["variant"], "unit": row["unit"]})
        for end in ("", "_low", "_high"):
            cells[f"value_of_{row['piece']}{end}"] = row[f"value{end}"]
    for name, part in table[table["differs"]].groupby("variant"):
        rows[str(name)]["differs"] = ", ".join(part["piece"])
    unweighed = [name for name in pieces if name not in rows and len(pieces[name]) > 1]
    yield Table(
        "piece-values",
        "What each piece is worth",
        "How much having one more of a piece foretells the result, in the unit shown. Where the "
        "unit itself grows stronger, every other piece is worth fewer of it.",
        pd.DataFrame(rows.values()),
        (
            VARIANT,
            Column("unit", "Unit"),
            *(Column(f"value_of_{piece}", piece.capitalize(), number) for piece in order),
            Column("differs", "Really differs"),
        ),
        notes=[f"The games do not show them for {some(unweighed, 10)}. {need}"] * bool(unweighed),
    )


def in_words(table: pd.DataFrame, baseline: str | None) -> str:
    name = baseline if baseline in set(table["variant"]) else table["variant"].iloc[0]
    own = table[table["variant"] == name].sort_values("value")
    worth = listed(f"{it['piece']} {number(it['value'])}" for it in own.to_dict("records"))
    text = f"In {name}, with the {own['unit'].iloc[0]} as 1: {worth}."
    if table["difference"].isna().all():
        return text
    real = [
        f"in {variant}, "
        + listed(
            f"the {it['piece']} is worth {'more' if it['difference'] > 0 else 'less'} "
            f"({number(it['value'])})"
            for it in part.to_dict("records")
        )
        for variant, part in table[table["differs"]].groupby("variant", sort=False)
    ]
    if not real:
        return f"{text} No other rule set clearly changes them: the differences below may be luck."
    more = f"; and {len(real) - MOST_TOLD} more in the table" * (len(real) > MOST_TOLD)
    return (
        f"{text} What really differs: {'; '.join(real[:MOST_TOLD])}{more}. That may be because the "
        "unit itself has changed. Among so many figures, any other gap may be luck."
    )
