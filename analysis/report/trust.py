"""The answer to "is that my rules, or your engine?", and the method."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from analysis.data import GAME_TABLES
from analysis.findings import Findings
from analysis.measures import budgets
from analysis.measures.health import LOWEST_SCORES
from analysis.measures.outcomes import Outcomes
from analysis.measures.robustness import Holds
from analysis.measures.stopping import stops
from analysis.report.agents import untested_endings
from analysis.statistics.estimates import Estimates
from analysis.verdict.verdicts import BLIND
from analysis.wording import number, percent, rough_points, some
from variants.text import counted, listed

MOST_ORIGINS = 4
FEWEST_TEST_GAMES = 20  # against a fixed opponent, over a variant's runs
_RUN = "A run trains one agent, a computer player, which then plays against itself."


class Check(NamedTuple):
    state: str  # "good", "mind" or "plain"
    title: str
    text: str


def _span(values: list[int], noun: str) -> str:
    low, high = min(values), max(values)
    return counted(high, noun) if low == high else f"{low:,} to {counted(high, noun)}"


def scope(findings: Findings) -> str:
    games = counted(len(findings.games), "game") + " played by computer" * findings.data.from_agents
    return f"{counted(len(findings.names), 'rule set')} · {games}"


def checks(findings: Findings) -> Iterator[Check]:
    data, results = findings.data, findings.outcomes
    runs = results.counts["runs"].tolist()
    if not data.from_agents:
        yield Check(
            "mind",
            "Games from elsewhere",
            "The intervals treat the games as independent. They cannot separate the rules from "
            "the players, their openings or their time controls.",
        )
    elif max(runs) == 1:
        yield Check(
            "mind",
            "One run is one opinion",
            f"{_RUN} The figures allow for the luck of its games only, and another run may give "
            "others.",
        )
    else:
        start = (
            "Runs are compared in pairs that grew from one agent, whose habits they may keep."
            if data.paired
            else "Runs are compared as independent samples."
        )
        shared = _shared_parents(findings)
        yield Check(
            "mind" if shared else "good",
            f"{_span(runs, 'separate run')} of each",
            f"{_RUN} The figures allow for the luck of training as well as of the games. "
            f"{start}{shared}",
        )

    if findings.parents is not None:
        groups = findings.parents.groupby("parents", sort=False)["variant"]
        origins = [f"{some(names.tolist())} from {parents}" for parents, names in groups]
        more = "; “The agents” lists the rest" * (len(origins) > MOST_ORIGINS)
        text = f"The runs grew: {'; '.join(origins[:MOST_ORIGINS])}{more}."
        yield Check("plain", "Where the agents began", text)
    elif grown := [name for name in findings.names if name in data.pretrained]:
        whose = "The agents" if grown == findings.names else f"The agents of {listed(grown)}"
        yield Check(
            "plain",
            "Grown from trained agents",
            f"{whose} began with the habits of earlier training, which the method describes. "
            "Where the rules are new to them, they may make too little of the change.",
        )
    if results.draws.differences:
        yield _power(findings)
    if data.from_agents:
        yield _ladders(findings)
        fitness, untested = _fitness(findings), untested_endings(findings)
        if untested and fitness.state == "good":
            fitness = Check(
                "mind", "The agents were only partly tested", "They beat random and greedy play."
            )
        yield fitness._replace(text=f"{fitness.text} {untested}".strip())
    yield from _stopping(findings)


def _shared_parents(findings: Findings) -> str:
    data, runs = findings.data, findings.outcomes.counts["runs"].max()
    effect = "so the intervals understate the luck of that earlier training."
    if findings.parents is None:
        parents = (data.parents if data.pretrained else None) or runs
        return (
            f" The runs grew from only {counted(parents, 'trained agent')}, {effect}"
            if parents < runs
            else ""
        )
    groups = findings.parents.groupby("shared", sort=False)["variant"]
    shared = [f"{some(names.tolist())} rest on one parent, {parent}" for parent, names in groups]
    return f" All runs of {'; and all of '.join(shared)}, {effect}" if shared else ""


def _stopping(findings: Findings) -> Iterator[Check]:
    tally, which = stops(findings.games), "games behind the verdicts"
    pgn = " The PGN files hold whole games only, and so more than their share of close ones."
    if not tally.stopped:
        tables = (getattr(findings.data, name) for name in GAME_TABLES)
        tally, which, pgn = stops(pd.concat(tables)), "games of the whole study", ""
    if not tally.stopped:
        return
    text = (
        f"Of the {tally.games:,} {which}, {tally.stopped:,} stopped once the agents were sure of "
        "the result. "
    )
    if tally.finished:
        text += (
            f"Another {tally.finished:,}, picked at random, were played out as a check: the "
            f"forecast was wrong in {tally.wrong:,} ({percent(tally.wrong / tally.finished)})"
            + f", and {tally.cut_off:,} reached the ply limit" * bool(tally.cut_off)
            + ". Figures and intervals allow for that."
        )
    else:
        text += "None was played out to check that forecast, so the intervals are wide."
    yield Check("plain" if tally.finished else "mind", "Decided games were stopped", text + pgn)


def _sizes(measure: Estimates) -> list[float]:
    return sorted(filter(math.isfinite, map(measure.detectable, measure.differences)))


def _detectable(measure: Estimates) -> str:
    if not (sizes := _sizes(measure)):
        return "any size"
    return f"under {' to '.join(dict.fromkeys(map(rough_points, (sizes[0], sizes[-1]))))} points"


def _could_miss(results: Outcomes) -> str:
    return (
        f"a change of {_detectable(results.draws)} in draws, or of {_detectable(results.score)} in "
        "White's score, could be missed."
    )


def _power(findings: Findings) -> Check:
    results = findings.outcomes
    if not (sizes := _sizes(results.draws) + _sizes(results.score)):
        return Check("mind", BLIND, "It has too few different games.")
    text = (
        f"Points are those of a percentage: from 21% to 15% is 6. Here, {_could_miss(results)} "
        "Larger ones are found at least four times in five."
    )
    if results.draws.spread.degrees or results.score.spread.degrees:
        text += " About one study in twenty has a false finding on these two."
    return Check("mind" if min(sizes) > 0.2 else "plain", "Small changes can be missed", text)


def _ladders(findings: Findings) -> Check:
    tried = [
        words
        for rungs, words in (
            (findings.budgets, budgets.in_words(list(findings.budgets))),
            (findings.margins, f"under {len(findings.margins)} breadths of opening"),
        )
        if len(rungs) > 1
    ]
    if not tried:
        return Check(
            "mind",
            "One strength only",
            "A draw rate belongs to a strength of play. Stronger players may find other "
            "differences, and larger ones.",
        )
    states = [
        findings.holds(name, measure, rungs)
        for name in findings.names
        for measure in ("draws", "score")
        for rungs in (findings.budgets, findings.margins)
    ]
    text = "An agent is the stronger the more it searches, in simulations or nodes a move. "
    text += f"Games were played {listed(tried)}.{_stronger_play(findings)}"
    if {Holds.FADES, Holds.GROWS, Holds.REVERSES, Holds.ELSEWHERE} & set(states):
        return Check("mind", "Some verdicts depend on the play", text)
    if Holds.OPEN in states:
        return Check("mind", "Some differences are not confirmed in other play", text)
    if Holds.YES in states:
        return Check("good", "The differences hold in other play", text)
    return Check("plain", "Tried in other play too", text)


def _stronger_play(findings: Findings) -> str:
    """What the strongest budget does to draws, and how much its games could miss."""
    if findings.strongest is None:
        return ""
    strong, usual = findings.budgets[findings.strongest], findings.outcomes
    text = ""
    both = set(strong.draws.names) & set(usual.draws.names)
    if name := next((name for name in findings.names if name in both), None):
        rate, low, high = (number(100 * value, 0) for value in strong.draws.level(name))
        games = counted(strong.counts["games"][name], "game")
        text = (
            f" In the strongest play, {rate}% of {games} of {name} are drawn ({low} to {high}), "
            f"against {percent(usual.draws.mean(name), 0)} at {findings.budget}."
        )
    if strong.draws.differences:
        text += f" There, {_could_miss(strong)}"
    return text


def _fitness(findings: Findings) -> Check:
    if warned := [name for name in findings.names if findings.warnings[name]]:
        titles = Counter(caution.title for name in warned for caution in findings.warnings[name])
        title, count = titles.most_common(1)[0]
        return Check(
            "mind",
            f"Warnings on {len(warned)} of {counted(len(findings.names), 'rule set')}",
            "They stand under the findings." + f" The commonest: {title}." * (count > 1),
        )
    if findings.data.health is None:
        return Check("mind", "Agents not tested", "Their strength was not measured.")
    judged = findings.data.health[findings.data.health["opponent"].isin(LOWEST_SCORES)]
    tests = judged.groupby(["variant", "run", "opponent"], observed=True)["games"]
    games = tests.last().groupby(["variant", "opponent"]).sum()
    if games.empty or games.min() < FEWEST_TEST_GAMES:
        return Check("mind", "Agents hardly tested", "The games are too few to show them fit.")
    return Check(
        "good",
        "The agents passed their tests",
        "They meet every test of fitness that this study ran. Much stronger play may still differ.",
    )


def statistics(findings: Findings) -> dict[str, str]:
    """Lines for the method, beside the study's own."""
    draws = findings.outcomes.draws
    if not draws.spread.degrees:
        lines = {"Intervals": "95%, from the games alone, by Wilson's and Newcombe's methods."}
    else:
        lines = {
            "Intervals": "95%. Each run is one study in a random-effects model whose spread is "
            "pooled across variants (Paule–Mandel, Hartung–Knapp), and no interval is narrower "
            "than the games alone allow. Where the runs are too few to show their spread, a usual "
            "one makes up the rest."
        }
        if draws.baseline is not None:
            level = draws.mean(draws.baseline)
            deviation = draws.scale.step(level, draws.spread.between**0.5)
            lines["Spread between runs"] = (
                f"An estimated standard deviation of {number(100 * deviation)} points in the draw "
                f"rate, beyond the luck of the games, on {draws.spread.degrees:.0f} degrees of "
                "freedom."
            )
    if findings.data.focus:
        lines["Verdicts"] = (
            "Bonferroni's test over every pair of rule sets, at a quarter of the usual risk, since "
            "the question is asked again after each revision."
        )
    elif draws.differences:
        lines["Verdicts"] = (
            "Dunnett's step-down test against the baseline, at 2.5% for draws and 2.5% for White's "
            "score. It is stricter than a single 95% interval. A change in length or in playable "
            "moves is tested at 0.5% each."
        )
    return lines
