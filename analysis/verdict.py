"""A few sentences for each variant: what changed, by how much, and how sure that is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.measures.robustness import Holds
from analysis.statistics import Interval
from analysis.statistics.estimates import REMARK_RATE, Difference, Estimates
from analysis.wording import counted, number, percent, points, rough_points

# For each measure of `Outcomes`: its name in a sentence, and what a fall and a rise are called.
_MEASURES = {
    "draws": ("the draw rate", "fewer draws", "more draws"),
    "score": ("White's score", "better for Black", "better for White"),
}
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


@dataclass(frozen=True)
class Verdict:
    label: str  # a few words
    found: bool
    sentence: str
    details: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()  # differences that were not found; the page draws them instead

    def __str__(self) -> str:
        return " ".join((self.sentence, *self.figures, *self.details))


def _rate(level: Interval, words: str = "") -> str:
    limits = f"{number(100 * level.low)} to {number(100 * level.high)}"
    return f"{percent(level.estimate)} ({words}{limits})"


def _change(difference: Difference) -> str:
    return (
        f"{points(difference.estimate)} points, 95% interval {points(difference.low)} to "
        f"{points(difference.high)}"
    )


def _direction(measure: str, difference: Difference) -> str:
    return _MEASURES[measure][2 if difference.estimate > 0 else 1]


def verdict(findings: Findings, name: str) -> Verdict:
    results = findings.outcomes
    if name not in results.draws.names:
        games = counted(int(results.counts["games"][name]), "game")
        why = "cut off at the ply limit" if findings.data.from_agents else "unfinished"
        return Verdict("no finished games", False, f"No result for {name}: {games}, all {why}.")
    if name in results.draws.differences:
        return _against_baseline(findings, name)
    return _alone(findings, name)


def _alone(findings: Findings, name: str) -> Verdict:
    results = findings.outcomes
    score = results.score.level(name)
    white, draws, black, cut_off = (
        int(results.counts[key][name]) for key in ("white_wins", "draws", "black_wins", "cut_off")
    )
    lead = f"Each side wins {white:,}" if white else "Neither side wins a game"
    if white != black:
        leader = "White" if white > black else "Black"
        lead = f"{leader} leads {max(white, black):,}-{min(white, black):,} in wins"
    favoured = "White" if score.low > 0.5 else "Black" if score.high < 0.5 else None
    edge = f"these games favour {favoured}" if favoured else "an even game is not ruled out"
    label, found = f"favours {favoured}" if favoured else "no edge found", bool(favoured)
    if name == findings.data.baseline:
        label, found = "baseline", False
    elif result := _agreed_result(findings, name):
        # Mistakes in the openings can favour the side that best play does not.
        label, found = f"best play: {result}", True
    games = counted(white + draws + black, "finished game" if cut_off else "game")
    return Verdict(
        label,
        found,
        f"In {games} of {name}, {_rate(results.draws.level(name), '95% interval ')} are drawn and "
        f"White scores {_rate(score)}.",
        (f"{lead}; {edge}.", *_best_play(findings, name)),
    )


def _best_play_row(findings: Findings, name: str) -> dict[Any, Any] | None:
    rows = findings.best_play.to_dict("records")
    return next((row for row in rows if row["variant"] == name), None)


def _agreed_result(findings: Findings, name: str) -> str | None:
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


def _against_baseline(findings: Findings, name: str) -> Verdict:
    baseline = str(findings.data.baseline)
    estimates: dict[str, Estimates] = {key: getattr(findings.outcomes, key) for key in _MEASURES}
    differences = {key: estimates[key].difference(name) for key in _MEASURES}
    found = [key for key in _MEASURES if differences[key].found]
    hinted = [key for key in _MEASURES if differences[key].hinted]

    def figures(key: str) -> str:
        own, other = (percent(estimates[key].mean(variant)) for variant in (name, baseline))
        return f"{own} against {other} ({_change(differences[key])})"

    def claim(key: str) -> str:
        return f"{'has' if key == 'draws' else 'is'} {_direction(key, differences[key])}"

    remarks = dict(_remarks(findings, name))
    details = list(remarks.values())
    if hinted:
        hints = " and ".join(map(claim, hinted))
        details.insert(0, f"There is a hint that it {hints}, which could be chance.")
    if found:
        claims = (
            f"{claim(key)}: {'' if key == 'draws' else 'White scores '}{figures(key)}"
            for key in found
        )
        sentence = f"Compared with {baseline}, {name} {'. And it '.join(claims)}."
        if findings.data.from_agents and findings.outcomes.counts["runs"].max() == 1:
            details.append("With one run each, that may be the luck of training.")
    else:
        sentence = f"No difference found between {name} and {baseline} in draws or White's score."
        drawless = not any(estimates["draws"].mean(variant) for variant in (name, baseline))
        details.append(_more_work(findings, name, [*hinted, "score" if drawless else "draws"][0]))
    labels = [_direction(key, differences[key]) for key in found] or list(remarks)
    return Verdict(
        ", ".join(labels) or "no difference found",
        bool(found),
        sentence,
        (*details, *_robustness(findings, name), *_best_play(findings, name)),
        tuple(
            f"{words[0].upper()}{words[1:]} is {figures(key)}."
            for key, (words, *_) in _MEASURES.items()
            if key not in found
        ),
    )


def _remarks(findings: Findings, name: str) -> Iterator[tuple[str, str]]:
    """A label and a sentence for each plain change in the length of games or the opening."""
    for estimates, subject, words, unit, digits in (
        (findings.outcomes.length, "games", ("shorter", "longer"), "plies", 0),
        (findings.sound_moves, "openings", ("narrower", "wider"), "sound moves a position", 1),
    ):
        if estimates and (change := estimates.difference(name)).p_value < REMARK_RATE:
            word = words[change.estimate > 0]
            own, other = (
                number(estimates.mean(str(variant)), digits)
                for variant in (name, estimates.baseline)
            )
            yield f"{word} {subject}", f"Its {subject} are {word}: {own} {unit} against {other}."


def _more_work(findings: Findings, name: str, key: str) -> str:
    estimates: Estimates = getattr(findings.outcomes, key)
    detectable = estimates.detectable(name)
    size = rough_points(detectable)
    missed = f"A change in {_MEASURES[key][0]} below {size} points could be missed"
    target = max(min(abs(estimates.difference(name).estimate), detectable * 0.9), detectable / 2)
    runs = estimates.runs_to_detect(name, target)
    if runs is None or math.isnan(detectable):
        return f"{missed}."
    work = f"about {runs} runs of each variant"
    if not findings.data.from_agents:
        work = f"about {runs} times the games"
    elif not estimates.spread.degrees:  # the spread between runs is not known yet
        work = f"at least {runs} runs of each variant"
    return f"{missed}; to find one of {rough_points(target)} would take {work}."


def _robustness(findings: Findings, name: str) -> list[str]:
    stronger = findings.strongest
    sentences = []
    for key, (words, *_) in _MEASURES.items():
        by_budget = findings.holds(name, key, findings.budgets)
        search = "with more search" if stronger else "with less search"
        if by_budget in (Holds.REVERSES, Holds.ELSEWHERE):
            search = "at another search budget"
        states = {
            search: by_budget,
            "under other breadths of opening": findings.holds(name, key, findings.margins),
        }
        for status, sentence in _HOLDS.items():
            if where := " and ".join(place for place, state in states.items() if state is status):
                sentences.append(sentence.format(measure=words, where=where))
        if stronger and by_budget not in (None, Holds.NOWHERE):
            change = getattr(findings.budgets[stronger], key).difference(name)
            if not math.isnan(change.estimate):
                sentences.append(f"With {stronger}, the change in {words} is {_change(change)}.")
    return sentences


def verdicts(data: StudyData) -> dict[str, str]:
    """What the report says first about each variant, with its warnings."""
    findings = Findings(data)
    said = {}
    for name in findings.names:
        titles = "; ".join(caution.title for caution in findings.warnings[name])
        said[name] = str(verdict(findings, name)) + (f" Warning: {titles}." if titles else "")
    return said
