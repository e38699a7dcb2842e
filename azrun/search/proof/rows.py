"""The tables of a game in which only rows count."""

import hashlib
from collections.abc import Iterator

from azrun.search.proof.kernel.records import LONGEST_ROW
from variants import Board, Variant
from variants.kernel.records import Record
from variants.kernel.squares import Squares, mask, members, pack, unpack

_THREAT, _LASTING_THREAT, _SPOILING = 12, 12, 40


def hash_key(*parts: object) -> int:
    return int.from_bytes(hashlib.shake_128(repr(parts).encode()).digest(8), signed=True)


def fill_rows(rows: Record, variant: Variant) -> None:
    files, ranks = variant.rules.files, variant.rules.ranks
    squares, windows = range(files * ranks), sorted(set(_windows(variant)))
    mirror = [square + files - 1 - 2 * (square % files) for square in squares]
    rows["window_count"], rows["mirror"][: len(mirror)] = len(windows), mirror
    rows["windows"][: len(windows)] = [pack(it) for it in windows]
    for square in squares:
        through = [it for it in windows if it >> square & 1]
        rows["through_count"][square] = len(through)
        rows["square_keys"][square] = hash_key(square), hash_key(mirror[square])
        for index, window in enumerate(through):
            views = window, mask(mirror[it] for it in members(window))
            rows["through"][square, index] = pack(window)
            rows["block_keys"][:, square, index] = [
                [hash_key(side, it) for it in views] for side in range(2)
            ]
    rows["lower"] = pack(mask(it for it in squares if (ranks - it // files) % 2 == 0))
    _fill_priorities(rows, variant)


def _fill_priorities(rows: Record, variant: Variant) -> None:
    rows["building"] = [2 + 2 * pieces for pieces in range(LONGEST_ROW)]
    rows["blocking"] = [1 + 2 * pieces for pieces in range(LONGEST_ROW)]
    rows["threatening"], rows["spoiling"] = _THREAT, _SPOILING
    if variant.rules.gravity:  # as files fill up, the side that moves last gets the upper squares
        squares, lower = variant.rules.files * variant.rules.ranks, unpack(rows["lower"])
        last = (int(variant.tables["first_player"]) + squares - 1) % 2
        for square in range(squares):
            rows["threatening"][last ^ (lower >> square & 1), square] += _LASTING_THREAT


def fill_root(frame: Record, rows: Record, board: Board) -> None:
    pieces = [unpack(it) for it in board.position["pieces"]]
    windows = [unpack(it) for it in rows["windows"][: rows["window_count"]]]
    frame["row_keys"] = 0
    for side, own in enumerate(pieces):
        missing = (window & ~own for window in windows if not window & pieces[1 - side])
        frame["threats"][side] = pack(sum({it for it in missing if it.bit_count() == 1}))
        for square in members(own):
            frame["row_keys"] ^= rows["square_keys"][square]
            for index, window in enumerate(it for it in windows if it >> square & 1):
                if members(window & own)[0] == square:
                    frame["row_keys"] ^= rows["block_keys"][side, square, index]


def _windows(variant: Variant) -> Iterator[Squares]:
    tables = variant.tables
    board, length = unpack(tables["board"]), int(tables["row_length"])
    for step, origins in zip(tables["row_steps"].tolist(), tables["row_origins"], strict=True):
        for square in members(board) if unpack(origins) else ():
            squares = [square + step * place for place in range(length)]
            if not (mask(squares) & ~board or mask(squares[:-1]) & ~unpack(origins)):
                yield mask(squares)
