"""The pure task of a match: two games from one opening, with our rules as the referee."""

import random
import time
from contextlib import closing
from typing import NamedTuple

from azrun.arena.entrants import Entrant
from azrun.arena.game_files import Written
from azrun.arena.seats import Forfeit, Seat, seat
from azrun.games.game import CUT_OFF, Game
from azrun.games.openings import Opening
from variants import Variant


class MatchGame(NamedTuple):
    white: str
    black: str
    start_fen: str
    san: list[str]
    opening_plies: int
    white_score: float
    termination: str  # a `variants.outcome.Termination`, `CUT_OFF`, or the kind of a forfeit
    forfeit: str | None  # what happened
    thinking: tuple[tuple[float, int], ...]  # seconds and moves, of White and of Black

    def written(self, variant: Variant, round_name: str) -> Written:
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
        return Written(variant, self.start_fen, self.san, self.white_score, tags)


def play_pair(
    variant: Variant, first: Entrant, second: Entrant, opening: Opening, max_plies: int, seed: int
) -> tuple[MatchGame, MatchGame]:
    """`first` has White, and then Black."""
    generator = random.Random(seed)
    if "engine" in (first.kind, second.kind):
        opening = _in_whole_turns(variant, opening)
    with closing(seat(first, variant)) as one, closing(seat(second, variant)) as other:
        return (
            _play(variant, (one, other), opening, max_plies, generator),
            _play(variant, (other, one), opening, max_plies, generator),
        )


def _in_whole_turns(variant: Variant, opening: Opening) -> Opening:
    """Other programs cannot take over in the middle of a turn."""
    board = variant.board(opening.start_fen)
    for move in opening.moves:
        board.push_uci(move)
    while board.ply and board.is_mid_turn():
        board.pop()
    return opening._replace(moves=opening.moves[: board.ply])


def _play(
    variant: Variant,
    seats: tuple[Seat, Seat],
    opening: Opening,
    max_plies: int,
    generator: random.Random,
) -> MatchGame:
    """A game that is cut off is a draw."""
    game, (white, black) = Game(variant.board(opening.start_fen), generator), seats
    for move in opening.moves:
        game.push(game.board.parse_uci(move))
    white.reset(black)
    black.reset(white)
    try:
        white.prepare()
        black.prepare()
        game.play(white, black, max_plies)
        score, ending, forfeit = game.white_score(0.5), game.termination, None
    except Forfeit as fault:
        score, ending, forfeit = float(fault.seat is black), fault.kind, str(fault)
    names = white.entrant.name, black.entrant.name
    thinking = tuple((it.seconds, it.moves) for it in seats)
    return MatchGame(
        *names, opening.start_fen, game.san, len(opening.moves), score, ending, forfeit, thinking
    )
