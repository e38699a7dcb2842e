"""How far a study's `summary.csv` agrees with the paper."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from analysis.statistics import Interval
from analysis.statistics.estimates import CONFIDENCE, Difference
from scripts.reference import quoted

PREFIXES = {"draw_rate": "draw", "white_score": "white_score"}
_Z = float(stats.norm.ppf((1 + CONFIDENCE) / 2))
_DRAWS = 10_000


class Correlation(NamedTuple):
    measured: Interval  # allows for the errors of both studies, on these rule sets
    sampled: Interval  # takes the rule sets as a sample of others


def interval(row: pd.Series, key: str) -> Interval:
    return Interval(row[key], row[f"{key}_low"], row[f"{key}_high"])


def difference(row: pd.Series, measure: str) -> Difference:
    prefix = PREFIXES[measure]
    return Difference(*interval(row, f"{prefix}_difference"), row[f"{prefix}_p_value"])


def standing(ours: Difference, theirs: Difference) -> str:
    """Directions are compared. Sizes belong to a strength of play."""
    if not theirs.found:
        return "found only here" if ours.found else "found by neither"
    same = ours.estimate * theirs.estimate > 0
    if ours.found:
        return "confirmed" if same else "contradicted"
    if ours.hinted:
        return f"unresolved, with a hint {'for' if same else 'against'}"
    return "unresolved"


def rank_correlation(rows: pd.DataFrame, measure: str) -> Correlation:
    """Spearman's, between `rows` of one search budget, indexed by variant, and the paper."""
    paper = quoted.estimates(measure)
    theirs = np.array([paper.level(name) for name in rows.index])
    estimate = float(stats.spearmanr(rows[measure], theirs[:, 0]).statistic)

    # What all variants share moves no rank, so a level's own error is taken from its difference.
    key = f"{PREFIXES[measure]}_difference"
    errors = (rows[f"{key}_high"] - rows[f"{key}_low"]) / (2 * _Z * math.sqrt(2))
    random, shape = np.random.default_rng(0), (_DRAWS, len(rows))
    ranks = (
        stats.rankdata(random.normal(means, deviations, shape), axis=1)
        for means, deviations in (
            (rows[measure], errors.fillna(errors.mean())),
            (theirs[:, 0], (theirs[:, 2] - theirs[:, 1]) / (2 * _Z)),
        )
    )
    drawn = stats.pearsonr(*ranks, axis=1).statistic
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Correlation(
        Interval(estimate, float(low), float(high)), among_samples(estimate, len(rows))
    )


def among_samples(correlation: float, size: int) -> Interval:
    """Fisher's transform, with Bonett and Wright's variance for ranks."""
    centre = math.atanh(np.clip(correlation, -0.999, 0.999))
    reach = _Z * math.sqrt((1 + correlation**2 / 2) / (size - 3))
    return Interval(correlation, math.tanh(centre - reach), math.tanh(centre + reach))
