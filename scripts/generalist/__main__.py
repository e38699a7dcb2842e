"""Train the generalist, by self-play under generated rule sets. Run again, it resumes.

python -m scripts.generalist runs/generalist --positions 34_000_000

With --go-on it starts from the package's generalist, and with --ship it replaces that.
"""

import argparse
import os
import random
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.choice import network_for
from azrun.networks.fast.carry import fitting, generalist
from azrun.networks.fast.carry.basis import Basis, basis_of
from azrun.networks.samples import Samples
from azrun.seeds import Key, seed_for
from azrun.settings import LearnerSettings, SelfPlaySettings, StudySettings
from azrun.store import shipped
from azrun.store.files import append_line, load_arrays, save_arrays, write_atomically
from azrun.training.replay import Replay
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import warm_up
from scripts.generalist import mixes
from scripts.generalist.learner import Learner
from variants import Variant

SETTINGS = StudySettings(
    self_play=SelfPlaySettings(simulations=24, considered_moves=10, td_lambda=0.93, max_plies=220),
    learner=LearnerSettings(batch=6000, reuse=1.5, window_share=1, window_limit=32_000),
)
POSITIONS = 4_000  # of each rule set, in a generation
LIFE = 16  # generations for which a rule set stays in play
STATE = "state.safetensors"


@dataclass
class Seat:
    """One of the rule sets in play."""

    variant: Variant
    basis: Basis
    replay: Replay


def play(variant: Variant, weights: Arrays, key: Key) -> Samples:
    network, parts, games = network_for(variant, SETTINGS), list[Samples](), range(20)
    while (left := POSITIONS - sum(map(len, parts))) > POSITIONS / 10:
        if parts:
            count = round(left * games.stop / max(POSITIONS - left, games.stop)) + 1
            games = range(games.stop, games.stop + count)
        parts.append(network.self_play(weights, key, games).samples)
    return Samples.concatenate(parts)


def seatings(families: list[str], first: int) -> Iterator[list[Seat]]:
    """For each generation. A few seats get new rule sets each time."""
    places = [it for it, n in mixes.FAMILIES.items() if it.__name__ in families for _ in range(n)]
    seats: dict[tuple[int, int], Seat] = {}
    for generation in range(first, 10**6):
        keys = [(place, (generation + 5 * place) // LIFE) for place in range(len(places))]
        for key in set(keys) - seats.keys():
            family = places[key[0]]
            variant = mixes.generate(family, seed_for(family.__name__, *key))
            seats[key] = Seat(
                variant, basis_of(variant, generalist.WIDTH), Replay(SETTINGS.learner)
            )
        seats = {key: seats[key] for key in keys}
        yield list(seats.values())


def begin(path: Path, goes_on: bool) -> None:
    """From the first chess agent; or from the package's generalist, with rule sets new to it."""
    if goes_on:
        arrays, played = generalist.unpacked(generalist.PATH)
    else:
        arrays, played = fitting.coefficients_of(shipped.rules(), shipped.runs()[0].weights()), 0
    save_arrays(path, arrays, {"generation": played // POSITIONS, "positions": played})


def train(folder: Path, total: int, rate: float, families: list[str], pool: Executor) -> None:
    """While the workers play one generation, this process learns from the one before."""
    arrays, done = load_arrays(path := folder / STATE)
    learner = Learner({name: it.copy() for name, it in arrays.items()})
    playing: list[tuple[Seat, Future[Samples]]] = []
    for seats in seatings(families, done["generation"]):
        if done["positions"] >= total:
            return
        played = [(seat, future.result()) for seat, future in playing]
        playing, done["generation"] = [], done["generation"] + 1
        for place, seat in enumerate(seats):
            weights = seat.basis.model.fold(*learner.project(seat.basis))
            key = ("generalist", done["generation"], place)
            playing.append((seat, pool.submit(play, seat.variant, weights, key)))
        if not played:
            continue

        batches, seed = [], seed_for("replay", done["generation"])
        for seat, samples in played:
            seat.replay.add(done["generation"], samples, len(seat.replay) + len(samples))
            drawn = seat.replay.draw(POSITIONS, seed).batches(SETTINGS.learner.batch)
            batches += [(seat.basis, it) for it in drawn]
        random.Random(seed).shuffle(batches)
        now = rate * min(1, 2 * (1 - done["positions"] / total))
        losses = [learner.step(*it, now, SETTINGS.learner.value_weight) for it in batches]
        done["positions"] += sum(len(samples) for _, samples in played)
        if done["generation"] % 4 == 0 or done["positions"] >= total:
            save_arrays(path, learner.arrays, done)
        append_line(folder / "log.jsonl", done | {"rate": now, "loss": np.mean(losses, 0).tolist()})


def main() -> None:
    names = [it.__name__ for it in mixes.FAMILIES]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--positions", type=int, required=True, help="of self-play, in all")
    parser.add_argument("--rate", type=float, default=1.4e-4)
    parser.add_argument("--families", nargs="+", choices=names, default=names)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--go-on", action="store_true", help="from the package's generalist")
    parser.add_argument("--ship", action="store_true", help="replace the package's generalist")
    given = parser.parse_args()

    from scripts.generalist import __main__ as importable  # so that the workers can find `play`

    warm_up()
    if not (state := given.folder / STATE).exists():
        begin(state, given.go_on)
    with WorkerPool(count_workers(given.workers)) as pool:
        importable.train(given.folder, given.positions, given.rate, given.families, pool)
    arrays, done = load_arrays(state)
    path = generalist.PATH if given.ship else given.folder / generalist.PATH.name
    write_atomically(path, generalist.packed(Learner(arrays).coefficients, done["positions"]))
    print(path)


if __name__ == "__main__":
    main()
