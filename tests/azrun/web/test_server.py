import json
import os
import shutil
import socket

import numpy as np
import pytest

from azrun.errors import StudyError
from azrun.store import shipped
from azrun.store.manifest import read_manifest
from azrun.web import gains, requests, views
from azrun.web import server as serving
from azrun.web.guard import Hosts
from azrun.web.library import Library
from azrun.web.readers import Readers
from azrun.web.shelf import Shelf


def test_other_hosts_and_origins_are_refused(server):
    own = f"127.0.0.1:{server.port}"
    for headers, status in [
        ({}, 200),
        ({"Host": f"localhost:{server.port}"}, 200),
        ({"Origin": f"http://{own}"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert server.send("/", **headers).status == status, headers
        assert server.send("/api/rules", {"variant": "gardner"}, **headers).status == status


def test_a_wider_server_takes_addresses_and_the_names_it_was_given():
    hosts = Hosts(frozenset(["Lab.example"]), any_address=True)
    assert all(map(hosts.allow, ["192.0.2.7:8000", "lab.example", "[::1]:80"]))
    assert not hosts.allow("other.example")
    assert not Hosts().allow("192.0.2.7:8000")


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(StudyError, match="in use"):
        serving.listen("127.0.0.1", taken.getsockname()[1])


def test_only_the_report_is_served(server, study, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    link = study.folder / "report" / "link.txt"
    link.symlink_to(tmp_path / "private.txt")
    assert server.send("/report/summary.csv").read().startswith(b"variant,")
    for name in ["../manifest.toml", "%2e%2e/manifest.toml", "link.txt", tmp_path / "private.txt"]:
        assert server.send(f"/report/{name}").status == 404
    assert server.send("/report/%00").status == server.send("/static/../app.py").status == 404
    link.unlink()


def test_a_request_can_name_no_file_and_bring_no_python(server, study, trap):
    stored = (study.folder / "rules/gardner.toml").read_text()
    for toml, words, line in [
        (f"extends = 'gardner'\nhooks = '{trap.with_suffix('.py')}'", "Python is not run", 2),
        (f"\nextends = ['gardner', '{trap}']", "only built-in variants", 2),
        ("extends = 'Makefile'", 'no variant "Makefile"', 1),
        (stored, "not a plain rule file", None),
    ]:
        status, answer = server.ask("positions", variant="mine", toml=toml)
        assert (status, answer["line"]) == (400, line)
        assert words in answer["error"]
    assert "no variant" in server.ask("positions", variant=str(trap))[1]["error"]
    assert "cannot name" in server.ask("rules", variant="../x", toml="")[1]["error"]
    assert "no checkpoint" in server.ask("search", variant="gardner", checkpoint="../x")[1]["error"]


def test_stored_hooks_need_trust_and_can_only_be_replayed_without(server, untrained):
    _, (_, after) = server.ask("positions", variant="trap", moves=["a2a3"])
    assert (after["move"]["san"], after["legal"]) == ("a3", [])
    assert "--trust-hooks" in server.ask("search", variant="trap")[1]["error"]
    assert server.ask("search", variant="torpedo", simulations=4)[1]["simulations"] == 4
    assert "torpedo has no agent yet" in Library(untrained.folder).notices()[1]
    assert Library(untrained.folder, trust_hooks=True).entry("trap").refusal is None


def test_requests_are_capped_and_bad_ones_explained(server):
    assert server.send("/api/rules", b" " * (requests.MOST_BYTES + 1)).status == 413
    assert server.send("/api/rules", b"{").status == 400
    for body, words in [
        ({"simulations": 10**9}, "simulations"),
        ({"moves": ["a2a3"] * 2001}, "moves"),
        ({"moves": ["a2a5"]}, "not legal"),
        ({"fen": "8/8"}, "ranks"),
        ({"fen": "k4/1Q3/1K3/5/5 b"}, "over"),
    ]:
        status, answer = server.ask("search", variant="gardner", **body)
        assert status == 400
        assert words in answer["error"]
    assert requests.SearchRequest(variant="").seconds < 1
    assert requests.SearchRequest(variant="", simulations=100_000).seconds == requests.MOST_SECONDS


def test_a_long_search_blocks_no_other(server):
    with server.send("/api/search", {"variant": "shogi", "simulations": 100_000}) as long:
        first = json.loads(long.readline())
        assert server.ask("search", variant="gardner", simulations=8)[1]["simulations"] == 8
        assert first["simulations"] < json.loads(long.readline())["simulations"] < 100_000
        assert server.ask("library")[1]["trained"] == ["gardner"]
        assert long.readline()


def test_a_search_is_kept_for_the_same_weights_and_never_shared(study):
    variant, (last, earlier, *_), _ = Library(study.folder).entry("gardner")
    readers = Readers()
    with readers.lend(variant, last) as one, readers.lend(variant, last) as other:
        assert one is not other
    with readers.lend(variant, last) as again, readers.lend(variant, earlier) as weaker:
        assert again in (one, other)
        assert weaker not in (one, other)
    os.utime(last.stamp()[0])
    with readers.lend(variant, last) as anew:
        assert anew not in (one, other)


def test_every_shipped_agent_is_offered_and_their_folder_is_read_once(monkeypatch, tmp_path):
    library, runs = Library(None), shipped.runs()
    for _ in range(2):
        assert [it.run for it in library.entry("classical").checkpoints] == runs
        assert [it.key for it in library.entry("torpedo").checkpoints] == ["carried"]
        assert library.contents()["shipped"] == ["classical"]
        monkeypatch.setattr(shipped, "FOLDER", tmp_path / "gone")


def test_a_draft_can_start_from_a_built_in_variant(server):
    toml = server.send("/api/starter?parent=torpedo").read().decode()
    assert 'extends = "torpedo"' in toml
    assert server.ask("rules", variant="mine", toml=toml)[0] == 200
    assert server.send("/api/starter?parent=nothing").status == 400


@pytest.mark.parametrize(
    ("fen", "move", "row"),
    [
        ("7/7/7/7/pp1p3/PP1PP1p w", "P@c1", [0, 1, 2, 3, 4]),
        ("7/7/7/Pp5/PPp4/pPPp3 b", "P@a4", [3, 9, 15, 21]),
        ("7/7/7/7/PP3pp/pp2PPP w", "P@d1", [3, 4, 5, 6]),  # it does not go on in the next rank
    ],
)
def test_the_row_that_ends_a_game_is_marked(fen, move, row):
    ask = requests.PositionsRequest(variant="connect-four", fen=fen, moves=[move])
    before, after = views.positions(ask.entry(Shelf(Library(None))), ask)
    assert (before["row"], after["row"]) == ([], row)


def test_instinct_is_the_network_alone_and_search_finds_the_mate(server):
    def read(checkpoint, simulations, **position):
        asked = {"variant": "gardner", "checkpoint": checkpoint, "simulations": simulations}
        return server.ask("search", **asked, **position)[1]

    def instincts(reading):
        return {it["uci"]: it["instinct"] for it in reading["candidates"]}

    alone = read("run-1/400", 0)
    assert alone["candidates"][0]["instinct"] == max(instincts(alone).values())
    assert (alone["simulations"], sum(instincts(alone).values())) == (0, pytest.approx(1))
    assert instincts(alone) == instincts(read("run-1/400", 50)) != instincts(read("run-1/100", 0))
    for checkpoint in ("run-1/400", None):
        mate = read(checkpoint, 200, fen="4r/5/k4/5/K4 b")
        assert (mate["line"], mate["plies_to_end"]) == ("1... Re1#", 1)
        assert (mate["chances"], mate["candidates"][0]["white_score"]) == ([0, 0, 1], 0)


def test_a_folder_is_served_if_it_has_a_report_or_may_yet_become_a_study(study, tmp_path):
    assert "waits" in Library(tmp_path / "later").notices()[0]
    (tmp_path / "notes.txt").touch()
    with pytest.raises(StudyError, match="not a study's folder"):
        Library(tmp_path)
    shutil.copytree(study.folder / "report", tmp_path / "report")
    assert Library(tmp_path).contents()["report_is_current"]


def test_a_study_is_found_by_its_key_and_never_by_a_path(server, study):
    for key in (str(study.folder), f"workspace/../../../{study.folder.parent.name}/study"):
        assert "no study" in server.ask("rules", variant="gardner", study=key)[1]["error"]
    assert server.send("/studies/workspace/../index.html").status == 400


def test_a_run_is_scored_against_the_network_that_it_began_with(study, monkeypatch):
    played = []

    def play(variant, weights, start, *others):
        played.append((weights["rows"].tobytes(), start["rows"].tobytes()))
        return np.array([1, 0.5])

    monkeypatch.setattr(gains, "play_pairs", play)
    library, tally = Library(study.folder), gains.Gains()
    (run,) = read_manifest(study.folder).runs(study.folder)
    for _ in range(8):  # a checkpoint at a time
        points = tally.more(library, run.name)["points"]
    assert (points[0]["positions"], points[-1]["games"]) == (100, 200)
    assert points[-1]["score"].estimate == 0.75
    checkpoints, starts = map(set, zip(*played, strict=True))
    assert (len(checkpoints), len(starts), starts & checkpoints) == (len(points), 1, set())


def test_gatings_and_flipped_drops_are_told_apart(server):
    def captions(origin, target, **body):
        (position,) = server.ask("positions", **body)[1]
        rivals = [it for it in position["legal"] if (it["from"], it["to"]) == (origin, target)]
        return {it["uci"]: it["caption"] for it in rivals}

    assert captions(1, 18, variant="seirawan") == {
        "b1c3": "Nothing enters",
        "b1c3h": "Hawk on b1",
        "b1c3e": "Elephant on b1",
    }
    toml = 'extends = "dobutsu"\npieces.chick.drop_flipped = true\n'
    assert captions("C", 3, variant="mine", toml=toml, fen="l2/3/3/2L[C] w") == {
        "C@a2": "Chick",
        "+C@a2": "Hen",
    }
