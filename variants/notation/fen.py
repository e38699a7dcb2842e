"""FEN, for any board.

    placement[hands] turn castling en-passant checks clock move-number

Only the placement is required, and the counters may follow the turn at once. Hands and checks
appear where the rules have them, and the fields of `turn_state` follow the checks. "Q~" is a
promoted piece, "+P" a flipped one, "N'" one that has lost its first move but stands where it
began, and "*" a wall. While a count runs, its limit and its plies stand for en passant and clock.
"""

import math
import re
from collections import Counter

import numpy as np

from variants.compiler.forms import Form, Forms
from variants.errors import FenError
from variants.kernel import api, records
from variants.kernel.encoding import WALL
from variants.kernel.records import Position, Tables
from variants.kernel.squares import Squares, mask, members, pack, unpack
from variants.language.regions import square_name
from variants.notation import castling, gates, turn_state
from variants.schema import BLACK, MAX_TEXT, WHITE, for_side, has_hands, has_walls
from variants.text import as_typed

_TOKEN = re.compile(r"([0-9]{1,3})|(\+?[A-Za-z]~?|\*)(')?|(.)")
_SQUARE = re.compile(r"([a-z])([0-9]{1,2})")
_LARGEST_COUNTER = 1_000_000


class Fens:
    """Reads and writes the positions of one variant."""

    def __init__(self, forms: Forms, tables: Tables) -> None:
        self._forms, self._tables, self._rules = forms, tables, forms.rules
        rules = self._rules
        self._cells = {forms.symbols[c]: c for c in forms.cells if not forms.form(c).unmoved}
        self._keys: list[list[int]] = tables["reach"]["key"][: forms.cells.stop].tolist()
        self._has_hands = has_hands(rules)
        self._oblique_passing = any(
            (target - square) % rules.files
            for cell in forms.cells
            for square, reach in enumerate(forms.reaches(cell))
            for target in members(reach.exposed)
        )
        # Until the start is read, any piece may be unmoved and any square may hold a right.
        self._homes: set[tuple[int, int]] | None = None
        self._usual_castlers = 0

        empty = "/".join([str(rules.files)] * rules.ranks)
        self.start = self.parse(empty if rules.start == "empty" else rules.start)
        self._settle_start()
        self._homes = self._find_homes()
        if rules.shuffle == "none" and not rules.castling_drop_file:
            self._usual_castlers = unpack(self.start["castlers"])

    def parse(self, fen: str) -> Position:
        """A position, whose en passant squares are final only after `generate`."""
        if len(fen) > MAX_TEXT:
            raise FenError(f"a FEN has {MAX_TEXT:,} characters at most")
        fields = _fields(fen)
        if not fields:
            raise FenError("the FEN is empty")
        named = [field for field in fields[1:] if ":" in field]
        fields = [field for field in fields if field not in named]
        checks = next((field for field in fields[1:] if "+" in field), None)
        if checks:
            fields.remove(checks)
        if not (self._rules.counting and len(fields) > 5):
            fields[2:] = _with_left_out(fields[2:])
        if len(fields) > 6:
            raise FenError(f'the FEN goes on after the move number, with "{fields[6]}"')
        placement, turn, rights, passed, clock, number = (
            fields + ["", "w", "-", "-", "0", "1"][len(fields) :]
        )
        position = records.new(records.POSITION)
        board, hands = self._split(placement)
        self._read_hands(hands, position)
        cells = self._read_board(board)
        position["walls"] = pack(mask(square for square, it in enumerate(cells) if it == WALL))
        self.place(position, [0 if it == WALL else it for it in cells])
        if turn.lower() not in ("w", "b"):
            raise FenError(f'"{turn}" is no side to move. Write w or b')
        position["turn"] = BLACK if turn.lower() == "b" else WHITE
        if self._rules.gating:
            rights = gates.read(self._forms, rights, position)
        castling.read_rights(self._forms, self._tables, rights, position, self._usual_castlers)
        if self._rules.gating:
            gates.open_behind_castlers(self._forms, position)
        self._read_checks(checks, position)
        turn_state.read_fields(self._rules, named, position)
        self._check_duck(position)
        self._check_passer(position)
        if self._rules.counting and passed.isdecimal():
            position["count_limit"] = _counter(passed, "counting limit", turn_state.LARGEST_COUNT)
            position["count"] = _counter(clock, "count", turn_state.LARGEST_COUNT)
        else:
            self._read_passed(passed.lower(), position)
            position["clock"] = _counter(clock, "move clock")
        position["move_number"] = max(_counter(number, "move number"), 1)
        return position

    def is_playable(self, position: Position) -> bool:
        """Whether the last move left no royal piece to be captured."""
        turn = int(position["turn"])
        return not api.is_in_check(
            self._tables, position, turn if position["walling"] else 1 - turn
        )

    def place(self, position: Position, cells: list[int]) -> None:
        """Set the board, and all that follows from it and the hands."""
        key = int(np.bitwise_xor.reduce(self._tables["hand_keys"] * position["hands"], axis=None))
        kinds, royal = self._tables["cells"]["type"], self._tables["cells"]["royal_up_to"]
        pieces = [(square, cell) for square, cell in enumerate(cells) if cell]
        position["cells"][: len(cells)] = cells
        position["counts"] = 0
        for square, cell in pieces:
            key ^= self._keys[cell][square]
            position["counts"][cell & 1, kinds[cell]] += 1
        for square in members(unpack(position["walls"])):
            key ^= self._keys[WALL][square]
        for side in range(2):
            position["pieces"][side] = pack(mask(s for s, cell in pieces if cell & 1 == side))
        position["royals"] = pack(mask(square for square, cell in pieces if royal[cell]))
        position["key"] = key

    def format(self, position: Position) -> str:
        rules, cells = self._rules, position["cells"].tolist()
        for square in members(unpack(position["walls"])):
            cells[square] = WALL
        rights = castling.write_rights(self._forms, position)
        limit = 0 if unpack(position["passed"]) else position["count_limit"]
        rows = []
        for rank in reversed(range(rules.ranks)):
            squares = range(rank * rules.files, (rank + 1) * rules.files)
            row = "".join(self._symbol(cells[square], square) for square in squares)
            rows.append(re.sub(r"\.+", lambda gap: str(len(gap[0])), row))
        fields = [
            "/".join(rows) + (f"[{self._write_hands(position)}]" if self._has_hands else ""),
            "wb"[position["turn"]],
            gates.write(self._forms, rights, position) if rules.gating else rights,
            str(limit) if limit else self._write_passed(position),
            *(["+".join(map(str, position["checks_left"]))] if rules.checks else []),
            *turn_state.write_fields(rules, position),
            str(position["count" if limit else "clock"]),
            str(position["move_number"]),
        ]
        return " ".join(fields)

    def _check_duck(self, position: Position) -> None:
        """The start's walls are fixed, and are told from the duck by their squares."""
        if self._homes is None or not (self._rules.walls and self._rules.walls.kind == "duck"):
            return
        walls, holes = unpack(position["walls"]), unpack(self.start["walls"])
        if holes & ~walls or (walls & ~holes).bit_count() > 1:
            besides = ", besides every * of the start" * bool(holes)
            raise FenError(f"there is one duck. Write one * at most{besides}")

    def _check_passer(self, position: Position) -> None:
        origin, target = position["passing"].tolist()
        forms, cell = self._forms, int(position["cells"][target])
        before = (it for it in forms.cells if forms.moved(it) == cell)
        if (origin or target) and not (
            any(forms.reaches(it)[origin].exposed >> target & 1 for it in before)
            and self._is_common(position, cell)
        ):
            raise FenError('"passer:" names a move that allows no en passant. Remove it')

    def _is_common(self, position: Position, cell: int) -> bool:
        """Whether it is not royal in this position."""
        row = self._tables["cells"][cell]
        return bool(position["counts"][cell & 1, row["type"]] > row["royal_up_to"])

    def _settle_start(self) -> None:
        """Where other keys speak of what the start's FEN says too."""
        rules, start = self._rules, self.start
        if rules.first_move and (rules.first_move == "black") != (start["turn"] == BLACK):
            start["turn"], start["passed"], start["passer"] = 1 - start["turn"], pack(0), 0
        if rules.checks:
            counts = [for_side(rules.checks.count, side) for side in range(2)]
            if (left := start["checks_left"].tolist()) != counts:
                raise FenError(
                    f"it leaves {left[0]}+{left[1]} checks to give, but `checks.count` says "
                    f"{counts[0]}+{counts[1]}. Take the checks out of the FEN"
                )

    def _find_homes(self) -> set[tuple[int, int]]:
        """The (cell, square) pairs on which a piece is taken to be unmoved."""
        forms, files, homes = self._forms, self._rules.files, set()
        for square, cell in enumerate(self.start["cells"].tolist()):
            if forms.form(cell).unmoved:
                back_rank = self._rules.ranks - 1 if cell & 1 else 0
                shuffled = self._rules.shuffle != "none" and square // files == back_rank
                rank = range(back_rank * files, (back_rank + 1) * files)
                homes |= {(forms.moved(cell), home) for home in (rank if shuffled else [square])}
        return homes

    def _symbol(self, cell: int, square: int) -> str:
        if cell <= WALL:
            return ".*"[cell]
        return self._forms.symbols[cell] + ("'" if (cell, square) in (self._homes or ()) else "")

    def _split(self, placement: str) -> tuple[str, str]:
        """The board and the hands, which stand in brackets or as one more rank."""
        if match := re.fullmatch(r"([^\[\]]*)\[([^\[\]]*)\]", placement):
            return match[1], match[2]
        if self._has_hands and placement.count("/") == self._rules.ranks:
            board, _, hands = placement.rpartition("/")
            return board, hands
        return placement, ""

    def _cell(self, symbol: str) -> int:
        cell = self._cells.get(symbol) or self._cells.get(symbol.removesuffix("~"))
        if cell is None:
            known = " ".join(symbol for symbol, cell in self._cells.items() if not cell & 1)
            raise FenError(f'"{symbol}" is no piece of these rules. They have {known or "none"}')
        return cell

    def _read_board(self, board: str) -> list[int]:
        rules, rows = self._rules, board.split("/")
        if len(rows) != rules.ranks:
            raise FenError(f"the FEN has {len(rows)} ranks, but the board has {rules.ranks}")
        cells: list[int] = []
        for rank, row in enumerate(reversed(rows), 1):
            for gap, symbol, moved, other in _TOKEN.findall(row):
                if other:
                    raise FenError(f'"{other}" in rank {rank} is neither a piece nor a number')
                if gap:
                    cells += [0] * int(gap)
                elif symbol == "*":
                    if not has_walls(rules):
                        raise FenError(f'"*" in rank {rank} is a wall, and these rules have none')
                    cells.append(WALL)
                else:
                    cell = self._cell(symbol)
                    cells.append(cell if moved else self._unmoved(cell, len(cells)))
            width = len(cells) - (rank - 1) * rules.files
            if width != rules.files:
                raise FenError(
                    f'rank {rank}, "{row}", has {width} squares, but the board has '
                    f"{rules.files} files"
                )
        return cells

    def _unmoved(self, cell: int, square: int) -> int:
        form = self._forms.form(cell)._replace(unmoved=True)
        if form in self._forms.forms and (self._homes is None or (cell, square) in self._homes):
            return self._forms.cell(form, cell & 1)
        return cell

    def _read_hands(self, hands: str, position: Position) -> None:
        for letter, count in Counter(hands.strip("-")).items():
            if not self._has_hands:
                raise FenError("the FEN has pieces in hand, but these rules have no `drops`")
            cell = self._cell(letter)
            side, row = cell & 1, self._tables["cells"][cell]
            if count > records.MAX_IN_HAND:
                raise FenError(f"a hand holds {records.MAX_IN_HAND} pieces of a kind at most")
            if not row["unlimited"]:
                position["hands"][side, row["type"]] = count

    def _write_hands(self, position: Position) -> str:
        forms = self._forms
        return "".join(
            forms.symbols[forms.cell(Form(name), side)] * count
            for side in range(2)
            for kind, name in reversed(list(enumerate(forms.types)))
            if (count := int(position["hands"][side, kind]))
        )

    def _read_passed(self, field: str, position: Position) -> None:
        if field == "-":
            return
        rules = self._rules
        places = [(ord(file) - ord("a"), int(rank) - 1) for file, rank in _SQUARE.findall(field)]
        if _SQUARE.sub("", field) or not all(
            file < rules.files and 0 <= rank < rules.ranks for file, rank in places
        ):
            raise FenError(f'"{field}" is no en passant square. Write one such as e3, or -')
        squares = [rank * rules.files + file for file, rank in places]
        if mask(squares) & unpack(position["walls"]):
            return  # the wall of that turn has covered it
        passed = [square for square in squares if not position["cells"][square]]
        named = [square for square in squares if square not in passed]
        passer = named[0] if named else self._next_piece(position, passed[0])
        cell = 0 if passer is None else int(position["cells"][passer])
        impossible = FenError(f'no piece can just have passed "{field}". Write - instead')
        side, forms = cell & 1, self._forms
        if passer is None or not passed or side == position["turn"]:
            raise impossible
        if not any(it.exposed for c in forms.cells if c & 1 == side for it in forms.reaches(c)):
            return  # a position from chess, in rules where that side is never taken en passant
        if mask(passed) & ~self._passable(cell, passer):
            raise impossible
        usable = mask(passed) & unpack(self._tables["sides"][side]["en_passant"])
        if usable and self._is_common(position, cell):
            position["passed"], position["passer"] = pack(usable), passer

    def _passable(self, cell: int, target: int) -> Squares:
        """The squares that a piece can have passed, open to capture, on its way to `target`."""
        forms, files, squares = self._forms, self._rules.files, 0
        for before in (other for other in forms.cells if forms.moved(other) == cell):
            for origin, reach in enumerate(forms.reaches(before)):
                if reach.exposed >> target & 1:
                    steps = math.gcd(
                        target % files - origin % files, target // files - origin // files
                    )
                    squares |= mask(range(origin, target, (target - origin) // steps)[1:])
        return squares

    def _next_piece(self, position: Position, square: int) -> int | None:
        """The piece that passed `square`, if it went straight ahead."""
        files, squares = self._rules.files, self._rules.files * self._rules.ranks
        ahead = range(square, squares, files) if position["turn"] else range(square, -1, -files)
        return next((other for other in ahead if position["cells"][other]), None)

    def _write_passed(self, position: Position) -> str:
        squares, passer = members(unpack(position["passed"])), int(position["passer"])
        if squares and (self._oblique_passing or self._next_piece(position, squares[0]) != passer):
            squares.append(passer)
        return "".join(square_name(square, self._rules.files) for square in squares) or "-"

    def _read_checks(self, field: str | None, position: Position) -> None:
        """ "3+2" gives the checks still needed; "+0+1", as lichess writes, those already given."""
        if not self._rules.checks:
            if field:
                raise FenError(f'"{field}" counts checks, but these rules do not')
            return
        needed = [for_side(self._rules.checks.count, side) for side in range(2)]
        if field:
            match = re.fullmatch(r"(\+?)([0-9]{1,2})\+([0-9]{1,2})", field)
            if not match:
                raise FenError(f'"{field}" is no count of checks. Write those still needed, as 3+3')
            counts = [int(match[2]), int(match[3])]
            needed = [max(needed[s] - counts[s], 0) for s in range(2)] if match[1] else counts
        position["checks_left"] = needed


def _fields(fen: str) -> list[str]:
    """As people paste it: perhaps in quotes, with typeset dashes, or out of a web address."""
    if any("♔" <= letter <= "♟" for letter in fen):
        raise FenError("a FEN has letters for its pieces, such as K and k")
    text = as_typed(fen).strip().removesuffix("\x1a")
    if text[:1] in tuple("\"'`“”„‘") and text[-1] in "\"'`“”’":
        text = text[1:-1]
    return text.replace("_", " ").split()


def _with_left_out(fields: list[str]) -> list[str]:
    """Of those after the turn. Shogi programs write "0 1", or "-" and the move number."""
    for place, field in enumerate(fields[:2]):
        if field.isdecimal() and len(fields) - place <= 2 and fields[-1].isdecimal():
            return [*fields[:place], "-", "-"][:2] + ["0", *fields[place:]][-2:]
    return fields


def _counter(field: str, name: str, largest: int = _LARGEST_COUNTER) -> int:
    if not re.fullmatch("[0-9]{1,7}", field) or int(field) > largest:
        raise FenError(f'"{field}" is no {name}. Write a number up to {largest}')
    return int(field)
