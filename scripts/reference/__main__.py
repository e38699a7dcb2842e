"""Publish the reference study under docs/study, and fill in the tables of its page.

python -m scripts.reference [--study runs/paper] [--from-scratch runs/paper-from-scratch]

Without options, it only makes the tables and the figure again, from the published CSV files.
"""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from scripts.reference.figure import draw_differences
from scripts.reference.page import FOLDER, filled
from scripts.reference.tables import SCRATCH, TABLES, headline


def publish(report: Path, target: Path, names: Sequence[str | Path]) -> None:
    for part in ("tables", "figures"):
        shutil.rmtree(target / part, ignore_errors=True)
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(report / name, target / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--study", type=Path)
    parser.add_argument("--from-scratch", type=Path)
    options = parser.parse_args()
    for folder in filter(None, (options.study, options.from_scratch)):
        if not (folder / "report" / "summary.csv").is_file():
            parser.error(f"{folder} holds no report")

    if options.study:
        report = options.study / "report"
        parts = [*report.glob("tables/*.csv"), *report.glob("figures/*.svg")]
        publish(
            report, FOLDER, ["index.html", "summary.csv", *(it.relative_to(report) for it in parts)]
        )
    if options.from_scratch:
        names = ["summary.csv", "tables/new-rule.csv"]
        publish(options.from_scratch / "report", FOLDER / SCRATCH, names)
    (FOLDER / "draws.svg").write_text(draw_differences(headline(FOLDER)), encoding="utf-8")
    page = FOLDER / "README.md"
    page.write_text(filled(page, TABLES), encoding="utf-8")


if __name__ == "__main__":
    main()
