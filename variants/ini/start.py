"""The start position, read from Fairy-Stockfish's loose FEN, and the castling that it allows."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from variants.errors import VariantError
from variants.ini.definition import Definition
from variants.ini.keys import SIDES
from variants.ini.values import FILE_LETTERS, Square, Squares
from variants.schema import BLACK, WHITE

_FIELDS = re.compile(
    r"""(?P<board>[^\s\[]+)(?:\[(?P<hand>[a-zA-Z]*|-)\])?
    (?:\ (?P<turn>[wb])
      (?:\ (?P<rights>[a-zA-Z]+|-)(?:\ (?P<passed>-|[a-l][0-9]{1,2}))?)?
      (?:\ (?P<checks>[0-9]\+[0-9]))?
      (?:\ (?P<clock>[0-9]{1,4})(?:\ (?P<move>[0-9]{1,4})(?:\ \+(?P<given>[0-2]\+[0-2]))?)?)?
    )?""",
    re.VERBOSE,
)
_ON_RANK = re.compile(r"(?P<gap>[0-9]{1,2})|(?P<flipped>\+)?(?P<letter>[a-zA-Z])~?|.")


@dataclass(frozen=True)
class Start:
    fen: str
    board: dict[Square, tuple[int, str]]  # side and kind
    walls: Squares
    hands: Counter[tuple[int, str]]
    black_first: bool
    castlers: frozenset[int]  # the sides that have a right to
    checks: tuple[int, ...]  # that each side has to give

    def count(self, side: int, kind: str) -> int:
        """On the board and in hand."""
        return list(self.board.values()).count((side, kind)) + self.hands[side, kind]


def read(definition: Definition) -> Start:
    fields = _FIELDS.fullmatch(" ".join(definition["startFen"].split()))
    if fields is None or (fields["rights"] and not fields["passed"] and fields["checks"]):
        raise _error(
            definition,
            "cannot read the start position. Write placement[hands], side to move, castling, "
            "en passant, checks if counted, and clocks, like `k7/8/8/8/8/8/8/K7[Nn] w - - 0 1`",
        )
    rows, hand = fields["board"].split("/"), (fields["hand"] or "").strip("-")
    spare_row = len(rows) == definition["maxRank"] + 1 and re.fullmatch("[a-zA-Z]*", rows[-1])
    has_hands = definition["pieceDrops"] or definition["seirawanGating"]
    if spare_row and has_hands and fields["hand"] is None:
        hand = rows.pop()  # the hands, written as one more rank
    board, walls = _read_board(definition, rows)
    hands = Counter(_piece(definition, letter) for letter in hand)
    if hands and not has_hands:
        message = "the start position has pieces in hand. Set `pieceDrops = true`, or remove them"
        raise _error(definition, message, "pieceDrops")
    rights, gates = fields["rights"] or "-", ""
    if definition["seirawanGating"]:
        rights, gates = _part_gates(definition, board, hands, rights)
    rights = _castling_rights(definition, board, rights)
    if definition["seirawanGating"] and rights.strip("KQkq"):
        raise _error(definition, "with gating, only the outermost rooks can castle")
    clock, move = fields["clock"] or "0", fields["move"] or "1"
    if fields["rights"] and not fields["passed"]:
        # With the en passant field left out, Fairy-Stockfish takes the last number for the clock.
        if int(clock) and definition["countingRule"] != "none":
            raise _error(definition, "a start with a count that is running is not supported")
        clock, move = fields["move"] or "0", "1"
    placement = "/".join(rows)
    if has_hands or definition["capturesToHand"]:
        placement += f"[{hand}]"
    turn = fields["turn"] or "w"
    rest = [turn, rights + gates or "-", fields["passed"] or "-", clock, str(max(int(move), 1))]
    checks = _checks(definition, fields)
    castlers = frozenset(int(letter.islower()) for letter in rights)
    return Start(" ".join([placement, *rest]), board, walls, hands, turn == "b", castlers, checks)


def _error(definition: Definition, message: str, *suspects: str) -> VariantError:
    return definition.error(message, "startFen", *suspects)


def _checks(definition: Definition, fields: re.Match[str]) -> tuple[int, ...]:
    if (fields["checks"] or fields["given"]) and not definition["checkCounting"]:
        message = "the start position counts checks. Set `checkCounting = true`, or drop the count"
        raise _error(definition, message, "checkCounting")
    if fields["given"]:
        return tuple(3 - int(count) for count in fields["given"].split("+"))
    checks = tuple(int(count) for count in (fields["checks"] or "1+1").split("+"))
    if 0 in checks:
        raise _error(definition, "each side must have at least one check left to give")
    return checks


def _piece(definition: Definition, letter: str) -> tuple[int, str]:
    for kind, known in definition.letters.items():
        if known == letter.lower():
            return WHITE if letter.isupper() else BLACK, kind
    removed = [kind for kind in definition.moves if kind not in definition.letters]
    message = f"the start position has `{letter}`, but no piece has that letter"
    if not definition.is_own("startFen"):
        message += ". Set a startFen without it, and without castling rights that need it"
        raise definition.error(message, *removed)
    raise _error(definition, message)


def _read_board(
    definition: Definition, rows: list[str]
) -> tuple[dict[Square, tuple[int, str]], Squares]:
    """The pieces and the walls."""
    files, ranks = definition["maxFile"], definition["maxRank"]
    if len(rows) != ranks:
        message = f"the start position has {len(rows)} ranks, but maxRank is {ranks}"
        raise _error(definition, message, "maxRank")
    board, walls = {}, set()
    for rank, row in enumerate(reversed(rows)):
        file = 0
        for item in _ON_RANK.finditer(row):
            if item["letter"]:
                side, kind = _piece(definition, item["letter"])
                if item["flipped"] and not definition["promotedPieceType"].get(kind):
                    raise _error(definition, f"`{item[0]}` needs an entry in promotedPieceType")
                board[file, rank] = (
                    side,
                    definition["promotedPieceType"][kind] if item["flipped"] else kind,
                )
            elif item[0] == "*":
                walls.add((file, rank))
            elif not item["gap"]:
                raise _error(definition, f"`{item[0]}` has no meaning in a start position")
            file += int(item["gap"] or 1)
        if file != files:
            message = f"rank {rank + 1} of the start position has {file} squares"
            raise _error(definition, f"{message}, but maxFile is {files}", "maxFile")
    return board, frozenset(walls)


def _part_gates(
    definition: Definition, board: dict[Square, Any], hands: Counter[Any], field: str
) -> tuple[str, str]:
    """The castling rights, and the files that have a gate."""
    rights, gates = re.sub("[^KQkq]", "", field), re.sub("[KQkq-]", "", field)
    for side in {int(letter.islower()) for letter in gates}:
        if not definition["capturesToHand"] and side not in (owner for owner, _ in hands):
            raise _error(definition, f"{SIDES[side]} has gates, but no piece in hand")
        rank = castling_rank(definition, side)
        king = side, definition.of("castlingKingPiece", side)
        files = [ord(it.lower()) - ord("a") for it in gates if it.islower() == side]
        is_named = any(board.get((file, rank)) == king for file in files)
        if is_named and definition["castling"] and not any(it.islower() == side for it in rights):
            message = "with gating, write the castling rights as K and Q, or set `castling = false`"
            raise _error(definition, message)
    return rights or "-", gates


def castling_rank(definition: Definition, side: int) -> int:
    """From 0."""
    rank: int = definition["castlingRank"]
    return rank - 1 if side == WHITE else int(definition["maxRank"] - rank)


def _castling_rights(definition: Definition, board: dict[Square, Any], field: str) -> str:
    if not definition["castling"] or field == "-":
        return ""
    rights = [_castling_right(definition, board, letter) for letter in field]
    check_castling_fits(definition)
    return "".join(dict.fromkeys(rights))


def check_castling_fits(definition: Definition) -> None:
    left, right = definition["castlingQueensideFile"], definition["castlingKingsideFile"]
    if not left <= right <= definition["maxFile"] or right == 1 or left == definition["maxFile"]:
        raise definition.error(
            "castling does not fit this board. Set castlingQueensideFile and "
            "castlingKingsideFile to where the king lands, or set `castling = false`",
            *("castlingQueensideFile", "castlingKingsideFile", "maxFile"),
        )


def _castling_right(definition: Definition, board: dict[Square, Any], letter: str) -> str:
    """One right, as K or Q if it is the outermost rook's, and otherwise as the rook's file."""
    side = WHITE if letter.isupper() else BLACK
    king, rook_kinds = (
        definition.of(key, side) for key in ("castlingKingPiece", "castlingRookPieces")
    )
    rank = castling_rank(definition, side)
    home = {
        x: kind for (x, y), (owner, kind) in sorted(board.items()) if (y, owner) == (rank, side)
    }
    kings = [x for x, kind in home.items() if kind == king]
    rooks = [x for x, kind in home.items() if kind in rook_kinds]

    def conflict(cause: str, key: str, *kinds: str) -> VariantError:
        return _error(
            definition,
            f"the start position gives the castling right `{letter}`, but {cause}. "
            f"Set {key} or `castling = false`, or take the right out of startFen",
            *(*kinds, key + SIDES[side], "castling"),
        )

    if len(kings) != 1:
        cause = f"rank {rank + 1} has {len(kings) or 'no'} pieces of the castling kind ({king})"
        raise conflict(cause, "castlingKingPiece", king)
    if king != "king" and (side, "king") in board.values():
        raise conflict("only the king castles while there is one", "castlingKingPiece")
    if letter in "Kk":
        found = [x for x in rooks if kings[0] < x < definition["castlingRookKingsideFile"]][-1:]
    elif letter in "Qq":
        found = [x for x in rooks if kings[0] > x >= definition["castlingRookQueensideFile"] - 1]
    else:
        found = [x for x in rooks if FILE_LETTERS[x] == letter.lower()]
    if not found:
        cause = f"there is no {' or '.join(rook_kinds) or 'rook'} to castle with"
        raise conflict(cause, "castlingRookPieces", *rook_kinds)
    rook = found[0]
    landing = "castlingKingsideFile" if rook > kings[0] else "castlingQueensideFile"
    if definition[landing] == kings[0] + 1 and not definition["chess960"]:
        message = f"the king would castle without moving. Change {landing}, or set"
        raise _error(definition, message + " `chess960 = true` if that is meant", landing)
    if rook > kings[0]:
        name = "k" if rook == rooks[-1] else FILE_LETTERS[rook]
    else:
        name = "q" if rook == rooks[0] else FILE_LETTERS[rook]
    return name.upper() if side == WHITE else name
