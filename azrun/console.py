"""Text for the terminal. What users wrote is shown as it is, never as markup or control codes."""

import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# With those that reverse the direction of the text after them, and bytes that are no text.
CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PIPE_WIDTH = 200


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else PIPE_WIDTH
    return Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(CONTROL_CODES.sub("?", text), style)


def say(text: str, style: str = "", *, to: Console | None = None) -> None:
    """Lines are left for the terminal to wrap, so that a path can be copied whole."""
    (to or console()).print(plain(text, style), soft_wrap=True)


def complain(text: str) -> None:
    say(text, "red", to=console(stderr=True))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> Table:
    """The first `left` columns hold words, and the others figures."""
    result = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        result.add_column(heading, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        result.add_row(*map(plain, row))
    return result


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
