"""Piece values: tanh(w · d) fitted to results, where d is the difference in piece counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from analysis.measures.replay import Replay
from analysis.statistics.estimates import ALARM_RATE, Estimates, columns, run_means
from analysis.statistics.scales import Floats, Scale
from variants.schema import BLACK, WHITE, Piece, for_side
from variants.variant import Variant

FEWEST_GAMES = 30  # in which a piece's count differs between the sides
_RIDGE = 1e-3  # keeps the weights finite when material alone foretells every result


def _is_two_pieces(piece: Piece) -> bool:
    """Whether one name stands for other powers on each side."""
    powers = (piece.moves, piece.royal, piece.promotes_to)
    extras = (extra.moves for extra in piece.extra_moves.values())
    return any(for_side(it, WHITE) != for_side(it, BLACK) for it in (*powers, *extras))


def weigh(variant: Variant, games: pd.DataFrame, played: Replay) -> pd.DataFrame:
    """`piece_values` of the finished among `games`, in pawns or else the commonest piece."""
    finished = games["white_score"].notna().to_numpy()[played.games]
    numbers, counts = played.games[finished], played.material[finished].astype(np.int16)
    pieces, start = variant.rules.pieces, variant.board().piece_map().values()
    at_start = Counter((piece.name, piece.white) for piece in start)
    differences: dict[str, np.ndarray] = {}
    order: dict[str, tuple[bool, int, str]] = {}
    for kind, name in enumerate(variant.forms.types):
        white, black = counts[:, WHITE, kind], counts[:, BLACK, kind]
        parts = {name: white - black}
        if _is_two_pieces(pieces[name]):
            parts = {
                f"white {name}": white - at_start[name, True],
                f"black {name}": at_start[name, False] - black,
            }
        differences |= parts
        common = at_start[name, True] + at_start[name, False]
        order |= dict.fromkeys(parts, (not pieces[name].pawn, -common, name))
    stretches = pd.DataFrame(
        {key: games[key].to_numpy()[numbers] for key in ("run", "white_score")}
        | {"game": numbers, "plies": played.plies[finished] * games["weight"].to_numpy()[numbers]}
    )
    return piece_values(stretches, pd.DataFrame(differences), sorted(order, key=order.__getitem__))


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

    results = 2 * games["white_score"].to_numpy(float) - 1
    weights, influence = _fit(differences[pieces], results, games["plies"].to_numpy(float), numbers)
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


def pooled_values(by_variant: dict[str, pd.DataFrame], baseline: str | None = None) -> pd.DataFrame:
    """`piece_values` of several variants as intervals, each piece's spread pooled across them.

    `differs` marks a real difference from the baseline's value in the same unit. It allows for
    the number of pieces as well as of variants.
    """
    fits = [(name, row) for name, table in by_variant.items() for row in table.to_dict("records")]
    runs: dict[tuple[str, str], list[pd.DataFrame]] = {}
    for name, row in fits:
        runs.setdefault((row["piece"], row["unit"]), []).append(row["runs"].assign(group=name))
    estimates = {
        key: Estimates(pd.concat(parts), Scale.PLAIN, baseline=baseline)
        for key, parts in runs.items()
    }
    compared = sum(bool(it.differences) for it in estimates.values())
    rows = []
    for name, row in fits:
        value = estimates[row["piece"], row["unit"]]
        change = value.difference(name)
        rows.append(
            {"variant": name, "piece": row["piece"], "unit": row["unit"]}
            | columns("value", value.level(name))
            | columns("difference", change)
            | {"differs": change.p_value * compared < ALARM_RATE}
        )
    return pd.DataFrame(rows)


def _fit(
    differences: pd.DataFrame, results: Floats, plies: Floats, games: np.ndarray
) -> tuple[Floats, Floats]:
    """The weights, and how far each game pulls them (games × weights)."""
    count = int(games.max()) + 1
    shares = plies * count / plies.sum()
    # Positions with equal differences are fitted as one, at their mean result.
    kinds = differences.groupby(list(differences), sort=False).ngroup().to_numpy()
    distinct = differences.iloc[np.unique(kinds, return_index=True)[1]].to_numpy(float)
    inputs = np.column_stack([distinct, np.ones(len(distinct))])
    totals = np.bincount(kinds, shares)
    means, root = np.bincount(kinds, shares * results) / totals, np.sqrt(totals)
    ridge = np.sqrt(_RIDGE) * np.eye(inputs.shape[1])

    def residuals(weights: Floats) -> Floats:
        return np.concatenate([root * (np.tanh(inputs @ weights) - means), ridge @ weights])

    def slopes(weights: Floats) -> Floats:
        return np.vstack([(root * (1 - np.tanh(inputs @ weights) ** 2))[:, None] * inputs, ridge])

    weights = least_squares(residuals, np.zeros(inputs.shape[1]), slopes, method="lm").x
    jacobian, fitted = slopes(weights), np.tanh(inputs @ weights)[kinds]
    pulls = shares * (fitted - results) * (1 - fitted**2)
    gradients = np.column_stack([np.bincount(games, pulls * column[kinds]) for column in inputs.T])
    return weights, -gradients @ np.linalg.inv(jacobian.T @ jacobian)
