"""The reference study's page: prose, with a table below each `<!-- table: NAME -->`."""

import re
from pathlib import Path

from scripts.reference.tables import TABLES

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "study"
_TABLE = re.compile(r"^(<!-- table: (\S+) -->)\n(?:\n?(?:\|.*\n)+)?", re.MULTILINE)


def filled(folder: Path) -> str:
    page = (folder / "README.md").read_text(encoding="utf-8")
    return _TABLE.sub(lambda found: f"{found[1]}\n\n{TABLES[found[2]](folder)}\n", page)
