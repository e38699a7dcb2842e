"""Each command that plays a stored ResNet explains the wait for its kernels."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from azrun.cli.main import main
from azrun.networks.fast.network import FastNetwork
from azrun.networks.resnet import speed
from azrun.networks.resnet.network import ResNetwork


@pytest.fixture
def cold(monkeypatch, tmp_path):
    """The shipped agents pass for ResNets whose kernels are missing. Lists what is compiled."""
    compiled = []
    monkeypatch.setattr("azrun.web.workspace.folder.DEFAULT_FOLDER", tmp_path / "workspace")
    monkeypatch.setattr(FastNetwork, "compile", ResNetwork.compile)
    monkeypatch.setattr(speed, "is_compiled", lambda: bool(compiled))
    monkeypatch.setattr(speed, "warm_up", lambda variant: compiled.append(variant.name))
    return compiled


@pytest.mark.parametrize(
    ("command", "typed", "output"),
    [
        ("play", "quit\n", r"classical.*"),
        ("serve --port 0", "", r"No study.*"),
        ("uci", "isready\nisready\n", r"readyok\nreadyok\n"),
        ("match shipped,nodes=1 random --games 2 --max-plies 6 --json", "", r"\{.*\}\n"),
    ],
)
def test_the_notice_comes_once_on_standard_error(cold, monkeypatch, capsys, command, typed, output):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    monkeypatch.setattr("azrun.web.server.run", lambda app, listener: None)
    monkeypatch.setattr("azrun.arena.matches.WorkerPool", ThreadPoolExecutor)
    with pytest.raises(SystemExit) as stopped:
        main(command.split())
    out, err = capsys.readouterr()
    assert (stopped.value.code, cold) == (0, ["classical"])
    assert err.count("Compiling the ResNet's search") == 1
    assert re.fullmatch(output, out, re.DOTALL)
