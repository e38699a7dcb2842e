"""Playing through a written game in one call.

A *spelling* is a move together with all else that its SAN shows: the mover's cell, and flags.
"""

import numpy as np
from numpy.typing import NDArray

from variants.kernel.draws import History, adjudicate
from variants.kernel.encoding import CASTLING, DROP, origin_of, target_of
from variants.kernel.generate import generate
from variants.kernel.jit import entry, inlined
from variants.kernel.play import play
from variants.kernel.records import Ending, Moves, Position, Tables, record
from variants.kernel.stepping import Boxed
from variants.notation.kernel.patterns import READINGS, Pattern, captures, fits

PATTERN = record(*((name, np.int64) for name in Pattern._fields))
MOVER_SHIFT = 32
CAPTURE, CHECK, MATE, RIVAL, RIVAL_ON_FILE, RIVAL_ON_RANK = (1 << bit for bit in range(40, 46))


@inlined
def _meant(tables: Tables, position: Position, moves: Moves, patterns: Boxed, first: int) -> int:
    """-1 unless there is exactly one such move."""
    for reading in range(first, first + READINGS):
        found = count = 0
        for index in range(moves.count):
            move = moves.list[index] + 0
            if fits(patterns[reading], move, position.cells, tables.files):
                found, count = move, count + 1
        if count:
            return found if count == 1 else -1
    return -1


@inlined
def _spelling(
    tables: Tables, position: Position, moves: Moves, move: int, prefixes: NDArray[np.int64]
) -> int:
    origin, files = origin_of(move), tables.files
    mover = position.cells[origin] + 0
    spelling: int = move | mover << MOVER_SHIFT | (CAPTURE if captures(move, position.cells) else 0)
    for index in range(moves.count):
        other = moves.list[index] + 0
        source = origin_of(other)
        if (
            target_of(other) == target_of(move)
            and source != origin
            and not other & (CASTLING | DROP)
            and prefixes[position.cells[source]] == prefixes[mover]
        ):
            spelling |= RIVAL | (RIVAL_ON_FILE if source % files == origin % files else 0)
            spelling |= RIVAL_ON_RANK if source // files == origin // files else 0
    return spelling


@entry
def follow(
    tables: Boxed,
    positions: Boxed,
    lists: Boxed,
    history: History,
    patterns: Boxed,
    prefixes: NDArray[np.int64],
    spellings: NDArray[np.int64],
) -> tuple[int, int, float, int, float]:
    """Play from `positions[0]`, of two, for as long as each ply's `READINGS` patterns name a move.

    `prefixes` is equal for cells that SAN names alike. Returns the plies played, and the last
    position's ending with White's score: first without the draw rules, then with them.
    """
    rules, moves, ply = tables[0], lists[0], 0
    while True:
        position = positions[ply & 1]
        generate(rules, position, moves)
        ending, white_score = moves.ending, moves.white_score
        adjudicate(rules, position, history, ply, moves)
        if ply and ending and (moves.in_check or ending == Ending.CHECKMATE):
            spellings[ply - 1] |= MATE
        elif ply and moves.in_check:
            spellings[ply - 1] |= CHECK
        move = -1
        if ply < len(spellings):
            move = _meant(rules, position, moves, patterns, ply * READINGS)
        if move < 0:
            return ply, ending, white_score, moves.ending, moves.white_score
        spellings[ply] = _spelling(rules, position, moves, move, prefixes)
        ply += 1
        play(rules, position, move, positions[ply & 1])
