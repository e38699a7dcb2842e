"""Puts the report together, and writes its folder."""

import os
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import jinja2

from analysis.data import AnalysisError, StudyData
from analysis.findings import Findings
from analysis.report import agents, balance, opening, pieces, play, trust, viewer
from analysis.report.blocks import Block, Column, Figure, LeftOut, Section, Table, whole
from analysis.report.cards import card
from analysis.report.figures import Painter
from analysis.report.files import file_stems, replacing, write_csv, write_pgn
from variants.errors import FenError, IllegalMoveError

GENERATOR = '<meta name="generator" content="azrun report 1">'
_SECTIONS: dict[str, tuple[str, Callable[[Findings, Painter], Iterator[Block]]]] = {
    "balance": ("Balance", balance.balance),
    "holds": ("Does it hold?", balance.robustness),
    "new-rule": ("The new rule", play.new_rule),
    "openings": ("Openings", opening.opening),
    "play": ("How games go", play.play),
    "agents": ("The agents", agents.agents),
}
_MOST_SKIPPED_SHOWN = 50


def write_report(data: StudyData, folder: str | os.PathLike[str]) -> Path:
    """Writes index.html, summary.csv, games/, figures/ and tables/, and returns the page's path."""
    folder = Path(folder)
    findings = Findings(data)
    painter = Painter(findings.names, data.baseline)
    try:
        blocks = {name: list(build(findings, painter)) for name, (_, build) in _SECTIONS.items()}
        games = viewer.viewer_data(findings)
    except (FenError, IllegalMoveError) as error:
        raise AnalysisError(
            f"A stored game does not follow its variant's rules: {error}"
        ) from error
    everything = [block for section in blocks.values() for block in section]
    skipped = _skipped(data)

    written = {folder / "summary.csv"}
    write_csv(findings.summary, folder / "summary.csv")
    for block in [*everything, skipped]:
        if isinstance(block, Table):
            written.add(path := folder / "tables" / f"{block.name}.csv")
            write_csv(block.frame, path)
        elif isinstance(block, Figure):
            written.add(path := folder / "figures" / f"{block.name}.svg")
            with replacing(path) as file:
                file.write(block.svg)
    stems = file_stems(findings.names)
    for name, stem in stems.items():
        written.add(path := folder / "games" / f"{stem}.pgn")
        own = findings.whole_games[findings.whole_games["variant"] == name]
        write_pgn(data.variants[name], own, path)

    page = _template().render(
        generator=GENERATOR,
        data=data,
        scope=trust.scope(findings),
        cards=[card(findings, painter, name, stems[name]) for name in findings.names],
        checks=list(trust.checks(findings)),
        sections=[section for name in blocks if (section := _section(name, blocks[name]))],
        left_out=[block.what for block in everything if isinstance(block, LeftOut)],
        missing=[name for name in data.variants if name not in findings.names],
        method={**data.method, **trust.statistics(findings)},
        skipped=skipped,
        games=games,
        stopped=len(findings.games) - len(findings.whole_games),
        artwork=pieces.artwork(),
    )
    _remove_stale(folder, written)
    with replacing(folder / "index.html") as file:
        file.write(page)
    return folder / "index.html"


def is_report(folder: Path) -> bool:
    """Whether `folder` holds a page that `write_report` wrote."""
    try:
        with (folder / "index.html").open("rb") as file:
            return GENERATOR.removesuffix(' 1">').encode() in file.read(1000)
    except OSError:
        return False


def _remove_stale(folder: Path, written: set[Path]) -> None:
    """Removes what the page before this one linked to and this one does not, and nothing else."""
    if not is_report(folder):
        return
    earlier = (folder / "index.html").read_text(encoding="utf-8", errors="replace")
    for pattern in ("figures/*.svg", "tables/*.csv", "games/*.pgn"):
        for path in set(folder.glob(pattern)) - written:
            if f'href="{path.parent.name}/{quote(path.name)}"' in earlier:
                path.unlink()


def _template() -> jinja2.Template:
    def source(name: str) -> str:
        return (files("analysis.report") / "page" / name).read_text(encoding="utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("index.html", globals={"source": source})


def _section(name: str, blocks: list[Block]) -> Section | None:
    figures = [block for block in blocks if isinstance(block, Figure)]
    tables = [block for block in blocks if isinstance(block, Table)]
    return Section(name, _SECTIONS[name][0], figures, tables) if figures or tables else None


def _skipped(data: StudyData) -> Table | None:
    if data.skipped is None:
        return None
    more = f" The first {_MOST_SKIPPED_SHOWN} are shown." * (
        len(data.skipped) > _MOST_SKIPPED_SHOWN
    )
    return Table(
        "skipped",
        f"Skipped games: {len(data.skipped):,}",
        f"They count in no figure.{more}",
        data.skipped,
        (
            Column("file", "File"),
            Column("line", "Line", whole),
            Column("game", "Game"),
            Column("reason", "Reason"),
        ),
        shown=data.skipped.head(_MOST_SKIPPED_SHOWN),
    )
