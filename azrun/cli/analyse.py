"""`azrun analyse`: the report, for games from anywhere."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from azrun import shell
from azrun.console import console, plain, say

if TYPE_CHECKING:
    import pandas as pd

MOST_REASONS = 5
SAMPLE = 100_000
PLAIN_SECONDS = 10  # between lines of progress, where there is no terminal
DOUBTFUL = "unfinished-and-duplicate.csv"
UNFINISHED = ".azrun-unfinished"  # marks a report as ours until its page is there


def analyse(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE.pgn",
            help="Games in PGN, compressed or not; a folder; or - for standard input.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The report goes to DIR/report.")],
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A rule file that Variant tags may name. Repeatable."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|none",
            help="What to compare with. By default, the common ancestor if it has games.",
        ),
    ] = None,
    min_rating: Annotated[
        int | None, typer.Option(metavar="N", help="Of the two players' mean.")
    ] = None,
    max_rating: Annotated[int | None, typer.Option(metavar="N", help="The same.")] = None,
    time_control: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Such as bullet, blitz, rapid, classical or 180+2."),
    ] = None,
    split_by_rating: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The ratings at which a new group of games begins."),
    ] = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=0, help="The most games of a group. 0 keeps all.")
    ] = SAMPLE,
) -> None:
    """Report on PGN games from anywhere, grouped by their Variant tag."""
    import analysis
    import variants
    from analysis.pgn.games import doubtful
    from analysis.pgn.sources import find_sources
    from analysis.report.files import write_csv
    from variants.text import excerpt

    folder = out / "report"
    _check_out(out, folder)
    own = [variants.load(reference) for reference in rules or ()]
    clocks = [it for given in time_control or () for it in given.split(",")]
    try:
        splits = [int(it) for it in split_by_rating.split(",")] if split_by_rating else []
    except ValueError:
        raise analysis.AnalysisError(
            f'--split-by-rating takes ratings, as in 1400,1800, not "{split_by_rating}".'
        ) from None
    # A folder of games may hold the last report, with its copy of them.
    sources = [
        it
        for it in find_sources(files)
        if not it.path or it.path in files or folder.resolve() not in it.path.resolve().parents
    ]
    errors = console(stderr=True)
    with _progress(errors, sum(source.size for source in sources)) as advance:
        data = analysis.read_pgn(
            sources,
            rules=own,
            baseline=baseline,
            min_rating=min_rating,
            max_rating=max_rating,
            time_controls=clocks,
            split_by_rating=splits,
            sample=sample or None,
            advance=advance,
        )
    # The report is passed on, so its command has names and no paths.
    words = ["azrun", "analyse", *(it.name or "." for it in files), "--out", out.name or "."]
    words += [word for reference in rules or () for word in ("--rules", Path(reference).name)]
    options = {
        "--baseline": baseline,
        "--min-rating": min_rating,
        "--max-rating": max_rating,
        "--time-control": ",".join(clocks) or None,
        "--split-by-rating": split_by_rating,
        "--sample": None if sample == SAMPLE else sample,
    }
    words += [word for flag, it in options.items() if it is not None for word in (flag, str(it))]
    command = shell.join(excerpt(word, 1000) for word in words)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / UNFINISHED).touch()
    with errors.status("Writing the report"):
        page = analysis.write_report(replace(data, command=command), folder)
    listing, doubts = folder / "tables" / DOUBTFUL, doubtful(data.games)
    listing.unlink(missing_ok=True)
    if len(doubts):
        write_csv(doubts, listing)
    (folder / UNFINISHED).unlink()

    output = console()
    say(f"Games read: {len(data.games):,}\n", to=output)
    for sentence in analysis.answer(data):
        output.print(plain(sentence))
    for note in data.notes:
        output.print(plain(note, "yellow"))
    if len(doubts):
        say(f"They are listed in {listing}", "yellow", to=output)
    if data.skipped is not None:
        _show_skipped(data.skipped, folder)
    say(f"\nReport: {page.absolute()}", "bold", to=output)


def _check_out(out: Path, folder: Path) -> None:
    """Refuse a folder now, rather than after the games have been read."""
    from analysis import AnalysisError
    from analysis.report.writer import is_report
    from azrun.store.contents import check_no_links
    from azrun.store.manifest import FILE_NAME

    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise AnalysisError(f"{nearest} is a file. Give another --out.")
    if not os.access(nearest, os.W_OK):
        raise AnalysisError(f"{nearest} cannot be written to. Give another --out.")
    if (out / FILE_NAME).exists():
        raise AnalysisError(f"{out} is a study's folder. Give another --out.")
    is_ours = is_report(folder) or (folder / UNFINISHED).exists()
    if folder.exists() and any(folder.iterdir()) and not is_ours:
        raise AnalysisError(f"{folder} holds other files. Give another --out.")
    check_no_links(out, [folder.name])


@contextmanager
def _progress(to: Console, size: int) -> Iterator[Callable[[int], None]]:
    """A function that hears of bytes read. It draws a bar, or else writes a line now and then."""
    done, told = 0, time.monotonic()

    def tell(count: int) -> None:
        nonlocal done, told
        done += count
        if time.monotonic() - told >= PLAIN_SECONDS:
            told = time.monotonic()
            say(f"Replaying games: {f'{done / size:.0%}' if size else f'{done:,} bytes'}", to=to)

    if not to.is_terminal:
        yield tell
        return
    columns = TextColumn("Replaying games"), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=to, transient=True, refresh_per_second=2) as bar:
        yield partial(bar.advance, bar.add_task("", total=size or None))


def _show_skipped(skipped: "pd.DataFrame", folder: Path) -> None:
    say(
        f"\nGames skipped: {len(skipped):,}, listed in {folder / 'tables' / 'skipped.csv'}",
        "yellow",
    )
    first = skipped.drop_duplicates("reason").set_index("reason")
    for reason, count in Counter(skipped["reason"]).most_common(MOST_REASONS):
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        say(f"  {first['file'][reason]}, line {first['line'][reason]}{more}: {reason}", "yellow")
