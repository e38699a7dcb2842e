from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import variants
from analysis import AnalysisError, StudyData, answer, compare, next_step, verdicts
from analysis.findings import Findings
from analysis.report import overview
from analysis.report.trust import checks


def proof(variant, result, plies):
    return pd.DataFrame([{"variant": variant, "result": result, "plies": plies, "line": "1. e4"}])


def test_the_answer_says_what_changed_and_whether_stronger_play_agrees(runs, study):
    tables = [runs("a", 120), runs("same", 122), runs("sharp", 60)]
    tables += [runs("a", 120, simulations=800), runs("sharp", 40, simulations=800)]
    assert answer(study(*tables, baseline="a", headline_simulations=100)) == [
        "Compared with a, sharp has fewer draws (15% of games, down from 30%).",
        "There is no clear change in fairness (White scores 50%, where 50% is even).",
        "Stronger play agrees on sharp.",
    ]


def test_a_wider_opening_is_in_the_answer(runs, study):
    sound = pd.DataFrame(
        {"variant": name, "run": run, "line": line, "ply": 0, "legal_moves": 30}
        | {"sound_moves": moves + line % 3}
        for name, moves in (("a", 9), ("b", 19))
        for run in range(3)
        for line in range(9)
    )
    first, *_ = answer(study(runs("a", 120), runs("b", 120), baseline="a", sound=sound))
    assert "b has a wider opening (20.0 playable moves a turn, up from 10.0)" in first


def test_thirty_rule_sets_get_as_short_an_answer_and_findings_come_first(runs, study):
    kinds = [(120, None), (60, None), (120, 220), (190, None), (122, None)]
    tables = {kind: runs("", *kind) for kind in kinds}
    data = study(
        *(tables[kinds[it % 5]].assign(variant=f"v{it}") for it in range(30)), baseline="v0"
    )
    said = answer(data)
    assert len(said) == 3
    assert len(" ".join(said).split()) < 80
    assert "6 rule sets are less fair" in said[0]
    findings = Findings.of(data)
    assert [int(it[1:]) % 5 for it in overview.by_importance(findings)[:18]] == [2] * 6 + [
        3
    ] * 6 + [1] * 6
    draws = [row.bars["draws"].width for row in overview.ranking(findings).rows]
    assert draws == sorted(draws)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (396, 268, "is closer to even, and still good for White"),
        (396, 150, "is closer to even, but now good for Black"),
        (300, 200, "is closer to even ("),
        (200, 100, "is less fair, in Black's favour"),
        (260, 140, "is tilted the other way, towards Black"),
    ],
)
def test_fairness_is_the_distance_from_even(runs, study, before, after, words):
    data = study(runs("a", 0, before), runs("b", 0, after), baseline="a")
    assert words in answer(data)[0]
    assert words in verdicts(data)["b"]


def test_without_a_baseline_the_answer_says_who_has_the_edge(runs, study):
    first, second, third = answer(study(runs("a", 120), runs("b", 40, white=260)))
    assert first == "White has the better game in b (White scores 70%, where 50% is even)."
    assert second == "Draws run from 10% of games in b to 30% in a."
    assert third.startswith("Stronger play was not tried")


@pytest.mark.parametrize(
    ("result", "plies", "words"),
    [
        ("1-0", 9, "White wins by force in 5 moves"),
        ("0-1", 2, "Black wins by force in 1 move"),
        ("1/2-1/2", np.nan, "best play is a draw"),
    ],
)
def test_a_proof_outranks_everything(runs, study, result, plies, words):
    tables = runs("a", 120), runs("sharp", 60), runs("b", 180, white=20)
    data = study(*tables, baseline="a", proofs=proof("b", result, plies))
    said = answer(data)
    assert (said[0], len(said)) == (f"In b, {words}.", 3)
    assert "sharp has fewer draws" in said[1]
    assert "less fair" not in said[1]
    for text in (verdicts(data)["b"], compare(data, "b", "a")):
        assert text.startswith(said[0])
    findings = Findings.of(data)
    assert overview.ranking(findings).rows[0].note == words
    assert overview.by_importance(findings)[0] == "b"


def test_the_command_that_would_settle_it_has_its_minutes(runs, study):
    command = "azrun study quick --runs 3 --seed 1"
    data = study(runs("a", 120), runs("b", 104), baseline="a", command=command, seconds_a_run=30)
    text, wanted = next_step(data).rsplit(" ", 1)
    assert text == (
        f"To settle whether b has fewer draws takes about {int(wanted) - 3} minutes more, with "
        "the same --out: azrun study quick --seed 1 --runs"
    )
    assert Findings.of(data).outcomes.draws.detectable("b", int(wanted) / 3) <= 0.04
    assert next_step(replace(data, sharpen="azrun try b.toml")).endswith(": azrun try b.toml")
    assert next_step(study(runs("a", 120), runs("b", 40), baseline="a", command=command)) == ""


