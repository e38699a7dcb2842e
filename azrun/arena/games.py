"""The pure task of a match: two games from one opening, with our rules as the referee."""

import random
import time
from contextlib import closing
from typing import NamedTuple

from azrun.arena.entrants import Entrant
from azrun.arena.seats import Clock, Forfeit, Seat, Turn, seat
from azrun.games.openings import Opening
from variants import Variant
from variants.notation import pgn

CUT_OFF = "cut-off"
ON_TIME = "time forfeit"
_GRACE = 0.05  # seconds beyond its clock that a move may take


class Game(NamedTuple):
    white: str
    black: str
    start_fen: str
    san: list[str]
    opening_plies: int
    white_score: float
    termination: str  # a `variants.outcome.Termination`, `CUT_OFF`, or the kind of a forfeit
    forfeit: str | None  # what happened
    thinking: tuple[tuple[float, int], ...]  # seconds and moves, of White and of Black

    def pgn(self, variant: Variant, round_name: str) -> str:
        usual = "adjudication" if self.termination == CUT_OFF else "normal"
        tags = {
            "Event": "azrun match",
            "Date": time.strftime("%Y.%m.%d"),
            "Round": round_name,
            "White": self.white,
            "Black": self.black,
            "Termination": self.termination if self.forfeit else usual,
            "Reason": self.forfeit or self.termination,
            "OpeningPlies": str(self.opening_plies),
        }
        return pgn.format_game(variant, self.start_fen, self.san, self.white_score, tags)


def play_pair(
    variant: Variant, first: Entrant, second: Entrant, opening: Opening, max_plies: int, seed: int
) -> tuple[Game, Game]:
    """`first` has White, and then Black."""
    generator = random.Random(seed)
    with closing(seat(first, variant)) as one, closing(seat(second, variant)) as other:
        return (
            _play(variant, (one, other), opening, max_plies, generator),
            _play(variant, (other, one), opening, max_plies, generator),
        )


def _play(
    variant: Variant,
    seats: tuple[Seat, Seat],
    opening: Opening,
    max_plies: int,
    generator: random.Random,
) -> Game:
    """A game that is cut off is a draw. Nobody resigns."""
    board = variant.board(opening.start_fen)
    san = [board.san_and_push(board.parse_uci(move)) for move in opening.moves]
    clocks = [Clock(*it.entrant.budget.clock) if it.entrant.budget.clock else None for it in seats]
    seconds, moves, forfeit = [0.0, 0.0], [0, 0], None
    try:
        for side in range(2):
            seats[side].new_game()
        while not (outcome := board.outcome()) and board.ply < max_plies:
            side, started = int(not board.turn), time.perf_counter()
            turn = Turn(opening.start_fen, board, clocks[side], clocks[1 - side], generator)
            move = seats[side].move(turn)
            spent = time.perf_counter() - started
            seconds[side], moves[side] = seconds[side] + spent, moves[side] + 1
            if clock := clocks[side]:
                if spent > clock.left + _GRACE:
                    raise Forfeit(ON_TIME, f"{seats[side].entrant.name} lost on time.")
                clocks[side] = clock._replace(left=max(clock.left - spent, 0) + clock.increment)
            san.append(board.san_and_push(move))
        score, ending = (
            (outcome.white_score, outcome.termination.value) if outcome else (0.5, CUT_OFF)
        )
    except Forfeit as fault:
        score, ending, forfeit = float(side), fault.kind, str(fault)
    white, black = (it.entrant.name for it in seats)
    thinking = tuple(zip(seconds, moves, strict=True))
    return Game(
        white, black, opening.start_fen, san, len(opening.moves), score, ending, forfeit, thinking
    )
