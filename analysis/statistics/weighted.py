"""Statistics of a sample in which some rows stand for others, whose weight is 0."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.statistics.scales import Floats


def weighted_run_means(rows: pd.DataFrame, surprise: float | None = None) -> pd.DataFrame:
    """`run_means` of rows with `group`, `run`, `value`, `copies`, `weight` and `guess`.

    A row adds guess + weight * (value - guess) to a total, and a NaN is neither added nor counted.
    So good guesses save precision, and bad ones cost no bias. A run's mean may then lie outside
    the values' range; averaged by `count`, the runs give their group's total over its count.

    `size` shrinks by the variance that the weights add. That allows for one more weighted row
    which misses its guess by `surprise`, by default as far as any value lies from the mean.
    """
    tables = [
        _runs(part, surprise).assign(group=group)
        for group, part in rows.groupby("group", sort=False, observed=True)
    ]
    table = pd.concat(tables, ignore_index=True)
    return table.loc[table["count"] > 0, ["group", "run", "mean", "scatter", "count", "size"]]


def _runs(rows: pd.DataFrame, surprise: float | None) -> pd.DataFrame:
    value, guess, weight, copies = (
        rows[column].to_numpy(float) for column in ("value", "guess", "weight", "copies")
    )
    codes, runs = pd.factorize(rows["run"].to_numpy())
    on_value = np.where(np.isnan(value), 0, weight)
    on_guess = np.where(np.isnan(guess), 0, 1 - weight)
    count = on_value.sum() + on_guess.sum()
    if count < 0.5:
        return pd.DataFrame(
            {"run": runs} | dict.fromkeys(("mean", "scatter", "count", "size"), 0.0)
        )
    mean = (on_value @ np.nan_to_num(value) + on_guess @ np.nan_to_num(guess)) / count
    value, guess = np.nan_to_num(value - mean), np.nan_to_num(guess - mean)
    offsets = np.bincount(codes, on_value * value + on_guess * guess)
    squares = np.bincount(codes, on_value * value**2 + on_guess * guess**2)

    # With no weighted row, the next would stand for all that have no weight.
    heaviest = weight.max() if weight.max() > 1 else 1 + np.count_nonzero(weight == 0)
    miss = (surprise or np.abs(value[on_value > 0]).max(initial=0) or 1) ** 2
    added = weight * (weight - 1) @ (value - guess) ** 2 + heaviest * (heaviest - 1) * miss
    design_effect = 1 + added / (squares.sum() + heaviest * miss)

    # One heavy NaN can make a run's own count negative, so the runs share out their group's.
    share = np.where(rows["guess"].notna(), 1, on_value)
    shares = np.bincount(codes, share)
    counts = count * shares / shares.sum()
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(
            {
                "run": runs,
                "mean": mean + offsets / counts,
                "scatter": np.maximum(squares / counts - (offsets / counts) ** 2, 0),
                "count": counts,
                "size": counts * shares / np.bincount(codes, share * copies) / design_effect,
            }
        )


def quantiles(values: pd.Series, weights: pd.Series, levels: Sequence[float]) -> np.ndarray:
    if (weights == 1).all():
        return values.quantile(list(levels)).to_numpy(float)
    return np.quantile(
        values.to_numpy(float), levels, weights=weights.to_numpy(float), method="inverted_cdf"
    )


def whole_parts(parts: Floats) -> np.ndarray:
    """Whole numbers, each within 1 of its part, that add up to the rounded sum of the last axis."""
    return np.diff(np.cumsum(parts, axis=-1).round(), prepend=0).astype(int)
