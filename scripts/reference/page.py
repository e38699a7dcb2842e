"""A published page: prose, with a table below each `<!-- table: NAME -->`."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "study"
_TABLE = re.compile(r"^(<!-- table: (\S+) -->)\n(?:\n?(?:\|.*\n)+)?", re.MULTILINE)


def filled(page: Path, tables: Mapping[str, Callable[[Path], str]]) -> str:
    """Each of `tables` is made from the files in the page's folder."""
    text = page.read_text(encoding="utf-8")
    return _TABLE.sub(lambda found: f"{found[1]}\n\n{tables[found[2]](page.parent)}\n", text)
