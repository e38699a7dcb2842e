"""Strength against CPU time at Connect Four, for each way of learning: docs/learners.md's figure.

python -m scripts.learners DIR docs/images/learners.svg

DIR keeps the networks and their scores, so a second call only draws.
"""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.ticker import NullLocator, PercentFormatter

import variants
from analysis.report.figures import COLOURS, GREY, panel, svg
from azrun.arrays import Arrays
from azrun.games.pairs import play_pairs
from azrun.networks.choice import network_for, network_of
from azrun.networks.interface import RecordedGame
from azrun.seeds import seed_for, seeds_for
from azrun.settings import StudySettings
from azrun.store.files import load_arrays, save_arrays
from azrun.studies import imitation
from azrun.studies.study_file import PRESETS, read_study_file
from azrun.training import loop
from azrun.training.generations import Generation, generations
from azrun.training.recorded import GameFile
from azrun.workers.scheduler import Steps, run_here

GAME = variants.load("connect-four")
KEY = (0, GAME.name, 1)  # that of a study's first run
SIMULATIONS, PAIRS, TEACHER_GAMES = 200, 50, 20_000
GROWTH = 4  # of the times at which networks are kept


def train(
    folder: Path, settings: StudySettings, positions: int, due: float, file: GameFile | None
) -> None:
    """`due` is when the first network is kept, in seconds."""
    network = network_for(GAME, settings)
    self_play = partial(file.self_play, network) if file else network.self_play
    now = loop.Snapshot.first(network.start(seed_for(*KEY, "weights")), settings)
    network.learn(now.agent.state, self_play(now.agent.weights, (), range(4)).samples, 1e-3)
    started = time.process_time()  # with the kernels loaded

    def keep(generation: Generation, _: loop.Summary) -> Steps[None]:
        nonlocal due
        if (spent := time.process_time() - started) >= due or generation.last:
            save_arrays(folder / f"{spent:07.1f}.safetensors", now.agent.weights)
        while due <= spent:
            due *= GROWTH
        yield from ()

    run_here(loop.train(network, now, generations(settings, 0, [positions]), KEY, keep, self_play))


def games_of(weights: Arrays) -> Iterator[RecordedGame]:
    network = network_of(GAME, weights)
    for number in range(TEACHER_GAMES):
        played = network.self_play(weights, ("teacher",), range(number, number + 1))
        assert played.last_game
        yield RecordedGame(*played.last_game, float(played.white_scores[0]))


def score(path: Path) -> float:
    """Against rollout MCTS."""
    if not (kept := path.with_suffix(".json")).exists():
        weights = load_arrays(path)[0]
        pairs = [seeds_for(("learners", pair), range(2)) for pair in range(PAIRS)]
        jobs = [partial(play_pairs, GAME, weights, "rollout", SIMULATIONS, it) for it in pairs]
        kept.write_text(json.dumps(np.mean(network_of(GAME, weights).together(jobs))))
    return float(json.loads(kept.read_text()))


def draw(curves: dict[str, dict[float, float]]) -> str:
    with panel(3.2) as axes:
        axes.axhline(0.5, color=GREY, linestyle=(0, (3, 3)), linewidth=1)
        for (name, curve), colour, marker in zip(curves.items(), COLOURS, "osD^v", strict=False):
            axes.plot(list(curve), list(curve.values()), label=name, color=colour, marker=marker)
        axes.set(xscale="log", xlabel="CPU time of training", ylabel="Score against rollout MCTS")
        axes.set_xticks([1, 10, 60, 600], ["1 s", "10 s", "1 min", "10 min"])
        axes.set_ylim(0, 1.03)
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.figure.legend(loc="outside lower center", ncols=3)
        return svg(axes)


def main(folder: Path, figure: Path) -> None:
    learners = {
        "Default": (StudySettings(), 2_500_000, 1),
        "From games": (imitation.for_games(imitation.SETTINGS, 0), 2_500_000, 1),
        "REINFORCE": (read_study_file("reinforce").settings, 7_000_000, 1),
        "ResNet": (read_study_file(PRESETS / "resnet" / "connect-four.toml").settings, 150_000, 4),
        "MuZero": (read_study_file("muzero").settings, 240_000, 30),
    }
    curves = {}
    for name, (settings, positions, first) in learners.items():
        if not (own := folder / name).exists():
            begun = folder / f"{name}.partial"  # so that a stopped run never passes for whole
            shutil.rmtree(begun, ignore_errors=True)
            begun.mkdir(parents=True)
            file = None
            if name == "From games":
                teacher = max((folder / "Default").glob("*.safetensors"))
                file = GameFile.write(begun, games_of(load_arrays(teacher)[0]))
            train(begun, settings, positions, first, file)
            begun.rename(own)
        curves[name] = {float(it.stem): score(it) for it in sorted(own.glob("*.safetensors"))}
        print(name, curves[name], flush=True)
    figure.write_text(draw(curves), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
