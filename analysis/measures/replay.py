"""Measures that need the games played out on a board: branching and material."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from variants.board import Board
from variants.schema import BLACK, WHITE
from variants.variant import Variant

FIRST_WEIGHED_PLY = 20  # as in the paper; a quarter of the game if that is earlier


def sample(games: pd.DataFrame, plies: int) -> pd.DataFrame:
    """As many of `games` as hold about `plies` plies, spread evenly over the table."""
    if games.empty:
        return games
    wanted = max(int(plies / max(games["plies"].mean(), 1)), 1)
    if wanted >= len(games):
        return games
    return games.iloc[np.linspace(0, len(games) - 1, wanted).astype(int)]


def positions(variant: Variant, start_fen: str, moves: str) -> Iterator[tuple[Board, str]]:
    """The board before each move, and the move. It is one board, which plays on."""
    board = variant.board(start_fen)
    for move in moves.split():
        yield board, move
        board.push_uci(move)


def branching(variant: Variant, games: pd.DataFrame) -> pd.Series:
    """The mean number of legal moves in each game."""
    means = [
        np.mean([len(board.legal_moves) for board, _ in positions(variant, fen, moves)] or np.nan)
        for fen, moves in zip(games["start_fen"], games["moves"], strict=True)
    ]
    return pd.Series(means, index=games.index, dtype=float)


def material(variant: Variant, games: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two tables that `piece_values` takes, with a row for each stretch of equal material.

    Pieces in hand count. A stretch stands for its plies times its game's weight.
    """
    types = variant.forms.types
    labels = [np.zeros((0, 4))]
    differences = [np.zeros((0, len(types)), int)]
    for number, game in enumerate(games[games["white_score"].notna()].to_dict("records")):
        records = [
            board.position for board, _ in positions(variant, game["start_fen"], game["moves"])
        ]
        records = records[min(FIRST_WEIGHED_PLY, len(records) // 4) :]
        if not records:
            continue
        counts = np.array([record["counts"] for record in records], int)[:, :, : len(types)]
        counts += np.array([record["hands"] for record in records], int)[:, :, : len(types)]
        difference = counts[:, WHITE] - counts[:, BLACK]
        starts = np.flatnonzero(np.r_[True, (difference[1:] != difference[:-1]).any(axis=1)])
        lengths = np.diff(np.r_[starts, len(records)]) * game.get("weight", 1)
        labels.append(np.array([(game["run"], number, game["white_score"], n) for n in lengths]))
        differences.append(difference[starts])
    return (
        pd.DataFrame(np.vstack(labels), columns=["run", "game", "white_score", "plies"]),
        pd.DataFrame(np.vstack(differences), columns=types),
    )
