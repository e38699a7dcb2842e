"""Signs that a variant's figures describe its agents or its games more than its rules."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from analysis.data import NO_PARENT, StudyData
from analysis.statistics.elo import elo
from analysis.statistics.estimates import Estimates, columns
from analysis.statistics.scales import Scale
from analysis.wording import elo_gain
from variants.variant import Variant

OPPONENTS = {
    "random": "random moves",
    "greedy": "a one-move material grabber",
    "rollout": "a search with random playouts",
}
# Rollouts are feeble in some games and strong in others, so no score against them is too low.
LOWEST_SCORES = {"random": 0.9, "greedy": 0.75}
LOWEST_CONVERSION = 0.8
RANDOM_GAMES, RANDOM_PLIES = 100, 300  # that must all end alike, for a game without skill


class Caution(NamedTuple):
    title: str  # a clause, in lower case
    text: str


def scores(table: pd.DataFrame, score: pd.Series, baseline: str | None = None) -> Estimates:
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
    return Estimates(
        runs.rename_axis(["group", "run"]).reset_index(), Scale.RATE, baseline=baseline
    )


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


def parents(starts: pd.DataFrame) -> pd.DataFrame:
    """For each variant: what its runs grew from, and the `shared` parent if all have the same."""
    rows = []
    for name, part in starts.groupby("variant", sort=False, observed=True):
        counts = part["parent"].value_counts()
        words = [f"{parent} ({count} of {len(part)} runs)" for parent, count in counts.items()]
        alone = counts.index[0] if len(counts) == 1 else None
        rows.append(
            {
                "variant": name,
                "parents": alone or ", ".join(words),
                "trial_score": part["score"].astype(float).mean(),
                "shared": alone if len(part) > 1 and alone != NO_PARENT else None,
            }
        )
    return pd.DataFrame(rows)


def needs_no_skill(variant: Variant, games: pd.DataFrame) -> bool:
    """Whether the first move ends every game alike, or random moves end as all of `games` do."""
    scores = games["white_score"].fillna(0.5)
    if scores.nunique() != 1:
        return False
    if games["plies"].max() <= 1:
        return True
    choose = random.Random(0)
    for seed in range(RANDOM_GAMES):
        board = variant.board(seed=seed)
        while (outcome := board.outcome()) is None and board.ply < RANDOM_PLIES:
            board.push(choose.choice(board.legal_moves))
        if (outcome.white_score if outcome else 0.5) != scores.iloc[0]:
            return False
    return True


def agent_cautions(
    data: StudyData, strengths: pd.DataFrame | None, gains: Estimates | None
) -> Iterator[tuple[str, Caution]]:
    """A variant and a caution, for each test that its agents failed."""
    yield from _unequal_starts(data) if gains is None else _unequal_gains(gains)
    if strengths is not None:
        weak = strengths[strengths["score"] < strengths["opponent"].map(LOWEST_SCORES)]
        for row in weak.drop_duplicates("variant").to_dict("records"):
            name = row["variant"]
            text = f"They score {row['score']:.0%} against {OPPONENTS[row['opponent']]}."
            if needs_no_skill(data.variants[name], data.headline[data.headline["variant"] == name]):
                text = "Every game ends the same way, at once or whatever is played."
                yield name, Caution("skill cannot matter in this game", text)
            else:
                yield name, Caution("the agents have not learned the game", text)
        for name in strengths.loc[strengths["rising"] & (gains is None), "variant"].unique():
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


def _unequal_gains(gains: Estimates) -> Iterator[tuple[str, Caution]]:
    for name, change in gains.differences.items():
        if change.found:
            own, other = (elo_gain(elo(gains.mean(str(it)))) for it in (name, gains.baseline))
            text = (
                f"Doubling their training brought {own} Elo, against {other} for the agents of "
                f"{gains.baseline}. A difference in strength can pass for an effect of the rules."
            )
            left = "more" if change.estimate > 0 else "less"
            yield name, Caution(f"the agents have {left} left to learn than the baseline's", text)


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
