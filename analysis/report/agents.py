"""The section on the agents' health."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures import health
from analysis.report.blocks import VARIANT, Block, Column, Figure, LeftOut, Table
from analysis.report.figures import Painter
from analysis.statistics import Interval
from analysis.statistics.elo import elo
from analysis.statistics.estimates import columns as interval_columns
from analysis.wording import elo_gain, percent, some


def agents(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    if not data.from_agents:
        yield LeftOut("The players' strength")
        return
    table = pd.DataFrame({"distinct_openings": findings.distinct_openings}).reindex(findings.names)
    columns = [VARIANT]

    def add(rows: pd.DataFrame, old: str, new: str, heading: str) -> None:
        rows = rows.drop_duplicates("variant", keep="last").set_index("variant")
        for end in ("", "_low", "_high"):
            table[new + end] = rows[old + end]
        columns.append(Column(new, heading, percent))

    yield from _training(findings)
    if data.health is None or (strength := findings.strength) is None:
        yield LeftOut("Strength against fixed opponents", setting="health.games")
    else:
        yield from _curves(data.health, painter)
        for opponent, rows in strength.groupby("opponent", sort=False):
            add(rows, "score", f"against_{opponent}", f"Against {opponent}")
        known = strength.dropna(subset="gain")
        rising = known.groupby("variant")["rising"].any()
        table["rising"] = rising.map({True: "yes", False: "no sign of it"})
        if data.gains is None:
            columns.append(Column("rising", "Still rising?"))

    rivals = None if data.matches is None else health.match_scores(data.matches, "baseline")
    if rivals is None or rivals.empty:
        yield LeftOut("Matches against the baseline's agents", setting="measure.match_games")
    else:
        add(rivals, "score", "against_baseline", "Against the baseline's agent")

    if data.won_endings is None:
        yield LeftOut("Trivially won endings", untested_endings(findings))
    else:
        for ending, rows in health.conversion(data.won_endings).groupby("ending", sort=False):
            add(rows, "won", f"wins_{ending}".replace(" ", "_"), f"Wins {ending}")

    yield Table(
        "agents",
        "Fitness",
        "Random plays any legal move, and greedy grabs material. Fit agents score near 100% "
        "against both, and win won endings. Where they played the baseline's agent, they should "
        "score 50%. Rollout searches with random playouts, which is strong only in short games. "
        "Once agents always beat the fixed opponents, a further rise cannot be seen.",
        table.rename_axis("variant").reset_index(),
        (*columns, Column("distinct_openings", "Distinct openings", percent)),
        notes=[text]
        if data.won_endings is not None and (text := untested_endings(findings))
        else [],
    )


def untested_endings(findings: Findings) -> str:
    """Whose agents did not have to win won endings, and why."""
    table = findings.data.won_endings
    if notes := findings.data.table_notes.get("won_endings"):
        return " ".join(notes)
    tested = set() if table is None else set(table["variant"])
    if names := [name for name in findings.names if name not in tested]:
        return (
            f"No games from won endings were played in {some(names)}, so the agents may draw "
            "games that they should win."
        )
    return ""


def _training(findings: Findings) -> Iterator[Block]:
    """What each variant's runs grew from, and how much more training would bring."""
    table, gains = pd.DataFrame({"variant": findings.names}), findings.gains
    reading = []
    if findings.parents is not None:
        table = table.merge(findings.parents.drop(columns="shared"), how="left")
        reading.append("Each run grew from the candidate that did best in a trial under its rules.")
    if gains is not None:
        levels = (Interval(*map(elo, gains.level(name))) for name in findings.names)
        table = table.join(pd.DataFrame(interval_columns("doubling_elo", it) for it in levels))
        reading.append(
            "The gain is the last network's lead over itself at half of its training, in Elo: 100 "
            "is a score of 64%. The larger it is, the more the agent still has to learn."
        )
    if reading:
        columns = (
            VARIANT,
            Column("parents", "Grew from"),
            Column("trial_score", "Score in the trial", percent),
            Column("doubling_elo", "Gain from doubling the training, Elo", elo_gain),
        )
        yield Table("training", "Training", " ".join(reading), table, columns)


def _curves(tests: pd.DataFrame, painter: Painter) -> Iterator[Block]:
    yield Table("strength-over-training", "", "", tests, ())
    for opponent, part in tests.groupby("opponent", sort=False, observed=True):
        # Runs are tested at the same stages, but after slightly different numbers of positions.
        stage = part.groupby(["variant", "run"], observed=True)["positions"].rank(method="dense")
        if stage.max() < 2 or opponent not in health.OPPONENTS or (part["score"] == 1).all():
            continue  # a line along 100% would say no more than the table does
        curve = part.groupby(["variant", stage.rename("stage")])[["positions", "score"]].mean()
        yield Figure(
            f"against-{opponent!s}",
            f"Score against {health.OPPONENTS[str(opponent)]}",
            "The mean over runs. A line that still climbs would gain from more training.",
            painter.trend(
                curve.reset_index(), "positions", "score", ("Positions played", "Score"), rate=True
            ),
        )
