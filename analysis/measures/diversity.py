"""How wide the choice in the opening is: by the agents' values, and by their priors."""

import numpy as np
import pandas as pd

from analysis.data import StudyData
from analysis.measures.outcomes import estimate
from analysis.statistics.estimates import Estimates, columns, run_means
from analysis.statistics.scales import Scale

_LINE = ["variant", "run", "line"]


def _by_line(data: StudyData, table: pd.DataFrame, values: pd.Series, how: str) -> Estimates:
    lines = table.assign(value=values).groupby(_LINE, observed=True)["value"].agg(how).reset_index()
    return estimate(data, lines, lines["value"], Scale.COUNT)


def opening_entropy(data: StudyData, lines: pd.DataFrame) -> Estimates:
    """E[-ln p(line)] in nats. By the chain rule it is the sum of the entropies along a line,
    which scatters less from line to line than -ln p does."""
    return _by_line(data, lines, lines["entropy"], "sum")


def sound_moves(data: StudyData, sound: pd.DataFrame) -> Estimates:
    """Sound moves in an opening position, as the geometric mean along each line.

    Choices multiply: 1 and then 19 moves make 19 lines, but 10 and then 10 make 100.
    """
    logarithms = sound.assign(value=np.log(sound["sound_moves"].clip(lower=1)))
    lines = logarithms.groupby(_LINE, observed=True)["value"].mean().reset_index()
    return estimate(data, lines, lines["value"].transform(np.exp), Scale.COUNT, least=1)


def sound_entropy(data: StudyData, sound: pd.DataFrame) -> Estimates:
    """The logarithm of the equivalent number of sound lines."""
    return _by_line(data, sound, sound["sound_moves"].clip(lower=1).transform(np.log), "sum")


def by_ply(table: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """The mean of `values` for each variant and ply, with plies counted from 1."""
    table = table.assign(value=values, ply=table["ply"] + 1)
    return table.groupby(["variant", "ply"], observed=True)["value"].mean().reset_index()


def candidate_moves(lines: pd.DataFrame) -> pd.DataFrame:
    """Entropy, candidate moves (its exponential) and legal moves, by variant and ply."""
    table = lines.assign(candidate_moves=np.exp(lines["entropy"]), ply=lines["ply"] + 1)
    grouped = table.groupby(["variant", "ply"], observed=True)
    return grouped[["entropy", "candidate_moves", "legal_moves"]].mean().reset_index()


def repeatability(estimates: Estimates) -> float:
    """The intraclass correlation: the share of the runs' variance that lies between variants."""
    grouped = estimates.runs.groupby("group", observed=True)["mean"]
    sizes = grouped.size()
    if len(sizes) < 2 or sizes.max() < 2:
        return float("nan")
    within = (grouped.var().fillna(0) * (sizes - 1)).sum() / (sizes - 1).sum()
    between = max(float(np.var(grouped.mean(), ddof=1) - within * (1 / sizes).mean()), 0.0)
    return float(between / (between + within)) if between + within else float("nan")


def entropy_after_first_move(lines: pd.DataFrame, shown: int = 4) -> pd.DataFrame:
    """The entropy of the rest of a line, after each variant's most frequent first moves."""
    first = lines[lines["ply"] == 0].set_index(_LINE)["san"]
    rest = lines[lines["ply"] > 0].groupby(_LINE, observed=True)["entropy"].sum()
    table = pd.concat({"move": first, "entropy": rest}, axis=1).dropna().reset_index()
    rows = []
    for name, part in table.groupby("variant", sort=False, observed=True):
        estimates = Estimates(run_means(part, part["entropy"], by="move"), Scale.COUNT)
        for move, count in part["move"].value_counts().head(shown).items():
            entropy = columns("entropy", estimates.level(str(move)))
            rows.append({"variant": name, "move": move, "lines": count, **entropy})
    return pd.DataFrame(rows)


def distances(table: pd.DataFrame) -> pd.DataFrame:
    """The Kullback-Leibler divergence from each variant's opening lines to another's, in nats.

    It is infinite as soon as one sampled line is illegal under the other rules.
    """
    table = table.assign(
        pair=table.groupby(["variant", "other"], observed=True).ngroup().astype(str),
        gap=table["other_surprisal"] - table["surprisal"],
    )
    table["illegal"] = ~np.isfinite(table["gap"])
    finite = table[~table.groupby("pair")["illegal"].transform("any")]
    divergence = Estimates(run_means(finite, finite["gap"], by="pair"), Scale.PLAIN)
    rows = []
    for pair, part in table.groupby("pair", sort=False):
        row = {
            "variant": part["variant"].iloc[0],
            "other": part["other"].iloc[0],
            **columns("divergence", divergence.level(str(pair))),
            "illegal_lines": part["illegal"].mean(),
        }
        for key in ("divergence", "divergence_low", "divergence_high"):
            row[key] = np.maximum(row[key], 0)  # a sample can fall below what is possible
        if part["illegal"].any():
            row["divergence"] = np.inf
        if "extra_candidates" in part:
            row["extra_candidates"] = part["extra_candidates"].mean()
        rows.append(row)
    return pd.DataFrame(rows)
