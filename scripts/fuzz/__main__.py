"""Fuzz the parsers, and play what they accept with Numba's bounds checks on.

    python -m scripts.fuzz --seconds 600 [--seed N]

The first run compiles the kernels with those checks. Each trial depends on its seed alone, and the
inputs of one that fails are kept. The exit code is 1 if any failed.
"""

import argparse
import faulthandler
import os
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path

STUCK_SECONDS = 300


def prove_that_bounds_are_checked() -> None:
    import numpy as np

    import variants
    from variants.kernel import records
    from variants.kernel.stepping import boxed, step

    variant = variants.load("builtin:classical")
    position, history = boxed(variant.start()), np.zeros(8, np.int64)
    moves = np.zeros(1, records.MOVES)
    try:
        step(boxed(variant.tables), position, 0, position, history[:0], 0, moves)
    except IndexError:
        return
    sys.exit("A write past the end of an array went unnoticed: bounds are not being checked.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    options = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba reads it as it is imported
    from scripts.fuzz.trials import Trial

    prove_that_bounds_are_checked()
    counts: Counter[str] = Counter()
    folder, end = Path(tempfile.mkdtemp(prefix="azrun-fuzz-")), None
    for seed in count(options.seed):
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        (folder / str(seed)).mkdir()
        trial = Trial(seed, folder / str(seed))
        try:
            trial.run()
            shutil.rmtree(trial.folder)
        except Exception:
            print(f"Seed {seed} failed, on the inputs in {trial.folder}", file=sys.stderr)
            traceback.print_exc(-2)
            counts["failures"] += 1
        counts.update(["trials", *trial.counts])
        end = end or time.process_time() + options.seconds  # the first trial may have compiled
        if time.process_time() >= end:
            break
    for name in sorted({"failures", *counts}):
        print(f"{counts[name]:>10,}  {name}")
    if counts["failures"]:
        sys.exit(1)
    folder.rmdir()


if __name__ == "__main__":
    main()
