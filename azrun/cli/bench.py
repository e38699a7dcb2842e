"""The command bench."""

import dataclasses
import json
from typing import TYPE_CHECKING, Annotated

import typer

import azrun
from azrun.cli.progress import Display
from azrun.cli.strength import AsJson, Stockfish
from azrun.console import say

if TYPE_CHECKING:
    from azrun.benchmark.bench import Benchmark


def bench(
    as_json: AsJson = False,
    variant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name or a rule file. By default, classical."),
    ] = None,
    stockfish: Stockfish = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="To compare with one. By default, all cores.")
    ] = None,
    study: Annotated[
        str | None,
        typer.Option(metavar="PRESET|FILE", help="A longer study to measure the scaling on."),
    ] = None,
    resnet: Annotated[
        bool, typer.Option("--resnet", help="Time a 6 x 128 ResNet and its driver instead.")
    ] = False,
) -> None:
    """Time self-play beside Stockfish, its parts, and a study's scaling. Takes about a minute."""
    if resnet:
        if (stockfish, workers, study) != (None, None, None):
            raise azrun.StudyError("--resnet goes only with --variant and --json.")
        _bench_resnet(variant or "builtin:classical", as_json)
        return

    with Display() as display:
        result = azrun.bench(
            variant or "builtin:classical",
            stockfish=stockfish,
            workers=workers,
            study=study,
            listener=display,
        )
    if as_json:
        print(json.dumps(dataclasses.asdict(result), indent=2))
        return

    lines = {
        "Self-play": (
            f"{result.simulations_per_second:,.0f} simulations a second in {result.variant} "
            f"({_spread(result.simulations_by_round)}); "
            f"{result.positions_per_second:,.0f} positions"
        ),
        "Stockfish": "not found",
    }
    if result.ratio is not None:
        lines["Stockfish"] = (
            f"{result.stockfish_nodes_per_second:,.0f} nodes a second in its own benchmark "
            f"({_spread(result.stockfish_by_round)}); {result.stockfish}"
        )
        lines["Ratio"] = f"{result.ratio:.2f}"
    lines["Deep"] = f"{result.deep_nodes_per_second:,.0f} nodes a second in the deep search"
    if result.deep_ratio is not None:
        lines["Deep"] += f"; {result.deep_ratio:.2f} times Stockfish's"
    lines |= _parts(result)
    if scaling := result.scaling:
        lines["Scaling"] = (
            f"{scaling.speedup:.2f} times as fast on {scaling.workers} workers as on one "
            f"({scaling.seconds_on_all:.1f} s and {scaling.seconds_on_one:.1f} s); {scaling.study}"
        )
    if result.peak_memory_mb is not None:
        lines["Memory"] = (
            f"{result.peak_memory_mb:,.0f} MB at a worker's peak, training included; "
            f"{result.main_peak_memory_mb:,.0f} MB at the main process's"
        )
    lines |= {"Weights": result.network, "Processor": result.processor}
    for name, text in lines.items():
        say(f"{name:<11}{text}")


def _bench_resnet(variant: str, as_json: bool) -> None:
    from azrun.networks.resnet import speed
    from variants import load

    rules = load(variant)
    with Display() as display:
        speed.compile_once(rules, display)
        result = speed.measure(rules, seconds=3)
    if as_json:
        print(json.dumps(dataclasses.asdict(result), indent=2))
        return
    for name, text in result.lines().items():
        say(f"{name:<11}{text}")


def _parts(result: "Benchmark") -> dict[str, str]:
    perft = f"{result.perft_leaves_per_second:,.0f} leaves a second at depth {result.perft_depth}"
    if theirs := result.stockfish_perft_leaves_per_second:
        perft += f"; {result.perft_leaves_per_second / theirs:.2f} times Stockfish's"
    return {
        "Moves": f"{result.move_generations_per_second:,.0f} positions a second, with attack maps",
        "Perft": perft,
        "Network": (
            f"{result.network_evaluations_per_second:,.0f} positions a second for value and "
            f"policy; {result.network_values_per_second:,.0f} for the value alone"
        ),
        "Learner": f"{result.learner_positions_per_second:,.0f} positions a second",
    }


def _spread(rates: list[float]) -> str:
    return f"{min(rates):,.0f} to {max(rates):,.0f} over {len(rates)} rounds"
