"""A game in progress. The words are python-chess's."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from variants import outcome as outcomes
from variants.errors import IllegalMoveError
from variants.kernel import api, encoding, records
from variants.kernel.draws import History
from variants.kernel.records import Position
from variants.kernel.squares import members, unpack
from variants.kernel.stepping import Boxed, boxed, step
from variants.notation.moves import Move
from variants.outcome import Outcome, Termination
from variants.schema import BLACK, WHITE, has_long_turns

if TYPE_CHECKING:
    from variants.variant import Variant

_MAX_PERFT_DEPTH = 32


class Piece(NamedTuple):
    name: str
    white: bool
    symbol: str  # as in a FEN


class _State(NamedTuple):
    position: Position
    legal: list[int]
    in_check: bool
    ending: Outcome | None  # without the draw rules
    outcome: Outcome | None


class Board:
    """Made by `Variant.board`. Every move is checked, so a board never leaves its rules."""

    def __init__(self, variant: Variant, position: Position) -> None:
        self.variant = variant
        self.move_stack: list[Move] = []
        self._moves = np.zeros(1, records.MOVES)
        self._history: History = np.zeros(64, np.int64)
        self._states: list[_State] = []
        self._step(boxed(position), 0, boxed(position))

    @property
    def legal_moves(self) -> list[Move]:
        """Empty once the game is over, unless it ended by a draw rule."""
        return list(map(self.variant.notation.move, self._states[-1].legal))

    @property
    def turn(self) -> bool:
        """True when White is to move."""
        return bool(self.position["turn"] == WHITE)

    @property
    def ply(self) -> int:
        """The moves made on this board."""
        return len(self.move_stack)

    @property
    def position(self) -> Position:
        """The kernel's record, to be read only."""
        return self._states[-1].position

    @property
    def history(self) -> History:
        """The kernel's keys of the positions so far, this one included."""
        return self._history[: len(self._states)]

    def push(self, move: Move) -> None:
        self._push(self._code(move))

    def push_uci(self, uci: str) -> Move:
        """Commas may join the decisions of a turn. It returns the last."""
        return self._push_all(uci, self.parse_uci)

    def push_san(self, san: str) -> Move:
        return self._push_all(san, self.parse_san)

    def pop(self) -> Move:
        move = self.move_stack.pop()
        self._states.pop()
        return move

    def parse_uci(self, uci: str) -> Move:
        notation = self.variant.notation
        return self._found(notation.parse_uci(uci, self._states[-1].legal), uci)

    def parse_san(self, san: str) -> Move:
        """In shogi, a "+" that is no check asks for promotion."""
        notation, legal = self.variant.notation, self._states[-1].legal
        move = self._found(notation.parse_san(san, legal, self._cells()), san)
        if notation.readings.has_flips and san.rstrip(" !?").endswith("+"):
            flipping = notation.flipping(move.code, legal)
            if flipping is not None and self.san(move)[-1] not in "+#":
                return notation.move(flipping)
        return move

    def san(self, move: Move) -> str:
        san = self.san_and_push(move)
        self.pop()
        return san

    def san_and_push(self, move: Move) -> str:
        code = self._code(move)
        san = self.variant.notation.san(code, self._states[-1].legal, self._cells())
        self._push(code)
        state = self._states[-1]
        if state.ending and (state.in_check or state.ending.termination is Termination.CHECKMATE):
            return san + "#"
        return san + "+" * state.in_check

    def outcome(self, *, draw_rules: bool = True) -> Outcome | None:
        """`draw_rules=False` leaves out repetition, the move clock and insufficient material."""
        return self._states[-1].outcome if draw_rules else self._states[-1].ending

    def is_check(self) -> bool:
        return self._states[-1].in_check

    def is_mid_turn(self) -> bool:
        """Whether the side to move also made the last move."""
        return bool(self.position["made"])

    def is_capture(self, move: Move) -> bool:
        if self._code(move) & (encoding.CASTLING | encoding.DROP):
            return False
        return self.is_en_passant(move) or bool(self.position["cells"][move.to_square])

    def is_castling(self, move: Move) -> bool:
        return bool(self._code(move) & encoding.CASTLING)

    def is_en_passant(self, move: Move) -> bool:
        return bool(self._code(move) & encoding.EN_PASSANT)

    def piece_map(self) -> dict[int, Piece]:
        forms = self.variant.forms
        return {
            square: Piece(forms.form(cell).name, not cell & 1, forms.symbols[cell])
            for square, cell in enumerate(self._cells())
            if cell
        }

    def walls(self) -> list[int]:
        return members(unpack(self.position["walls"]))

    def hand(self, white: bool) -> dict[str, int]:
        counts = self.position["hands"][WHITE if white else BLACK].tolist()
        return {name: n for name, n in zip(self.variant.forms.types, counts, strict=False) if n}

    def fen(self) -> str:
        return self.variant.fens.format(self.position)

    def perft(self, depth: int) -> int:
        """The number of move sequences of that length. The draw rules cut none short.

        Superko knows of earlier positions only what this one's FEN says.
        """
        if not 0 <= depth <= _MAX_PERFT_DEPTH:
            raise ValueError(f"the depth must be from 0 to {_MAX_PERFT_DEPTH}")
        if depth == 0:
            return 1
        positions = np.zeros(depth, records.POSITION)
        positions[0] = self.position
        lists, history = np.zeros(depth, records.MOVES), np.zeros(depth, np.int64)
        leaves = api.perft(self.variant.tables, positions, lists, history)
        self.variant.check_hooks()
        return leaves

    def copy(self) -> Board:
        board = copy.copy(self)
        board.move_stack, board._states = self.move_stack.copy(), self._states.copy()
        board._moves, board._history = np.zeros(1, records.MOVES), self._history.copy()
        return board

    def __repr__(self) -> str:
        return f"<Board {self.variant.name} {self.fen()!r}>"

    def _cells(self) -> bytes:
        cells: bytes = self._states[-1].position["cells"].tobytes()
        return cells

    def _code(self, move: Move) -> int:
        """The move may come from a board of another variant, whose codes differ."""
        try:
            if self.variant.notation.owns(move) and move.code in self._states[-1].legal:
                return move.code
        except AttributeError:
            raise TypeError(
                f"expected a move from legal_moves, parse_uci or parse_san, not {move!r}. "
                "To play a move given as text, use push_uci or push_san"
            ) from None
        return self.parse_uci(move.uci()).code

    def _found(self, code: int | None, text: str) -> Move:
        if code is None:
            raise IllegalMoveError(f'"{text}" is not legal in {self.fen()}')
        return self.variant.notation.move(code)

    def _push_all(self, text: str, parse: Callable[[str], Move]) -> Move:
        """All or none. Other programs also give a wall to a move that ends the game."""
        first, *others = text.split(",") if has_long_turns(self.variant.rules) else [text]
        before = self.ply
        self._push(parse(first).code)
        try:
            for part in others:
                if self.position["walling"] and not self._states[-1].legal:
                    break
                if not self.move_stack[-1].uci().endswith(f",{part}"):  # as a trail is written
                    self._push(parse(part).code)
        except ValueError:
            while self.ply > before:
                self.pop()
            raise
        return self.move_stack[-1]

    def _push(self, code: int) -> Move:
        self._step(boxed(self.position), code, np.zeros(1, records.POSITION))
        self.move_stack.append(self.variant.notation.move(code))
        return self.move_stack[-1]

    def _step(self, before: Boxed, code: int, after: Boxed) -> None:
        ply = len(self._states)
        if ply == len(self._history):
            self._history = np.resize(self._history, 2 * ply)
        count, in_check, ending, score, last_ending, last_score = step(
            boxed(self.variant.tables), before, code, after, self._history, ply, self._moves
        )
        self.variant.check_hooks()
        self._states.append(
            _State(
                after[0],
                self._moves["list"][0, :count].tolist(),
                in_check,
                outcomes.from_kernel(ending, score),
                outcomes.from_kernel(last_ending, last_score),
            )
        )
