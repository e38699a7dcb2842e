"""A page that opens with one sentence and one picture, and the files beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.report.blocks import Figure, Table, data_address
from analysis.report.files import replacing, write_csv
from analysis.report.writer import GENERATOR, template

SURER = "For a surer answer, add games to these:"
MOST_TEXT_ROWS = 12


class Proposal(NamedTuple):
    path: str  # in the report's folder
    label: str
    text: str

    @property
    def address(self) -> str:
        return data_address("application/toml", self.text)


@dataclass(frozen=True)
class Brief:
    title: str
    answer: Sequence[str]
    figures: Sequence[Figure]  # the first stands beside the answer
    tables: Sequence[Table]
    files: Mapping[str, pd.DataFrame]  # by stem, the main one first
    method: dict[str, str]
    proposals: Sequence[Proposal] = ()
    notes: Sequence[str] = field(default_factory=list)
    scope: str = ""
    command: str = ""
    surer: str = ""  # the command that adds games

    def as_text(self) -> list[list[str]]:
        """The head of the first table, below its headings."""
        table = self.tables[0]
        rows = [
            [f"{it.text} ({it.interval})" if it.interval else it.text for it in row]
            for row in table.rows[:MOST_TEXT_ROWS]
        ]
        if (more := len(table.frame) - len(rows)) > 0:
            rows.append([f"({more:,} more)"] + [""] * (len(table.columns) - 1))
        return [[it.heading for it in table.columns], *rows]


def write(brief: Brief, folder: Path) -> Path:
    for stem, frame in brief.files.items():
        write_csv(frame, folder / f"{stem}.csv")
    texts = {f"figures/{it.name}.svg": it.svg for it in brief.figures}
    texts |= {it.path: it.text for it in brief.proposals}
    texts["index.html"] = template("brief.html").render(
        generator=GENERATOR, brief=brief, surer=SURER
    )
    for name, text in texts.items():
        with replacing(folder / name) as file:
            file.write(text)
    return folder / "index.html"
