"""The commented rule file that a new variant starts from."""

import json

import tomli_w

from variants.schema import FORMAT_VERSION, WHITE, Rules, for_side


def header(parents: list[str], hooks: str | None = None) -> str:
    lines = [
        "# Write only what differs from the parent. To use a line below, remove its #.",
        "# `azrun variants check FILE` says the rules back to you, or what is wrong with them.",
        f"version = {FORMAT_VERSION}",
        'description = ""',
        f"extends = {_text(parents[0] if len(parents) == 1 else parents)}",
    ]
    if hooks is not None:
        lines.append(f"hooks = {_text(hooks)}")
    return "\n".join(lines) + "\n"


def suggestions(rules: Rules) -> str:
    """Changes that fit these rules, all commented out. Each works alone."""
    pawns = [name for name, piece in rules.pieces.items() if piece.pawn]
    royals = [name for name, piece in rules.pieces.items() if for_side(piece.royal, WHITE)]
    name = [*pawns, *(it for it in rules.pieces if it not in royals), *royals][0]
    taken = {piece.letter for piece in rules.pieces.values()}
    letter = next((it for it in "acdefghijlmostuvwxyz" if it not in taken), "a")
    own = f"# files = {rules.files}\n# ranks = {rules.ranks}\n" * (rules.start == "empty")
    own += f"# area.komi = {rules.area.komi:g}\n" if rules.area else ""
    return f"""
## Rules of the whole game. They must stay above the first [table].
{own}# start = {_text(rules.start)}
# first_move = "black"
# castling = false
# self_capture = true
# must_capture = {{ white = true, black = false }}  ## many keys can differ by side

## Results say whose they are.
# stalemate = "stalemated-side-scores-0.25"
# repetition = "repeater-loses"
# draws = "black-wins"
# move_clock = 30

## Change a piece. In Betza notation, W steps straight and F diagonally; N, B, R, Q and K are
## the chess pieces; f, b and s mean forwards, backwards and sideways; m only moves, c only takes.
# [pieces.{_key(name)}]
# double_step = "first {min(3, rules.ranks)} ranks"
# extra_moves.sideways = {{ moves = "smW" }}

## Add a piece, and put its letter into `start`.
# [pieces.newcomer]
# letter = "{letter}"
# moves = "BN"

## Add a way to win. There are also [checks], [row] and [extinction].
# [goal]
# pieces = {_text(royals or [name])}
# region = "last rank"
"""


def starter_hooks() -> str:
    return '''"""Rules that keys cannot say, compiled by Numba. Delete a hook that you do not need.

Keep to numbers, loops and the methods of `Position`. Give each hook a docstring that says its
rule, which is shown wherever the rules are described.
"""

from variants.hook_api import BLACK, BLACK_WINS, DRAW, NONE, WHITE, WHITE_WINS, piece, region

# Pieces and regions are looked up here, outside the functions:
# QUEEN = piece("queen")
# OWN_HALF = region("ranks 1-4")


def allow_move(position, move):
    # if move.piece == QUEEN and position.move_number <= 10:
    #     return OWN_HALF[position.turn, move.to_square]
    return True


def ending(position):
    # if position.on_board(BLACK, QUEEN) == 2:
    #     return BLACK_WINS
    return None  # play on
'''


def keys_in_force(rules: Rules, has_hooks: bool) -> str:
    """A rule file without parents, with every key that is not at its default."""
    note = "# The Python hooks are not shown. Add them with the key `hooks`.\n" * has_hooks
    keys = {"version": FORMAT_VERSION} | rules.model_dump(exclude_defaults=True)
    return note + tomli_w.dumps(keys)


def _text(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _key(name: str) -> str:
    return name if name.isascii() else _text(name)
