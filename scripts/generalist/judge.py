"""What the best start is worth, on the rule sets that it has never seen. Run again, it resumes.

python -m scripts.generalist.judge runs/held-out
"""

import argparse
from pathlib import Path
from statistics import fmean

import tomli_w

import azrun
from azrun.games.pairs import play_pairs
from azrun.seeds import seeds_for
from azrun.store.agents import find_agent
from azrun.store.manifest import read_manifest
from azrun.training.starts import parent_name
from scripts.generalist.mixes import held_out
from variants import Variant

GAMES, SIMULATIONS = 200, 64
STARTS = {"scratch": 3_000_000, "best": 300_000}
UNMEASURED = {"games": 1, "lines": 0, "sound_lines": 0, "best_play_simulations": 0}


def train(
    folder: Path, training: dict[str, object], variants: list[Variant], workers: int | None
) -> None:
    """One run of each. Its study file is left beside the folder."""
    settings = {"training": training | {"runs": 1}, "measure": UNMEASURED, "health": {"games": 0}}
    folder.parent.mkdir(parents=True, exist_ok=True)
    (file := folder.with_suffix(".toml")).write_text(tomli_w.dumps(settings))
    azrun.study(file, out=folder, variants=variants, baseline="none", workers=workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for start, positions in STARTS.items():
        training = {"start": start, "positions": positions, "scratch_positions": 0}
        train(given.folder / start, training, held_out(), given.workers)

    scores, seeds = [], seeds_for(("held out",), range(GAMES))
    for variant in held_out():
        rival, ours = (find_agent(given.folder / it, variant.name).weights for it in STARTS)
        scores.append(play_pairs(variant, ours, rival, SIMULATIONS, seeds).mean())
        parent = parent_name(read_manifest(given.folder / "best"), variant.name)
        print(f"{variant.name}: {scores[-1]:.1%}, from {parent}", flush=True)
    print(f"Mean: {fmean(scores):.1%}")


if __name__ == "__main__":
    main()
