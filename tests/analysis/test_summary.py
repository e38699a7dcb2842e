import numpy as np
import pandas as pd
import pytest

from analysis import AnalysisError, StudyData, summarise, verdicts
from analysis.findings import Findings
from analysis.report.trust import checks
from analysis.verdict.verdicts import verdict

PROMISED = """variant simulations headline runs games distinct_games white_wins draws black_wins
cut_off draw_rate draw_rate_low draw_rate_high draw_difference draw_difference_low
draw_difference_high white_score white_score_low white_score_high opening_entropy"""


def only_row(data):
    (row,) = summarise(data).to_dict("records")
    return row


def test_cut_off_games_are_neither_wins_nor_draws(results, study):
    data = study(results(cut_off=10, plies=2))
    row = only_row(data)
    assert [row[key] for key in ("cut_off", "white_wins", "draws", "black_wins")] == [10, 0, 0, 0]
    assert np.isnan(row["draw_rate"])
    assert "all cut off" in verdicts(data)["a"]
    assert only_row(study(results(white=5, draws=5, cut_off=10)))["draw_rate"] == 0.5


def test_copies_of_a_game_give_no_tight_interval(results, study):
    data = study(results(draws=40, moves="e2e4"))
    row = only_row(data)
    assert (row["games"], row["distinct_games"]) == (40, 1)
    assert row["draw_rate_low"] < 0.25
    assert row["white_score_high"] - row["white_score_low"] > 0.6
    assert "1 distinct game " in verdicts(data)["a"]


def test_rates_count_games_not_positions(results, study):
    data = study(results(white=1, plies=20), results(draws=1, plies=180, moves="other"))
    assert only_row(data)["draw_rate"] == 0.5


def test_twenty_draws_in_twenty_games(results, study):
    row = only_row(study(results(draws=20)))
    assert (row["draw_rate_low"], row["draw_rate_high"]) == pytest.approx((0.84, 1), abs=0.005)
    assert row["white_score_high"] > 0.55


def test_a_share_of_the_point_is_a_decided_game(results, study):
    row = only_row(study(results(draws=2), results(white=2, white_score=0.75, run=1)))
    assert (row["white_wins"], row["draw_rate"], row["white_score"]) == (2, 0.5, 0.625)


def test_a_row_for_each_variant_and_budget(runs, study):
    tables = [runs("b", 60), runs("a", 120), runs("a", 160, simulations=800)]
    table = summarise(study(*tables, baseline="a", headline_simulations=100))
    assert set(PROMISED.split()) <= set(table)
    assert table[["variant", "simulations", "headline"]].to_numpy().tolist() == [
        ["a", 100, True],
        ["a", 800, False],
        ["b", 100, True],
    ]
    assert table["draw_difference"].iloc[2] == pytest.approx(-0.15)
    assert table["draw_difference_high"].iloc[2] < 0


def test_verdicts_say_what_changed_and_what_cannot_be_told(runs, study):
    tables = runs("a", 120), runs("sharp", 60), runs("odds", 120, white=220), runs("same", 122)
    said = verdicts(study(*tables, baseline="a"))
    assert "sharp has fewer draws (15% of games, down from 30%)" in said["sharp"]
    assert "15.0% against 30.0% (−15.0 percentage points" in said["sharp"]
    assert "odds is less fair, in White's favour (White scores 70%, up from 50%)" in said["odds"]
    assert said["same"].startswith("No difference found")
    assert "runs of each variant" in said["same"]


@pytest.mark.parametrize(
    ("simulations", "draws", "words"),
    [
        (800, 40, "holds with more search"),
        (800, 116, "fades with more search"),  # the sign is the same, but little is left
        (800, 200, "reverses at another search budget"),
        (25, 124, "is smaller with less search"),
        (25, 200, "reverses at another search budget"),
    ],
)
def test_verdicts_say_whether_they_hold(runs, study, simulations, draws, words):
    tables = [runs("a", 120), runs("b", 60)]
    tables += [runs("a", 120, simulations=simulations), runs("b", draws, simulations=simulations)]
    assert words in verdicts(study(*tables, baseline="a", headline_simulations=100))["b"]


@pytest.mark.parametrize("draws", [2, 4])
def test_a_few_games_neither_confirm_a_verdict_nor_undo_it(runs, results, study, draws):
    tables = [runs("a", 120), runs("b", 60), results(7, 3, variant="a", simulations=800)]
    tables.append(results(10 - draws, draws, variant="b", simulations=800))
    said = verdicts(study(*tables, baseline="a", headline_simulations=100))
    assert "too few to confirm the change in the draw rate with more search" in said["b"]


