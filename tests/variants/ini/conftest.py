"""A referee: play seeded random games, and ask Fairy-Stockfish about the positions."""

import hashlib
import random
import re
from collections import Counter

import pyffish
import pytest

from variants.schema import places_walls

PASS = re.compile(r"([a-l][0-9]+)\1")


class Referee:
    """pyffish with the text of one ini file."""

    def __init__(self, text=""):
        # pyffish keeps every variant for the life of the process, and the first of a name wins.
        self.prefix = f"test-{hashlib.sha256(text.encode()).hexdigest()[:8]}-"
        self.names = set(re.findall(r"^\[([^:\]]+)", text, re.MULTILINE))
        self.endings = Counter()
        self.positions = 0

        def rename(header):
            return "[" + ":".join(map(self._name, header[1].split(":"))) + "]"

        if self.names and self._name(min(self.names)) not in pyffish.variants():
            pyffish.load_variant_config(re.sub(r"^\[(.*?)\]", rename, text, flags=re.MULTILINE))

    def _name(self, name):
        return self.prefix + name if name in self.names else name

    def play(self, variant, name, seed, plies=300, every=1, shuffling=0.0, opening=(), fen=None):
        """One game, compared at every `every`th ply and at its end.

        pyffish replays all moves for each question, so none that it thinks illegal gets through.
        `shuffling` is the chance of taking back one's last move, which leads to repetitions.
        """
        chance = random.Random(f"{name} {seed}")
        board, played = variant.board(fen), []
        game = (self._name(name), fen or pyffish.start_fen(self._name(name)), played)
        while True:
            outcome = board.outcome()
            last = outcome is not None or len(played) == plies
            if last or len(played) <= len(opening) or chance.randrange(every) == 0:
                self._compare(board, outcome, game, last)
            if last:
                self.endings[outcome.termination.value if outcome else "unfinished"] += 1
                return board
            if len(played) < len(opening):
                played.append(opening[len(played)])
                board.push_uci(played[-1])
                continue
            moves = sorted(move.uci() for move in board.legal_moves)
            back = re.sub(r"(\w\d+)(\w\d+).*", r"\2\1", played[-2]) if len(played) > 1 else None
            is_back = back in moves and chance.random() < shuffling
            played.append(
                _play_turn(board, back if is_back else chance.choice(moves), chance, game)
            )

    def _compare(self, board, outcome, game, last):
        self.positions += 1
        where = f"{game[0]}: {board.fen()} after {' '.join(game[2])}"
        turns = sorted(_turns(board))
        theirs = sorted(_as_ours(pyffish.legal_moves(*game), turns))
        assert turns == theirs, (
            f"ours {set(turns) - set(theirs)}, theirs {set(theirs) - set(turns)} in {where}"
        )
        over, value = pyffish.is_optional_game_end(*game) if turns else (True, None)
        if value is None:
            value = pyffish.game_result(*game)
        ending = outcome and outcome.termination.value
        if not over and ending == "insufficient-material":
            is_unjudged = board.variant.rules.duple_check  # the engine judges only true kings
            assert is_unjudged or pyffish.has_insufficient_material(*game) == (True, True), where
        elif not (ending == "repetition" and _passed_with_a_pawn(board)):
            for_white = value if board.turn != board.is_mid_turn() else -value
            expected = ((for_white > 0) - (for_white < 0) + 1) / 2 if over else None
            assert (outcome and outcome.white_score) == expected, f"{outcome} in {where}"
        if last and not board.is_mid_turn():
            assert _essence(board.fen(), board) == _essence(pyffish.get_fen(*game), board), where


def _passed_with_a_pawn(board):
    """The engine books such a pass as the pawn's move, and starts its clock and history anew."""
    pieces = board.variant.rules.pieces.values()
    return any(it.resets_clock for it in pieces) and any(it.is_pass for it in board.move_stack)


def _with_wall(move, wall):
    """Fairy-Stockfish writes a move and its wall as one: e2e4,e4d5."""
    return f"{move},{re.findall('[a-l][0-9]+', move)[1]}{wall.removeprefix('@')}"


def _turns(board):
    """Every whole turn. A move that ends the game has no wall."""
    for move in list(board.legal_moves):
        walls = []
        if places_walls(board.variant.rules):
            board.push(move)
            walls = [_with_wall(move.uci(), wall.uci()) for wall in board.legal_moves]
            board.pop()
        yield from walls or ["pass" if move.is_pass else move.uci()]


def _as_ours(theirs, turns):
    final = set(turns).intersection(turn.partition(",")[0] for turn in theirs if "," in turn)
    others = (turn for turn in theirs if turn.partition(",")[0] not in final)
    return [*final, *("pass" if PASS.fullmatch(turn) else turn for turn in others)]


def _play_turn(board, move, chance, game):
    """With a random wall, if one is due. Returns the turn as Fairy-Stockfish writes it."""
    if board.push_uci(move).is_pass:
        return next(filter(PASS.fullmatch, pyffish.legal_moves(*game)), move)
    if not board.is_mid_turn():
        return move
    if walls := sorted(wall.uci() for wall in board.legal_moves):
        return _with_wall(move, board.push_uci(chance.choice(walls)).uci())
    return next((it for it in pyffish.legal_moves(*game) if it.startswith(f"{move},")), move)


def _essence(fen, board):
    """The placement, the hands, the side to move and the move clock."""
    pieces, turn, *_, clock, _ = fen.replace("~", "").split()
    placement, _, hands = pieces.partition("[")
    if any(piece.unlimited for piece in board.variant.rules.pieces.values()):
        hands = ""
    return placement, sorted(hands.strip("-]")), turn, _passed_with_a_pawn(board) or clock


@pytest.fixture(scope="session")
def referee():
    """The class, to be called with the text of an ini file."""
    return Referee
