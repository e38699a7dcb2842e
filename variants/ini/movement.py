"""How a piece moves: its steps, first moves, en passant, and which moves reset the clock."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import gcd
from typing import Any

from variants.ini import dialect
from variants.ini.game import BOTH, Game, by_side
from variants.ini.sections import BUILT_IN
from variants.ini.values import NOWHERE, Squares
from variants.language.betza import Step, Vector
from variants.schema import BLACK, WHITE, ExtraMoves

_DOUBLE_STEP = next(iter(dialect.read("fmnD")))
_TRIPLE_STEP = _DOUBLE_STEP._replace(ranks=3)
_ALONG_DIAGONALS = {"wazir": "F", "soldier": "fF", "rook": "B", "janggiCannon": "pB"}


def movement(game: Game, kind: str, *, captures: bool) -> dict[str, Any]:
    """The keys of `Piece` that say how it moves."""
    definition = game.definition
    resets = by_side(lambda side: kind in definition.of("nMoveRuleTypes", side))
    keys: dict[str, Any] = {"resets_clock": resets, "extra_moves": _diagonal_moves(game, kind)}
    keys["hops_own_kind"] = kind != "janggiCannon"
    if kind == "pawn":
        return keys | _pawn(game)
    plain = {step for step in game.steps[kind] if not step.first_move}
    plain = {step for step in plain if captures or not step.captures}
    first = {step._replace(first_move=False) for step in game.steps[kind] if step.first_move}

    def add(name: str, steps: set[Step], **more: Any) -> None:
        """Fairy-Stockfish does not reset the clock for a move that the piece could take back."""
        back = {step for step in steps if resets and _is_reversible(game, kind, step)}
        for label, part, clock in ((name, steps - back, None), (f"{name}-reversible", back, False)):
            if part:
                extra = ExtraMoves(moves=dialect.spell(part), resets_clock=clock, **more)
                keys["extra_moves"][label] = extra

    if kind == "soldier" and definition["soldierPromotionRank"] > 1:
        sideways = {step for step in plain if step.files}
        plain -= sideways
        add("sideways", sideways, origin=game.region(lambda side: soldier_zone(game, side)))
    if resets:
        reversible = {step for step in plain if _is_reversible(game, kind, step)}
        plain -= reversible
        add("moves", reversible)
    if any(definition.region("doubleStepRegion", side) for side in BOTH):
        add(
            "first-move",
            first,
            origin=game.region(lambda side: definition.of("doubleStepRegion", side)),
            allows_en_passant=any(passed_squares(game, kind, side) for side in BOTH),
        )
    keys["moves"] = by_side(
        lambda side: dialect.spell(
            _with_en_passant(game, kind, side, plain), definition.moves[kind]
        )
    )
    return keys


def _diagonal_moves(game: Game, kind: str) -> dict[str, ExtraMoves]:
    definition = game.definition
    lines = definition.board & definition["diagonalLines"]
    # A king that the user's file gives the same moves is no wazir to Fairy-Stockfish.
    is_wazir = definition.moves[kind] == "W" and definition.lines[kind].file == BUILT_IN
    moves = _ALONG_DIAGONALS.get("wazir" if kind == "king" and is_wazir else kind)
    if not (lines and moves):
        return {}
    if "B" in moves and is_broken(lines, straight=False):
        raise definition.error(
            f"Fairy-Stockfish would let the {kind} ride over a gap in a diagonal, "
            "which is not supported",
            "diagonalLines",
        )
    region = game.region(lambda side: lines)
    return {"diagonals": ExtraMoves(moves=moves, origin=region, within=region)}


def is_broken(squares: Squares, *, straight: bool) -> bool:
    """Whether a diagonal, or with `straight` any line, leaves these squares and comes back."""
    return any(
        not squares.issuperset(_shift((x, y), it, WHITE) for it in between((far - x, high - y)))
        for (x, y), (far, high) in combinations(squares, 2)
        if straight or (x != far and y != high)
    )


def _pawn(game: Game) -> dict[str, Any]:
    keys: dict[str, Any] = {
        "moves": game.definition.moves["pawn"],
        "double_step": game.region(lambda side: _pawn_origins(game, side, _DOUBLE_STEP)),
    }
    origin = game.region(lambda side: _pawn_origins(game, side, _TRIPLE_STEP))
    if origin != "none":
        triple = ExtraMoves(moves="fmnH", origin=origin, allows_en_passant=True)
        keys["extra_moves"] = {"triple-step": triple}
    return keys


def _pawn_origins(game: Game, side: int, step: Step) -> Squares:
    """Where a long step may begin. The squares that it passes must be open to pawns too."""
    key = "doubleStepRegion" if step == _DOUBLE_STEP else "tripleStepRegion"
    closed = game.definition.board - game.mobility("pawn", side)
    return frozenset(
        square
        for square in game.definition.region(key, side)
        if closed.isdisjoint(_shift(square, offset, side) for offset in between(step[:2]))
    )


def soldier_zone(game: Game, side: int) -> Squares:
    ranks, first = game.definition["maxRank"], game.definition["soldierPromotionRank"]
    return frozenset(
        (x, y) for x, y in game.definition.board if (y + 1 if side == WHITE else ranks - y) >= first
    )


def _shift(square: Vector, offset: Vector, side: int) -> Vector:
    sign = -1 if side == BLACK else 1
    return square[0] + sign * offset[0], square[1] + sign * offset[1]


def between(offset: Vector) -> list[Vector]:
    """The squares on the way, if it is straight or diagonal."""
    distance = gcd(*offset)
    x, y = offset[0] // distance, offset[1] // distance
    return [(x * n, y * n) for n in range(1, distance)] if max(abs(x), abs(y)) == 1 else []


def _reach(steps: Iterable[Step]) -> set[Vector]:
    return {offset for step in steps for offset in dialect.offsets(step)}


def _quiet_reach(game: Game, kind: str) -> set[Vector]:
    """Fairy-Stockfish judges mobility and reversibility by this, and takes any king for plain."""
    steps = dialect.read("K") if kind == "king" else game.steps[kind]
    return _reach(step for step in steps if step.moves and not step.first_move)


def stranded_squares(game: Game, kind: str, side: int) -> Squares:
    """Where it would have no quiet move on an empty board."""
    board, reach = game.definition.board, _quiet_reach(game, kind)
    return frozenset(
        square
        for square in board
        if board.isdisjoint(_shift(square, offset, side) for offset in reach)
    )


def leaves(game: Game, kind: str, side: int, region: Squares) -> bool:
    """Whether one move can take it out of the region."""
    outside, reach = game.definition.board - region, _reach(game.steps[kind])
    return any(_shift(square, offset, side) in outside for square in region for offset in reach)


def aims_at(game: Game, kind: str, side: int, origins: Squares, targets: Squares) -> bool:
    """Whether its captures lead from any of the origins to any of the targets."""
    reach = _reach(step for step in game.steps[kind] if step.captures)
    return any(_shift(square, offset, side) in targets for square in origins for offset in reach)


def _is_reversible(game: Game, kind: str, step: Step) -> bool:
    if step.captures:
        return False
    reach = _quiet_reach(game, kind)
    answers = {(-x, -y) in reach for x, y in dialect.offsets(step)}
    if len(answers) > 1:
        raise game.definition.error(
            "a ride that resets the move clock only at some of its lengths is not supported. "
            "Leave this piece out of nMoveRuleTypes",
            kind,
        )
    return answers == {True}


@lru_cache(maxsize=128)
def takes_en_passant(game: Game, kind: str, side: int) -> bool:
    """Such a piece does so with every capture that is not also a quiet move, marked `e` or not."""
    listed = kind == "pawn" or kind in game.definition.of("enPassantTypes", side)
    captures = _reach(step for step in game.steps[kind] if step.captures and not step.first_move)
    return listed and kind != "king" and bool(captures - _quiet_reach(game, kind))


@lru_cache(maxsize=128)
def passed_squares(game: Game, kind: str, side: int) -> Squares:
    """Where this piece can be taken en passant."""
    definition = game.definition
    if kind == "king" or not any(takes_en_passant(game, it, 1 - side) for it in game.kinds):
        return NOWHERE
    allowed = definition.region("enPassantRegion", 1 - side)
    if kind == "pawn":
        starts = {step: _pawn_origins(game, side, step) for step in (_DOUBLE_STEP, _TRIPLE_STEP)}
    else:
        origins = definition.region("doubleStepRegion", side)
        starts = {step: origins for step in game.steps[kind] if step.first_move}
    promotes = game.promotes(kind, side) and definition["mandatoryPawnPromotion"]
    ends = definition.board - (definition.region("promotionRegion", side) if promotes else NOWHERE)
    found: set[Vector] = set()
    for step, origins in starts.items():
        passed = allowed & {
            _shift(square, way, side)
            for square in origins
            for offset in dialect.offsets(step)
            if _shift(square, offset, side) in ends
            for way in between(offset)
        }
        if passed and kind != "pawn":
            _check_passing(game, kind, step, restricted=allowed != definition.board)
        found |= passed
    return frozenset(found)


def all_passed_squares(game: Game, side: int) -> Squares:
    return NOWHERE.union(*(passed_squares(game, kind, side) for kind in game.armies[side]))


def can_pass(game: Game, side: int) -> bool:
    """False if no piece of this side can ever be taken en passant."""
    if any(passed_squares(game, kind, side) for kind in game.armies[side] - {"pawn"}):
        return True
    passed = passed_squares(game, "pawn", side) if "pawn" in game.armies[side] else NOWHERE
    made = any("pawn" in (game.flips_to(kind), *game.choices(kind, side)) for kind in game.kinds)
    if made or game.definition["pieceDrops"]:
        return bool(passed)
    pawns = [y for (_, y), piece in game.start.board.items() if piece == (side, "pawn")]
    return any(y < rank if side == WHITE else y > rank for y in pawns for _, rank in passed)


def _check_passing(game: Game, kind: str, step: Step, restricted: bool) -> None:
    others = _reach(other for other in game.steps[kind] if not other.first_move)
    if step.hop or (step.reach == 1 and not step.lame and len(between(step[:2])) > 1):
        cause = "that hops, or jumps two squares,"
    elif any(between(offset) and offset in others for offset in dialect.offsets(step)):
        cause = "to a square that the piece also reaches otherwise"
    elif restricted and (step.files or step.ranks < 0):
        cause = "that is not straight ahead, within a limited enPassantRegion,"
    else:
        return
    raise game.definition.error(
        f"en passant after a first move {cause} is not supported. "
        "Switch it off with `enPassantRegion = -`",
        kind,
    )


def _with_en_passant(game: Game, kind: str, side: int, steps: set[Step]) -> set[Step]:
    passes = any(passed_squares(game, other, 1 - side) for other in game.kinds)
    if not passes or not takes_en_passant(game, kind, side):
        return steps
    quiet = _reach(step for step in game.steps[kind] if step.moves)
    marked = set()
    for step in steps:
        shared = [offset in quiet for offset in dialect.offsets(step)]
        if step.captures and not all(shared) and (any(shared) or step.hop):
            raise game.definition.error(
                "en passant by a hopper, or along a line that is partly a quiet move, is not "
                "supported. Leave this piece out of enPassantTypes",
                kind,
            )
        marked.add(step._replace(en_passant=step.captures and not any(shared)))
    return marked
