"""Runs a user's hook file, and compiles its functions for the kernel to call by address."""

import ast
import re
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError, NumbaWarning, UnsupportedBytecodeError
from numba.extending import intrinsic
from numpy.typing import NDArray

from variants import hook_api
from variants.errors import VariantError
from variants.hook_api import NONE, Move, Position
from variants.kernel import encoding
from variants.kernel.hooks import ENDING, MOVE_FILTER
from variants.kernel.squares import read, size
from variants.language.hook_source import SIGNATURES, is_stand_in
from variants.text import did_you_mean

_FILE = "<hooks>"
_PLAY_ON = -1.0
_FAILURES = {
    1: "allow_move raised an exception in play",
    2: "ending raised an exception in play",
    3: "ending returned a score that is not from 0 to 1",
}


@dataclass(frozen=True)
class Hooks:
    """Addresses of compiled functions, or 0. They hold in this process alone."""

    move_filter: int = 0
    ending: int = 0
    _failure: NDArray[np.int64] = field(default_factory=lambda: np.zeros(1, np.int64))
    _functions: tuple[Any, ...] = ()  # the machine code lives as long as these do

    def raise_if_failed(self, variant: str) -> None:
        """Compiled hooks cannot raise into the kernel, so they leave word here."""
        if failure := int(self._failure[0]):
            self._failure[0] = 0
            raise VariantError(
                f"{variant}: the hook {_FAILURES[failure]}. Look for a division by zero, "
                "or an index that is outside its table",
                key="hooks",
            )


@cache
def compile_hooks(source: str, pieces: tuple[str, ...], files: int, ranks: int) -> Hooks:
    """Runs `source`, so it must be trusted. `pieces` are the names in the kernel's order."""
    if is_stand_in(source):
        return Hooks()
    functions = _run(source, hook_api._Game(pieces, files, ranks))
    failure = np.zeros(1, np.int64)
    wrappers: dict[str, Callable[[Any, int], Any]] = {
        "allow_move": _move_filter,
        "ending": _ending,
    }
    compiled = {}
    for name in SIGNATURES.keys() & functions.keys():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", NumbaWarning)
                compiled[name] = wrappers[name](functions[name], failure.ctypes.data)
        except (NumbaError, UnsupportedBytecodeError) as error:
            raise VariantError(_explain(name, str(error), source), key="hooks") from error
    move_filter, ending = (compiled[name].address if name in compiled else 0 for name in wrappers)
    return Hooks(move_filter, ending, failure, tuple(compiled.values()))


def _run(source: str, game: Any) -> dict[str, Any]:
    """The file's names, with each of its own functions ready to be compiled."""
    names: dict[str, Any] = {"__name__": "hooks"}
    token = hook_api._game.set(game)
    try:
        exec(compile(source, _FILE, "exec"), names)
    except (Exception, SystemExit) as error:
        frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename == _FILE]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        cause = str(error) if isinstance(error, VariantError) else repr(error)
        raise VariantError(f"{_where(line, source)}: {cause}", key="hooks") from error
    finally:
        hook_api._game.reset(token)
    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__code__.co_filename == _FILE:
            names[name] = numba.njit(boundscheck=True, forceinline=True)(value)
    return names


def _store_at(context: Any, address: Any, value: Any) -> Any:
    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[1], builder.inttoptr(values[0], values[1].type.as_pointer()))
        return target.get_dummy_value()

    return types.none(types.int64, types.int64), emit


_store: Any = intrinsic(_store_at)


@numba.njit(inline="always")  # Numba cannot return a tuple that holds records.
def _position(tables: Any, record: Any) -> Position:
    ranks = size(read(tables.board)) // tables.files
    turn, number, clock = record.turn + 0, record.move_number + 0, record.clock + 0
    return Position(turn, number, clock, tables.files, ranks, tables, record)


