"""Use of the new rule: whatever happens in a game that the baseline's rules would not give.

A second board follows the game under the baseline's rules. When it cannot follow, that is the new
rule at work, and it is set up again from the position reached.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from variants.board import Board
from variants.errors import FenError, IllegalMoveError
from variants.variant import Variant

_REPETITIONS = ("repetition", "perpetual-check")


@dataclass
class Use:
    """What one game did that the baseline's rules do not."""

    compared: int = 0  # plies whose position the baseline's rules could hold
    new_plies: list[int] = field(default_factory=list)  # illegal there, or with another effect
    kinds: Counter[str] = field(default_factory=Counter)  # of those moves, as "queen takes pawn"
    barred: bool = False  # in some position a move of the baseline's was illegal
    new_ending: bool = False  # the baseline would have played on, or given another result
    played_on: bool = False  # the baseline would have ended the game earlier


def comparable(variant: Variant, baseline: Variant) -> bool:
    """Whether the baseline's rules can follow this variant's games at all."""
    own, other = variant.rules, baseline.rules
    if (own.files, own.ranks) != (other.files, other.ranks):
        return False
    return _follower(baseline, variant.board()) is not None


def _follower(baseline: Variant, board: Board) -> Board | None:
    """The same position under the baseline's rules, less any state that they lack."""
    fen = board.fen()
    placement, turn, castling, passed, *counters = fen.split()
    plain, clocks = re.sub(r"\[.*\]|~", "", placement), " ".join(counters[-2:])
    for text in (
        fen,
        f"{plain} {turn} {castling} {passed} {clocks}",
        f"{plain} {turn} {castling} - {clocks}",
        f"{plain} {turn} - - {clocks}",
    ):
        try:
            return baseline.board(text)
        except FenError:
            continue
    return None


def _legal(board: Board) -> set[str]:
    return {move.uci() for move in board.legal_moves}


def _kind(board: Board, text: str) -> str:
    move, pieces = board.parse_uci(text), board.piece_map()
    if move.drop:
        return "drop"
    if board.is_castling(move):
        return "castling"
    mover, victim = pieces[move.from_square], pieces.get(move.to_square)
    if board.is_en_passant(move):
        return "en passant"
    if victim is None:
        return f"{mover.name} {'capture' if board.is_capture(move) else 'move'}"
    return f"capture of {'own ' if victim.white == mover.white else ''}{victim.name}"


def use(variant: Variant, baseline: Variant, start_fen: str, moves: str, termination: str) -> Use:
    board = variant.board(start_fen)
    follower: Board | None = baseline.board()
    assert follower is not None
    same_start = follower.piece_map() == board.piece_map() and follower.turn == board.turn
    if not same_start or start_fen != variant.start_fen:
        follower = _follower(baseline, board)

    found = Use()
    unbroken = True
    for ply, text in enumerate(moves.split()):
        if follower is None:
            board.push_uci(text)
            follower, unbroken = _follower(baseline, board), False
            continue
        found.compared += 1
        found.played_on |= follower.outcome() is not None and board.outcome() is None
        found.barred = found.barred or not _legal(follower) <= _legal(board)
        move = board.parse_uci(text)
        captures = board.is_capture(move)
        board.push(move)
        try:
            follower.push_uci(text)
            followed = not captures or follower.piece_map() == board.piece_map()
        except IllegalMoveError:
            followed = False
        if not followed:
            board.pop()
            found.new_plies.append(ply)
            found.kinds[_kind(board, text)] += 1
            board.push(move)
            follower, unbroken = _follower(baseline, board), False

    ending = board.outcome()
    if termination == "hook":
        found.new_ending = True
    elif ending is not None and ending.termination in _REPETITIONS and not unbroken:
        found.new_ending = _repetition_rules(variant) != _repetition_rules(baseline)
    elif ending is not None:
        other = None if follower is None else follower.outcome()
        found.new_ending = other is None or other.white_score != ending.white_score
    return found


def _repetition_rules(variant: Variant) -> tuple[object, ...]:
    """Compared in place of the boards when the follower has lost the game's history."""
    rules = variant.rules
    return rules.repetition, rules.repetition_count, rules.perpetual_check, rules.draws
