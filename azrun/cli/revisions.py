"""The command try."""

from pathlib import Path
from typing import Annotated

import typer

import azrun
from azrun.cli.progress import Display
from azrun.cli.studies import Baseline, Scheduler, Seed, StartFrom, Workers
from azrun.cli.summary import show
from azrun.console import complain


def try_rules(
    variant: Annotated[
        str, typer.Argument(metavar="FILE", help="A rule file, a name, or FILE.ini:SECTION.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder. By default, runs/try-NAME.")
    ] = None,
    minutes: Annotated[float, typer.Option(metavar="M", help="About how long to take.")] = 2,
    baseline: Baseline = None,
    seed: Seed = None,
    start_from: StartFrom = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """See what your rules do, in two minutes. Run it again after each edit, or to be surer."""
    with Display() as display:
        result = azrun.try_rules(
            variant,
            out=out,
            minutes=minutes,
            baseline=baseline,
            seed=seed,
            start_from=start_from,
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    show(result)
    if result.failed:
        complain("Some runs failed, and the report is without them. Run again to retry them.")
        raise typer.Exit(1)
