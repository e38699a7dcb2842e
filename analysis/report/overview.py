"""The top of the page: one picture of all the rule sets, ranked, and a card for each."""

import math
from typing import NamedTuple

from analysis.findings import Findings
from analysis.measures.health import Caution
from analysis.report.new_rule import use_in_words
from analysis.verdict.claims import Sureness, favoured, measures, proofs
from analysis.verdict.verdicts import Verdict, Verdicts
from analysis.wording import MISSING, number, percent, rough_percent
from variants.explain.describe import describe

_HEADINGS = {"draws": "Draws", "score": "White's score", "opening": "Opening choice"}
_LEAST_TILT = 0.1  # from even, at the end of a bar, so that a small tilt looks small


class Bar(NamedTuple):
    text: str
    interval: str = ""
    left: float = 0  # in percent of its column
    width: float = 0
    mark: str = ""  # of a finding


class Row(NamedTuple):
    name: str
    anchor: str
    is_baseline: bool
    note: str  # in place of the bars
    bars: dict[str, Bar]
    warned: bool


class Ranking(NamedTuple):
    title: str
    headings: dict[str, str]
    rows: list[Row]


class Card(NamedTuple):
    name: str
    anchor: str
    about: str
    verdict: Verdict
    warnings: list[Caution]


def _anchor(findings: Findings, name: str) -> str:
    return f"rule-set-{findings.names.index(name) + 1}"


def _bars(findings: Findings, topic: str) -> dict[str, Bar]:
    estimates, said = measures(findings)[topic], Verdicts.of(findings)
    origin = 0.5 if topic == "score" else 0
    names = [name for name in findings.names if name in estimates.names]
    reach = max([_LEAST_TILT, *(abs(estimates.mean(name) - origin) for name in names)])
    bars = {}
    for name in names:
        level, claim = estimates.level(name), said[name].claims.get(topic)
        rough, exact = (number, number) if topic == "opening" else (rough_percent, percent)
        size, mark = (level.estimate - origin) / reach, ""
        if claim and claim.found:
            mark = "▲" if claim.change.estimate > 0 else "▼"
        elif topic == "score" and estimates.baseline is None and favoured(findings, name):
            mark = "▲" if size > 0 else "▼"
        left, width = (50 + 50 * min(size, 0), 50 * abs(size)) if origin else (0, 100 * size)
        interval = "" if math.isnan(level.low) else f"{exact(level.low)} to {exact(level.high)}"
        bars[name] = Bar(rough(level.estimate), interval, round(left, 1), round(width, 1), mark)
    return bars


def ranking(findings: Findings) -> Ranking:
    """By draws, unless fairness is where the rule sets differ. Proofs come first."""
    results, said, proven = findings.outcomes, Verdicts.of(findings), proofs(findings)
    bars = {topic: _bars(findings, topic) for topic in _HEADINGS if topic in measures(findings)}
    marks = {topic: sum(bool(it.mark) for it in bars[topic].values()) for topic in bars}
    drawn = any(map(results.draws.mean, results.draws.names))
    by_draws = results.draws.baseline is not None and drawn and marks["draws"] >= marks["score"]

    def place(name: str) -> tuple[int, float]:
        if name in proven or not results.draws.has_enough(name):
            return -1 if name in proven else 1, 0
        return 0, results.draws.mean(name) if by_draws else abs(results.score.mean(name) - 0.5)

    rows = [
        Row(
            name,
            _anchor(findings, name),
            name == findings.data.baseline,
            said[name].label if name in proven else "too few games" * (place(name)[0] > 0),
            {topic: bars[topic].get(name, Bar(MISSING)) for topic in bars},
            bool(findings.warnings[name]),
        )
        for name in sorted(findings.names, key=place)
    ]
    title = "Fewest draws first" if by_draws else "Fairest first"
    return Ranking(title if len(rows) > 1 else "", {it: _HEADINGS[it] for it in bars}, rows)


def by_importance(findings: Findings) -> list[str]:
    """The surest first, and among those the largest change in results."""
    said, focus = Verdicts.of(findings), findings.data.focus

    def place(name: str) -> tuple[bool, int, float]:
        found = [it for it in said[name].claims.values() if it.found]
        sizes = [abs(it.change.estimate) for it in found if it.topic in ("draws", "score")]
        order = list(Sureness).index(said[name].sureness)
        return not focus or name != focus[0], order, -max(sizes, default=0)

    return sorted(findings.names, key=place)


def cards(findings: Findings) -> list[Card]:
    said = Verdicts.of(findings)
    return [
        Card(
            name,
            _anchor(findings, name),
            f"{findings.data.variants[name].description} {use_in_words(findings, name)}".strip(),
            said[name],
            findings.warnings[name],
        )
        for name in by_importance(findings)
    ]


def rules(findings: Findings, name: str) -> list[str]:
    """As differences from the baseline, where that is an ancestor."""
    variant, baseline = findings.data.variants[name], findings.data.baseline
    parent = None if baseline in (None, name) else findings.data.variants[str(baseline)]
    return describe(variant, parent if parent and parent.name in variant.ancestors else None)
