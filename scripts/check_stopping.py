"""Play games of chess whole and with stopping, from the same seeds, and compare.

python scripts/check_stopping.py [GAMES]
"""

import sys
import time

import pandas as pd

from analysis.measures.outcomes import rates
from azrun.measuring.plan import GAMES
from azrun.measuring.table import Setup
from azrun.seeds import seeds_for
from azrun.settings import OpeningSettings
from azrun.store import shipped

BATCH = 96  # as in a study. The two take turns, so that both meet the same machine


def main(games: int) -> None:
    options, opening = {"simulations": 64}, OpeningSettings(simulations=16)
    setup = Setup(shipped.rules(), shipped.runs()[0].weights(), opening, max_plies=512)
    list(GAMES.play(setup, options, [0]))
    rows: dict[float, list[object]] = {1.0: [], 0.25: []}
    seconds = dict.fromkeys(rows, 0.0)
    for start in range(0, games, BATCH):
        seeds = seeds_for(("stopping",), range(start, min(start + BATCH, games))).tolist()
        for share, played in rows.items():
            began = time.process_time()
            played += [
                it for (it,) in GAMES.play(setup._replace(finish_decided=share), options, seeds)
            ]
            seconds[share] += time.process_time() - began
    whole, stopped = map(pd.DataFrame, rows.values())
    for share, table in zip(rows, (whole, stopped), strict=True):
        found = rates(table)
        print(f"\nFinishing {share:.0%}: {1000 * seconds[share] / games:.1f} ms a game")
        print(found.assign(precision_a_second=1 / found["variance"] / seconds[share]))
    decided = stopped["forecast"].notna()
    wrong = (stopped["forecast"] != whole["white_score"])[decided].mean()
    print(f"\nDecided: {decided.mean():.1%}. Forecasts that were wrong: {wrong:.2%}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
