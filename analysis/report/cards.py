"""What the page says of each variant: the card on the first screen, and its rules."""

from typing import Any, NamedTuple
from urllib.parse import quote

from analysis.findings import Findings
from analysis.report import play
from analysis.report.figures import Painter
from analysis.verdict import verdict
from analysis.wording import percent, points
from variants.explain.describe import describe


class Change(NamedTuple):
    """A difference from the baseline, as a row of a card."""

    measure: str
    levels: str
    size: str
    interval: str
    found: bool
    marks: tuple[float, ...]  # estimate, low and high, in percent of a line with no change at 50


def _changes(findings: Findings, name: str) -> list[Change]:
    measures = {"Draws": findings.outcomes.draws, "White's score": findings.outcomes.score}
    if name not in findings.outcomes.draws.differences:
        return []
    # One scale for all cards, so that their lines can be compared.
    reach = max(
        max(-change.low, change.high)
        for estimates in measures.values()
        for change in estimates.differences.values()
    )
    rows = []
    for measure, estimates in measures.items():
        change = estimates.difference(name)
        own, other = (estimates.mean(str(variant)) for variant in (name, estimates.baseline))
        rows.append(
            Change(
                measure,
                f"{percent(own)} against {percent(other)}",
                points(change.estimate),
                f"{points(change.low)} to {points(change.high)}",
                change.found,
                tuple(round(50 + 48 * value / reach, 2) for value in change[:3]),
            )
        )
    return rows


def card(findings: Findings, painter: Painter, name: str, stem: str) -> dict[str, Any]:
    data, counts = findings.data, findings.outcomes.counts
    variant = data.variants[name]
    results = [int(counts[column][name]) for column in ("white_wins", "draws", "black_wins")]
    baseline = None if data.baseline in (None, name) else data.variants[str(data.baseline)]
    related = baseline is not None and baseline.name in variant.ancestors
    return {
        "name": name,
        "description": variant.description,
        "use": play.use_in_words(findings, name),
        "colour": painter.colours[name],
        "verdict": verdict(findings, name),
        "changes": _changes(findings, name),
        "warnings": findings.warnings[name],
        "shares": [100 * count / sum(results) for count in results] if sum(results) else None,
        "rules": describe(variant, baseline if related else None),
        "pgn": f"games/{quote(stem)}.pgn",
    }
