"""One tiny study on the real engine, and one `azrun serve` of it on loopback."""

import http.client
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import tomli_w

import azrun
import variants
from azrun.store.folder import rules_path, store_rules
from azrun.store.manifest import StoredRules, read_manifest, write_manifest
from tests.azrun.support.lab import TINY, InThisProcess
from variants import loader

ONLY_GAMES = {"simulations": 4, "games": 4, "max_plies": 80, "lines": 0, "sound_lines": 0}
ONLY_GAMES |= {"best_play_simulations": 0, "ending_games": 0}


class Study:
    def __init__(self, folder):
        self.file, self.folder = folder / "tiny.toml", folder / "study"

    def run(self, positions, listener=lambda event: None, report=True):
        training = TINY["training"] | {"positions": positions}
        changes = {"variants": ["gardner"], "training": training, "measure": ONLY_GAMES}
        self.file.write_text(tomli_w.dumps(TINY | changes))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("azrun.studies.running.WorkerPool", InThisProcess)
            if not report:
                patch.setattr("azrun.studies.running.write_report", lambda *_: None)
            azrun.study(self.file, out=self.folder, workers=1, listener=listener)


class Server:
    def __init__(self, port, pid, workspace):
        self.port, self.url = port, f"http://127.0.0.1:{port}/"
        self.pid, self.workspace = pid, workspace.resolve()

    def send(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        text = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, text, headers)
        return connection.getresponse()

    def change(self, route, **body):
        """As the page would. The status, and the answer."""
        with self.send(f"/api/workspace/{route}", body, Origin=self.url[:-1]) as response:
            return response.status, json.loads(response.read())

    def ask(self, route, **body):
        """The status, and the last line of JSON."""
        with self.send(f"/api/{route}", body or None) as response:
            return response.status, json.loads(response.read().splitlines()[-1])


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("played"))
    study.run(400)
    return study


@contextmanager
def serving(home, *arguments, **environment):
    """`azrun serve` with `home` for its current folder, and a workspace there."""
    command = [sys.executable, "-m", "tests.azrun.support.hasty", "serve", "--port", "0"]
    command += ["--workspace", "workspace", "--workers", "1", *map(str, arguments)]
    paths = [str(Path(azrun.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | environment | {"PYTHONPATH": os.pathsep.join(paths)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=home, env=environment, text=True, **pipes) as process:
        try:
            found = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stdout)
            server = Server(int(next(filter(None, found))[1]), process.pid, home / "workspace")
            yield server
        finally:
            process.terminate()
        server.complaints = process.stderr.read().strip()


@pytest.fixture(scope="session")
def server(study, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), study.folder) as server:
        yield server
    assert server.complaints == "Stopped."


@pytest.fixture
def trap(tmp_path):
    """A rule file with hooks that leave a mark if they are run. Then the test fails."""
    mark = tmp_path / "ran"
    source = f"open({str(mark)!r}, 'w').close()\n\ndef ending(position):\n    return None\n"
    (tmp_path / "trap.py").write_text(source)
    (tmp_path / "trap.toml").write_text('extends = "gardner"\nhooks = "trap.py"\n')
    yield tmp_path / "trap.toml"
    assert not mark.exists()


@pytest.fixture
def untrained(study, trap):
    """The study, while it also holds "trap" and "torpedo", neither of which has an agent."""
    before, added = read_manifest(study.folder), [loader.inspect(str(trap))]
    added.append(variants.load("builtin:torpedo"))
    for variant in added:
        store_rules(study.folder, variant)
    rules = before.rules | {it.name: StoredRules(digest=it.digest) for it in added}
    settings = before.settings.model_copy(update={"variants": list(rules)})
    write_manifest(study.folder, before.model_copy(update={"rules": rules, "settings": settings}))
    yield study
    write_manifest(study.folder, before)
    for variant in added:
        rules_path(study.folder, variant.name).unlink()
