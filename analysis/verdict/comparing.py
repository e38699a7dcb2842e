"""How any one rule set differs from any other."""

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.verdict.claims import RESULT_TOPICS, SUBJECTS, Sureness, claims, proofs, same_rules
from analysis.wording import rough_percent, rough_points
from variants.text import listed


def differences(findings: Findings, name: str, other: str) -> tuple[str, str]:
    """A sentence on how they differ, and one on what else the games allow, which may be empty."""
    if same_rules(findings, name, other):
        return f"The rules of {name} are the same as those of {other}.", ""
    said = claims(findings, name, other, any_pair=True)
    if "draws" not in said or any(said[it].sureness is Sureness.TOO_FEW for it in RESULT_TOPICS):
        return f"There are too few games to compare {name} with {other}.", ""
    bounds = [
        f"{rough_points(max(-claim.change.low, claim.change.high))} percentage points in "
        f"{SUBJECTS[topic]}"
        for topic in RESULT_TOPICS
        if not (claim := said[topic]).found
    ]
    rest = f"The games leave room for a change of up to {listed(bounds)}." if bounds else ""
    if found := [str(claim) for claim in said.values() if claim.found]:
        return f"Compared with {other}, {name} {listed(found)}.", rest
    draws, score = (" against ".join(map(rough_percent, said[it].levels)) for it in RESULT_TOPICS)
    text = f"No clear difference between {name} and {other} (draws {draws}; White's score {score})"
    if hints := [said[it].words for it in RESULT_TOPICS if said[it].sureness is Sureness.HINT]:
        text += f", though there is a hint that it {listed(hints)}"
    return f"{text}.", rest


def compare(data: StudyData, name: str, other: str) -> str:
    """How `name` differs from `other`, in one or two sentences.

    Its test allows for every pair in the data, and for being asked after each of many revisions.
    """
    data.check_names(name, other)
    findings = Findings.of(data)
    first, rest = differences(findings, name, other)
    proven = proofs(findings)
    if forced := [
        f"{it}, {proven[it].label}" for it in dict.fromkeys((name, other)) if it in proven
    ]:
        return f"In {'; in '.join(forced)}. {first}"
    return f"{first} {rest}".strip()