def test_a_plain_change_of_length_or_opening_is_told(runs, study):
    tables = [runs("a", 120), runs("b", 120), runs("same", 120)]
    noise = np.random.default_rng(0)
    for table, plies in zip(tables, (100, 60, 100), strict=True):
        table["plies"] = noise.poisson(plies, len(table))
    sound = pd.DataFrame(
        {"variant": name, "run": run, "line": line, "ply": 0, "legal_moves": 20}
        | {"sound_moves": moves + line % 3}
        for name, moves in (("a", 9), ("b", 2), ("same", 9))
        for run in range(3)
        for line in range(9)
    )
    said = verdicts(study(*tables, baseline="a", sound=sound))
    assert "shorter games (30 moves, down from 50)" in said["b"]
    assert "a narrower opening (3.0 playable moves a turn, down from 10.0)" in said["b"]
    assert said["same"].startswith("No difference found")


def test_a_difference_between_single_runs_is_doubted(results, study):
    data = study(results(50, 50), results(95, 5, variant="b"), baseline="a")
    assert "may be the luck of training" in verdicts(data)["b"]


@pytest.mark.parametrize(
    ("ending", "value", "label"),
    [
        ("black", 0.05, "best play: Black wins"),
        ("draws", 0.52, "best play: draw"),
        ("black", 0.45, "favours White"),
    ],
)
def test_best_play_heads_a_verdict_if_runs_and_values_agree(
    runs, results, study, ending, value, label
):
    best = pd.concat(
        [results(**{ending: 1}, run=run, values=[value]) for run in range(3)], ignore_index=True
    )
    assert verdict(Findings(study(runs("a", 40, white=300), best_play=best)), "a").label == label


def test_unfit_agents_get_warnings_and_fit_ones_none(runs, study):
    def health(name, *scores):
        return [
            {"variant": name, "run": 0, "positions": 1000 * stage, "opponent": "random"}
            | {"simulations": 50, "games": 200, "score": score}
            for stage, score in enumerate(scores, 1)
        ]

    both = {"variant": ["a", "b"], "run": 0, "games": 100}
    data = study(
        runs("a", 120),
        runs("b", 120),
        baseline="a",
        health=pd.DataFrame(health("a", 0.99, 1) + health("b", 0.6, 0.8)),
        won_endings=pd.DataFrame({**both, "ending": "a queen", "wins": [98, 30]}),
        matches=pd.DataFrame({**both, "opponent": "baseline", "score": [0.48, 0.2]}).assign(
            simulations=50, opponent_simulations=50
        ),
    )
    said = verdicts(data)
    assert "Warning" not in said["a"]
    for words in ("have not learned", "still improving", "reflect the agent", "are weaker"):
        assert words in said["b"]


def test_pet_openings_get_a_warning(results, study):
    games = results(draws=20, opening_plies=1)
    games["moves"] = "e2e4 " + games["moves"]
    assert "favourite openings" in verdicts(study(games))["a"]


def test_a_baseline_without_games_leaves_the_others_standing(results):
    data = StudyData({"gone": None, "a": None}, "gone", results(white=3, draws=4))
    assert np.isnan(only_row(data)["draw_difference"])


def test_tables_that_do_not_fit_are_refused(results):
    games = results(draws=2)
    for message, arguments in {
        "no games": ({"a": None}, None, games.iloc[:0]),
        "lacks the columns plies": ({"a": None}, None, games.drop(columns="plies")),
        "without rules: a": ({"b": None}, None, games),
        "baseline 'c'": ({"a": None}, "c", games),
    }.items():
        with pytest.raises(AnalysisError, match=message):
            StudyData(*arguments)


@pytest.mark.parametrize(
    ("pretrained", "start"),
    [((), None), (["a", "b"], "The agents began"), (["a"], "The agents of a began")],
)
def test_the_first_screen_says_which_agents_were_trained_before(study, results, pretrained, start):
    tables = (results(white=3, draws=4, variant=name) for name in "ab")
    findings = Findings(study(*tables, baseline="a", pretrained=pretrained))
    text = {it.title: it.text for it in checks(findings)}.get("Grown from trained agents")
    assert text.startswith(start) if start else text is None


@pytest.mark.parametrize(("parents", "state"), [(None, "good"), (3, "good"), (2, "mind")])
def test_the_first_screen_warns_of_runs_that_share_a_parent(study, results, parents, state):
    tables = (results(white=3, draws=4, variant=name, run=run) for name in "ab" for run in range(3))
    data = study(*tables, baseline="a", pretrained=["a", "b"], parents=parents)
    check = next(checks(Findings(data)))
    assert check.state == state
    assert ("understate" in check.text) == (state == "mind")
