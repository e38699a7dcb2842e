"""A board for the terminal: in colour where there is any, and in letters elsewhere."""

from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from analysis.report.pieces import DUCK, wall_symbols
from azrun.console import plain
from azrun.games.turns import last_squares
from variants import Board
from variants.board import Piece
from variants.notation.points import points

_GLYPHS = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟"}
# Colours of the 256, mid-toned so that both white and black pieces stand out. Dark, then light.
_SQUARES = ("color(94)", "color(137)")
_LAST_MOVE = ("color(64)", "color(106)")
_DUCK, _WALL = "color(226)", "color(236)"


def draw(board: Board, console: Console, *, flipped: bool = False) -> Text:
    rules, pieces = board.variant.rules, board.piece_map()
    coloured = console.color_system in ("256", "truecolor") and not console.no_color
    glyphs = coloured and console.encoding.startswith("utf")
    files = range(rules.files)[:: -1 if flipped else 1]
    last, walls = last_squares(board), wall_symbols(board)

    def symbol(piece: Piece) -> str:
        if glyphs and len(rules.pieces) == 1:
            return "●"
        return _GLYPHS.get(piece.name, piece.symbol) if glyphs else piece.symbol

    text = Text(no_wrap=True)
    for rank in range(rules.ranks)[:: 1 if flipped else -1]:
        text.append(f"{rank + 1:>3} ", "dim")
        for file in files:
            square = rank * rules.files + file
            piece = pieces.get(square)
            shown = symbol(piece) if piece else " " if coloured else "."
            ink = "color(231)" if piece and piece.white else "color(16)"
            if square in walls:
                is_duck = walls[square] == DUCK
                shown, ink = ("@", _DUCK) if is_duck else ("■" if glyphs else "#", _WALL)
            ground = (_LAST_MOVE if square in last else _SQUARES)[(rank + file) % 2]
            cell = f"{shown:<3}" if shown[0] == "+" else f" {shown:<2}"
            text.append(cell, f"bold {ink} on {ground}" if coloured else "")
        text.append("\n")
    text.append("    " + "".join(f" {ascii_lowercase[file]} " for file in files), "dim")

    for white, side in ((True, "White"), (False, "Black")):
        held = [
            f"{name} ({(rules.pieces[name].letter or '').upper()}) x {count}"
            for name, count in board.hand(white).items()
        ]
        if held:
            text.append(plain(f"\n{side} holds: {', '.join(held)}"))
    if counted := points(board):
        text.append(f"\nPoints: White {counted[0]:g}, Black {counted[1]:g}")
    if limit := board.position["count_limit"]:
        text.append(f"\nThe count: {board.position['count'] // 2} of {limit // 2} moves")
    if rules.checks:
        left = board.position["checks_left"]
        text.append(f"\nChecks still to give: White {left[0]}, Black {left[1]}")
    return text
