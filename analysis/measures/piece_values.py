"""Piece values: tanh(w · d) fitted to results, where d is the difference in piece counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from analysis.statistics.estimates import Estimates, columns, run_means
from analysis.statistics.scales import Floats, Scale

FEWEST_GAMES = 30  # in which a piece's count differs between the sides
_RIDGE = 1e-3  # keeps the weights finite when material alone foretells every result


def piece_values(
    games: pd.DataFrame, differences: pd.DataFrame, units: Sequence[str]
) -> pd.DataFrame:
    """One variant's piece values, in the first of `units` that the games can weigh.

    Both tables have a row for each position. `games` gives its `run`, `game`, `white_score` and
    `plies`, the number of plies that it stands for; `differences` has a column for each piece,
    White's count minus Black's. Errors come from the jackknife over games, linearised, and are
    pooled over runs. The table is empty if the games do not show that the unit is worth anything.
    """
    numbers = games.groupby(["run", "game"], sort=False).ngroup().to_numpy()
    differing = (differences != 0).groupby(numbers).any().sum()
    pieces = [
        piece
        for piece in differences.columns
        if differing[piece] >= FEWEST_GAMES and differences[piece].nunique() > 1
    ]
    unit = next((piece for piece in units if piece in pieces), None)
    if unit is None or len(pieces) < 2:
        return pd.DataFrame()

    inputs = np.column_stack([differences[pieces].to_numpy(float), np.ones(len(games))])
    weights, influence = _fit(
        inputs,
        2 * games["white_score"].to_numpy(float) - 1,
        games["plies"].to_numpy(float),
        numbers,
    )
    base = pieces.index(unit)
    if weights[base] <= 3 * np.linalg.norm(influence[:, base]):
        return pd.DataFrame()

    runs = games["run"].groupby(numbers).first().to_frame()
    rows = []
    for index, piece in enumerate(pieces):
        if piece != unit:
            ratio = weights[index] / weights[base]
            pull = (influence[:, index] - ratio * influence[:, base]) / weights[base]
            pseudo_values = pd.Series(ratio + len(runs) * (pull - pull.mean()), index=runs.index)
            means = run_means(runs.assign(variant=piece), pseudo_values)
            rows.append({"piece": piece, "unit": unit, "runs": means})
    return pd.DataFrame(rows)


def pooled_values(by_variant: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """`piece_values` of several variants as intervals, each piece's spread pooled across them."""
    fits = [(name, row) for name, table in by_variant.items() for row in table.to_dict("records")]
    estimates = {
        piece: Estimates(
            pd.concat(
                row["runs"].assign(group=name) for name, row in fits if row["piece"] == piece
            ),
            Scale.PLAIN,
        )
        for piece in {row["piece"] for _, row in fits}
    }
    return pd.DataFrame(
        {"variant": name, "piece": row["piece"], "unit": row["unit"]}
        | columns("value", estimates[row["piece"]].level(name))
        for name, row in fits
    )


def _fit(
    inputs: Floats, results: Floats, plies: Floats, games: np.ndarray
) -> tuple[Floats, Floats]:
    """The weights, and how far each game pulls them (games × weights)."""
    count = int(games.max()) + 1
    root = np.sqrt(plies * count / plies.sum())
    ridge = np.sqrt(_RIDGE) * np.eye(inputs.shape[1])

    def residuals(weights: Floats) -> Floats:
        return np.concatenate([root * (np.tanh(inputs @ weights) - results), ridge @ weights])

    def slopes(weights: Floats) -> Floats:
        return np.vstack([(root * (1 - np.tanh(inputs @ weights) ** 2))[:, None] * inputs, ridge])

    weights = least_squares(residuals, np.zeros(inputs.shape[1]), slopes, method="lm").x
    jacobian = slopes(weights)
    gradients = np.zeros((count, inputs.shape[1]))
    np.add.at(gradients, games, (jacobian * residuals(weights)[:, None])[: len(games)])
    return weights, -gradients @ np.linalg.inv(jacobian.T @ jacobian)
