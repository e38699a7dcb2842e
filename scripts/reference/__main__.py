"""Publish the reference study under docs/study, and fill in the tables of its page.

python -m scripts.reference [--study runs/paper]

Without a study, it only makes the tables and the figure again, from the published CSV files.
"""

import argparse
import shutil
from pathlib import Path

from scripts.reference.figure import draw_differences
from scripts.reference.page import FOLDER, filled
from scripts.reference.tables import SOURCES, TABLES, headline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--study", type=Path)
    if study := parser.parse_args().study:
        if not (study / "report" / "summary.csv").is_file():
            parser.error(f"{study} holds no report")
        # The page holds its own figures and tables.
        for name in ("index.html", *(f"{stem}.csv" for stem in SOURCES)):
            shutil.copyfile(study / "report" / name, FOLDER / name)
    (FOLDER / "draws.svg").write_text(draw_differences(headline(FOLDER)), encoding="utf-8")
    page = FOLDER / "README.md"
    page.write_text(filled(page, TABLES), encoding="utf-8")


if __name__ == "__main__":
    main()
