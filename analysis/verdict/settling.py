"""The command that would settle what a study leaves open, and how long it takes."""

import math
import re
from typing import NamedTuple

from analysis.data import StudyData
from analysis.findings import Findings
from analysis.statistics.estimates import TOO_FEW
from analysis.verdict.claims import Sureness, measures
from analysis.verdict.verdicts import Verdicts, open_topic
from analysis.wording import rough_points, some
from variants.text import counted

MOST_RUNS = 100  # that a study may have
HALVING = 4  # times the games, for an interval half as wide


class Step(NamedTuple):
    text: str
    command: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.command}".strip()


def _open_question(findings: Findings) -> tuple[str, int | None] | None:
    """What more games would do, and the runs of each variant that it takes, if any number does."""
    said, runs = Verdicts.of(findings), int(findings.outcomes.counts["runs"].max())
    names = [it for it in said if it in findings.outcomes.draws.names]
    names = [it for it in names if not findings.data.focus or it == findings.data.focus[0]]
    if few := [it for it in names if said[it].sureness is Sureness.TOO_FEW]:
        least = findings.outcomes.counts["distinct_games"].min()
        return f"To judge {some(few)}", runs * max(math.ceil(HALVING * TOO_FEW / least), 2)
    names = [it for it in names if said[it].sureness is not Sureness.PROVEN]
    hints = [
        (claim.change.p_value, name, claim)
        for name in names
        for claim in said[name].claims.values()
        if claim.sureness is Sureness.HINT and claim.topic in ("draws", "score")
    ]
    if hints:
        _, name, claim = min(hints)
        wanted = measures(findings)[claim.topic].runs_to_detect(name, abs(claim.change.estimate))
        return f"To settle whether {name} {claim.verb()} {claim.label}", wanted
    unsure = [it for it in names if not said[it].found and said[it].label != "baseline"]
    if not unsure:
        one_opinion = findings.data.from_agents and runs == 1 and names
        return ("To rule out the luck of training", 3) if one_opinion else None
    if not said[unsure[0]].claims:
        return "To see an edge half as large", HALVING * runs
    estimates = measures(findings)[open_topic(said[unsure[0]].claims)]
    name = max(unsure, key=estimates.detectable)
    target = min(estimates.detectable(name), 1) / 2
    aim = f"To see changes as small as {rough_points(target)} percentage points"
    return aim, estimates.runs_to_detect(name, target)


def step(findings: Findings) -> Step | None:
    if (question := _open_question(findings)) is None:
        return None
    data, (aim, wanted) = findings.data, question
    runs = findings.outcomes.counts["runs"]
    if data.sharpen:
        return Step("To be surer, add games with:", data.sharpen)
    if wanted is None or (data.from_agents and wanted > MOST_RUNS):
        return Step(f"{aim} would take far more games than these.")
    if not data.from_agents:
        return Step(f"{aim} would take about {wanted} times the games.")
    cost = f"about {wanted} runs of each rule set"
    if data.seconds_a_run is not None:
        minutes = max(round(float((wanted - runs).sum()) * data.seconds_a_run / 60), 1)
        cost = f"about {counted(minutes, 'minute')} more"
    if not data.command.startswith("azrun study "):
        return Step(f"{aim} would take {cost}.")
    command = re.sub(r" --runs[ =]\d+", "", data.command)
    return Step(f"{aim} takes {cost}, with the same --out:", f"{command} --runs {wanted}")


def next_step(data: StudyData) -> str:
    """What would settle the question that the study leaves most open. Empty if there is none."""
    return str(step(Findings.of(data)) or "")
