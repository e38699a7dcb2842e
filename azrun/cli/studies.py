"""The commands study, train, evaluate and report."""

import math
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import azrun
from azrun.cli.progress import Display
from azrun.console import complain, console, plain, say, table

if TYPE_CHECKING:
    from azrun.studies.running import Report

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A study's folder.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes. By default, one for each core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use the workers of this Dask cluster: tcp://HOST:PORT."),
]
StartFrom = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="DIR", help="Start from this folder's agents; or shipped, or generalist."
    ),
]
Baseline = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|none", help="What to compare with. By default, the common ancestor."
    ),
]
TrustHooks = Annotated[
    bool, typer.Option("--trust-hooks", help="Run the Python hooks that the folder's rules hold.")
]


def study(
    preset: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE",
            help="smoke, quick, paper, solved, shipped, gpu, alphazero, or a study file.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder. By default, runs/PRESET.")
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Names and rule files, in place of the preset's."),
    ] = None,
    baseline: Baseline = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="In place of the preset's.")] = None,
    scratch: Annotated[
        bool, typer.Option("--scratch", help="Start every run from random weights.")
    ] = False,
    start_from: StartFrom = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Runs of each variant, in place of the preset's."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Train an agent for each rule set, measure them, and report. Run again, it resumes."""
    names = None if variants is None else [name for given in variants for name in _split(given)]
    with Display() as display:
        result = azrun.study(
            preset,
            out=out,
            variants=names,
            baseline=baseline,
            seed=seed,
            scratch=scratch,
            start_from=start_from,
            runs=runs,
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    _show(result)
    if result.failed:
        complain("Some runs failed, and the report is without them. Run again to retry them.")
        raise typer.Exit(1)


def train(
    variant: Annotated[str, typer.Argument(metavar="VARIANT", help="A name or a rule file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder.")],
    minutes: Annotated[float, typer.Option(metavar="M", help="How long, in all.")] = 10,
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="PRESET|FILE", help="Train with its network and settings, such as gpu."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Another seed gives an independent agent.")
    ] = None,
    start_from: StartFrom = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Train one agent. Run again, it resumes; with more minutes, it trains on."""
    with Display() as display:
        weights = azrun.train(
            variant,
            out=out,
            minutes=minutes,
            preset=preset,
            seed=seed,
            start_from=start_from,
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    (run,) = azrun.status(out).runs
    scores = ", ".join(f"{score:.0%} against {name}" for name, score in run.scores.items())
    say(f"Trained on {run.positions:,} positions." + (f" It scores {scores}." if scores else ""))
    say(f"Weights: {weights}")
    say(f"To measure it: {shlex.join(['azrun', 'evaluate', str(out)])}")


def evaluate(
    folder: Folder,
    workers: Workers = None,
    scheduler: Scheduler = None,
    trust_hooks: TrustHooks = False,
) -> None:
    """Play the measured games of a folder's trained agents."""
    with Display() as display:
        azrun.evaluate(
            folder, workers=workers, scheduler=scheduler, trust_hooks=trust_hooks, listener=display
        )
    say(f"Measured. For the report: {shlex.join(['azrun', 'report', str(folder)])}")


def report(folder: Folder) -> None:
    """Write the report of the games that a folder holds."""
    with Display() as display:
        result = azrun.report(folder, listener=display)
    _show(result)


def _split(given: str) -> list[str]:
    """Commas separate names, unless they are in the name of a file."""
    if "," in given and len(given) < 256 and Path(given).is_file():
        return [given]
    return [name.strip() for name in given.split(",") if name.strip()]


def _show(result: "Report") -> None:
    rows = result.summary[result.summary["headline"]].to_dict("records")
    columns: dict[str, list[str]] = {
        "Variant": [str(row["variant"]) for row in rows],
        "Games": [f"{row['games']:,}" for row in rows],
        "Draws, %": [_interval(row, "draw_rate") for row in rows],
        "Difference": [_interval(row, "draw_difference", "+") for row in rows],
        "White's score, %": [_interval(row, "white_score") for row in rows],
        "Cut off": [f"{row['cut_off']:,}" if row["cut_off"] else "" for row in rows],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    out = console()
    out.print()
    out.print(table(list(columns), zip(*columns.values(), strict=True)))
    out.print(f"At {rows[0]['simulations']:,} simulations a move, with 95% intervals.", style="dim")
    for sentence in result.verdicts.values():
        out.print(plain(f"\n{sentence}"), soft_wrap=not out.is_terminal)
    if result.notes:
        out.print(plain("\n".join(["", *result.notes]), "yellow"), soft_wrap=True)
    say(f"\nReport: {result.path.absolute()}", "bold", to=out)


def _interval(row: dict[Any, Any], column: str, sign: str = "") -> str:
    value, low, high = (100 * row[column + end] for end in ("", "_low", "_high"))
    if math.isnan(value) or (sign and value == low == high == 0):
        return ""
    if math.isnan(low):
        return f"{value:{sign}.1f}"
    return f"{value:{sign}.1f} ({low:{sign}.0f} to {high:{sign}.0f})"
