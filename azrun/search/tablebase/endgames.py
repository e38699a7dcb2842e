"""What some men can force against others."""

from dataclasses import dataclass

from azrun.errors import StudyError
from azrun.events import Listener, Progress, ignore
from azrun.search.first_use import announce_compiling
from azrun.search.tablebase import material
from azrun.search.tablebase.kernel import retrograde
from azrun.search.tablebase.kernel.records import WIN
from azrun.search.tablebase.tablebase import Tablebase
from variants import Variant
from variants.schema import BLACK, WHITE


@dataclass(frozen=True)
class Endgame:
    """Of all legal positions with White to move and the game not over. No clock runs."""

    material: str  # as in "KRvK"
    positions: int
    share_won: float
    share_lost: float
    longest_win: int | None  # in moves; None if no position is won
    fen: str | None  # where it takes that long
    line: list[str]  # from there, in SAN
    beyond_clock: bool  # that line is longer than the move clock, which may thus spoil some wins

    @property
    def sentence(self) -> str:
        if not self.positions:
            return f"In {self.material} the game is already over."
        if self.longest_win is None:
            return f"In {self.material}, White cannot force a win from any position."
        moves = "1 move" if self.longest_win == 1 else f"{self.longest_win} moves at most"
        share = percent(self.share_won)
        return f"In {self.material}, White to move wins {share} of the positions, in {moves}."


def percent(share: float) -> str:
    """Never rounded to none or all."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else f"{share:.1%}"


def solve_endgame(variant: Variant, men: material.Men, listener: Listener = ignore) -> Endgame:
    base = Tablebase(variant, men)
    announce_compiling(retrograde, "the retrograde analysis", listener)
    for table, done in base.fill():
        status = f"Working out {material.written(variant, table)}."
        listener(Progress("solving", status, done, 2 * base.size))
    values, positions = base.values, base.playable
    won, lost = (values > 0) & (values < WIN), (values < 0) & (values > -WIN)
    fen, line = None, []
    if won.any():
        board = base.board(int((values == values[won].min()).argmax()))
        fen = board.fen()
        while board.legal_moves:
            line.append(board.san_and_push(base.probe(board)[1]))
    return Endgame(
        material.written(variant, men),
        positions,
        share_won=base.count(won) / max(positions, 1),
        share_lost=base.count(lost) / max(positions, 1),
        longest_win=(len(line) + 1) // 2 or None,
        fen=fen,
        line=line,
        beyond_clock=0 < 2 * variant.rules.move_clock < len(line),
    )


def lone_mates(variant: Variant, *, listener: Listener = ignore) -> dict[str, Endgame]:
    """By the name of a piece: White's king with that piece, against Black's bare king.

    It is empty unless each side starts with one royal piece and tables cover the rules. A piece is
    left out if the game is over by then, as it is where a bare king loses.
    """
    kings = [material.royal_men(variant, side) for side in (WHITE, BLACK)]
    if any(len(it) != 1 for it in kings) or material.uncovered_rules(variant):
        return {}
    found: dict[str, Endgame] = {}
    for cell in material.white_cells(variant).values():
        name = variant.forms.form(cell).name
        if name in found or variant.tables["cells"][cell]["royal_up_to"]:
            continue
        try:
            found[name] = solve_endgame(
                variant, material.men_of(cell, *kings[0], *kings[1]), listener
            )
        except StudyError:  # a rule of this piece that no table covers
            continue
    return {name: endgame for name, endgame in found.items() if endgame.positions}
