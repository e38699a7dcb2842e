"""Turns in UCI, where each is one word: its decisions, joined by commas."""

import re
from collections.abc import Sequence

from azrun.games.turns import goes_on, is_wall_due
from variants import Board, IllegalMoveError
from variants.kernel import encoding
from variants.language.regions import square_name
from variants.notation.moves import Move
from variants.schema import has_long_turns


def spell(move: Move, board: Board, chess960: bool = False) -> str:
    """Of the position's own move. As Fairy-Stockfish has it, a wall follows its piece's square.

    Under UCI_Chess960, castling is the king's move to its rook.
    """
    if move.is_wall:
        return _name(board, _arrival(board, chess960)) + _name(board, move.to_square)
    if not (chess960 and move.code & encoding.CASTLING) or move.code & encoding.GATE_AT_ROOK:
        return move.uci()
    squares = encoding.origin_of(move.code), encoding.target_of(move.code)
    return "".join(_name(board, it) for it in squares) + re.sub(r"[a-l]\d+", "", move.uci())


def spell_turns(
    board: Board, moves: Sequence[Move], chess960: bool = False, *, whole: bool = False
) -> list[str]:
    """With `whole`, a last turn that is not finished is left out."""
    if not has_long_turns(board.variant.rules):
        return [spell(move, board, chess960) for move in moves]
    board, turns = board.copy(), list[str]()
    for move in moves:
        word = spell(move, board, chess960)
        turns.append(f"{turns.pop()},{word}" if turns and board.is_mid_turn() else word)
        board.push(move)
    if turns and is_wall_due(board) and board.outcome():  # that engine wants a wall even then
        wall = board.legal_moves[0].to_square if board.legal_moves else moves[-1].from_square
        turns[-1] += f",{_name(board, _arrival(board, chess960))}{_name(board, wall)}"
    return turns[:-1] if whole and goes_on(board) else turns


def parse_turn(board: Board, word: str) -> list[Move]:
    """The decisions of one turn, or of its beginning."""
    after = board.copy()
    after.push_uci(word)
    moves = after.move_stack[board.ply :]
    while after.ply > board.ply + 1:
        after.pop()
        if not after.is_mid_turn():
            raise IllegalMoveError(f'"{word}" is more than one turn in {board.fen()}')
    return moves


def _arrival(board: Board, chess960: bool) -> int:
    if not board.move_stack:
        return int(board.position["arrival"])
    last = board.move_stack[-1]
    return encoding.target_of(last.code) if chess960 else last.to_square


def _name(board: Board, square: int) -> str:
    return square_name(square, board.variant.rules.files)
