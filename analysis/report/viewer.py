"""Games to replay on the page. The page knows no rules: it gets each move as changed squares."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.data import with_defaults
from analysis.findings import Findings
from analysis.measures.openings import result_words
from analysis.report.files import BEST_PLAY_FOLDER, game_number
from analysis.report.pieces import drawings, ground, is_stones, symbols
from analysis.wording import cause_words
from variants.board import Board
from variants.notation.points import deciding_points


class Choice(NamedTuple):
    label: str
    game: pd.DataFrame  # of one row
    opens_at: str = "start"  # or "new move", "end" or "low point"
    folder: str = "games"  # of its PGN file


def _typical(label: str, rows: pd.DataFrame, *more: str) -> Iterator[Choice]:
    if len(rows):
        rows = with_defaults(rows).sort_values("plies", kind="stable")
        yield Choice(label, rows[rows["weight"].cumsum() >= rows["weight"].sum() / 2][:1], *more)


def _choices(findings: Findings, name: str) -> Iterator[Choice]:
    games = findings.games_of[name]
    if name in findings.uses and len(uses := findings.uses[name].games):
        yield from _typical(
            "The new rule in play", games[uses["new_plies"].map(len) > 0], "new move"
        )
        yield from _typical("Ended by the new rule", games[uses["new_ending"]], "end")
    score = games["white_score"]
    yield from _typical("A typical White win", games[score > 0.5])
    yield from _typical("A typical Black win", games[score < 0.5])
    yield from _typical("A typical draw", games[score == 0.5])
    if score.isna().all():
        yield from _typical("An unfinished game", games)
    for side, wins in (("White", games[score > 0.5]), ("Black", games[score < 0.5])):
        if len(wins) > 2:
            yield Choice(f"{side}'s shortest win", wins.nsmallest(1, "plies"), "end")
    swings = findings.swings.loc[games.index]
    if swings["comeback"].eq(1).any():
        yield Choice("The greatest comeback", games.loc[[swings["lowest"].idxmin()]], "low point")
    if (best := findings.data.best_play) is not None:
        own = best[best["variant"] == name]
        yield from _typical("Best play from the start", own, "start", BEST_PLAY_FOLDER)


def _hands(board: Board) -> list[dict[str, int]]:
    letters = {name: piece.letter or "" for name, piece in board.variant.rules.pieces.items()}
    return [
        {case(letters[name]): count for name, count in board.hand(white).items()}
        for white, case in ((True, str.upper), (False, str.lower))
    ]


def _number(board: Board) -> str:
    """What the list of moves has before the next: "7.", "7…", a comma within a turn, or nothing."""
    if board.ply and (board.is_mid_turn() or not board.turn):
        return "," * board.is_mid_turn()
    return f"{board.position['move_number']}{'.' if board.turn else '…'}"


def _first_ply(choice: Choice, marked: list[int]) -> int:
    row = choice.game.iloc[0]
    if choice.opens_at == "low point":
        values = np.asarray(row["values"], float)[row["opening_plies"] :]
        worst = np.nanargmin(values) if row["white_score"] > 0.5 else np.nanargmax(values)
        return int(row["opening_plies"] + worst)
    if choice.opens_at == "new move":
        return marked[0] + 1
    return len(row["moves"].split()) if choice.opens_at == "end" else 0


def _game(findings: Findings, name: str, choice: Choice, stem: str) -> dict[str, Any]:
    variant, row = findings.data.variants[name], choice.game.iloc[0]
    uses = findings.uses.get(name)
    if choice.folder == BEST_PLAY_FOLDER:
        uses = findings.replay(name, choice.game)[1]
    marked = [] if uses is None else uses.games["new_plies"][choice.game.index[0]]
    result = result_words(
        row["white_score"], "cut off" if findings.data.from_agents else "unfinished"
    )
    board = variant.board(row["start_fen"])
    squares = symbols(board)
    game = {
        "label": choice.label,
        "source": f"Game {game_number(row['run'], row['game'])} in {choice.folder}/{stem}.pgn",
        "marked": marked,
        "ply": _first_ply(choice, marked),
        "start": squares,
        "fen": board.fen(),
        "uci": row["moves"],
        "san": row["san"].split(),
        "values": [None if pd.isna(value) else round(float(value), 2) for value in row["values"]],
    }
    changes, hands, numbers = [], [_hands(board)], []
    for move in row["moves"].split():
        numbers.append(_number(board))
        board.push_uci(move)
        before, squares = squares, symbols(board)
        changed = sorted({square for square, _ in before.items() ^ squares.items()})
        changes.append({square: squares.get(square, "") for square in changed})
        hands.append(_hands(board))
    cause = cause_words(row["termination"])
    if counted := deciding_points(board):
        cause += f"; White has {counted[0]:g} points and Black {counted[1]:g}"
    return game | {
        "result": result.capitalize() + f" ({cause})" * (not pd.isna(row["white_score"])),
        "changes": changes,
        "numbers": numbers,
        "hands": hands if any(map(any, hands)) else None,
    }


def viewer_data(findings: Findings, stems: Mapping[str, str]) -> list[dict[str, Any]]:
    variants = findings.data.variants
    return [
        {
            "name": name,
            "files": variants[name].rules.files,
            "ranks": variants[name].rules.ranks,
            "ground": ground(variants[name].rules),
            "stones": is_stones(variants[name].rules),
            "pieces": drawings(variants[name]),
            "games": games,
        }
        for name in findings.names
        if (games := [_game(findings, name, it, stems[name]) for it in _choices(findings, name)])
    ]
