"""Copy a study's final agents into the package.

azrun study shipped && python scripts/ship_agents.py runs/shipped
"""

import argparse
import shutil
from pathlib import Path

from azrun.store import shipped
from azrun.store.folder import open_study, rules_path
from azrun.store.manifest import FILE_NAME


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()

    study = open_study(folder, "refuse")
    finished = all(run.trained for run in study.runs)
    if len(study.variants) != 1 or not finished or folder == shipped.FOLDER:
        parser.error("give a finished study of one variant")
    weights = [run.weights_path(run.positions) for run in study.runs]
    shutil.rmtree(shipped.FOLDER, ignore_errors=True)
    for path in [folder / FILE_NAME, rules_path(folder, *study.variants), *weights]:
        target = shipped.FOLDER / path.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        print(shutil.copyfile(path, target))


if __name__ == "__main__":
    main()
