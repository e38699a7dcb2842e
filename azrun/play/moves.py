"""Moves as people type them, and what to tell them when one is not legal."""

import re
from itertools import product
from string import ascii_lowercase

from variants import AmbiguousMoveError, Board, IllegalMoveError
from variants.language.regions import square_name
from variants.notation.moves import Move
from variants.schema import for_side

_MOST_LISTED = 60


def parse_move(board: Board, text: str) -> Move:
    """SAN or UCI. Where every move drops the same piece, a square or a file is enough."""
    text, files = text.strip(), ascii_lowercase[: board.variant.rules.files]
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
    if len({move.drop for move in board.legal_moves}) == 1 and board.legal_moves[0].drop:
        names = {move: _square(board, move.to_square) for move in board.legal_moves}
        found = [move for move, name in names.items() if text.lower() in (name, name[0])]
        if len(found) == 1:
            return found[0]
    check = " You are in check." * board.is_check()
    raise IllegalMoveError(f'"{text}" is not legal.{check} {_alternatives(board, text)}')


def written(board: Board, move: Move) -> str:
    """SAN; or the square alone, in a game whose only moves are the drops of its one piece."""
    pieces = list(board.variant.rules.pieces.values())
    if move.drop and len(pieces) == 1 and not any(for_side(pieces[0].moves, it) for it in (0, 1)):
        return _square(board, move.to_square)
    return board.san(move)


def move_number(board: Board) -> int:
    return int(board.fen().split()[-1])


def listed(board: Board, moves: list[Move]) -> str:
    names = sorted(written(board, move) for move in moves)
    more = f", and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
    return ", ".join(names[:_MOST_LISTED]) + more


def numbered(board: Board, moves: list[Move]) -> str:
    """A line from this position, such as "7... Nf6 8. O-O"."""
    board, words = board.copy(), list[str]()
    for move in moves:
        if board.outcome():
            break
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
        moves = [move for move in legal if move.from_square == at and not move.drop]
        deed = f"can play: {listed(board, moves)}" if moves else "has no legal move"
        sentences.append(f"The {own[at].name} on {_square(board, at)} {deed}.")
    return " ".join(sentences)


def _square(board: Board, square: int) -> str:
    return square_name(square, board.variant.rules.files)
