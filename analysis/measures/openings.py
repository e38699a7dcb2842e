"""Results by opening: first moves, set openings, and best play from the start."""

import numpy as np
import pandas as pd

from analysis.data import StudyData
from analysis.measures.outcomes import black_score, is_draw, white_score, with_copies
from analysis.measures.stopping import result_counts, result_means
from analysis.statistics.estimates import Estimates, columns, run_means
from analysis.statistics.scales import Scale

FEWEST_GAMES = 10  # for a first move to be ranked


def distinct_openings(games: pd.DataFrame) -> pd.Series:
    """The different openings in a run over its games, averaged over each variant's runs."""
    openings = [
        hash((fen, *moves.split(" ", plies)[:plies]))
        for fen, moves, plies in zip(
            games["start_fen"], games["moves"], games["opening_plies"], strict=True
        )
    ]
    grouped = games.assign(opening=openings).groupby(["variant", "run"], observed=True)["opening"]
    return (grouped.nunique() / grouped.size()).groupby("variant", observed=True).mean()


def first_moves(data: StudyData, games: pd.DataFrame) -> pd.DataFrame:
    """Each first move from the variant's own start, best for its player first."""
    games, rows = with_copies(games), []
    for name in data.names:
        variant = data.variants[name]
        part = games[(games["variant"] == name) & (games["start_fen"] == variant.start_fen)]
        part = part[part["plies"] > 0]
        part = part.assign(move=[san.split(" ", 1)[0] for san in part["san"]])
        counts = result_counts(part, "move").drop(columns="cut_off").sum(axis=1)
        ranked = part[part["move"].map(counts) >= FEWEST_GAMES]
        scores, draws = (
            Estimates(result_means(ranked, measure, "move"), Scale.RATE)
            for measure in (white_score if variant.board().turn else black_score, is_draw)
        )
        for move in sorted(scores.names, key=lambda move: (-scores.mean(move), move)):
            rows.append(
                {
                    "variant": name,
                    "move": move,
                    "games": counts[move],
                    "share": counts[move] / counts.sum(),
                    **columns("score", scores.level(move)),
                    "draw_rate": draws.mean(move),
                }
            )
    return pd.DataFrame(rows)


def set_openings(data: StudyData, games: pd.DataFrame) -> pd.DataFrame:
    """Draw rate and White's score from each listed opening, under each rule set."""
    rows = []
    for opening, part in games.groupby("opening", sort=False, observed=True):
        part = with_copies(part)
        draws, scores = (
            Estimates(result_means(part, measure), Scale.RATE, paired=data.paired)
            for measure in (is_draw, white_score)
        )
        counts = part["variant"].value_counts()
        rows += [
            {
                "opening": opening,
                "variant": name,
                "games": counts[name],
                **columns("draw_rate", draws.level(name)),
                **columns("white_score", scores.level(name)),
            }
            for name in data.names
            if counts.get(name, 0)
        ]
    return pd.DataFrame(rows)


def result_words(white_score: float, unfinished: str = "cut off") -> str:
    if np.isnan(white_score):
        return unfinished
    return "draw" if white_score == 0.5 else "White wins" if white_score > 0.5 else "Black wins"


def best_play(data: StudyData, games: pd.DataFrame) -> pd.DataFrame:
    """The agents' value of the start position, and how their best play from it ends.

    `result` is what every run's game came to, or "mixed".
    """
    values = pd.Series(
        [values[0] if len(values) else np.nan for values in games["values"]], index=games.index
    )
    start = Estimates(run_means(games, values), Scale.PLAIN)
    rows = []
    for name in data.names:
        results = games.loc[games["variant"] == name, "white_score"].map(result_words)
        if len(results):
            level = np.clip(start.level(name), 0, 1)
            rows.append(
                {
                    "variant": name,
                    **dict(zip(columns("start_value", start.level(name)), level, strict=True)),
                    "result": results.iloc[0] if results.nunique() == 1 else "mixed",
                    "results": ", ".join(results),
                    "games": len(results),
                }
            )
    return pd.DataFrame(rows)
