"""Matches, ratings and casual games leave the user's other files as they were."""

import io
import shutil

import pytest

import analysis

OLD_GAME = '[White "Zoë"]\n\n1. e4 e5 1-0'
RATE = ("connect-four", "--games=2", "--simulations=1", "--workers=1")


@pytest.fixture
def add_games(cli, monkeypatch):
    def add(path):
        monkeypatch.setattr("sys.stdin", io.StringIO("d4\n"))
        yield cli("play", "--side=both", "--pgn", path)
        yield cli("match", "random", "random", "--games=2", "--max-plies=6", "--pgn", path)

    return add


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "latin-1", "utf-16", "utf-16-be", "utf-16-le", "utf-32"]
)
def test_games_are_added_in_the_encoding_of_the_file(add_games, tmp_path, encoding):
    path = tmp_path / "games.txt"
    path.write_text(OLD_GAME, encoding)
    assert [code for code, *_ in add_games(path)] == [0, 0]
    assert analysis.read_pgn(path).games["plies"].tolist() == [2, 1, 6, 6]


@pytest.mark.parametrize(
    ("name", "content"), [("mine.toml", b"[pieces.pawn]\n"), ("games.pgn", b"\x1f\x8b\x08\0\0\0")]
)
def test_games_are_added_to_no_other_kind_of_file(add_games, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    for code, out, err in add_games(tmp_path / name):
        assert (code, out) == (1, "")
        assert "something other than games" in err
    assert (tmp_path / name).read_bytes() == content


def test_a_rating_replaces_only_a_rating(cli, agents, tmp_path):
    assert [cli("rate", agents, *RATE, "--out", tmp_path)[0] for _ in range(2)] == [0, 0]
    (tmp_path / "elo.csv").write_text("name,elo\n")
    code, _, err = cli("rate", agents, *RATE, "--out", tmp_path)
    assert code == 1
    assert "elo.csv is not from a rating" in err
    assert (tmp_path / "elo.csv").read_text() == "name,elo\n"


def test_a_rating_is_not_written_through_a_link(cli, agents, tmp_path):
    folder, outside = shutil.copytree(agents, tmp_path / "copy"), tmp_path / "thesis"
    outside.mkdir()
    (folder / "ratings").symlink_to(outside)
    assert "ratings is a link" in cli("rate", folder, *RATE)[2]
    assert not any(outside.iterdir())


@pytest.mark.parametrize(
    "name", ["rules/connect-four.toml", "agents/connect-four/run-1/weights-400.safetensors"]
)
def test_a_damaged_file_is_named_with_the_command_that_repairs_it(cli, agents, tmp_path, name):
    folder = shutil.copytree(agents, tmp_path / "copy")
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    code, _, err = cli("uci", folder, "connect-four")
    assert code == 1
    assert name in err
    assert err.endswith("again: azrun study\n")


def test_a_home_folder_that_does_not_exist(cli):
    assert "no such home folder" in cli("status", "~no-such-user/runs")[2]
