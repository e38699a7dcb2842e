"""`azrun sweep`."""

import pandas as pd
import pytest

import azrun
from analysis.report.experiments.sweep import brief
from azrun.errors import StudyError
from azrun.events import Progress
from azrun.measuring import dealt
from azrun.networks.choice import network_for
from azrun.settings import StudySettings
from azrun.store.manifest import read_manifest
from azrun.studies import sizing
from azrun.studies.experiments import conductor, keys
from azrun.studies.experiments.entries import entries_of
from azrun.studies.experiments.sweeping import AtRandom
from variants import VariantError, load

PAWNS = "start.white.pawn"
ASKED = {"settings": {PAWNS: [0, 3, 5, 10]}, "want": "fair,varied", "start_from": "generalist"}


def entries(variant, *settings, starts=None):
    return entries_of(load(variant), keys.read_settings(settings), starts)


def sweep(out, **changes):
    return azrun.sweep("gardner", out=out, **{"workers": 1} | ASKED | changes)


def games_in(folder):
    files = sorted(folder.glob("agents/**/*.parquet"))
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    """Only the shared sweep draws its pictures."""
    monkeypatch.setattr("analysis.report.experiments.charts.svg", lambda _: "")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("k=1..3,7", [1, 2, 3, 7]),
        (" k = 10–30:10, ", [10, 20, 30]),
        ("k=0.5..1.5:0.5", [0.5, 1.0, 1.5]),
        ("k=True,false,true", [True, False]),
        ("k=draw,mated-side-scores-0.25", ["draw", "mated-side-scores-0.25"]),
        ('k=["a","b"],[],"rank 1, file a"', [["a", "b"], [], "rank 1, file a"]),
        ("k={white=1,black=2},3", [{"white": 1, "black": 2}, 3]),
    ],
)
def test_values_are_read(text, values):
    assert [it.value for it in keys.read_settings([text])[0]] == values


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to sweep"),
        ({"settings": "move_clock"}, "write a key and its values"),
        ({"settings": "move_clok=1,2"}, 'Did you mean "move_clock"'),
        ({"settings": "checks.count=0..3"}, "--set checks.count=0: .* from 1 to 99"),
        ({"settings": "goal.count=1,2"}, '^--set goal.count=1: goal: "region" is missing'),
        ({"settings": "move_clock=9..1"}, "a range goes up"),
        ({"settings": "files=7,8"}, "--set files=7: start"),
        ({"settings": "extends=horde,atomic"}, "no rule"),
        ({"settings": ["castling=true", "castling.white=false"]}, "the same thing"),
        ({"settings": "start.white.pwn=1..3"}, 'Did you mean "pawn"'),
        ({"settings": "start.white.pawn=99"}, "from 0 to 40"),
        ({"settings": "move_clock=1..500"}, "500 combinations .* roughly 2 hours"),
        ({"settings": "first_move=white,black", "starts": "all"}, "Keep one"),
        ({"settings": "move_clock=1,2", "want": "fare"}, "no goal"),
        ({"settings": "move_clock=1,2", "minutes": 0}, "Minutes"),
        ({"settings": "move_clock=1,2", "start_from": "nowhere"}, "no folder"),
        ({"starts": "nothing.txt"}, "no such file"),
    ],
)
def test_a_bad_question_is_refused_before_any_work(tmp_path, options, message):
    with pytest.raises((StudyError, VariantError), match=message):
        azrun.sweep("classical", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_starts_are_read_as_people_write_them(tmp_path):
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKB1R w KQkq - 0 1"
    text = f"# mine\r\nbbqnnrkr\r\n\r\nKRRQNNBB  # no long castling\r\n“{fen}”\r\n1.e4\r\n1.e4"
    (path := tmp_path / "starts.txt").write_text(text, encoding="utf-16")
    assert [it.fen for it in entries("classical", starts=path)[0]] == [
        "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1",
        "krrqnnbb/pppppppp/8/8/8/8/PPPPPPPP/KRRQNNBB w Kk - 0 1",
        fen,
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
    ]
    (path := tmp_path / "starts.csv").write_text(
        "Mine, new\nstart;Back rank\n0;BBQNNRKR\n1;BBQNNRKK\n"
    )
    with pytest.raises(StudyError, match=r"line 4: .*BBQNNRKK.*has the pieces RNBQKBNR"):
        entries("classical", starts=path)


def test_all_shuffles_are_listed_once_or_refused_with_their_cost():
    shuffled = load("chess960")
    fens = [shuffled.fens.format(it) for it in shuffled.shuffler.every()]
    assert len(fens) == len(set(fens)) == 960
    assert {shuffled.board(seed=it).fen() for it in range(20)} <= set(fens)
    with pytest.raises(StudyError, match=r"about [78]\d,000 candidates.* hours"):
        entries("capablanca", starts="all")


def test_the_number_of_a_piece_changes_at_the_front():
    found, _ = entries("horde", f"{PAWNS}=30,36,38")
    assert [it.candidate.start.split("/")[3:5] for it in found] == [
        ["8", "1PPPPPP1"],
        ["1PP2PP1", "PPPPPPPP"],
        ["1PPPPPP1", "PPPPPPPP"],
    ]


@pytest.mark.parametrize(
    ("setting", "hosts"),
    [
        ("checks.count=2..4", 1),
        ("move_clock=10,50", 1),
        ("move_clock=0,50", 2),
        ("draws=white-wins,black-wins", 2),
        ("pieces.knight.moves=N,NQ", 2),
    ],
)
def test_agents_are_shared_only_where_that_is_sound(setting, hosts):
    assert len(entries("gardner", setting)[1]) == hosts


def test_pieces_without_letters_do_not_keep_agents_apart():
    assert len(entries("minishogi", "first_move=white,black")[1]) == 1


def test_self_play_begins_at_the_deals_however_it_is_cut():
    variant = load("gardner")
    settings = StudySettings(self_play={"random_plies": 0, "max_plies": 6}, network={"width": 64})
    network = network_for(variant, settings)
    mate_in_one, quiet = "k4/5/1K3/5/4R w - - 0 1", variant.start_fen
    dealer = AtRandom([dealt.Deal([], variant.rules, it) for it in (mate_in_one, quiet)])
    weights = network.start(0).weights
    whole, *parts = (
        dealt.self_play(network, dealer, weights, (), it).plies.tolist()
        for it in (range(24), range(7), range(7, 24))
    )
    assert whole == parts[0] + parts[1]
    assert {dealer((), item).fen for item, plies in enumerate(whole) if plies == 1} == {mate_in_one}


def test_a_sweep_finds_the_curve_from_games_of_each_candidate(done):
    table = pd.read_csv(done.path.with_name("sweep.csv"))
    assert table.columns[:5].tolist() == ["rank", "start", PAWNS, "games", "white_score"]
    scores = table.set_index(PAWNS)["white_score"]
    assert scores[0] < 0.4 and scores[10] > 0.6
    assert (table["choices"] > 1).all() and table["games"].nunique() > 1
    fair = pd.read_csv(done.path.with_name("fair.csv"))
    assert fair.columns[:4].tolist() == ["key", "value", "value_low", "value_high"]
    assert fair["key"].tolist() == [PAWNS] and 0 < fair["value"][0] < 10

    games = games_in(done.path.parents[1])
    screened = games[games["variant"] == "gardner-mix"]["start_fen"].value_counts()
    assert screened.to_dict() == table.set_index("start")["games"].to_dict()


def test_proposals_are_rule_files_measured_by_agents_of_their_own(done):
    table, games = pd.read_csv(done.path.with_name("proposals.csv")), games_in(done.path.parents[1])
    assert len(done.proposals) == 3
    for path, row in zip(done.proposals, table.to_dict("records"), strict=True):
        proposed = load(path)
        own = games[games["variant"] == proposed.name]
        assert own["start_fen"].tolist() == [proposed.start_fen] * row["games"]
        assert proposed.start_fen == row["start"]
    assert set(table["start"]) == set(done.summary["start"][:3])


def page_of(scores, winners):
    """For the values 1, 2 and so on of a key, from 400 games each."""
    values, games = range(1, len(scores) + 1), pd.RangeIndex(400 * len(scores))
    candidates = pd.DataFrame(
        {
            "start": "",
            "label": f"k={k}",
            "values": {"k": k},
            "proof": "Won." * abs(it),
            "winner": it,
        }
        for k, it in zip(values, winners, strict=True)
    )
    results = [float(game < 400 * score) for score in scores for game in range(400)]
    columns = {"candidate": games // 400, "run": games % 4, "white_score": results}
    return brief(candidates, pd.DataFrame(columns).assign(plies=9, choices=None), [], {}, None)


def test_the_page_warns_where_the_agents_miss_a_forced_win():
    assert (
        "With k=3 the winning side scores only 70%" in page_of([1, 0.5, 0.3], [1, 0, -1]).notes[-1]
    )
    assert page_of([1, 0.5], [1, 0]).notes == ["With k=1: Won."]


def test_a_value_that_favours_a_side_is_not_among_those_that_may_be_fair():
    assert "may be fair where k is 1 or 3," in page_of([0.5, 0.8, 0.5], [0, 0, 0]).answer[0]


def test_a_stopped_sweep_ends_as_an_unbroken_one(done, tmp_path):
    def stop(event):
        if isinstance(event, Progress) and len([*tmp_path.glob("agents/**/*.parquet")]) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(tmp_path, listener=stop)
    assert "Some games are missing" in azrun.report(tmp_path).notes[-1]
    next(tmp_path.glob("agents/**/*.parquet")).write_bytes(b"damaged")
    pd.testing.assert_frame_equal(sweep(tmp_path, workers=3).summary, done.summary)


def test_other_commands_and_questions_leave_the_folder_alone(done):
    out = done.path.parents[1]
    with pytest.raises(StudyError, match="another question"):
        sweep(out, want="short")
    for refused in (azrun.evaluate, azrun.results, lambda it: azrun.study("smoke", out=it)):
        with pytest.raises(StudyError, match="holds the work of `azrun sweep gardner"):
            refused(out)


def test_a_forced_win_ranks_last_and_only_more_minutes_add_games(tmp_path):
    (path := tmp_path / "<b>.txt").write_text("k4/5/1K3/5/4R w\nrnbqk/ppppp/5/PPPPP/RNBQK b")
    asked = {"out": tmp_path / "out", "settings": (), "want": (), "starts": path}
    report = sweep(**asked)
    assert report.summary["proof"].tolist() == ["", "White wins by force in 1."]
    assert "wins by force" in report.notes[0] and "<b>" not in report.path.read_text()

    games = report.summary["games"].sum()
    assert sweep(**asked).summary["games"].sum() == games
    assert sweep(**asked, minutes=10).summary["games"].sum() == 2 * games
    assert read_manifest(tmp_path / "out").command.endswith("--minutes 10")


def test_time_that_few_candidates_do_not_need_goes_to_training(tmp_path, monkeypatch):
    def positions(counts, seconds_a_game):
        def plan(_, settings, *rest):
            raise LookupError(settings.training.positions)

        cost = sizing.Cost(1e-4, seconds_a_game)
        monkeypatch.setattr(sizing, "costs", lambda it, *_: dict.fromkeys(it, cost))
        monkeypatch.setattr(conductor.Conductor, "_plan", plan)
        with pytest.raises(LookupError) as planned:
            sweep(tmp_path, settings={PAWNS: counts}, want=())
        return planned.value.args[0]

    assert positions([3, 4], 1e-6) > positions([3, 4], 1) > positions([3, 4, 5], 1)
    assert positions([3, 4], 100) == positions([3, 4, 5], 100) > 1e6


def test_a_fair_value_that_lies_between_those_played_is_said_to_be_a_guess():
    assert "steady change between 1 and 2." in page_of([0.2, 0.8, 0.9], [0, 0, 0]).answer[1]
    assert "steady" not in " ".join(page_of([0.2, 0.5, 0.8], [0, 0, 0]).answer)
