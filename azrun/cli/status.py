"""The command status."""

import time
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Group
from rich.live import Live

import azrun
from azrun import shell
from azrun.cli.studies import Folder
from azrun.console import console, duration, plain, table

if TYPE_CHECKING:
    from azrun.studies.status import RunStatus, Status

OPPONENTS = ("random", "greedy", "rollout")
HEADINGS = ("Run", "Stage", "Positions", "A second", "Games", *map(str.title, OPPONENTS), "Left")
REDRAW_SECONDS = 3
REPRINT_SECONDS = 30


def status(
    folder: Folder,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep showing it until the study stops.")
    ] = False,
) -> None:
    """Show how far a live or stopped study is."""
    out, now = console(), azrun.status(folder)
    if watch and out.is_interactive:
        with Live(_draw(now), console=out, auto_refresh=False) as live:
            while now.running:
                time.sleep(REDRAW_SECONDS)
                now = azrun.status(folder)
                live.update(_draw(now), refresh=True)
        return
    out.print(_draw(now))
    printed = time.monotonic()
    while watch and now.running:
        time.sleep(REDRAW_SECONDS)
        now = azrun.status(folder)
        if not now.running or time.monotonic() - printed >= REPRINT_SECONDS:
            out.print(_draw(now))
            printed = time.monotonic()


def _draw(now: "Status") -> Group:
    if now.running:
        state = "Running."
    elif all(run.stage == "done" for run in now.runs):
        state = (
            "Finished." if now.reported else "Finished playing. `azrun report` writes the report."
        )
    elif now.command.startswith("azrun train") and now.runs[0].stage in ("trained", "measuring"):
        state = "Trained. `azrun evaluate` measures the agent."
    else:
        state = f"Stopped. To go on, with the same --out: {shell.from_stored(now.command)}"
    return Group(
        table(HEADINGS, map(_row, now.runs), left=2),
        plain("Random to Rollout: the latest scores against them. Left: of this stage.", "dim"),
        *(plain(f"{run.name} failed: {run.failure}", "red") for run in now.runs if run.failure),
        plain(state, "bold"),
    )


def _row(run: "RunStatus") -> list[str]:
    scores = (run.scores.get(name) for name in OPPONENTS)
    return [
        run.name,
        run.stage,
        f"{run.positions:,}",
        "" if run.positions_a_second is None else f"{run.positions_a_second:,.0f}",
        f"{run.games}/{run.games_wanted}" if run.games_wanted else "",
        *("" if score is None else f"{score:.0%}" for score in scores),
        "" if run.seconds_left is None else duration(run.seconds_left),
    ]
