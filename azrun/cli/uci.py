"""The command uci."""

import io
import os
import sys
from typing import Annotated

import typer

from azrun.cli.progress import Display
from azrun.cli.studies import TrustHooks

AgentVariant = Annotated[
    str | None,
    typer.Argument(metavar="VARIANT", help="By default its only one, or latest revision."),
]
RunNumber = Annotated[int | None, typer.Option(metavar="N", help="By default, the first run.")]


def uci(
    folder: Annotated[
        str | None,
        typer.Argument(metavar="DIR", help="A study's folder. Without one, the shipped agents."),
    ] = None,
    variant: AgentVariant = None,
    run: RunNumber = None,
    checkpoint: Annotated[
        int | None, typer.Option(metavar="POSITIONS", help="By default, the latest weights.")
    ] = None,
    trust_hooks: TrustHooks = False,
) -> None:
    """Run a trained agent as a UCI engine, on standard input and output."""
    from azrun.store import shipped
    from azrun.uci.server import Server

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    place = shipped.FOLDER if folder is None else folder
    with Display() as display:
        server = Server(place, variant, run, checkpoint, trust_hooks, sys.stdout, display)
        if not server.serve(sys.stdin):
            os._exit(0)  # in the middle of compiling; what is finished stays in the cache
