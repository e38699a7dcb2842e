"""The commands study, train, evaluate and report."""

from pathlib import Path
from typing import Annotated

import typer

import azrun
from azrun import shell
from azrun.cli.progress import Display
from azrun.cli.summary import show
from azrun.console import complain, say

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
Seed = Annotated[int | None, typer.Option(metavar="N", help="Gives other runs.")]
TrustHooks = Annotated[
    bool, typer.Option("--trust-hooks", help="Run the Python hooks that the folder's rules hold.")
]


def study(
    preset: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE",
            help="smoke, quick, paper, solved, shipped, gpu, alphazero, muzero, reinforce, "
            "or a study file.",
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
    show(result)
    if result.failed:
        complain("Some runs failed, and the report is without them. Run again to retry them.")
        raise typer.Exit(1)


def train(
    variant: Annotated[str, typer.Argument(metavar="VARIANT", help="A name or a rule file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder.")],
    more_games: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    minutes: Annotated[float, typer.Option(metavar="M", help="How long, in all.")] = 10,
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="PRESET|FILE",
            help="Train with its network and settings: gpu, muzero, reinforce...",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Another seed gives an independent agent.")
    ] = None,
    start_from: StartFrom = None,
    games: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.pgn...", help="Learn these games, in the place of self-play."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Train one agent. Run again, it resumes; with more minutes, it trains on."""
    if more_games and not games:
        raise typer.BadParameter(f"expected one variant, not also {more_games[0]}. Is it --games?")
    with Display() as display:
        weights = azrun.train(
            variant,
            out=out,
            minutes=minutes,
            preset=preset,
            seed=seed,
            start_from=start_from,
            games=[*(games or ()), *(more_games or ())],
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    status = azrun.status(out)
    (run,) = status.runs
    scores = ", ".join(f"{score:.0%} against {name}" for name, score in run.scores.items())
    say(f"Trained on {run.positions:,} positions." + (f" It scores {scores}." if scores else ""))
    if status.accuracy:
        say(status.accuracy)
    say(f"Weights: {weights}")
    say(f"To measure it: {shell.join(['azrun', 'evaluate', str(out)])}")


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
    say(f"Measured. For the report: {shell.join(['azrun', 'report', str(folder)])}")


def report(folder: Folder) -> None:
    """Write the report of the games that a folder holds."""
    with Display() as display:
        result = azrun.report(folder, listener=display)
    show(result)


def _split(given: str) -> list[str]:
    """Commas separate names, unless they are in the name of a file."""
    if "," in given and len(given) < 256 and Path(given).is_file():
        return [given]
    return [name.strip() for name in given.split(",") if name.strip()]
