"""The command serve."""

from pathlib import Path
from typing import Annotated

import typer

from azrun.cli.progress import Display
from azrun.cli.studies import TrustHooks, Workers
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
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="For drafts and their studies. By default, ~/azrun-workspace."
        ),
    ] = None,
    allow_work: Annotated[
        bool,
        typer.Option("--allow-work", help="Open the workspace to other computers too."),
    ] = False,
    workers: Workers = None,
) -> None:
    """Design a variant in the browser, try it, play it, and watch its agents learn."""
    from azrun.studies.running import DEFAULT_FOLDER as RUNS
    from azrun.web import server
    from azrun.web.app import create_app
    from azrun.web.guard import Hosts
    from azrun.web.library import Library
    from azrun.web.shelf import Shelf
    from azrun.web.workspace.folder import OFF, SHELF, Workspace, open_default
    from azrun.workers.pool import count_workers

    library = Library(folder and folder.expanduser(), trust_hooks)
    with server.listen(host, port) as listener, Display() as display:
        local = server.is_local(listener)
        # Another name for loopback is how a proxy or a tunnel lets other computers in.
        private = local and not allow_host
        opened: Workspace | str = OFF
        roots = {}
        if private or allow_work:
            given = library.folder, count_workers(workers)
            opened = Workspace(workspace, *given) if workspace else open_default(*given)
            if isinstance(opened, Workspace):
                roots[SHELF] = opened.folder / "runs"
            else:
                say(opened)
            roots["runs"] = RUNS
        for notice in library.notices():
            say(notice)
        if not private:
            deeds = "read the studies, change the workspace" if roots else "read the study"
            say(f"Anyone who can reach this address can {deeds} and start searches.", "red")
        hosts = Hosts(frozenset([host, *(allow_host or [])]), any_address=not local)
        app = create_app(Shelf(library, roots), hosts, display, opened)
        with app.working():
            say(f"Open {server.url(listener)} in a browser. Ctrl-C stops the server.", "bold")
            server.run(app, listener)
