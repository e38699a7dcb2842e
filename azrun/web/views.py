"""Rules and positions as the page draws them. The page itself knows no rules."""

from typing import Any

import chess

from analysis.report import pieces as art
from azrun import shell
from azrun.games.turns import last_squares
from azrun.play.moves import parse_turn, written
from azrun.play.record import awaited, ending
from azrun.web.library import Entry
from azrun.web.requests import PositionsRequest, check_unfinished
from variants import Board, IllegalMoveError, Variant
from variants.explain import template
from variants.explain.describe import describe, describe_fully
from variants.kernel import encoding
from variants.language import regions
from variants.notation.moves import Move
from variants.notation.points import points
from variants.notation.sgf import is_go
from variants.outcome import Termination
from variants.schema import BLACK, FORMAT_VERSION, WHITE, for_either, for_side

Json = dict[str, Any]

_ROW_STEPS = {"horizontal": [(1, 0)], "vertical": [(0, 1)], "diagonal": [(1, 1), (1, -1)]}


def rules(entry: Entry, file_stem: str) -> Json:
    variant, keys = entry.variant, entry.variant.rules
    sides = (WHITE, BLACK)
    goals = [
        regions.squares(keys.goal.region, it, keys.files, keys.ranks) for it in sides if keys.goal
    ]
    file, pieces = f"{file_stem}.toml", art.drawings(variant)
    return {
        "name": variant.name,
        "description": variant.description,
        "digest": variant.digest,
        "files": keys.files,
        "ranks": keys.ranks,
        "gravity": keys.gravity,
        "hands": len(keys.pieces) > 1 and (for_either(keys.drops) or keys.gating),
        "ground": art.ground(keys),
        "hasEnds": art.has_ends(keys),
        "sgf": is_go(keys),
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
    head = f'version = {FORMAT_VERSION}\ndescription = ""\nextends = "{parent.name}"\n'
    advice = "# Write only what differs from the parent. To use a line, remove its #.\n"
    return advice + head + template.suggestions(parent.rules)


def positions(entry: Entry, body: PositionsRequest) -> list[Json]:
    """The start and the position after each move, less those that the page knows."""
    board, playable = body.start(entry), not (body.replay or entry.refusal)
    found = [] if body.known else [_position(board, playable)]
    for ply, text in enumerate([*body.moves, *([] if body.typed is None else [body.typed])], 1):
        try:
            check_unfinished(board)
            moves = [board.parse_uci(text)] if ply <= len(body.moves) else parse_turn(board, text)
        except IllegalMoveError:
            if body.lenient:
                break
            raise
        for move in moves:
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
        "squares": art.symbols(board),
        "last": last_squares(board),
        "midTurn": board.is_mid_turn(),
        "awaited": None if outcome else awaited(board),
        "points": points(board),
        "count": [int(board.position[it]) // 2 for it in ("count", "count_limit")],
        "hands": [_hand(board, white) for white in (True, False)],
        "checked": royals if board.is_check() else [],
        "row": _rows(board) if outcome and outcome.termination is Termination.ROW else [],
        "checksLeft": board.position["checks_left"].tolist() if keys.checks else None,
        "outcome": outcome
        and {"result": outcome.result(), "score": outcome.white_score, "text": ending(board)},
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
    """`from` is a square, or the symbol of a wall or of a piece in hand. A pass has no squares.

    `to` is where a castling king lands.
    """
    if move.is_pass:
        return {"uci": move.uci(), "pass": True}
    origin: int | str = move.from_square
    if move.is_wall:
        origin = art.placed_wall(board.variant.rules)
    elif move.drop:
        form = board.variant.forms.form(encoding.cell_of(move.code))
        origin = _symbol(board, form.flipped_from or form.name, board.turn)
    found = {"uci": move.uci(), "from": origin, "to": move.to_square}
    if move.code & encoding.CASTLING:
        rook = encoding.target_of(move.code)  # it can be clicked too
        landings = board.variant.tables["sides"][int(not board.turn)]["castling_king_to"]
        landing = int(landings[int(rook > move.from_square)])
        found |= {"rook": rook, "to": rook if landing == move.from_square else landing}
    return found


def _legal(board: Board) -> list[Json]:
    """Moves that their squares do not tell apart get a caption, and the pieces that arrive."""
    moves = {move: _move(board, move) for move in board.legal_moves}
    takers: dict[tuple[int | str, int], list[Move]] = {}
    for move, it in moves.items():
        for target in {it[key] for key in ("to", "rook") if key in it}:
            takers.setdefault((it["from"], target), []).append(move)
    for rivals in (it for it in takers.values() if len(it) > 1):
        for move in rivals:
            moves[move] |= _choice(board, move, rivals)
    return list(moves.values())


def _choice(board: Board, move: Move, rivals: list[Move]) -> Json:
    """The likeliest choice has the lowest `order`."""
    forms, cells, castles = board.variant.forms, board.position["cells"], board.is_castling(move)
    arrives = (
        encoding.cell_of(move.code) if move.promotion or move.drop else cells[move.from_square]
    )
    shown = [arrives, *[cells[encoding.target_of(move.code)]] * (castles and not move.gating)]
    found = {
        "caption": _caption(board, move, rivals),
        "shown": [forms.symbols[it] for it in shown],
        "order": int(not (move.promotion or castles)),
    }
    if move.gating:
        found["shown"] = [forms.symbols[arrives], _symbol(board, move.gating, board.turn)]
        found["order"] = 2
    return found


def _caption(board: Board, move: Move, rivals: list[Move]) -> str:
    def title(name: str) -> str:
        return name.replace("-", " ").capitalize()

    promotions = {it.promotion for it in rivals} - {None}
    deed = "turn back" if any(it.uci().endswith("-") for it in rivals) else "promote"
    words = []
    if move.drop:
        words.append(title(move.drop))
    elif board.is_castling(move):
        words.append("Castle")
    elif move.promotion:
        words.append(title(move.promotion if len(promotions) > 1 else deed))
    elif promotions:
        words.append(f"Do not {deed}")
    if move.gating:
        gate = (
            encoding.target_of(move.code) if move.code & encoding.GATE_AT_ROOK else move.from_square
        )
        words.append(
            f"{title(move.gating)} on {regions.square_name(gate, board.variant.rules.files)}"
        )
    elif not words and any(it.gating for it in rivals):
        words.append("Nothing enters")
    return ". ".join(words) or board.san(move)
