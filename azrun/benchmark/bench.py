"""The speed of self-play and its parts, with Stockfish on the same machine as the yardstick."""

import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from azrun.arrays import Arrays
from azrun.benchmark import timings
from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.networks.choice import network_for
from azrun.networks.fast.speed import timed_play
from azrun.settings import StudySettings
from azrun.studies import planning
from azrun.studies.driver import drive
from azrun.studies.study_file import choose_variants, read_study_file
from azrun.uci.client import Engine, EngineError
from azrun.uci.names import is_chess
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import compile_kernels
from variants import Variant, load
from variants.text import counted

BENCHMARK_VERSION = 1
ROUNDS = 3
ROUND_SECONDS = 3.0
PART_SHARE = 1 / 3  # of a round, for each part
TRAINING_POSITIONS = 100_000
STOCKFISH_SECONDS = 120
RUNS = 2
MEASURED = {"simulations": 64, "games": 20, "lines": 20, "sound_lines": 2, "ending_games": 0}


@dataclass(frozen=True)
class Scaling:
    """One study, trained and measured twice. Starting the workers is not counted."""

    study: str
    workers: int
    seconds_on_one: float
    seconds_on_all: float
    speedup: float


@dataclass(frozen=True)
class Benchmark:
    """Rates are medians of the rounds. Stockfish's fields are None or empty without it."""

    version: int
    variant: str
    network: str  # how it was made
    simulations_per_second: float
    positions_per_second: float
    stockfish: str | None
    stockfish_nodes_per_second: float | None
    ratio: float | None  # simulations for each of Stockfish's nodes
    simulations_by_round: list[float]
    stockfish_by_round: list[float]
    peak_memory_mb: float | None  # of the worker that trained and played
    main_peak_memory_mb: float | None  # of this process, which holds the replay windows
    move_generations_per_second: float  # positions met in searches, with their attack maps
    perft_depth: int
    perft_leaves_per_second: float
    stockfish_perft_leaves_per_second: float | None  # only under the rules of chess
    network_values_per_second: float
    network_evaluations_per_second: float  # value and policy
    learner_positions_per_second: float
    scaling: Scaling | None  # None with one worker
    processor: str
    software: dict[str, str]
    deep_nodes_per_second: float
    deep_ratio: float | None  # for each of Stockfish's nodes


def bench(
    variant: str | os.PathLike[str] | Variant = "builtin:classical",
    *,
    stockfish: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    study: str | os.PathLike[str] | None = None,
    listener: Listener = ignore,
) -> Benchmark:
    """Run a small study, then time its network's self-play and `stockfish bench` in turns.

    Scaling is measured on that study, or on the preset or file `study`.
    """
    rules = variant if isinstance(variant, Variant) else load(variant)
    engine = _find_stockfish(stockfish)
    if engine is None:
        advice = "Install it (`apt install stockfish`), or give its path with --stockfish."
        listener(Notice(f"Stockfish was not found, so there is no ratio. {advice}", warning=True))
    workers, small = count_workers(workers), _small_study(rules)
    settings, scaled = small.settings, small if study is None else _named_study(study)
    network = network_for(rules, settings)
    compile_kernels(listener)

    name, nodes, simulations, positions, deep = None, [], [], [], []
    with WorkerPool(1) as worker:
        weights, on_one = _run(small, worker, 1, listener)
        for number in range(ROUNDS):
            listener(Notice(f"Timing round {number + 1} of {ROUNDS}."))
            if engine is not None:
                name, rate = _time_stockfish(engine)
                nodes.append(rate)
            key = ("bench", number)
            play = worker.submit(timed_play, network, weights, key, ROUND_SECONDS).result()
            simulations.append(float(round(play.simulations / play.seconds)))
            positions.append(float(round(len(play.samples) / play.seconds)))
            deep.append(
                worker.submit(
                    timings.deep_search, network, weights, PART_SHARE * ROUND_SECONDS
                ).result()
            )
        memory = worker.submit(timings.peak_memory_mb).result()

        listener(Notice("Timing move generation, the network and the learner."))
        seconds = PART_SHARE * ROUND_SECONDS
        parts = worker.submit(timings.search_parts, rules, weights, seconds).result()
        depth, leaves = worker.submit(timings.perft, rules, seconds / 4).result()
        their_leaves = _time_perft(engine, rules, depth) if engine and is_chess(rules) else None
        learned = worker.submit(timings.learner, network, weights, seconds).result()
        if scaled is not small and workers > 1:
            _, on_one = _run(scaled, worker, 1, listener)

    scaling = None
    if workers > 1:
        with WorkerPool(workers) as pool:
            _, on_all = _run(scaled, pool, workers, listener)
        times = (round(figure, 2) for figure in (on_one, on_all, on_one / on_all))
        scaling = Scaling(scaled.command, workers, *times)

    return Benchmark(
        version=BENCHMARK_VERSION,
        variant=rules.name,
        network=(
            f"{settings.network.width} units wide, trained just now from random weights on "
            f"{TRAINING_POSITIONS:,} positions of self-play at "
            f"{settings.self_play.simulations} simulations a move"
        ),
        simulations_per_second=median(simulations),
        positions_per_second=median(positions),
        stockfish=name,
        stockfish_nodes_per_second=median(nodes) if nodes else None,
        ratio=round(median(simulations) / median(nodes), 3) if nodes else None,
        simulations_by_round=simulations,
        stockfish_by_round=nodes,
        peak_memory_mb=memory,
        main_peak_memory_mb=timings.peak_memory_mb(),
        move_generations_per_second=parts.move_generation,
        perft_depth=depth,
        perft_leaves_per_second=leaves,
        stockfish_perft_leaves_per_second=their_leaves,
        network_values_per_second=parts.value,
        network_evaluations_per_second=parts.value_and_policy,
        learner_positions_per_second=learned,
        scaling=scaling,
        processor=_processor(),
        software=planning.software(),
        deep_nodes_per_second=median(deep),
        deep_ratio=round(median(deep) / median(nodes), 3) if nodes else None,
    )


