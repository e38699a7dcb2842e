"""The sections on results: the figures themselves, and whether they hold."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures import health
from analysis.measures.budgets import Budget
from analysis.measures.outcomes import pairwise
from analysis.measures.robustness import ladder_table
from analysis.report.blocks import VARIANT, Block, Column, Figure, LeftOut, Table, whole
from analysis.report.figures import Painter, probabilities
from analysis.wording import percent, points

_RATES = (
    Column("draw_rate", "Draws", percent),
    Column("draw_difference", "Change in draws", points),
    Column("white_score", "White's score", percent),
    Column("white_score_difference", "Change in score", points),
)


def balance(findings: Findings, painter: Painter) -> Iterator[Block]:
    results = findings.outcomes
    if results.draws.names:
        ticks = " Each tick below is one run." if results.counts["runs"].max() > 1 else ""
        dashes = " The dashed line is the baseline." if results.draws.baseline else ""
        yield Figure(
            "draw-rate",
            "Draws",
            "Further left is more decisive. Each bar is a 95% interval: the "
            f"range that holds the true figure 19 times in 20.{ticks}{dashes}",
            painter.levels(results.draws, "Finished games that were drawn", rate=True),
        )
        yield Figure(
            "white-score",
            "White's score",
            "A win counts 1 and a draw ½. Right of the dashed line, the game favours White.",
            painter.levels(results.score, "White's score", rate=True, line=0.5),
        )
    yield Table(
        "results",
        "Results",
        "Small figures are 95% intervals. A change is the rule set minus the baseline, in "
        "percentage points: from 21% to 15% is −6. Rates are over finished games."
        + " Games that were stopped early count as they are estimated to have ended."
        * (len(findings.whole_games) < len(findings.games)),
        findings.summary[findings.summary["headline"]],
        (
            VARIANT,
            *_RATES,
            Column("decisiveness", "Decisive", percent),
            Column("white_wins", "White wins", whole),
            Column("draws", "Drawn", whole),
            Column("black_wins", "Black wins", whole),
            Column("cut_off", "Cut off" if findings.data.from_agents else "Unfinished", whole),
            Column("distinct_games", "Distinct games", whole),
        ),
    )
    for name, title, claim, table in (
        ("fewer-draws", "Which draws less?", "has fewer draws", results.draws),
        ("white-edge", "Which favours White more?", "gives White more", results.score),
    ):
        matrix = pairwise(table, findings.names)
        if len(matrix) < 2:
            if len(table.names) > 1:
                yield LeftOut(title, "There are too few games.")
            continue
        matrix = matrix.T if table is results.draws else matrix
        reading = (
            f"The probability, in percent, that the row's variant {claim} than the column's. "
            "Each pair is judged alone: among many pairs some pass 95 by chance, so a verdict "
            "asks for more."
        )
        yield Figure(name, title, reading, probabilities(matrix), folded=True)
        yield Table(name, title, reading, matrix.rename_axis("variant", axis=0).pipe(_long), ())


def _long(matrix: pd.DataFrame) -> pd.DataFrame:
    pairs = matrix.stack().dropna()
    return pd.DataFrame(
        [(*pair, value) for pair, value in zip(pairs.index, pairs, strict=True)],
        columns=["variant", "other", "probability"],
    )


def robustness(findings: Findings, painter: Painter) -> Iterator[Block]:
    in_nodes = any(budget.nodes for budget in findings.budgets)
    yield from _ladder(
        findings,
        painter,
        "simulations",
        ("Simulations a move" + ", or nodes" * in_nodes, "as search grows"),
        "Play is stronger to the right. Trust a gap between lines that stays or widens. "
        "A simulation is one line of play that the agent tries before it moves, "
        "and a node one position of a deep search. Two nodes take as long as a simulation.",
        "Results with more thought, or less",
    )
    yield from _ladder(
        findings,
        painter,
        "margin",
        ("Margin for a playable opening move", "as openings broaden"),
        "Openings are broader, and hold more mistakes, to the right.",
        "Results under narrower and broader openings",
    )
    yield from _holds(findings)
    matches = findings.data.matches
    skill = pd.DataFrame() if matches is None else health.match_scores(matches, "self")
    if skill.empty:
        yield LeftOut("Matches between search budgets", setting="measure.match_games")
        return
    rows: dict[str, dict[str, object]] = {name: {"variant": name} for name in findings.names}
    steps = {}
    for row in skill.to_dict("records"):
        step = f"{row['simulations']:,} against {row['opponent_simulations']:,}"
        steps[step] = Column(step, step, percent)
        rows.get(row["variant"], {}).update(
            {step + end: row[f"score{end}"] for end in ("", "_low", "_high")}
        )
    yield Table(
        "skill",
        "How much the game rewards skill",
        "An agent's score against itself with fewer simulations a move. The higher it is, the "
        "more thinking pays. The CSV also gives it as Elo.",
        skill,
        (VARIANT, *steps.values()),
        shown=pd.DataFrame(rows.values()),
    )


def _ladder(
    findings: Findings,
    painter: Painter,
    key: str,
    words: tuple[str, str],
    reading: str,
    title: str,
) -> Iterator[Block]:
    rungs = findings.budgets if key == "simulations" else findings.margins
    if len(rungs) < 2:
        yield LeftOut(
            title, setting="measure.ladder" if key == "simulations" else "measure.margins"
        )
        return
    table = ladder_table(rungs, findings.names)
    if key == "simulations":
        labels = [Budget(*pair).label for pair in zip(table[key], table["nodes"], strict=True)]
        order = [budget.label for budget in findings.budgets]
    else:
        labels, order = ([f"{margin:,g}" for margin in it] for it in (table[key], findings.margins))
    shown = table.assign(rung=labels)
    axis, when = words
    measures = {"draw_rate": "Draws", "white_score": "White's score"}
    if key == "simulations":
        measures["plies"] = "Plies (single moves) in a game"
    for measure, label in measures.items():
        known = shown.dropna(subset=measure)
        if steps := [step for step in order if step in set(known["rung"])]:
            known = known.assign(step=known["rung"].map(steps.index))
            ticks = [step.replace(" ", "\n") for step in steps]
            yield Figure(
                f"{measure.replace('_', '-')}-by-{key}",
                f"{label} {when}",
                f"{reading} Upright lines are 95% intervals.",
                painter.trend(
                    known, "step", measure, (axis, label), rate=measure != "plies", rungs=ticks
                ),
            )
    rung = Column("rung", axis if key == "simulations" else "Margin", "{}".format)
    columns = (VARIANT, rung, Column("games", "Games", whole), *_RATES)
    yield Table(f"by-{key}", title, reading, table, columns, shown, folded=True)


def _holds(findings: Findings) -> Iterator[Block]:
    checks = {
        f"{measure}_{key}": (measure, rungs, f"{label}, other {key}")
        for measure, label in (("draws", "Draws"), ("score", "White's score"))
        for key, rungs in (("budgets", findings.budgets), ("openings", findings.margins))
    }
    rows = [
        {"variant": name}
        | {
            key: status.value
            for key, (measure, rungs, _) in checks.items()
            if (status := findings.holds(name, measure, rungs))
        }
        for name in findings.names
    ]
    if rows := [row for row in rows if len(row) > 1]:
        yield Table(
            "holds",
            "Does each difference hold?",
            "“Holds”: those games show it too. “Not confirmed”: they are too few to tell. “Fades”: "
            "it is clearly smaller there, and may be nothing. “Reverses”: it is clearly the other "
            "way. Less search is expected to shrink a difference, which then “grows” with search.",
            pd.DataFrame(rows),
            (VARIANT, *(Column(key, heading) for key, (*_, heading) in checks.items())),
        )
