"""The commands value and sweep."""

from pathlib import Path
from typing import Annotated

import typer

import azrun
from azrun.cli.progress import Display
from azrun.cli.studies import Scheduler, Seed, StartFrom, Workers
from azrun.cli.summary import show

Rules = Annotated[
    str, typer.Argument(metavar="VARIANT", help="A rule file, a name, or FILE.ini:SECTION.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder. By default, one in runs/.")
]
Minutes = Annotated[
    float, typer.Option(metavar="M", help="About how long, in all. Raise it to add games.")
]


def value(
    variant: Rules,
    piece: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=BETZA]",
            help="Its own, or a new one such as archbishop=BN. By default, all in the start.",
        ),
    ] = None,
    armies: Annotated[
        bool, typer.Option("--armies", help="Find which army is stronger, the first move aside.")
    ] = False,
    out: Out = None,
    minutes: Minutes = 10,
    seed: Seed = None,
    start_from: StartFrom = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Find what pieces and armies are worth, in pawns. Run again, it resumes."""
    with Display() as display:
        result = azrun.value(
            variant,
            pieces=[it for given in piece or () for it in given.split(",")],
            armies=armies,
            out=out,
            minutes=minutes,
            seed=seed,
            start_from=start_from,
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    show(result)


def sweep(
    variant: Rules,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=A,B",
            help="A key with its values or a range: checks.count=2..6, start.white.pawn=28..40:2.",
        ),
    ] = None,
    starts: Annotated[
        str | None,
        typer.Option(metavar="FILE|all", help="A file of FENs or back ranks, or every shuffle."),
    ] = None,
    want: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GOAL", help="fair, decisive, short or varied. Proposes three rule files."
        ),
    ] = None,
    out: Out = None,
    minutes: Minutes = 5,
    seed: Seed = None,
    start_from: StartFrom = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the fair value of a setting, or the best of many setups. Run again, it resumes."""
    with Display() as display:
        result = azrun.sweep(
            variant,
            settings=settings or (),
            starts=starts,
            want=want or (),
            out=out,
            minutes=minutes,
            seed=seed,
            start_from=start_from,
            workers=workers,
            scheduler=scheduler,
            listener=display,
        )
    show(result)
