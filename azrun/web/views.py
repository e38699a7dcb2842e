"""Rules and positions as the page draws them. The page itself knows no rules."""

from collections import Counter
from typing import Any

import chess

from analysis.report.pieces import drawings
from azrun import shell
from azrun.play.moves import parse_move, written
from azrun.play.record import ending
from azrun.web.library import Entry
from azrun.web.requests import PositionsRequest, check_unfinished
from variants import Board, IllegalMoveError, Variant
from variants.explain import template
from variants.explain.describe import describe, describe_fully
from variants.kernel import encoding
from variants.language import regions
from variants.notation.moves import Move
from variants.outcome import Termination
from variants.schema import BLACK, WHITE, for_side

Json = dict[str, Any]

_ROW_STEPS = {"horizontal": [(1, 0)], "vertical": [(0, 1)], "diagonal": [(1, 1), (1, -1)]}


def rules(entry: Entry, file_stem: str) -> Json:
    variant, keys = entry.variant, entry.variant.rules
    sides = (WHITE, BLACK)
    goals = [
        regions.squares(keys.goal.region, it, keys.files, keys.ranks) for it in sides if keys.goal
    ]
    file, pieces = f"{file_stem}.toml", drawings(variant)
    return {
        "name": variant.name,
        "description": variant.description,
        "digest": variant.digest,
        "files": keys.files,
        "ranks": keys.ranks,
        "gravity": keys.gravity,
        "hands": len(keys.pieces) > 1 and any(for_side(keys.drops, it) for it in sides),
        "goals": sorted(set().union(*goals)),
        "pieces": pieces,
        "legend": _legend(pieces) if len(keys.pieces) > 1 else [],
        "changes": describe(variant) if variant.parents else [],
        "sentences": describe_fully(variant),
        "checkpoints": [
            {"key": it.key, "label": it.label, "deep": it.searches_deeply}
            for it in entry.checkpoints
        ],
        "refusal": entry.refusal,
        "file": file,
        # The path keeps a name that starts with "-" from being read as an option.
        "command": f"azrun try {shell.join(['./' * (file[0] == '-') + file])}",
    }


def _legend(pieces: dict[str, dict[str, str]]) -> list[str]:
    """The symbols of White's pieces that chess does not have, one for each name."""
    known = {f"white {name}" for name in chess.PIECE_NAMES[1:]}
    first: dict[str, str] = {}
    for symbol, piece in pieces.items():
        if piece["name"].startswith("white ") and piece["name"] not in known:
            first.setdefault(piece["name"], symbol)
    return list(first.values())


def starter(parent: Variant) -> str:
    """A rule file to edit, which extends a built-in variant."""
    head = f'version = 1\ndescription = ""\nextends = "{parent.name}"\n'
    advice = "# Write only what differs from the parent. To use a line, remove its #.\n"
    return advice + head + template.suggestions(parent.rules)


def positions(entry: Entry, body: PositionsRequest) -> list[Json]:
    """The start and the position after each move, less those that the page knows."""
    board, playable = body.start(entry), not (body.replay or entry.refusal)
    found = [] if body.known else [_position(board, playable)]
    for ply, text in enumerate([*body.moves, *([] if body.typed is None else [body.typed])], 1):
        try:
            check_unfinished(board)
            move = board.parse_uci(text) if ply <= len(body.moves) else parse_move(board, text)
        except IllegalMoveError:
            if body.lenient:
                break
            raise
        if ply < body.known:
            board.push(move)
        else:
            played = _move(board, move) | {"san": written(board, move)}
            board.push(move)
            found.append(_position(board, playable) | {"move": played})
    return found


def _position(board: Board, playable: bool) -> Json:
    keys, pieces, outcome = board.variant.rules, board.piece_map(), board.outcome()
    royals = [
        square
        for square, piece in pieces.items()
        if piece.white == board.turn
        and for_side(keys.pieces[piece.name].royal, int(not board.turn))
    ]
    return {
        "fen": board.fen(),
        "white": board.turn,
        "squares": {square: piece.symbol for square, piece in pieces.items()},
        "hands": [_hand(board, white) for white in (True, False)],
        "checked": royals if board.is_check() else [],
        "row": _rows(board) if outcome and outcome.termination is Termination.ROW else [],
        "checksLeft": board.position["checks_left"].tolist() if keys.checks else None,
        "outcome": outcome
        and {"result": outcome.result(), "score": outcome.white_score, "text": ending(outcome)},
        "legal": _legal(board) if playable and not outcome else [],
    }


def _rows(board: Board) -> list[int]:
    """The squares of every row that is long enough to end the game."""
    files, row = board.variant.rules.files, board.variant.rules.row
    assert row is not None
    owners = {
        (square % files, square // files): piece.white
        for square, piece in board.piece_map().items()
        if row.pieces == "all" or piece.name in row.pieces
    }
    found: set[int] = set()
    for across, along in (step for name in row.directions for step in _ROW_STEPS[name]):
        for (file, rank), white in owners.items():
            line = [(file + n * across, rank + n * along) for n in range(row.length)]
            if all(owners.get(place) == white for place in line):
                found.update(r * files + f for f, r in line)
    return sorted(found)


def _hand(board: Board, white: bool) -> dict[str, int | None]:
    """None stands for an unlimited supply."""
    unlimited = {name: None for name, it in board.variant.rules.pieces.items() if it.unlimited}
    return {_symbol(board, name, white): n for name, n in (board.hand(white) | unlimited).items()}


def _symbol(board: Board, name: str, white: bool) -> str:
    letter = board.variant.rules.pieces[name].letter or ""
    return letter.upper() if white else letter


def _move(board: Board, move: Move) -> Json:
    """`from` is a square, or the symbol of a piece in hand. `to` is where a castling king lands."""
    origin = _symbol(board, move.drop, board.turn) if move.drop else move.from_square
    found = {"uci": move.uci(), "from": origin, "to": move.to_square}
    if move.code & encoding.CASTLING:
        rook = encoding.target_of(move.code)  # it can be clicked too
        landings = board.variant.tables["sides"][int(not board.turn)]["castling_king_to"]
        landing = int(landings[int(rook > move.from_square)])
        found |= {"rook": rook, "to": rook if landing == move.from_square else landing}
    return found


def _legal(board: Board) -> list[Json]:
    """Moves that their squares do not tell apart get a name, and the piece that arrives."""
    moves = {move: _move(board, move) for move in board.legal_moves}
    ways = {
        move: {(it["from"], it["to"]), (it["from"], it.get("rook", it["to"]))}
        for move, it in moves.items()
    }
    takers = Counter(way for own in ways.values() for way in own)
    for move, it in moves.items():
        if any(takers[way] > 1 for way in ways[move]):
            arrives = board.position["cells"][move.from_square]
            if move.promotion:
                arrives = encoding.cell_of(move.code)
            it |= {"san": board.san(move), "piece": board.variant.forms.symbols[arrives]}
            it["promotes"] = bool(move.promotion)
    return list(moves.values())