def _small_study(rules: Variant) -> planning.Request:
    settings = StudySettings.model_validate(
        {
            "training": {"runs": RUNS, "positions": TRAINING_POSITIONS},
            "measure": MEASURED | {"best_play_simulations": 0},
            "health": {"games": 0},
        }
    )
    name = f"{RUNS} runs of {TRAINING_POSITIONS:,} positions and {MEASURED['games']} games"
    return planning.Request(settings, {rules.name: rules}, None, name)


def _named_study(preset: str | os.PathLike[str]) -> planning.Request:
    config = read_study_file(preset)
    return planning.Request(
        config.settings, *choose_variants(config, None, None), os.fspath(preset)
    )


def _run(
    request: planning.Request, pool: Executor, workers: int, listener: Listener
) -> tuple[Arrays, float]:
    """The first run's weights, and the seconds that training and measuring took."""
    listener(Notice(f"Timing a study on {counted(workers, 'worker')}: {request.command}."))
    network = network_for(next(iter(request.variants.values())), request.settings)
    for warming in [pool.submit(timings.warm_up, network) for _ in range(workers)]:
        warming.result()
    with tempfile.TemporaryDirectory(prefix="azrun-bench-") as folder:
        study = planning.plan(Path(folder), request, pool)
        started = time.perf_counter()
        for reason in drive(study, pool, workers, ignore, train=True, measure=True).values():
            raise StudyError(f"The study failed: {reason}")
        seconds = time.perf_counter() - started
        return study.runs[0].weights(), seconds


def _find_stockfish(given: str | os.PathLike[str] | None) -> str | None:
    if given is None:
        return shutil.which("stockfish") or shutil.which("/usr/games/stockfish")
    if (found := shutil.which(Path(given).expanduser().absolute()) or shutil.which(given)) is None:
        raise StudyError(f"{os.fspath(given)} is not a program that can be run.")
    return os.fspath(found)


def _time_stockfish(engine: str) -> tuple[str, float]:
    """Its name, and the nodes a second of its own benchmark, which uses one thread."""
    try:
        done = subprocess.run(
            [engine, "bench"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=STOCKFISH_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise StudyError(f"`{engine} bench` did not end in {STOCKFISH_SECONDS} seconds.") from None
    rate = re.search(r"Nodes/second\s*:\s*([1-9]\d*)", done.stderr + done.stdout)
    if rate is None:
        raise StudyError(f"`{engine} bench` printed no nodes a second. Is it Stockfish?")
    return done.stdout.partition("\n")[0].partition(" by ")[0].strip(), float(rate[1])


def _time_perft(program: str, rules: Variant, depth: int) -> float | None:
    try:
        with Engine([program], STOCKFISH_SECONDS) as engine:
            engine.send(f"position fen {rules.start_fen}")
            engine.perft(1)
            started = time.perf_counter()
            leaves = sum(engine.perft(depth).values())
            return float(round(leaves / (time.perf_counter() - started)))
    except EngineError:  # a script that runs only the benchmark
        return None


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    return model[1] if model else platform.processor() or platform.machine()
