"""Start positions other than a variant's own: set openings, and endings that are trivially won."""

import random
import re

import variants
from variants.errors import FenError
from variants.variant import Variant

MOVE_NUMBER = re.compile(r"\d+\s*(\.+|…)")
PLACINGS_TRIED = 1000
# A lone king is lost whatever these keys say, given the rest of classical chess.
HARMLESS_KEYS = {
    *("start", "shuffle", "pieces", "en_passant", "self_capture", "promotion_resets_clock"),
    *("castling", "castling_from_move", "castling_notation"),
}


def after_opening(variant: Variant, opening: str) -> str:
    """The FEN after a line such as "1. e4 e5 2. f4", or of a FEN. Raises ValueError if illegal."""
    if "/" in opening:
        return variant.board(opening.strip()).fen()
    board = variant.board(variant.start_fen)
    for san in MOVE_NUMBER.sub(" ", opening).split():
        board.push_san(san)
    return board.fen()


def why_unplayable(variant: Variant, opening: str) -> str | None:
    try:
        over = variant.board(after_opening(variant, opening)).outcome() is not None
    except ValueError as error:
        return str(error)
    return "the game is over at its end." if over else None


def wins_against_bare_king(variant: Variant, piece: str) -> bool:
    """Whether king and `piece` against king is the same ending as in classical chess."""
    ours, classical = variant.rules, variants.load("builtin:classical").rules
    if variant.hooks or any(ours.pieces.get(p) != classical.pieces[p] for p in ("king", piece)):
        return False
    ignored = HARMLESS_KEYS | (
        {"stalemate"} if ours.stalemate == "stalemated-side-loses" else set()
    )
    return ours.model_dump(exclude=ignored) == classical.model_dump(exclude=ignored)


def against_bare_king(variant: Variant, piece: str, seed: int) -> str:
    """A random legal position in which White, to move, has king and `piece`."""
    rules, generator = variant.rules, random.Random(seed)
    king, other = (str(rules.pieces[name].letter) for name in ("king", piece))
    for _ in range(PLACINGS_TRIED):
        squares = [king.upper(), other.upper(), king.lower()]
        squares += ["1"] * (rules.files * rules.ranks - len(squares))
        generator.shuffle(squares)
        ranks = ("".join(squares[i : i + rules.files]) for i in range(0, len(squares), rules.files))
        placement = re.sub("1+", lambda run: str(len(run[0])), "/".join(ranks))
        try:
            # It must be legal with either side to move: then Black is not in check.
            if not variant.board(f"{placement} b - - 0 1").is_check():
                return variant.board(f"{placement} w - - 0 1").fen()
        except FenError:
            continue
    raise FenError(f"No legal position has only two kings and a {piece}.")
