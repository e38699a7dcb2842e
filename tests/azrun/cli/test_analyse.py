import csv
import errno
import os
from pathlib import Path

from typer import Typer
from typer.testing import CliRunner

from analysis import AnalysisError
from azrun.cli.analyse import analyse

GAMES = """1. e4 e5 1/2-1/2

[Variant "mine"]
1. e3 a6 2. e5 1-0
[Variant "mine"]
1. e5 *
"""


def test_analyse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text('extends = "builtin:torpedo"\n')
    Path("games.pgn").write_text(GAMES)
    app = Typer()
    app.command()(analyse)
    result = CliRunner().invoke(app, ["games.pgn", "--out", "out", "--rules", "mine.toml"])
    assert result.exit_code == 0
    assert "Games read: 2" in result.output
    assert "games.pgn, line 5: Ply 1" in result.output
    assert "Lead changes and comebacks" in Path("out/report/index.html").read_text("utf-8")

    Path("other/report").mkdir(parents=True)
    Path("other/report/index.html").write_text("mine")
    result = CliRunner().invoke(app, ["games.pgn", "--out", "other"])
    assert isinstance(result.exception, AnalysisError)
    assert Path("other/report/index.html").read_text() == "mine"


def test_users_text_stays_text_and_a_broken_off_report_is_taken_up(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = os.fsdecode(b"=caf\xe9.pgn")  # not UTF-8, as from an old archive
    tag = "</script><b>\x1b[2J\u202e$x$"
    Path(name).write_text(
        f'[White "{tag}"]\n1. e4 1-0\n[White "{tag}"]\n1. e4 1-0\n1. d4 *\n'
        f'[White "{tag}"]\n[Variant "{tag}"]\n1. e4 1-0\n',
        encoding="utf-8",
    )
    app = Typer()
    app.command()(analyse)

    def full_disk(data, folder):
        (folder / "summary.csv").touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("analysis.write_report", full_disk)
        assert isinstance(CliRunner().invoke(app, [name, "--out", "out"]).exception, OSError)
    result = CliRunner().invoke(app, [name, "--out", "out"], catch_exceptions=False)

    written = [path.read_text("utf-8") for path in Path("out").rglob("*.*")]
    assert not any("\x1b" in text or "\u202e" in text for text in (result.output, *written))
    page = Path("out/report/index.html").read_text("utf-8")
    assert "&lt;/script&gt;&lt;b&gt;" in page
    assert "</script><b>" not in page
    with Path("out/report/tables/unfinished-and-duplicate.csv").open(encoding="utf-8") as file:
        rows = [(it["file"], it["line"], it["kind"], it["same_as"]) for it in csv.DictReader(file)]
    assert rows == [
        ("'=caf .pgn", "5", "unfinished", ""),
        ("'=caf .pgn", "3", "duplicate", "'=caf .pgn, line 1"),
    ]


def test_a_folder_split_by_rating_leaves_no_path_in_the_report(tmp_path, cli):
    (folder := tmp_path / "private").mkdir()
    (folder / "games.pgn").write_text(
        "".join(
            f'[WhiteElo "{elo}"]\n[BlackElo "{elo}"]\n[TimeControl "{clock}"]\n1. {move} 1-0\n'
            for elo, clock, move in [
                (900, 300, "e4"),
                (2000, 300, "e4"),
                (900, 60, "e4"),
                (900, 300, "e5"),
            ]
        )
    )
    (folder / "report" / "games").mkdir(parents=True)
    (folder / "report" / "games" / "old.pgn").write_text((folder / "games.pgn").read_text())
    (folder / "report" / ".azrun-unfinished").touch()
    options = ["--time-control", "blitz,rapid", "--split-by-rating", "1500", "--out", folder]
    code, out, _ = cli("analyse", folder, *options)
    assert code == 0 and "Games read: 2" in out
    written = [it.read_text("utf-8") for it in (folder / "report").rglob("*.*")]
    assert not any(tmp_path.name in text for text in written)
    assert "classical (rated 1500 and up)" in (folder / "report" / "summary.csv").read_text()
