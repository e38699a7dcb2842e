"""What can be said of one rule set against another, a topic at a time, and how sure that is."""

import math
from enum import StrEnum
from typing import NamedTuple

from analysis.findings import Findings
from analysis.statistics.estimates import ALARM_RATE, REMARK_RATE, Difference, Estimates
from analysis.wording import number, percent, rough_percent
from variants.notation.pgn import by_turns
from variants.schema import has_long_turns
from variants.text import counted

# A designer who revises a rule asks again and again, and each question risks a false alarm.
REVISIONS = 4
RESULT_TOPICS = ("draws", "score")
SUBJECTS = {
    "draws": "the draw rate",
    "score": "White's score",
    "opening": "the choice of opening moves",
    "length": "the length of games",
}


class Sureness(StrEnum):
    PROVEN = "proven"
    CLEAR = "clear"
    LIKELY = "likely"  # clear in the games, but the luck of training or the players may be why
    HINT = "a hint"
    NONE = "no clear change"
    TOO_FEW = "too few games"


class Claim(NamedTuple):
    topic: str
    change: Difference
    levels: tuple[float, float]  # its own, and the other's
    sureness: Sureness
    label: str  # "fewer draws"
    aside: str  # ", and still good for White"
    figures: str  # "15% of games, down from 21%"

    @property
    def found(self) -> bool:
        return self.sureness in (Sureness.CLEAR, Sureness.LIKELY)

    def verb(self, several: bool = False) -> str:
        return (("is", "are") if self.topic == "score" else ("has", "have"))[several]

    @property
    def words(self) -> str:
        return f"{self.verb()} {self.label}{self.aside}"

    def __str__(self) -> str:
        return f"{self.words} ({self.figures})"


def measures(findings: Findings) -> dict[str, Estimates]:
    results = findings.outcomes
    opening = {} if findings.sound_moves is None else {"opening": findings.sound_moves}
    return {"draws": results.draws, "score": results.score, **opening, "length": findings.turns}


def sure_of_a_finding(findings: Findings) -> Sureness:
    several = findings.data.from_agents and findings.outcomes.counts["runs"].max() > 1
    return Sureness.CLEAR if several else Sureness.LIKELY


def favoured(findings: Findings, name: str) -> str | None:
    return {1: "White", -1: "Black"}.get(findings.outcomes.score.side(name, 0.5))


def same_rules(findings: Findings, name: str, other: str) -> bool:
    first, second = (findings.data.variants[it] for it in (name, other))
    return first is not None and second is not None and first.digest == second.digest


def claims(
    findings: Findings, name: str, other: str, *, any_pair: bool = False
) -> dict[str, Claim]:
    """By topic. `other` is the baseline, unless the test allows for `any_pair`.

    That is stricter: what the usual test would find is only a hint. A study of revisions
    takes it throughout.
    """
    any_pair |= findings.data.focus is not None
    tests = REVISIONS * max(math.comb(len(findings.names), 2), 1)
    found = {}
    for topic, estimates in measures(findings).items():
        change = estimates.between(name, other, tests) if any_pair else estimates.difference(name)
        if math.isnan(change.estimate):
            continue
        sureness, rate = Sureness.NONE, ALARM_RATE if topic in RESULT_TOPICS else REMARK_RATE
        hinted = change.low * change.high > 0
        if any_pair:
            hinted = (
                hinted and estimates.between(name, other, len(findings.names) - 1).p_value < rate
            )
        if math.isnan(change.p_value):
            sureness = Sureness.TOO_FEW
        elif any_pair and same_rules(findings, name, other):
            pass
        elif change.p_value < rate:
            sureness = sure_of_a_finding(findings)
        elif hinted:
            sureness = Sureness.HINT
        levels = estimates.mean(name), estimates.mean(other)
        label, aside = _label(topic, change), ""
        if topic == "score":
            label, aside = _fairness(change, *levels, favoured(findings, name))
        found[topic] = Claim(
            topic, change, levels, sureness, label, aside, _figures(topic, *levels)
        )
    return found


def _label(topic: str, change: Difference) -> str:
    fall, rise = {
        "opening": ("a narrower opening", "a wider opening"),
        "length": ("shorter games", "longer games"),
    }.get(topic, ("fewer draws", "more draws"))
    return rise if change.estimate > 0 else fall


def _fairness(change: Difference, own: float, other: float, side: str | None) -> tuple[str, str]:
    """Fairness is the distance from 50%. A score that crosses it may be no nearer or further."""
    leader = "White" if own > 0.5 else "Black"
    further, crossed = abs(own - 0.5) - abs(other - 0.5), (own - 0.5) * (other - 0.5) < 0
    if crossed and abs(further) < (change.high - change.low) / 2:
        return "tilted the other way", f", towards {leader}"
    if further > 0:
        return "less fair", f", in {leader}'s favour"
    return "closer to even", f", {'but now' if crossed else 'and still'} good for {side}" * bool(
        side
    )


def _figures(topic: str, own: float, other: float) -> str:
    if topic in RESULT_TOPICS:
        texts = [rough_percent(own), rough_percent(other)]
        texts = texts if texts[0] != texts[1] else [percent(own), percent(other)]
    else:
        sizes = (own / 2, other / 2) if topic == "length" else (own, other)
        texts = [number(it, int(topic == "opening" or abs(own - other) < 2)) for it in sizes]
    first = {
        "draws": "{} of games",
        "score": "White scores {}",
        "opening": "{} playable moves a turn",
        "length": "{} moves",
    }[topic].format(texts[0])
    return f"{first}, {'up' if own > other else 'down'} from {texts[1]}"


class Proof(NamedTuple):
    label: str  # "White wins by force in 5"
    line: str
    is_win: bool


def proofs(findings: Findings) -> dict[str, Proof]:
    """By variant, the quickest win first."""
    table, found = findings.data.proofs, {}
    for row in [] if table is None else table.sort_values("plies").to_dict("records"):
        winner = {"1-0": "White", "0-1": "Black"}.get(row["result"])
        label = f"{winner} wins by force" if winner else "best play is a draw"
        line = row["line"] if isinstance(row["line"], str) else ""
        variant, plies = findings.data.variants[row["variant"]], row["plies"]
        if is_long := variant and has_long_turns(variant.rules):
            line = " ".join(by_turns(variant, variant.start_fen, line.split()))
        if winner and plies > 0:
            in_plies = "1 ply" if plies == 1 else f"{plies:.0f} plies"
            label += f" in {in_plies if is_long else counted(math.ceil(plies / 2), 'move')}"
        found[row["variant"]] = Proof(label, line, winner is not None)
    return dict(sorted(found.items(), key=lambda item: not item[1].is_win))
