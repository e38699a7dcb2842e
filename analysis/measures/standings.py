"""The candidates of a sweep, ranked by what is wanted of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from analysis.statistics.crossing import Crossing, crossing
from analysis.statistics.levels import Levels, places
from analysis.statistics.scales import Floats

FINALISTS = 3
_EVEN_SHARE = 0.25  # of a later round's games, which all candidates share alike
_PROVEN_REACH = 0.01


class Goal(NamedTuple):
    measure: str
    loss: Callable[[Floats], Floats]  # 1 is about the least that a player would notice
    best: str
    better: str
    heading: str  # of its measure


GOALS = {
    "fair": Goal(
        "white_score", lambda it: abs(it - 0.5) / 0.05, "fairest", "fairer", "White's score"
    ),
    "decisive": Goal("draw_rate", lambda it: it / 0.1, "most decisive", "more decisive", "Draws"),
    "short": Goal("plies", lambda it: np.log(it) / 0.2, "shortest", "shorter", "Plies"),
    "varied": Goal(
        "choices", lambda it: -np.log(it) / 0.2, "most varied", "more varied", "Opening choices"
    ),
}
_RANGES = {"white_score": (0, 1), "draw_rate": (0, 1), "plies": (1, None), "choices": (1, None)}


@dataclass(frozen=True)
class Standings:
    """`table` has a row for each candidate, in their own order."""

    table: pd.DataFrame
    scores: Levels
    contention: Floats  # each one's chance to be among the best few

    @classmethod
    def of(cls, games: pd.DataFrame, goals: Sequence[str], winners: Sequence[int]) -> Self:
        """Games have a `candidate`. A forced win, 1 for White and -1 for Black, ranks last."""
        rows, count = games.assign(draw_rate=1.0 * (games["white_score"] == 0.5)), len(winners)
        table = pd.DataFrame({"games": rows.groupby("candidate").size().to_numpy()})
        levels, draws = {}, {}
        for seed, (name, limits) in enumerate(_RANGES.items()):
            if rows[name].notna().all():
                levels[name] = Levels.of(rows["candidate"], rows["run"], rows[name])
                found = levels[name].draws(seed)
                figures = [found.mean(axis=0), *np.quantile(found, [0.025, 0.975], axis=0)]
                table[[name, f"{name}_low", f"{name}_high"]] = np.clip(figures, *limits).T
                draws[name] = np.clip(found, *limits)

        last = 1e6 * np.abs(winners)
        wanted = [GOALS[it] for it in goals]
        losses = last + np.sum([it.loss(draws[it.measure]) for it in wanted], axis=0)
        best, worst = places(losses)
        rank = 1 + np.argsort(np.argsort(losses.mean(axis=0), kind="stable"))
        table = table.assign(
            rank=rank,
            rank_low=np.minimum(best, rank),
            rank_high=np.maximum(worst, rank),
            favours=np.where(winners, winners, levels["white_score"].sides(0.5)),
            winner=winners,
        )
        table["settled"] = table["rank_low"] == table["rank_high"]
        few = min(max(count // 3, 1), FINALISTS)
        is_among = losses <= np.sort(losses, axis=1)[:, few - 1 : few]
        return cls(table, levels["white_score"], is_among.mean(axis=0))

    def shares(self) -> Floats:
        """Of further games. Most go to those that may be among the best."""
        contested = np.sqrt(self.contention)
        contested *= (1 - _EVEN_SHARE) / contested.sum()
        return np.asarray(contested + _EVEN_SHARE / len(contested))

    def fair_value(self, members: Sequence[int], values: Sequence[float]) -> Crossing:
        """Along the candidates that differ only in these values of one key."""
        order = np.argsort(values)
        chosen, scores = np.array(members)[order], self.scores
        winners, sides = (self.table[it].to_numpy()[chosen] for it in ("winner", "favours"))
        means = np.where(winners, (1 + winners) / 2, scores.means[chosen])  # a proof beats games
        reaches = np.minimum(scores.reach()[chosen], np.where(winners, _PROVEN_REACH, 1))
        return crossing(np.array(values, float)[order], means, reaches, sides)
