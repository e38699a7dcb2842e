"""Agents with the budget of `quick` play Fairy-Stockfish, in twelve well-known variants.

python -m scripts.generalist.against_engine runs/twelve ENGINE

The engine must be built with large boards. Both sides play on time, so keep a core free.
"""

import argparse
from pathlib import Path
from statistics import fmean

import azrun
from azrun.store.manifest import read_manifest
from azrun.studies.study_file import read_study_file
from azrun.training.starts import parent_name
from scripts.generalist.judge import train
from variants import load

NAMES = (
    *("shogi", "horde", "crazyhouse", "three-check", "king-of-the-hill", "antichess"),
    *("capablanca", "atomic", "racing-kings", "los-alamos", "classical", "shatranj"),
)
MILLISECONDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=60)
    given = parser.parse_args()
    quick = read_study_file("quick").settings.training
    budget = quick.model_dump(include={"start", "positions", "scratch_positions"})
    train(given.folder, budget, [load(it) for it in NAMES], 1)

    scores, manifest = [], read_manifest(given.folder)
    players = [f"{it},movetime={MILLISECONDS}" for it in (given.folder, f"uci:{given.engine}")]
    for name in NAMES:
        match = azrun.play_match(*players, variant=name, games=given.games, workers=1)
        scores.append(match.score.estimate)
        print(
            f"{name}: {scores[-1]:.1%}, from {parent_name(manifest, name)}; "
            f"ms a move: {match.milliseconds_a_move}; forfeits: {match.forfeits}",
            flush=True,
        )
    print(f"Mean: {fmean(scores):.1%}")


if __name__ == "__main__":
    main()
