"""Games to replay on the page. The page knows no rules: it gets each move as changed squares."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.data import with_defaults
from analysis.findings import Findings
from analysis.measures import new_rule
from analysis.measures.openings import result_words
from analysis.report.pieces import drawings
from variants.board import Board


def _choices(findings: Findings, name: str) -> Iterator[tuple[str, "pd.Series[Any]"]]:
    games = findings.whole_games[findings.whole_games["variant"] == name]
    uses = findings.uses.get(name, {})

    def typical(label: str, rows: pd.DataFrame) -> Iterator[tuple[str, "pd.Series[Any]"]]:
        if len(rows):
            rows = with_defaults(rows).sort_values("plies", kind="stable")
            yield label, rows[rows["weight"].cumsum() >= rows["weight"].sum() / 2].iloc[0]

    score = games["white_score"]
    with_move = games.loc[[index for index, use in uses.items() if use.new_plies]]
    yield from typical("The new rule in play", with_move)
    ended = games.loc[[index for index, use in uses.items() if use.new_ending]]
    yield from typical("Ended by the new rule", ended)
    yield from typical("A typical White win", games[score > 0.5])
    yield from typical("A typical Black win", games[score < 0.5])
    yield from typical("A typical draw", games[score == 0.5])
    if score.isna().all():
        yield from typical("An unfinished game", games)
    for side, wins in (("White", games[score > 0.5]), ("Black", games[score < 0.5])):
        if len(wins) > 2:
            yield f"{side}'s shortest win", wins.iloc[int(wins["plies"].argmin())]
    swings = findings.swings.loc[games.index]
    if swings["comeback"].eq(1).any():
        yield "The greatest comeback", games.iloc[int(swings["lowest"].argmin())]
    if (best := findings.data.best_play) is not None:
        yield from typical("Best play from the start", best[best["variant"] == name])


def _squares(board: Board) -> dict[int, str]:
    return {square: piece.symbol for square, piece in board.piece_map().items()}


def _hands(board: Board) -> list[dict[str, int]]:
    letters = {name: piece.letter or "" for name, piece in board.variant.rules.pieces.items()}
    return [
        {case(letters[name]): count for name, count in board.hand(white).items()}
        for white, case in ((True, str.upper), (False, str.lower))
    ]


def _game(findings: Findings, name: str, label: str, row: "pd.Series[Any]") -> dict[str, Any]:
    variant = findings.data.variants[name]
    board = variant.board(row["start_fen"])
    squares = _squares(board)
    game = {
        "label": label,
        "result": f"{result_words(row['white_score']).capitalize()} ({row['termination']})",
        "whiteFirst": board.turn,
        "firstNumber": int(board.fen().split()[-1]),
        "start": squares,
        "fen": board.fen(),
        "uci": row["moves"],
        "san": row["san"].split(),
        "values": [None if pd.isna(value) else round(float(value), 2) for value in row["values"]],
    }
    changes, hands = [], [_hands(board)]
    for move in row["moves"].split():
        board.push_uci(move)
        before, squares = squares, _squares(board)
        changed = sorted({square for square, _ in before.items() ^ squares.items()})
        changes.append({square: squares.get(square, "") for square in changed})
        hands.append(_hands(board))
    game |= {"changes": changes, "hands": hands if any(map(any, hands)) else None, "marked": []}
    if name in findings.uses:
        baseline = findings.data.variants[str(findings.data.baseline)]
        use = new_rule.use(variant, baseline, row["start_fen"], row["moves"], row["termination"])
        game["marked"] = use.new_plies
    return game


def viewer_data(findings: Findings) -> list[dict[str, Any]]:
    variants = findings.data.variants
    return [
        {
            "name": name,
            "files": variants[name].rules.files,
            "ranks": variants[name].rules.ranks,
            "pieces": drawings(variants[name]),
            "games": games,
        }
        for name in findings.names
        if (games := [_game(findings, name, *choice) for choice in _choices(findings, name)])
    ]
