"""The files of docs/atlas, and the figures for the wheel. All follow from its CSV files."""

from pathlib import Path

import pandas as pd

from analysis.report.atlas import places
from analysis.report.experiments import page
from analysis.report.files import write_csv
from scripts.atlas import scorecard
from scripts.atlas.report import brief
from scripts.atlas.studies import BUDGETS
from scripts.reference.page import filled

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "atlas"
_DIGITS = 4


def read(stem: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / f"{stem}.csv")


def replace_budget(budget: str, tables: dict[str, pd.DataFrame]) -> None:
    for stem, new in tables.items():
        path = FOLDER / f"{stem}.csv"
        parts = dict(list(read(stem).groupby("budget"))) if path.exists() else {}
        parts[budget] = new.sort_values("variant", kind="stable").round(_DIGITS)
        parts[budget].insert(1, "budget", budget)
        write_csv(pd.concat(parts[it] for it in BUDGETS if it in parts), path)


def write_pages() -> None:
    summary, values = read("summary"), read("piece-values")
    write_csv(summary[places.COLUMNS], places.PATH)
    page.write(brief(summary, values), FOLDER)
    path = FOLDER / "scorecard.md"
    path.write_text(filled(path, scorecard.TABLES), encoding="utf-8")