@numba.njit(forceinline=True)
def _move(position: Position, code: int) -> Move:
    origin, target = encoding.origin_of(code), encoding.target_of(code)
    arriving = position.tables.cells[encoding.cell_of(code)].type + 0
    is_drop, is_castling = code & encoding.DROP != 0, code & encoding.CASTLING != 0
    victim = position.record.passer + 0 if code & encoding.EN_PASSANT else target
    captured = NONE if is_castling else position.piece_at(victim)
    return Move(
        NONE if is_drop else origin,
        target,
        arriving if is_drop else position.piece_at(origin),
        captured,
        arriving if code & encoding.PROMOTION else NONE,
        captured != NONE,
        is_drop,
        is_castling,
        code,
    )


def _types() -> tuple[Any, Any]:
    """Numba's types for `Position` and `Move`."""
    tables, record = ENDING.args
    position = types.NamedTuple((*[types.int64] * 5, tables, record), Position)
    return position, types.NamedTuple((*[types.int64] * 5, *[types.boolean] * 3, types.int64), Move)


def _result_type(function: Any, arguments: tuple[Any, ...]) -> Any:
    function.compile(arguments)
    return types.unliteral(function.overloads[arguments].signature.return_type)


def _move_filter(allow_move: Callable[[Position, Move], bool], failure: int) -> Any:
    if _result_type(allow_move, _types()) != types.boolean:
        raise VariantError("allow_move must return True or False on every path", key="hooks")

    def wrapper(tables: Any, record: Any, code: int) -> bool:
        position = _position(tables, record)
        move = _move(position, code + 0)
        try:
            return allow_move(position, move)
        except Exception:
            _store(failure, 1)
            return False

    return numba.cfunc(MOVE_FILTER)(wrapper)


def _ending(ending: Callable[[Position], float | None], failure: int) -> Any:
    result = _result_type(ending, _types()[:1])
    if result == types.none:  # it never ends a game
        return numba.cfunc(ENDING)(lambda tables, record: _PLAY_ON)
    if not isinstance(result.type if isinstance(result, types.Optional) else result, types.Float):
        raise VariantError(
            "ending must return WHITE_WINS, BLACK_WINS, DRAW or White's score such as 0.75 "
            "to end the game, and None to play on",
            key="hooks",
        )

    def wrapper(tables: Any, record: Any) -> float:
        position = _position(tables, record)
        try:
            score = ending(position)
        except Exception:
            _store(failure, 2)
            return 0.5
        if score is None:
            return _PLAY_ON
        if 0 <= score <= 1:
            return score + 0.0
        _store(failure, 3)
        return 0.5

    return numba.cfunc(ENDING)(wrapper)


def _explain(hook: str, message: str, source: str) -> str:
    """The first cause and the user's own line, out of the pages that Numba writes."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", message)
    place = re.search(rf'{_FILE}(?:", line | \(|:)(\d+)', message)
    line = int(place[1]) if place else None
    if unknown := re.search(r"Unknown attribute '(\w+)' of type (Position|Move)", message):
        owner = Position if unknown[2] == "Position" else Move
        known = [name for name in vars(owner) if not name.startswith("_")]
        cause = f'a {unknown[2].lower()} has no "{unknown[1]}".{did_you_mean(unknown[1], known)}'
    elif name := re.search(r"global name '(piece|square|region)'", message):
        cause = f"call {name[1]}() at the top of the file, and use its result here"
    elif name := re.search(r"name '(\w+)' is not defined", message):
        advice = " Import it from variants.hook_api" if name[1] in hook_api.__all__ else ""
        cause = f'"{name[1]}" is not defined.{advice}'
        uses = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))
        line = min((node.lineno for node in uses if node.id == name[1]), default=line)
    else:
        lines = map(str.strip, message.splitlines())
        first = next((it for it in lines if it and not it.startswith("Failed in")), "")
        cause = f"Numba cannot compile this: {first[:160]}"
    return f"{_where(line, source)}, in {hook}: {cause}"


def _where(line: int | None, source: str) -> str:
    lines = source.split("\n")
    if line is None or not 1 <= line <= len(lines):
        return "the Python file"
    return f"line {line} of the Python file, `{lines[line - 1].strip()[:100]}`"
