import gzip
import io
import random
import zipfile

import pytest
from xopen import xopen

from analysis import AnalysisError, read_pgn

GAME = b'[Event "?"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n\n'


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_and_standard_input(tmp_path, monkeypatch, suffix):
    path, heard = tmp_path / f"[a]::b*.pgn.{suffix}", []
    for _ in range(2):  # lichess's files have many frames
        with xopen(path, "ab", threads=0) as file:
            file.write(GAME)
    assert len(read_pgn(path, advance=heard.append).games) == 2
    assert sum(heard) == path.stat().st_size
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read_pgn("-").games["file"].tolist() == ["standard input"] * 2


def test_a_zst_file_may_begin_with_a_frame_to_skip(tmp_path):
    with xopen(path := tmp_path / "games.pgn.zst", "wb", threads=0) as file:
        file.write(GAME.decode().encode("utf-16"))
    path.write_bytes(b"\x50\x2a\x4d\x18\x04\0\0\0size" + path.read_bytes())
    assert len(read_pgn(path).games) == 1


def test_folders_and_every_game_of_an_archive(tmp_path):
    (tmp_path / "2025").mkdir()
    (tmp_path / "2025" / "May.PGN").write_bytes(GAME)
    (tmp_path / "notes.txt").write_bytes(GAME)
    with zipfile.ZipFile(tmp_path / "old.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"a.pgn": GAME, "__MACOSX/._a.pgn": b"\0\5", "b.pgn": GAME}.items():
            archive.writestr(name, content)
    files = read_pgn(tmp_path).games["file"].tolist()
    assert files == ["2025/May.PGN", "old.zip/a.pgn", "old.zip/b.pgn"]


def test_a_download_that_broke_off_keeps_its_whole_games(tmp_path):
    chance = random.Random(0)
    games = (
        GAME.replace(b"e4", b"e4\n{%b}\n" % chance.randbytes(300).hex().encode())
        for _ in range(1000)
    )
    whole = gzip.compress(b"".join(games))
    (tmp_path / "a.pgn.gz").write_bytes(whole[: len(whole) * 9 // 10])
    data = read_pgn(tmp_path / "a.pgn.gz")
    assert 100 < len(data.games) < 1000
    assert set(data.games["plies"]) == {2}
    assert "cannot be unpacked" in data.skipped["reason"].item()


@pytest.mark.parametrize(
    ("name", "message"),
    [("", "holds no file"), ("a.zip", "no zip archive"), ("a.pgn.zst", "cannot be unpacked")],
)
def test_places_without_games(tmp_path, name, message):
    if name:
        (tmp_path / name).write_bytes(GAME)
    with pytest.raises(AnalysisError, match=message):
        read_pgn(tmp_path / name)
