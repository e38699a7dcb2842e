"""Puts the report together, and writes its folder."""

import os
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import jinja2

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.report import (
    agents,
    balance,
    new_rule,
    opening,
    overview,
    pieces,
    play,
    theory,
    trust,
    values,
    viewer,
)
from analysis.report.atlas import section as atlas
from analysis.report.blocks import (
    Block,
    Column,
    Figure,
    Lead,
    LeftOut,
    Section,
    Table,
    data_address,
    whole,
)
from analysis.report.figures import Painter
from analysis.report.files import (
    BEST_PLAY_FOLDER,
    csv_text,
    file_stems,
    game_suffixes,
    replacing,
    write_csv,
    write_games,
)
from analysis.verdict.conclusion import answer
from analysis.verdict.settling import step

GENERATOR = '<meta name="generator" content="azrun report 1">'
_SECTIONS: dict[str, tuple[str, Callable[[Findings, Painter], Iterator[Block]]]] = {
    "balance": ("Balance", balance.balance),
    "atlas": (atlas.TITLE, atlas.atlas),
    "holds": ("Does it hold?", balance.robustness),
    "new-rule": ("The new rule", new_rule.new_rule),
    "openings": ("Openings", opening.opening),
    "theory": ("Lines", theory.theory),
    "pieces": ("Piece values", values.values),
    "play": ("How games go", play.play),
    "agents": ("The agents", agents.agents),
}
_MOST_SKIPPED_SHOWN = 50


def write_report(data: StudyData, folder: str | os.PathLike[str]) -> Path:
    """Writes index.html, summary.csv, games/, figures/ and tables/, and returns the page's path."""
    folder = Path(folder)
    findings = Findings.of(data)
    painter, stems = Painter(findings.names, data.baseline), file_stems(findings.names)
    blocks = {name: list(build(findings, painter)) for name, (_, build) in _SECTIONS.items()}
    games = viewer.viewer_data(findings, stems)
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
    pgn_files: dict[str, list[str]] = {name: [] for name in stems}
    for place, table in (("games", findings.whole_games), (BEST_PLAY_FOLDER, data.best_play)):
        for name, stem in stems.items():
            own = None if table is None else table[table["variant"] == name]
            if own is not None and (len(own) or place == "games"):
                for suffix in game_suffixes(data.variants[name]):
                    pgn_files[name].append(f"{place}/{stem}{suffix}")
                    written.add(path := folder / pgn_files[name][-1])
                    write_games(data.variants[name], own, path)

    page = template("index.html").render(
        generator=GENERATOR,
        data=data,
        scope=trust.scope(findings),
        answer=answer(data),
        step=step(findings),
        ranking=overview.ranking(findings),
        long_turns=findings.has_long_turns,
        cards=overview.cards(findings),
        rules={name: overview.rules(findings, name) for name in findings.names},
        pgn_files=pgn_files,
        summary=data_address("text/csv", csv_text(findings.summary)),
        checks=list(trust.checks(findings)),
        sections=[section for name in blocks if (section := _section(name, blocks[name]))],
        left_out=[block for block in everything if isinstance(block, LeftOut)],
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
    """Removes what the page before this one named and this one does not, and nothing else."""
    if not is_report(folder):
        return
    earlier = (folder / "index.html").read_text(encoding="utf-8", errors="replace")
    games = [f"{place}/*.{it}" for place in ("games", BEST_PLAY_FOLDER) for it in ("pgn", "sgf")]
    for pattern in ("figures/*.svg", "tables/*.csv", *games):
        for path in set(folder.glob(pattern)) - written:
            name = path.relative_to(folder).as_posix()
            if f'data-file="{name}"' in earlier or f'href="{quote(name)}"' in earlier:
                path.unlink()


def template(page: str) -> jinja2.Template:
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
    return environment.get_template(page, globals={"source": source})


def _section(name: str, blocks: list[Block]) -> Section | None:
    figures = [block for block in blocks if isinstance(block, Figure)]
    tables = [block for block in blocks if isinstance(block, Table)]
    leads = [block for block in blocks if isinstance(block, Lead)]
    section = Section(name, _SECTIONS[name][0], leads, figures, tables)
    return section if leads or figures or tables else None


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
