"""The `azrun` command: its subcommands, and how it ends."""

import errno
import io
import os
import signal
import sys
from types import FrameType
from typing import Annotated

import typer

from azrun.cli import (
    analyse,
    bench,
    experiments,
    play,
    revisions,
    serve,
    solve,
    status,
    strength,
    studies,
    uci,
    variants,
)
from azrun.cli.usage import Command, Group
from azrun.console import complain

OUR_PACKAGES = ("analysis", "azrun", "variants")

app = typer.Typer(
    cls=Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("try", cls=Command)(revisions.try_rules)
app.command(cls=Command)(experiments.value)
app.command(cls=Command)(experiments.sweep)
app.command(cls=Command)(studies.study)
app.command(cls=Command)(studies.train)
app.command(cls=Command)(studies.evaluate)
app.command(cls=Command)(studies.report)
app.command(cls=Command)(status.status)
app.command(cls=Command)(analyse.analyse)
app.command(cls=Command)(solve.solve)
app.command(cls=Command)(play.play)
app.command(cls=Command)(serve.serve)
app.command(cls=Command)(uci.uci)
app.command(cls=Command)(strength.match)
app.command(cls=Command)(strength.rate)
app.command(cls=Command)(bench.bench)
app.add_typer(variants.app, name="variants")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        try:
            print(f"azrun {metadata.version('azrun')}")
        except metadata.PackageNotFoundError:
            print("azrun, not installed")
        raise typer.Exit


@app.callback()
def options(
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find out what a rule change does to chess. Start with: azrun study quick"""


class _Stopped(BaseException):
    """A signal arrived. Unlike KeyboardInterrupt, this passes through typer."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")

    received: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        raise _Stopped

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # by nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        # --debug may stand anywhere, since it is added to a command that has just failed.
        app([argument for argument in arguments if argument != "--debug"], prog_name="azrun")
    except (_Stopped, Exception) as error:
        for number in before:  # an impatient second Ctrl-C must not break into the message
            signal.signal(number, signal.SIG_IGN)
        if "--debug" in arguments:
            raise
        if received:  # on its way through a library, _Stopped may have become another error
            resumable = {"try", "value", "sweep", "study", "train", "evaluate"} & set(arguments[:1])
            complain("Stopped." + (" The same command goes on from here." if resumable else ""))
            sys.exit(128 + received[0])
        complain(f"Error: {_message(error)}")
        sys.exit(1)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _message(error: BaseException) -> str:
    if isinstance(error, OSError):
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = " Make room, and run the command again." if is_full else ""
        return f"{where}{error.strerror or error}.{advice}"
    if isinstance(error, MemoryError):
        return f"There is not enough memory. {error}".strip()
    if isinstance(error, RuntimeError) and "home directory" in str(error):  # from `expanduser`
        return "A path starts with ~, but no such home folder exists. Give the whole path."
    if isinstance(error, ValueError) and type(error).__module__.split(".")[0] in OUR_PACKAGES:
        return str(error)
    return f"{type(error).__name__}: {error}\nThis is a fault in azrun. --debug shows where."
