"""Measure every built-in variant, and publish the atlas. Run again, it resumes.

python -m scripts.atlas run runs/atlas try quick strong
python -m scripts.atlas publish runs/atlas try quick strong

Budgets that are not named stay as they were published. With none, only the pages are made again.
"""

import argparse
from pathlib import Path

from scripts.atlas import publishing, studies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=["run", "publish"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("budgets", nargs="*", help=", ".join(studies.BUDGETS))
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    if unknown := set(given.budgets) - set(studies.BUDGETS):
        parser.error(f"{min(unknown)} is none of {', '.join(studies.BUDGETS)}")

    for budget in given.budgets:
        if given.step == "run":
            studies.run(given.folder, budget, given.workers)
        else:
            publishing.replace_budget(budget, studies.figures(given.folder, budget))
    if given.step == "publish":
        publishing.write_pages()


if __name__ == "__main__":
    main()
