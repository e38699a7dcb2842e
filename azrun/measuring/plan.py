"""Everything that a study measures of one agent."""

from pathlib import Path

from azrun.measuring.games import BestPlay, Breadth, Dealt, Games, SetOpenings, WonEndings
from azrun.measuring.lines import Distances, Lines, Sound
from azrun.measuring.matches import Gains, Health, Matches
from azrun.measuring.table import Measurement
from azrun.measuring.traps import Traps
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

GAMES, HEALTH, DEALT = Games(), Health(), Dealt()
# In the order of play. The games of the verdict come first.
TABLES = (
    *(GAMES, Lines(), Sound(), Distances(), Traps(), BestPlay(), WonEndings()),
    *(Breadth(), SetOpenings(), Matches(), Gains(), HEALTH),
)


def measurements(manifest: Manifest, run: Run, under: str | None = None) -> list[Measurement]:
    """`under` other rules than its own, only the run's last network plays, and without rivals."""
    variant, distinct = under or run.variant, dict[Path, Measurement]()
    for table in (DEALT,) if manifest.experiment else TABLES:
        for count, work, options, checkpoint in table.wanted(manifest, run):
            it = Measurement(table, run, variant, count, work, options, checkpoint or run.positions)
            is_possible = variant == run.variant or (
                it.checkpoint == run.positions and not it.rival and "earlier" not in options
            )
            if it.count and is_possible:
                distinct.setdefault(it.folder, it)
    return list(distinct.values())
