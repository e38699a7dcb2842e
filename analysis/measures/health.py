"""Signs that a variant's figures describe its agents or its games more than its rules."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from analysis.data import StudyData
from analysis.statistics.elo import elo
from analysis.statistics.estimates import Estimates, columns
from analysis.statistics.scales import Scale

OPPONENTS = {
    "random": "random moves",
    "greedy": "a one-move material grabber",
    "rollout": "a search with random playouts",
}
# Rollouts are feeble in some games and strong in others, so no score against them is too low.
LOWEST_SCORES = {"random": 0.9, "greedy": 0.75}
LOWEST_CONVERSION = 0.8


class Caution(NamedTuple):
    title: str  # a clause, in lower case
    text: str


def scores(table: pd.DataFrame, score: pd.Series) -> Estimates:
    """Intervals from rows that hold only a mean `score` and a number of `games`.

    How many games were drawn is not known, so none are assumed to be, which errs on the wide side.
    """
    sums = (
        table.assign(points=score * table["games"])
        .groupby(["variant", "run"], observed=True)[["points", "games"]]
        .sum()
        .query("games > 0")
    )
    mean = sums["points"] / sums["games"]
    runs = pd.DataFrame(
        {"mean": mean, "scatter": mean * (1 - mean), "count": sums["games"], "size": sums["games"]}
    )
    return Estimates(runs.rename_axis(["group", "run"]).reset_index(), Scale.RATE)


def _nearest(health: pd.DataFrame, share: float) -> pd.DataFrame:
    """Each run's test nearest to this share of its training; below 1, never its last."""
    keys = ["variant", "run"]
    last = health.groupby(keys, observed=True)["positions"].transform("max")
    table = health.assign(gap=(health["positions"] - share * last).abs())
    if share < 1:
        table = table[table["positions"] < last]
    return table.sort_values("gap", kind="stable").drop_duplicates(keys)


def strength(health: pd.DataFrame) -> pd.DataFrame:
    """The final score against each fixed opponent, and the gain since about halfway."""
    rows = []
    for opponent, part in health.groupby("opponent", sort=False, observed=True):
        final, earlier = _nearest(part, 1), _nearest(part, 0.5)
        now, before = scores(final, final["score"]), scores(earlier, earlier["score"])
        for name in now.names:
            gain, rising = math.nan, False
            if name in before.names:
                gain = now.mean(name) - before.mean(name)
                level = (now.mean(name) + before.mean(name)) / 2
                inverse = sum(
                    1 / tests.loc[tests["variant"] == name, "games"].sum()
                    for tests in (final, earlier)
                )
                rising = gain > 2 * math.sqrt(level * (1 - level) * inverse)
            rows.append(
                {"variant": name, "opponent": opponent}
                | columns("score", now.level(name))
                | {"gain": gain, "rising": bool(rising)}
            )
    return pd.DataFrame(rows)


def match_scores(matches: pd.DataFrame, opponent: str) -> pd.DataFrame:
    """Scores against "self" with less search, or against the "baseline" agent, with their Elo."""
    rows = []
    chosen = matches[matches["opponent"] == opponent]
    for (own, other), part in chosen.groupby(["simulations", "opponent_simulations"]):
        estimates = scores(part, part["score"])
        for name in estimates.names:
            level = estimates.level(name)
            rows.append(
                {"variant": name, "simulations": own, "opponent_simulations": other}
                | columns("score", level)
                | dict(zip(columns("elo", level), map(elo, level), strict=True))
            )
    return pd.DataFrame(rows)


def conversion(won_endings: pd.DataFrame) -> pd.DataFrame:
    """The share of each trivially won ending that the agents won."""
    rows = []
    for ending, part in won_endings.groupby("ending", sort=False, observed=True):
        estimates = scores(part, part["wins"] / part["games"])
        rows += [
            {"variant": name, "ending": ending} | columns("won", estimates.level(name))
            for name in estimates.names
        ]
    return pd.DataFrame(rows)


def agent_cautions(data: StudyData) -> Iterator[tuple[str, Caution]]:
    """A variant and a caution, for each test that its agents failed."""
    yield from _unequal_starts(data)
    if data.health is not None:
        table = strength(data.health)
        weak = table[table["score"] < table["opponent"].map(LOWEST_SCORES)]
        for row in weak.drop_duplicates("variant").to_dict("records"):
            text = f"They score {row['score']:.0%} against {OPPONENTS[row['opponent']]}."
            yield row["variant"], Caution("the agents have not learned the game", text)
        for name in table.loc[table["rising"], "variant"].unique():
            text = "More training may move these figures."
            yield name, Caution("the agents were still improving", text)
    if data.matches is not None:
        for row in match_scores(data.matches, "baseline").to_dict("records"):
            if row["score_high"] < 0.5:
                text = (
                    f"They score {row['score']:.0%} against them under their own rules. Weakness "
                    "can pass for an effect of the rules."
                )
                yield row["variant"], Caution("the agents are weaker than the baseline's", text)
    if data.won_endings is not None:
        worst = conversion(data.won_endings).sort_values("won", kind="stable")
        for row in worst.drop_duplicates("variant").to_dict("records"):
            if row["won"] < LOWEST_CONVERSION:
                text = f"They win {row['won']:.0%} of their games with {row['ending']}."
                yield row["variant"], Caution("some draws reflect the agent, not the rules", text)


def _unequal_starts(data: StudyData) -> Iterator[tuple[str, Caution]]:
    """Those that did not start as the baseline did; without one, those with less training."""
    usual = data.baseline in data.pretrained if data.baseline else bool(data.pretrained)
    for name in data.names:
        if (name in data.pretrained) != usual:
            text = (
                f"They had far {'less' if usual else 'more'} training than the agents they are "
                "compared with. A difference in strength can pass for an effect of the rules."
            )
            yield name, Caution("the agents did not start alike", text)