def test_any_two_rule_sets_are_compared_and_a_revision_leads(runs, study):
    data = study(runs("a", 120), runs("b-1", 200), runs("b-2", 120), baseline="a")
    first = "Compared with b-1, b-2 has fewer draws (30% of games, down from 50%)."
    assert compare(data, "b-2", "b-1").startswith(first)
    assert compare(data, "b-2", "a").startswith("No clear difference between b-2 and a (draws 30%")
    said = answer(replace(data, focus=("b-2", "b-1")))
    assert (said[0], len(said)) == (first, 3)
    assert said[1].startswith("No clear difference between b-2 and a")
    assert len(answer(replace(data, focus=("b-1", "a")))) == 2
    for bad in (lambda: compare(data, "a", "c"), lambda: replace(data, focus=("c", "a"))):
        with pytest.raises(AnalysisError, match="'c' is not among"):
            bad()


def test_a_revision_is_judged_more_strictly_and_the_same_rules_never_differ(runs, study):
    data = study(runs("a", 120), runs("b", 98), runs("c", 40), baseline="a")
    assert "has fewer draws" in verdicts(data)["b"]
    assert compare(data, "b", "a").startswith("No clear difference")
    assert "a hint that it has fewer draws" in compare(data, "b", "a")
    assert verdicts(replace(data, focus=("b", "a")))["b"].startswith("No difference found")
    twins = replace(data, variants=dict.fromkeys("abc", variants.load("builtin:gardner")))
    assert compare(twins, "c", "a") == "The rules of c are the same as those of a."


def test_five_edits_that_change_nothing_give_no_finding(results, study):
    noise, blank, alarms = np.random.default_rng(0), results(draws=100), 0
    for _ in range(4):
        tables = [
            blank.assign(variant=name, run=run, white_score=noise.choice([1, 0.5, 0], 100))
            for name in "abcdef"
            for run in range(2)
        ]
        for count in range(2, 7):
            data = study(*tables[: 2 * count], baseline="a")
            *_, previous, name = data.names
            alarms += sum("Compared" in compare(data, name, it) for it in (previous, "a"))
    assert alarms == 0


def test_a_shared_parent_is_named_and_random_weights_are_none(runs, study):
    parents = {"a": ["the generalist"] * 3, "b": ["random weights"] * 3, "c": ["x", "x", "y"]}
    starts = pd.DataFrame(
        {"variant": name, "run": run, "parent": parent, "score": np.nan}
        for name, own in parents.items()
        for run, parent in enumerate(own)
    )
    data = study(*(runs(name, 120) for name in parents), baseline="a", starts=starts)
    shared, origins, *_ = checks(Findings(data))
    assert "All runs of a rest on one parent, the generalist, so" in shared.text
    assert "b from random weights; c from x (2 of 3 runs), y (1 of 3 runs)" in origins.text


def test_gains_replace_two_warnings_and_warn_only_of_a_real_difference(runs, study):
    health = pd.DataFrame({"positions": [1, 2], "score": [0.6, 0.99]}).assign(
        variant="b", run=0, opponent="random", simulations=1, games=200
    )
    data = study(*(runs(it, 120) for it in "abc"), baseline="a", pretrained=["a"], health=health)
    assert "did not start alike; the agents were still improving" in verdicts(data)["b"]
    gains = pd.DataFrame(
        {"variant": name, "run": run, "positions": 2, "games": 100, "score": score}
        for name, score in {"a": 0.55, "b": 0.62, "c": 0.8}.items()
        for run in range(3)
    )
    warnings = Findings(replace(data, gains=gains)).warnings
    assert [len(warnings[it]) for it in "abc"] == [0, 0, 1]
    assert "brought +241 Elo, against +35" in warnings["c"][0].text


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("row.length = 2\nfiles = 1\nranks = 2", "skill cannot matter"),  # always drawn
        ('goal.region = "all"', "skill cannot matter"),  # the first move wins
        ("", "have not learned"),
    ],
)
def test_a_game_without_skill_is_not_blamed_on_the_agents(results, tmp_path, rules, words):
    (path := tmp_path / "a.toml").write_text(f'extends = "builtin:connect-four"\n{rules}\n')
    games = results(white=20, plies=1) if "goal" in rules else results(draws=20)
    health = pd.DataFrame([{"variant": "a", "run": 0, "positions": 1, "opponent": "random"}])
    health = health.assign(simulations=1, games=40, score=0.5)
    assert words in verdicts(StudyData({"a": variants.load(path)}, None, games, health=health))["a"]


def test_what_the_agents_were_not_tested_on_is_named(runs, study):
    both = pd.DataFrame({"variant": ["a", "b"], "run": 0, "games": 40})
    health = both.assign(positions=1, opponent="random", simulations=1, score=1.0)
    won = both.assign(ending="a rook", wins=40)
    data = study(runs("a", 120), runs("b", 120), health=health, won_endings=won)

    def fitness(**changes):
        return next(it for it in checks(Findings(replace(data, **changes))) if "test" in it.title)

    assert fitness().title == "The agents passed their tests"
    assert fitness(won_endings=won[:1]).title == "The agents were only partly tested"
    assert "won endings were played in b" in fitness(won_endings=won[:1]).text
    assert "A reason." in fitness(table_notes={"won_endings": ["A reason."]}).text
