"""Simulate studies with known results, and print how the report's 95% intervals do.

python scripts/interval_coverage.py [STUDIES] [--only runs|edges|stopping]
"""

import argparse
from dataclasses import replace

from analysis.calibration.intervals import Scenario, simulate, simulate_even, simulate_lengths
from analysis.calibration.stopping import Stopping, simulate_stopping

BASE = Scenario(runs=2)
WORLDS = {
    "independent runs": BASE,
    "paired runs": replace(BASE, paired=True, run_deviation=0.05, seed_deviation=0.1),
    "runs that scatter widely": replace(BASE, run_deviation=0.3),
    "runs that do not scatter": replace(BASE, run_deviation=0.0),
    "ten variants, 88% draws": replace(BASE, variants=10, draw_rate=0.88, planted=-0.06),
    "two variants": replace(BASE, variants=2),
    "one variant scatters 3 times as far": replace(BASE, planted_deviation=0.3),
    "paired, the seed's luck dominates": replace(
        BASE, paired=True, run_deviation=0.05, seed_deviation=0.3
    ),
}
# A variant's games, the share of wrong forecasts, and the share of decided games that are finished.
STOPPED = [
    (games, wrong, finished)
    for games in (3000, 180)
    for wrong, finished in ((0.01, 0.1), (0.01, 0.3), (0.03, 0.2), (0.1, 0.1), (0.1, 0.3))
]
COLUMNS = {
    "level_coverage": "Rate: covered",
    "level_width": "width",
    "difference_coverage": "Difference: covered",
    "difference_width": "width",
    "power": "6 points found",
    "false_alarms": "False alarms",
    "detectable": "Detectable",
}


def print_runs(studies: int) -> None:
    print("| World | Runs | " + " | ".join(COLUMNS.values()) + " |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for name, world in WORLDS.items():
        for runs in (2, 3, 5):
            result = simulate(replace(world, runs=runs), studies)
            if world.variants == 2:
                del result["false_alarms"]  # the only comparison is the planted one
            cells = " | ".join(f"{100 * result[c]:.1f}" if c in result else "" for c in COLUMNS)
            print(f"| {name} | {runs} | {cells} |", flush=True)


def print_edges(studies: int) -> None:
    print("| Runs | Games | Draws | Rate covered | Difference covered | False alarms |")
    print("|---" * 6 + "|")
    sizes = [(1, games, rate) for games in range(1, 11) for rate in (0.02, 0.3)]
    sizes += [(runs, 200, rate) for runs in (1, 2, 3) for rate in (0.001, 0.01, 0.99, 0.999)]
    keys = ("level_coverage", "difference_coverage", "false_alarms")
    for runs, games, rate in sizes:
        result = simulate(Scenario(runs, 3, games, rate, planted=0), studies)
        cells = " | ".join(f"{100 * result[key]:.1f}" for key in keys)
        print(f"| {runs} | {games} | {rate:.1%} | {cells} |", flush=True)
    print("\n| Games | Length covered | False alarms |\n|---|---|---|")
    for games in (2, 3, 5, 10, 11, 30):
        cells = " | ".join(f"{100 * it:.1f}" for it in simulate_lengths(games, studies).values())
        print(f"| {games} | {cells} |", flush=True)
    print("\n| Even variants, no baseline | Runs | Games | Any false edge |\n|---|---|---|---|")
    for variants, runs, games in ((1, 2, 200), (5, 1, 11), (5, 3, 200), (30, 2, 200), (300, 1, 50)):
        world = Scenario(runs, variants, games, run_deviation=0.1 * (runs > 1))
        print(
            f"| {variants} | {runs} | {games} | {100 * simulate_even(world, studies):.1f} |",
            flush=True,
        )


def print_stopping(studies: int) -> None:
    print(
        "| Games | Wrong | Finished | Measure | Bias | Covered | Variance | Naive bias | covered |"
    )
    print("|---" * 9 + "|")
    for seed, (games, wrong, finished) in enumerate(STOPPED):
        table = simulate_stopping(Stopping(wrong, finished, games), studies, seed)
        for key, row in (100 * table).iterrows():
            print(
                f"| {games:,} | {wrong:.0%} | {finished:.0%} | {key} | {row.bias:+.2f} ± "
                f"{row.error:.2f} | {row.coverage:.1f} | {row.cost / 100:.2f} | "
                f"{row.naive_bias:+.2f} | {row.naive_coverage:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", type=int, nargs="?", default=2000)
    parser.add_argument("--only", choices=("runs", "edges", "stopping"))
    options = parser.parse_args()
    for name, show in (("runs", print_runs), ("edges", print_edges), ("stopping", print_stopping)):
        if options.only in (None, name):
            show(options.studies)
            print()
