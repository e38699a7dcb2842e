"""Where each piece could ever stand, if no piece were in its way and captures were always there.

It errs on the generous side, so whatever it rules out is impossible.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from variants.board import Board
from variants.kernel.squares import members, unpack
from variants.language import betza
from variants.language.regions import squares
from variants.schema import BLACK, WHITE, BySide, Region, Rules, for_side

Stand = tuple[str, int]  # a piece, and its square


class Reach:
    """For one side: the squares of each piece, and the pieces that can promote or be dropped."""

    def __init__(self, rules: Rules, board: Board, side: int) -> None:
        self._rules, self._side = rules, side
        self.holes = frozenset(board.walls())
        self.squares: dict[str, set[int]] = {name: set() for name in rules.pieces}
        self.promoting: set[str] = set()
        drops = self._entries(board, self.area("all")) if for_side(rules.drops, side) else []
        self.dropped = {name for name, _ in drops}
        flipped = [(rules.pieces[name], square) for name, square in drops]
        drops += [
            (it.flips_to, square) for it, square in flipped if it.flips_to and it.drop_flipped
        ]
        gates = unpack(board.position["gates"]) & unpack(board.position["pieces"][side])
        self.add([*self._starts(board), *drops, *self._entries(board, members(gates))])

    def add(self, stands: Iterable[Stand]) -> bool:
        """With all that follows from them. Returns whether any was new."""
        pending = [(name, square) for name, square in stands if square not in self.squares[name]]
        is_new = bool(pending)
        while pending:
            name, square = pending.pop()
            if square not in self.squares[name]:
                self.squares[name].add(square)
                pending += self._successors(name, square)
        return is_new

    def area(self, region: Region | BySide[Region]) -> frozenset[int]:
        return squares(region, self._side, self._rules.files, self._rules.ranks)

    def destinations(self, name: str, square: int) -> set[int]:
        piece, side, everywhere = self._rules.pieces[name], self._side, self.area("all")
        steps = list(betza.parse(for_side(piece.moves, side)))
        if square in self.area(piece.double_step):
            steps += [it._replace(reach=2) for it in steps if it.moves and it.ranks > 0]
        bounded = [(step, everywhere) for step in steps]
        for extra in piece.extra_moves.values():
            if square in self.area(extra.origin):
                within = self.area(extra.within)
                bounded += [(step, within) for step in betza.parse(for_side(extra.moves, side))]
        found: set[int] = set()
        for step, within in bounded:
            passable = within if step.hop != betza.Hop.NONE else within - self.holes
            found.update(takewhile(passable.__contains__, self._ray(square, step)))
        return found & self.area(piece.region) - self.holes

    def _ray(self, square: int, step: betza.Step) -> Iterator[int]:
        files, ranks = self._rules.files, self._rules.ranks
        rank, file = divmod(square, files)
        forwards = -1 if self._side == BLACK else 1
        for leaps in range(1, (step.reach or max(files, ranks)) + 1):
            x, y = file + forwards * step.files * leaps, rank + forwards * step.ranks * leaps
            if 0 <= x < files and 0 <= y < ranks:
                yield y * files + x

    def _starts(self, board: Board) -> Iterator[Stand]:
        """Shuffling and castling move a piece along its rank."""
        rules, side = self._rules, self._side
        castlers = [for_side(rules.castling_king, side), *for_side(rules.castling_rooks, side)]
        castlers *= for_side(rules.castling, side)
        for square, piece in board.piece_map().items():
            if piece.white == (side == WHITE):
                first = square - square % rules.files
                along = piece.name in castlers or rules.shuffle != "none"
                places = set(range(first, first + rules.files)) if along else {square}
                yield from ((piece.name, place) for place in places - self.holes)

    def _entries(self, board: Board, places: Iterable[int]) -> list[Stand]:
        """Of whatever can be in the hand."""
        rules, side, free = self._rules, self._side, set(places) - self.holes
        names = {name for name, held in board.hand(side == WHITE).items() if held}
        names |= {name for name, piece in rules.pieces.items() if piece.unlimited}
        if for_side(rules.captures_to_hand, side):
            names |= {name for name, piece in rules.pieces.items() if piece.royal is not True}
        return [
            (name, square)
            for name in names
            for square in free
            & self.area(rules.pieces[name].drop_region)
            & self.area(rules.pieces[name].region)
        ]

    def _successors(self, name: str, square: int) -> list[Stand]:
        rules, piece = self._rules, self._rules.pieces[name]
        zone = self.area(piece.promotion_zone)
        unflipped = {
            other: self.area(it.promotion_zone)
            for other, it in rules.pieces.items()
            if it.flips_back and it.flips_to == name
        }
        found = []
        for target in self.destinations(name, square):
            promotions = list(for_side(piece.promotes_to, self._side)) if target in zone else []
            if piece.flips_to and (target in zone or square in zone):
                promotions.append(piece.flips_to)
            if promotions:
                self.promoting.add(name)
            is_forced = promotions and piece.must_promote and not piece.promotes_on_capture
            stays = [] if is_forced else [name]
            backs = [other for other, its_zone in unflipped.items() if its_zone & {square, target}]
            found += [(other, target) for other in stays + promotions + backs]
        return found


def find_reaches(rules: Rules, board: Board) -> list[Reach]:
    """White's and Black's. Conversion gives a side whatever the other can have."""
    reaches = [Reach(rules, board, side) for side in (WHITE, BLACK)]

    def convertible(side: int) -> list[Stand]:
        names = [name for name, it in rules.pieces.items() if not for_side(it.royal, side)]
        return [(name, square) for name in names for square in reaches[side].squares[name]]

    while rules.conversion != "none" and any(
        reaches[side].add(convertible(1 - side)) for side in (WHITE, BLACK)
    ):
        pass
    return reaches
