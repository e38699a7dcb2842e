"""Simulate studies with known draw rates, and print how the report's 95% intervals do.

python scripts/interval_coverage.py [STUDIES]
"""

import sys
from dataclasses import replace

from analysis.measures.calibration import Scenario, simulate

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
COLUMNS = {
    "level_coverage": "Rate: covered",
    "level_width": "width",
    "difference_coverage": "Difference: covered",
    "difference_width": "width",
    "power": "6 points found",
    "false_alarms": "False alarms",
    "detectable": "Detectable",
}


def main(studies: int) -> None:
    print("| World | Runs | " + " | ".join(COLUMNS.values()) + " |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for name, world in WORLDS.items():
        for runs in (2, 3, 5):
            result = simulate(replace(world, runs=runs), studies)
            if world.variants == 2:
                del result["false_alarms"]  # the only comparison is the planted one
            cells = " | ".join(f"{100 * result[c]:.1f}" if c in result else "" for c in COLUMNS)
            print(f"| {name} | {runs} | {cells} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
