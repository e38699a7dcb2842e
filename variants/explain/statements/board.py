"""The board, the start, and what a turn is made of."""

from collections.abc import Iterator

from variants.explain import phrases
from variants.explain.phrases import count
from variants.explain.statements.statement import Statement, switch
from variants.schema import Rules, for_either, for_side
from variants.text import listed

_WALLS = {
    "duck": "After each move, the mover puts the duck on another empty square. Nothing enters "
    "that square or rides over it.",
    "anywhere": "After each move, the mover puts a wall on an empty square. Nothing enters a wall "
    "or rides over it.",
    "arrow": "After each move, the piece shoots a wall onto an empty square that it could move to. "
    "Nothing enters a wall or rides over it.",
    "trail": "The square that a piece leaves becomes a wall, which nothing enters or rides over.",
}


def statements(rules: Rules, side: int) -> Iterator[Statement]:
    yield from _start(rules)
    turns, walls, passing = _turns(rules, side), _walls(rules), _passing(rules, side)
    yield switch("turns", turns, turns, "A turn is one move.")
    yield switch("walls", walls, walls, "A move makes no wall.")
    yield switch("passing", passing, passing, "A side may not pass.")


def _start(rules: Rules) -> Iterator[Statement]:
    yield Statement("size", f"The board has {rules.files} files and {rules.ranks} ranks.")
    placement, *fields = rules.start.split() or [""]
    start = "The board starts empty." if placement == "empty" else f"The start is {placement}."
    yield Statement("start", start)
    yield switch(
        "holes",
        "*" in placement,
        "Each * in the start is a fixed wall, which nothing enters or rides over.",
        "The start has no walls.",
    )
    rights = fields[1] if len(fields) > 1 else "-"
    kinds = "castling rights and gates" if rules.gating else "castling rights"
    yield Statement(
        "rights",
        f"The {kinds} at the start are {'none' if rights == '-' else rights}.",
        notable=rules.gating or (rights != "KQkq" and rules.castling is not False),
    )
    rest = " ".join(fields[2:])
    yield switch(
        "counters",
        rest not in ("", "-", "- 0", "- 0 1"),
        f'The start\'s en passant square and counters are "{rest}".',
        "The game starts at move 1.",
    )
    turn = "".join(fields[:1]).lower()
    black_first = rules.first_move == "black" if rules.first_move else turn == "b"
    yield switch("first", black_first, "Black moves first.", "White moves first.")
    alike = "the same for both sides" if rules.shuffle == "mirrored" else "each side on its own"
    yield switch(
        "shuffle",
        rules.shuffle != "none",
        f"The back ranks are shuffled for each game, {alike}.",
        "The back ranks are not shuffled.",
    )


def _turns(rules: Rules, side: int) -> str:
    if (turns := rules.turns) is None:
        return ""
    sentence = f"A turn is {count(for_side(turns.moves, side), 'move')}"
    if turns.growth:
        sentence += f", and {count(turns.growth, 'move')} more for each earlier turn of either side"
    if turns.first:
        sentence += f", but the game's first is {count(turns.first, 'move')}"
    if turns.check == "last-move-only":
        return f"{sentence}. Only its last move may give check."
    return f"{sentence}. A check ends the turn."


def _walls(rules: Rules) -> str:
    if (walls := rules.walls) is None:
        return ""
    region = phrases.place(walls.region, rules)
    limit = f" It must go on {region}, or the move is not allowed."
    has_checks = any(for_either(piece.royal) for piece in rules.pieces.values())
    check = " A check must be answered by the move itself."
    return _WALLS[walls.kind] + limit * (region != "any square") + check * has_checks


def _passing(rules: Rules, side: int) -> str:
    if not (passing := for_side(rules.passing, side)):
        return ""
    bars = ["is in check"] * any(for_side(piece.royal, side) for piece in rules.pieces.values())
    if passing is True:
        bars += ["can capture"] * for_side(rules.must_capture, side)
        bars += ["can drop"] * for_side(rules.must_drop, side)
    sentence = "A side may pass" if passing is True else "A side that has pieces but no move passes"
    return f"{sentence}, unless it {listed(bars, 'or')}." if bars else f"{sentence}."
