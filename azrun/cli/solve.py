"""`azrun solve`: proofs, of a position or of some material."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from rich import progress as bars

from azrun.cli.analyse import PLAIN_SECONDS
from azrun.cli.variants import Reference, patience
from azrun.console import console, duration, say
from azrun.events import Event, Listener, Notice

if TYPE_CHECKING:
    from azrun.search.proof.prover import Proof
    from azrun.search.tablebase.endgames import Endgame
    from variants import Variant


def solve(
    variant: Reference,
    fen: Annotated[
        str | None, typer.Option("--fen", metavar="FEN", help="A position, in place of the start.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="How long to search at most. By default, 1.")
    ] = None,
    material: Annotated[
        str | None,
        typer.Option(metavar="KRvK", help="Work out every position of up to four men instead."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Prove who wins with best play, or what some material can force."""
    import variants
    from azrun.search import solving
    from azrun.search.proof.prover import Proof

    with patience():
        rules = variants.load(variant)
        rules.board(fen)
    with _progress() as listener:
        found = solving.solve(rules, fen=fen, minutes=minutes, material=material, listener=listener)
    if as_json:
        typer.echo(json.dumps({"variant": rules.name, **asdict(found)}, indent=2))
        return
    say(found.sentence, "bold")
    if found.fen:
        _show_line(rules, found.fen, found.line)
    for note in _proof_notes(found) if isinstance(found, Proof) else _endgame_notes(rules, found):
        say(note)


def _show_line(variant: Variant, fen: str, line: list[str]) -> None:
    from azrun.play.diagram import draw
    from variants.notation.pgn import by_turns, numbered

    output = console()
    output.print("", draw(variant.board(fen), output), "", sep="\n")
    say(fen, "dim")
    if line:
        say(" ".join(numbered(fen, by_turns(variant, fen, line))))


def _proof_notes(proof: Proof) -> Iterator[str]:
    yield f"Positions searched: {proof.nodes:,}"
    if proof.result is None:
        yield "More --minutes will look further."
    if proof.shuffled:
        yield "Give another start with --fen."


def _endgame_notes(variant: Variant, endgame: Endgame) -> Iterator[str]:
    from azrun.search.tablebase.endgames import percent

    if not endgame.positions:
        return
    drawn = round(1 - endgame.share_won - endgame.share_lost, 12)
    yield (
        f"Of {endgame.positions:,} positions with White to move, {percent(endgame.share_won)} are "
        f"won, {percent(drawn)} drawn and {percent(endgame.share_lost)} lost."
    )
    if clock := variant.rules.move_clock:
        warning = " It may spoil the longest wins." * endgame.beyond_clock
        yield f"The move clock of {clock} moves is left out.{warning}"


@contextmanager
def _progress() -> Iterator[Listener]:
    """A bar, or else a line now and then. If the work is stopped, it says how far that had got."""
    errors, latest = console(stderr=True), ""
    started = told = time.monotonic()
    columns = bars.BarColumn(20), bars.TimeElapsedColumn()
    status = bars.TextColumn("{task.description}", markup=False)
    bar = bars.Progress(*columns, status, console=errors, transient=True, refresh_per_second=2)
    task = bar.add_task("")

    def listen(event: Event) -> None:
        nonlocal latest, told
        if isinstance(event, Notice):
            say(event.text, to=errors)
            return
        latest = event.run
        if errors.is_interactive:
            bar.update(task, description=latest, completed=event.done, total=event.total)
            bar.start()
        elif time.monotonic() - told >= PLAIN_SECONDS:
            told, share = time.monotonic(), event.done / event.total
            say(f"{duration(told - started):>7} {share:4.0%}  {latest}", to=errors)

    try:
        yield listen
        latest = ""
    finally:
        if errors.is_interactive:
            bar.stop()
        if latest:
            say(latest, to=errors)
