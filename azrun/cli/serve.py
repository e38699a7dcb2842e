"""The command serve."""

from pathlib import Path
from typing import Annotated

import typer

from azrun.cli.progress import Display
from azrun.cli.studies import TrustHooks
from azrun.console import say


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="A study's folder, finished or still running."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default 8000, or any that is free."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. There is no password.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name under which browsers may reach it."),
    ] = None,
    trust_hooks: TrustHooks = False,
) -> None:
    """Play in the browser, see the agent think, watch it learn, and try a rule."""
    from azrun.web import server
    from azrun.web.app import create_app
    from azrun.web.guard import Hosts
    from azrun.web.library import Library
    from azrun.workers.warmup import compile_kernels

    library = Library(folder and folder.expanduser(), trust_hooks)
    with server.listen(host, port) as listener, Display() as display:
        compile_kernels(display)
        for notice in library.notices():
            say(notice)
        local = server.is_local(listener)
        if not local:
            say("Anyone who can reach this address can read the study and start searches.", "red")
        hosts = Hosts(frozenset([host, *(allow_host or [])]), any_address=not local)
        app = create_app(library, hosts, display)
        say(f"Open {server.url(listener)} in a browser. Ctrl-C stops the server.", "bold")
        server.run(app, listener)
