"""A few sentences for each variant: what changed, by how much, and how sure that is."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.measures.robustness import Holds
from analysis.statistics import Interval
from analysis.statistics.estimates import TOO_FEW, Difference, Estimates
from analysis.verdict.claims import (
    RESULT_TOPICS,
    SUBJECTS,
    Claim,
    Sureness,
    claims,
    favoured,
    proofs,
    sure_of_a_finding,
)
from analysis.wording import number, percent, points, rough_percent, rough_points, sentence
from variants.text import counted, listed

_HOLDS = {
    Holds.YES: "The change in {measure} holds {where}.",
    Holds.OPEN: "The games are too few to confirm the change in {measure} {where}.",
    Holds.GROWS: "The change in {measure} is smaller {where}.",
    Holds.FADES: "The change in {measure} fades {where}.",
    Holds.REVERSES: "The change in {measure} reverses {where}: do not rely on it.",
    Holds.ELSEWHERE: "There are signs of a change in {measure} {where}.",
}
# How far from 50% the agents value a start that looks won, and one that looks drawn.
_WON, _DRAWN = 0.25, 0.1
BLIND = "This study could not detect any change"


@dataclass(frozen=True)
class Verdict:
    label: str  # a few words
    sureness: Sureness
    sentence: str
    details: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()  # with their intervals, which the page keeps a step away
    claims: dict[str, Claim] = field(default_factory=dict)  # against the baseline

    @property
    def found(self) -> bool:
        return self.sureness in (Sureness.PROVEN, Sureness.CLEAR, Sureness.LIKELY)

    def __str__(self) -> str:
        return " ".join((self.sentence, *self.details, *self.figures))


class Verdicts(dict[str, Verdict]):
    """Of each variant that has games."""

    @classmethod
    def of(cls, findings: Findings) -> "Verdicts":
        if cls not in findings.data.memo:
            findings.data.memo[cls] = cls({it: verdict(findings, it) for it in findings.names})
        found: Verdicts = findings.data.memo[cls]
        return found


def _rate(level: Interval) -> str:
    limits = f"{number(100 * level.low)} to {number(100 * level.high)}"
    return f"{percent(level.estimate)} (95% interval {limits})"


def _change(difference: Difference) -> str:
    return (
        f"{points(difference.estimate)} percentage points, 95% interval {points(difference.low)} "
        f"to {points(difference.high)}"
    )


def verdict(findings: Findings, name: str) -> Verdict:
    results = findings.outcomes
    if name not in results.draws.names:
        games = counted(int(results.counts["games"][name]), "game")
        why = "cut off at the ply limit" if findings.data.from_agents else "unfinished"
        text = f"No result for {name}: {games}, all {why}."
        played = Verdict("no finished games", Sureness.TOO_FEW, text)
    elif name in results.draws.differences:
        played = _against_baseline(findings, name)
    else:
        played = alone(findings, name)
    if (proof := proofs(findings).get(name)) is None:
        return played
    line = [f"The line: {proof.line}."] if proof.line else []
    return replace(
        played,
        label=proof.label,
        sureness=Sureness.PROVEN,
        sentence=f"In {name}, {proof.label}.",
        details=(*line, "That is a proof, and outranks the games, in which the players err."),
        figures=(played.sentence, *played.details, *played.figures),
    )


def alone(findings: Findings, name: str) -> Verdict:
    results = findings.outcomes
    score, drawn = results.score.level(name), results.draws.level(name)
    white, draws, black, cut_off = (
        int(results.counts[key][name]) for key in ("white_wins", "draws", "black_wins", "cut_off")
    )
    lead = f"Each side wins {white:,}" if white else "Neither side wins a game"
    if white != black:
        leader = "White" if white > black else "Black"
        lead = f"{leader} leads {max(white, black):,}-{min(white, black):,} in wins"
    if side := favoured(findings, name):
        label, sureness = f"favours {side}", sure_of_a_finding(findings)
        edge = f"these games favour {side}"
    elif results.score.has_enough(name):
        label, sureness, edge = "no edge found", Sureness.NONE, "an even game is not ruled out"
    else:
        label, sureness = "too few games", Sureness.TOO_FEW
        edge = "there are too few games to say whether it is fair"
    if name == findings.data.baseline and len(findings.names) > 1:
        label, sureness = "baseline", Sureness.NONE
    elif result := agreed_result(findings, name):
        # Mistakes in the openings can favour the side that best play does not.
        label, sureness = f"best play: {result}", Sureness.LIKELY
    games = counted(white + draws + black, "finished game" if cut_off else "game")
    return Verdict(
        label,
        sureness,
        f"In {games} of {name}, {rough_percent(drawn.estimate)} are drawn and White scores "
        f"{rough_percent(score.estimate)}.",
        (f"{lead}; {edge}.", *_best_play(findings, name)),
        (f"The draw rate is {_rate(drawn)}.", f"White's score is {_rate(score)}."),
    )


def _best_play_row(findings: Findings, name: str) -> dict[Any, Any] | None:
    rows = findings.best_play.to_dict("records")
    return next((row for row in rows if row["variant"] == name), None)


def agreed_result(findings: Findings, name: str) -> str | None:
    """The result of best play, if several runs reach it and their value of the start agrees."""
    row = _best_play_row(findings, name)
    if row is None or row["games"] < 2:
        return None
    drawn = row["result"] == "draw" and abs(row["start_value"] - 0.5) < _DRAWN
    return str(row["result"]) if drawn or _looks_forced(row) else None


def _looks_forced(row: dict[Any, Any]) -> bool:
    lean = {"White wins": 1, "Black wins": -1}.get(row["result"], 0)
    return bool(lean * (row["start_value"] - 0.5) > _WON)


def _best_play(findings: Findings, name: str) -> list[str]:
    row = _best_play_row(findings, name)
    # One game a run is an anecdote. Beside a comparison, it is told only if it looks forced.
    if row is None or not (_looks_forced(row) or findings.outcomes.draws.baseline is None):
        return []
    games = {1: "its one game", 2: "both games"}.get(row["games"], f"all {row['games']} games")
    result = row["results"] if row["result"] == "mixed" else f"{row['result']} in {games}"
    value = percent(row["start_value"], 0)
    return [f"Best play from the start: {result}; the agents expect White to score {value}."]


def _with_interval(claim: Claim) -> str:
    change, subject = claim.change, SUBJECTS[claim.topic]
    if claim.topic in RESULT_TOPICS:
        own, other = map(percent, claim.levels)
        return sentence(f"{subject} is {own} against {other} ({_change(change)})")
    turns = 2 if claim.topic == "length" else 1
    size, low, high = (number(it / turns, signed=True) for it in change[:3])
    return sentence(f"{subject} changes by {size} moves (95% interval {low} to {high})")


def _against_baseline(findings: Findings, name: str) -> Verdict:
    baseline = str(findings.data.baseline)
    said = claims(findings, name, baseline)
    figures = tuple(map(_with_interval, said.values()))
    if any(said[topic].sureness is Sureness.TOO_FEW for topic in RESULT_TOPICS):
        text = f"There are too few games to compare {name} with {baseline}."
        need = f"{BLIND}: that takes more than {TOO_FEW} different games of each."
        return Verdict("too few games", Sureness.TOO_FEW, text, (need,), figures, said)

    found = [claim for claim in said.values() if claim.found]
    hinted = [it for it in said.values() if it.sureness is Sureness.HINT and it.topic != "length"]
    details = []
    if hinted:
        hints = listed(claim.words for claim in hinted)
        details.append(f"There is a hint that it {hints}, which could be chance.")
    if found:
        label, sureness = ", ".join(it.label for it in found), found[0].sureness
        text = f"Compared with {baseline}, {name} {listed(map(str, found))}."
        if findings.data.from_agents and sureness is Sureness.LIKELY:
            details.append("With one run each, that may be the luck of training.")
    else:
        label, sureness = "no difference found", Sureness.HINT if hinted else Sureness.NONE
        text = f"No difference found between {name} and {baseline} in draws or fairness."
    if not any(said[topic].found for topic in RESULT_TOPICS):
        details.append(_more_work(findings, name, open_topic(said)))
    words, strong_figures = _robustness(findings, name, said)
    details += [*words, *_best_play(findings, name)]
    return Verdict(label, sureness, text, tuple(details), (*figures, *strong_figures), said)


def open_topic(said: dict[str, Claim]) -> str:
    """The result in which a change is most worth looking for."""
    hinted = [topic for topic in RESULT_TOPICS if said[topic].sureness is Sureness.HINT]
    return [*hinted, "draws" if any(said["draws"].levels) else "score"][0]


def could_be_missed(topic: str, size: float) -> str:
    if math.isinf(size):
        return f"{BLIND} in {SUBJECTS[topic]}"
    return (
        f"A change in {SUBJECTS[topic]} of under {rough_points(size)} percentage points could be "
        "missed"
    )


def _more_work(findings: Findings, name: str, topic: str) -> str:
    estimates: Estimates = getattr(findings.outcomes, topic)
    detectable = estimates.detectable(name)
    missed, reach = could_be_missed(topic, detectable), min(detectable, 1)
    target = max(min(abs(estimates.difference(name).estimate), reach * 0.9), reach / 2)
    runs = estimates.runs_to_detect(name, target)
    if runs is None:
        return f"{missed}."
    work = f"about {runs} runs of each variant"
    if not findings.data.from_agents:
        work = f"about {runs} times the games"
    elif not estimates.spread.degrees:  # the spread between runs is not known yet
        work = f"at least {runs} runs of each variant"
    return f"{missed}; to find one of {rough_points(target)} points would take {work}."


def _robustness(
    findings: Findings, name: str, said: dict[str, Claim]
) -> tuple[list[str], list[str]]:
    """What other play makes of the changes, in words and in figures."""
    stronger = findings.strongest
    sentences, figures = [], []
    for topic in RESULT_TOPICS:
        if said[topic].change.found != getattr(findings.outcomes, topic).difference(name).found:
            continue  # a stricter test has withheld the finding
        words, by_budget = SUBJECTS[topic], findings.holds(name, topic, findings.budgets)
        search = "with more search" if stronger else "with less search"
        if by_budget in (Holds.REVERSES, Holds.ELSEWHERE):
            search = "at another search budget"
        states = {
            search: by_budget,
            "under other breadths of opening": findings.holds(name, topic, findings.margins),
        }
        for status, text in _HOLDS.items():
            if where := " and ".join(place for place, state in states.items() if state is status):
                sentences.append(text.format(measure=words, where=where))
        if stronger and by_budget not in (None, Holds.NOWHERE):
            strong: Estimates = getattr(findings.budgets[stronger], topic)
            if not math.isnan((change := strong.difference(name)).estimate):
                figures.append(f"With {stronger}, the change in {words} is {_change(change)}.")
                if by_budget is Holds.OPEN:
                    figures += _more_strong_games(strong, name, said[topic].change)
    return sentences, figures


def _more_strong_games(strong: Estimates, name: str, change: Difference) -> list[str]:
    # One change is to be confirmed, so a plain interval will do. Its width falls as the root.
    seen = strong.difference(name)
    growth = math.ceil(2 * ((seen.high - seen.low) / 2 / change.estimate) ** 2)
    if growth < 2 or math.isnan(seen.p_value):
        return []
    return [
        f"To confirm it, stronger play needs about {growth:,} times its games. Copy the study's "
        "file of settings, raise the games in its line `ladder`, and run that with the same --out."
    ]


def verdicts(data: StudyData) -> dict[str, str]:
    """What the report says about each variant, with its warnings."""
    findings = Findings.of(data)
    said = {}
    for name, found in Verdicts.of(findings).items():
        titles = "; ".join(caution.title for caution in findings.warnings[name])
        said[name] = str(found) + (f" Warning: {titles}." if titles else "")
    return said
