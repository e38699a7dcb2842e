"""Moves as people type them, and what to tell them when one is not legal."""

import re
from itertools import product
from string import ascii_lowercase

from analysis.report.pieces import is_stones
from azrun.games.turns import goes_on, is_wall_due
from variants import AmbiguousMoveError, Board, IllegalMoveError
from variants.language.regions import square_name
from variants.notation.moves import Move
from variants.schema import for_side, has_long_turns

_MOST_LISTED = 60


def parse_turn(board: Board, text: str) -> list[Move]:
    """One decision, or several of this turn with commas between them."""
    board, moves = board.copy(), list[Move]()
    for part in text.split(",") if has_long_turns(board.variant.rules) else [text]:
        if moves and board.outcome():
            break
        if moves and not goes_on(board):
            raise IllegalMoveError(f'The turn is over before "{part.strip()}".')
        moves.append(parse_move(board, part))
        board.push(moves[-1])
    return moves


def parse_move(board: Board, text: str) -> Move:
    """SAN, UCI or "pass". For a wall or the one kind of drop, a square or a file is enough."""
    text, files = text.strip(), ascii_lowercase[: board.variant.rules.files]
    if text.lower() == "pass":
        if passes := [move for move in board.legal_moves if move.is_pass]:
            return passes[0]
        raise IllegalMoveError(f"You cannot pass here. {_alternatives(board, '')}")
    if is_wall_due(board) and not board.legal_moves[0].is_pass:
        return _parse_wall(board, text)
    if text[:1] not in files:
        text = text[:1].upper() + text[1:]
    # What was typed comes first: "bxc4" is the pawn's move wherever that is legal.
    spellings = [text, text.capitalize(), text.upper()]
    if text.isupper() or re.match(r"[A-Z]\d", text):  # but "Bxc4" never means a pawn
        spellings.append(text.lower())
    for spelling, parse in product(spellings, (board.parse_uci, board.parse_san)):
        try:
            return parse(spelling)
        except AmbiguousMoveError as error:
            raise AmbiguousMoveError(f"{error}.") from None
        except IllegalMoveError:
            continue
    drops = [move for move in board.legal_moves if move.drop]
    are_all = all(move.drop or move.is_pass for move in board.legal_moves)
    if len({move.drop for move in drops}) == 1 and (
        are_all or len(board.variant.rules.pieces) == 1
    ):
        names = {move: _square(board, move.to_square) for move in drops}
        found = [move for move, name in names.items() if text.lower() in (name, name[0])]
        if len(found) == 1:
            return found[0]
    check = " You are in check." * board.is_check()
    raise IllegalMoveError(f'"{text}" is not legal.{check} {_alternatives(board, text)}')


def _parse_wall(board: Board, text: str) -> Move:
    """The board would take any move for a wall on its target, as some programs write them."""
    arrival = _square(board, int(board.position["arrival"]))
    walls = {_square(board, move.to_square): move for move in board.legal_moves}
    for name, move in walls.items():
        if text.lower() in (name, f"@{name}", arrival + name):
            return move
    squares = ", ".join(sorted(walls))
    raise IllegalMoveError(f'"{text}" is not legal. Type one of these squares: {squares}.')


def written(board: Board, move: Move) -> str:
    """SAN; or the square alone, in a game whose only moves are the drops of its one piece."""
    if move.is_pass:
        return "pass"
    if move.drop and is_stones(board.variant.rules):
        return _square(board, move.to_square)
    return board.san(move)


def move_number(board: Board) -> int:
    return int(board.fen().split()[-1])


def listed(board: Board, moves: list[Move]) -> str:
    names = sorted(written(board, move) for move in moves)
    more = f", and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
    return ", ".join(names[:_MOST_LISTED]) + more


def numbered(board: Board, moves: list[Move]) -> str:
    """A line from this position, such as "7... Nf6 8. O-O". Commas join a turn's decisions."""
    board, words = board.copy(), list[str]()
    for move in moves:
        if board.outcome():
            break
        if words and board.is_mid_turn():
            words[-1] += f",{written(board, move)}"
        else:
            if board.turn or not words:
                words.append(f"{move_number(board)}{'.' if board.turn else '...'}")
            words.append(written(board, move))
        board.push(move)
    return " ".join(words)


def _alternatives(board: Board, text: str) -> str:
    """The legal moves of the piece that the text seems to mean."""
    rules, legal = board.variant.rules, board.legal_moves
    own = {at: piece for at, piece in board.piece_map().items() if piece.white == board.turn}
    dropped = [name for name, piece in rules.pieces.items() if piece.letter == text[:1].lower()]

    if text[1:2] == "@" and dropped:
        drops = [move for move in legal if move.drop == dropped[0]]
        if not drops:
            return f"No {dropped[0]} can be dropped."
        return f"The {dropped[0]} can be dropped: {listed(board, drops)}."
    if squares := re.match(r"([a-l]\d+)[-x]?[a-l]\d", text):
        meant = [at for at in own if _square(board, at) == squares[1]]
        if not meant:
            return f"{'White' if board.turn else 'Black'} has no piece on {squares[1]}."
    elif re.match(r"[O0]-[O0o]", text):
        king = for_side(rules.castling_king, int(not board.turn))
        meant = [at for at, piece in own.items() if piece.name == king]
    elif letter := re.match(r"(\+?[A-Z])[a-lx\d-]+\d", text):
        meant = [at for at, piece in own.items() if piece.symbol.upper().strip("~") == letter[1]]
    elif re.match(r"[a-l](x[a-l])?\d", text):
        pawns = [at for at, piece in own.items() if rules.pieces[piece.name].pawn]
        meant = [at for at in pawns if _square(board, at)[0] == text[0]]
    else:
        meant = []
    if not meant:
        return f"The legal moves are: {listed(board, legal)}."

    sentences = []
    for at in meant:
        moves = [
            move for move in legal if move.from_square == at and not (move.drop or move.is_pass)
        ]
        deed = f"can play: {listed(board, moves)}" if moves else "has no legal move"
        sentences.append(f"The {own[at].name} on {_square(board, at)} {deed}.")
    return " ".join(sentences)


def _square(board: Board, square: int) -> str:
    return square_name(square, board.variant.rules.files)
