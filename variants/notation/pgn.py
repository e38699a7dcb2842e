"""Games as PGN text.

python-chess writes only games that its own boards can play, so the moves come here as SAN.
"""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from variants.notation.tags import is_implied, variant_tags
from variants.outcome import result_text
from variants.schema import has_long_turns
from variants.text import one_line

if TYPE_CHECKING:
    from variants.variant import Variant

_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
_ROSTER |= {"White": "?", "Black": "?"}
_USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def format_game(
    variant: "Variant",
    start_fen: str,
    san: Sequence[str],
    white_score: float,
    tags: Mapping[str, str],
) -> str:
    """One game, ending in a blank line. A `white_score` of NaN marks it unfinished."""
    result = result_text(white_score)
    header = {**_ROSTER, "Result": result, **variant_tags(variant), **tags}
    if result != "*" and white_score not in (0, 0.5, 1):
        header["WhiteScore"] = f"{white_score:g}"
    is_usual = start_fen == _USUAL_START and variant.rules.shuffle == "none"
    if not (is_usual or is_implied(variant, start_fen)):
        header |= {"SetUp": "1", "FEN": start_fen}

    # Wraps at 79 columns, far faster than textwrap.
    words = numbered(start_fen, by_turns(variant, start_fen, san))
    lines = re.findall(r"\S.{0,78}(?= |$)|\S+", " ".join([*words, result]))
    return "\n".join(
        [*(f'[{tag} "{_escape(text)}"]' for tag, text in header.items()), "", *lines, "", ""]
    )


def by_turns(variant: "Variant", start_fen: str, san: Sequence[str]) -> Sequence[str]:
    """With commas between the decisions of one turn."""
    if not has_long_turns(variant.rules):
        return san
    board, turns = variant.board(start_fen), list[str]()
    for move in san:
        turns.append(f"{turns.pop()},{move}" if turns and board.is_mid_turn() else move)
        board.push_san(move)
    return turns


def numbered(start_fen: str, san: Sequence[str]) -> list[str]:
    """The words of a line: its turns, and their numbers."""
    fields = start_fen.split()
    first_ply = 2 * int(fields[-1]) + (fields[1] == "b")
    words = [f"{first_ply // 2}..."] if first_ply % 2 and san else []
    for ply, move in enumerate(san, first_ply):
        words += [move] if ply % 2 else [f"{ply // 2}.", move]
    return words


def _escape(text: str) -> str:
    return one_line(text).replace("\\", "\\\\").replace('"', '\\"')
