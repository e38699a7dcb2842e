"""Where each piece could ever stand, if nothing were in its way and captures were always there.

It errs on the generous side, so whatever it rules out is impossible.
"""

from variants.board import Board
from variants.language import betza
from variants.language.regions import squares
from variants.schema import BLACK, WHITE, BySide, Region, Rules, for_side


def destinations(rules: Rules, name: str, side: int, square: int) -> set[int]:
    piece, size = rules.pieces[name], (rules.files, rules.ranks)
    steps = list(betza.parse(for_side(piece.moves, side)))
    if square in squares(piece.double_step, side, *size):
        steps += [it._replace(reach=2) for it in steps if it.moves and it.ranks > 0]
    for extra in piece.extra_moves.values():
        if square in squares(extra.origin, side, *size):
            steps += betza.parse(for_side(extra.moves, side))
    rank, file = divmod(square, rules.files)
    forwards = -1 if side == BLACK else 1
    targets = [
        (file + forwards * step.files * leaps, rank + forwards * step.ranks * leaps)
        for step in steps
        for leaps in range(1, (step.reach or max(size)) + 1)
    ]
    inside = {y * rules.files + x for x, y in targets if 0 <= x < size[0] and 0 <= y < size[1]}
    return inside & squares(piece.region, side, *size)


class Reach:
    """For one side: the squares of each piece, and the pieces that can promote or be dropped."""

    def __init__(self, rules: Rules, board: Board, side: int) -> None:
        self._rules, self._side = rules, side
        self.squares: dict[str, set[int]] = {name: set() for name in rules.pieces}
        self.promoting: set[str] = set()
        drops = self._drops(board)
        self.dropped = {name for name, _ in drops}
        pending = self._starts(board) + drops
        while pending:
            name, square = pending.pop()
            if square not in self.squares[name]:
                self.squares[name].add(square)
                pending += self._successors(name, square)

    def area(self, region: Region | BySide[Region]) -> frozenset[int]:
        return squares(region, self._side, self._rules.files, self._rules.ranks)

    def _starts(self, board: Board) -> list[tuple[str, int]]:
        rules, starts = self._rules, []
        for square, piece in board.piece_map().items():
            if piece.white == (self._side == WHITE):
                # Shuffling and castling move a piece along its rank.
                first = square - square % rules.files
                castlers = [for_side(rules.castling_king, self._side)]
                castlers += for_side(rules.castling_rooks, self._side)
                castles = for_side(rules.castling, self._side) and piece.name in castlers
                along = castles or rules.shuffle != "none"
                places = range(first, first + rules.files) if along else [square]
                starts += [(piece.name, place) for place in places]
        return starts

    def _drops(self, board: Board) -> list[tuple[str, int]]:
        rules, side = self._rules, self._side
        if not for_side(rules.drops, side):
            return []
        names = {name for name, held in board.hand(side == WHITE).items() if held}
        names |= {name for name, piece in rules.pieces.items() if piece.unlimited}
        if for_side(rules.captures_to_hand, side):
            names |= {name for name, piece in rules.pieces.items() if piece.royal is not True}
        return [
            (name, square)
            for name in names
            for square in self.area(rules.pieces[name].drop_region)
            & self.area(rules.pieces[name].region)
        ]

    def _successors(self, name: str, square: int) -> list[tuple[str, int]]:
        rules, piece = self._rules, self._rules.pieces[name]
        zone = self.area(piece.promotion_zone)
        found = []
        for target in destinations(rules, name, self._side, square):
            promotions = list(for_side(piece.promotes_to, self._side)) if target in zone else []
            if piece.flips_to and (target in zone or square in zone):
                promotions.append(piece.flips_to)
            if promotions:
                self.promoting.add(name)
            stays = [] if promotions and piece.must_promote else [name]
            found += [(other, target) for other in stays + promotions]
        return found
