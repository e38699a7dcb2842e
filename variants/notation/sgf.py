"""Games of Go as SGF, FF[4]. A file of several games is their texts, one after another."""

import math
import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import TYPE_CHECKING

from variants.compiler.mechanics import white_bonus
from variants.notation.moves import PASS
from variants.notation.points import deciding_points
from variants.schema import Rules, for_either, has_walls
from variants.text import one_line

if TYPE_CHECKING:
    from variants.board import Board
    from variants.variant import Variant

_PROPERTIES = {"Event": "EV", "Site": "PC", "Round": "RO", "White": "PW", "Black": "PB"}
_PROPERTIES |= {"Reason": "GC"}
_REASONS = {"resignation": "R", "time forfeit": "T", "rules infraction": "F", "abandoned": "F"}
_MOVES_IN_A_LINE = 12


def is_go(rules: Rules) -> bool:
    """Whether a Go program would replay its games: stones are put down, and surrounded."""
    stone, *others = rules.pieces.values()
    moves = for_either(stone.moves) or stone.extra_moves
    changes_more = rules.conversion != "none" or has_walls(rules)
    return rules.surrounding is not None and not (others or moves or changes_more)


def format_game(
    variant: "Variant",
    start_fen: str,
    san: Sequence[str],
    white_score: float,
    tags: Mapping[str, str],
) -> str:
    """It takes what `pgn.format_game` takes, and keeps the tags that SGF has a property for."""
    rules, board = variant.rules, variant.board(start_fen)

    def point(square: int) -> str:
        rank, file = divmod(square, rules.files)
        return ascii_lowercase[file] + ascii_lowercase[rules.ranks - 1 - rank]

    setup = ""
    for white, name in ((False, "AB"), (True, "AW")):
        own = [f"[{point(at)}]" for at, it in board.piece_map().items() if it.white == white]
        setup += name * bool(own) + "".join(own)
    setup += "PL[W]" if board.turn else "PL[B]" * bool(setup)

    nodes = []
    for text in san:  # a drop's SAN is its UCI, which is far quicker to read
        side, move = "BW"[board.turn], board.push_uci("0000" if text == PASS else text)
        nodes.append(f";{side}[{'' if move.is_pass else point(move.to_square)}]")

    head = {"FF": "4", "GM": "1", "CA": "UTF-8", "GN": variant.name}
    head["SZ"] = str(rules.files) + f":{rules.ranks}" * (rules.ranks != rules.files)
    head["KM"] = f"{white_bonus(rules, int(variant.tables['first_player'])):zg}"
    if rules.area and rules.surrounding:
        head["RU"] = "NZ" if rules.surrounding.suicide else "Chinese"
    head["RE"] = _result(board, white_score, tags.get("Termination", ""))
    if re.fullmatch(r"\d{4}\.\d\d\.\d\d", date := tags.get("Date", "")):
        head["DT"] = date.replace(".", "-")
    head |= {name: tags[tag] for tag, name in _PROPERTIES.items() if tags.get(tag, "?") != "?"}

    root = "".join(f"{name}[{_escape(text)}]" for name, text in head.items())
    starts = range(0, len(nodes), _MOVES_IN_A_LINE)
    lines = ["".join(nodes[at : at + _MOVES_IN_A_LINE]) for at in starts]
    return "\n".join([f"(;{root}{setup}", *lines]) + ")\n"


def _result(board: "Board", white_score: float, termination: str) -> str:
    if math.isnan(white_score):
        return "Void"
    if white_score == 0.5:
        return "0"
    counted = deciding_points(board)
    margin = abs(counted[0] - counted[1]) if counted else 0
    how = f"{margin:g}" if margin else _REASONS.get(termination, "")
    return f"{'BW'[white_score > 0.5]}+{how}"


def _escape(text: str) -> str:
    return one_line(text).replace("\\", "\\\\").replace("]", "\\]")
