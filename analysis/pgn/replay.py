"""One game as it was written, played through under our rules."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from analysis.pgn.library import Start, Unreadable
from analysis.pgn.splitting import GameText, white_score
from variants.board import Board
from variants.errors import AmbiguousMoveError, IllegalMoveError
from variants.notation.moves import Move
from variants.notation.transcripts import Transcriber, Transcript
from variants.outcome import result_text
from variants.schema import has_long_turns, places_walls
from variants.text import excerpt

OPENING_PLIES = 8
# In the words of lichess, chess.com, FICS and cutechess. A tag may also hold just the last ones.
_CAUSES = {
    "time": r"(?:won|wins|lost|loses|forfeits) on time|ran out of time|by timeout|^time(?: ?\w+)?$",
    "abandoned": r"game abandoned|left the game|by disconnection|(?:white|black) disconnects"
    r"|connection stalls|^(?:abandoned|stalled connection)$",
    "rules infraction": r"makes an illegal move|^(?:rules infraction|illegal move)$",
}
_CAUSE = re.compile("|".join(f"({words})" for words in _CAUSES.values()), re.IGNORECASE)
_NAMED_PROMOTION = re.compile(r"=\+?[A-Za-z]")
_UCI = re.compile(r"(?:[a-l][0-9]+){2}", re.IGNORECASE)
_STAYING = re.compile(r"[A-Z]([a-l][0-9]+)(?:-\1)?[+#]?")
_transcriber = lru_cache(64)(Transcriber)


def replay(game: GameText, start: Start) -> dict[str, Any]:
    if not game.moves:
        raise Unreadable("It has no moves.")
    score, transcript = _score(game), _transcript(start, _decisions(start, game.moves))
    score, termination = _ending(game, transcript, score)
    return {
        "start_fen": start.fen,
        "moves": " ".join(transcript.uci),
        "san": " ".join(transcript.san),
        "plies": len(transcript.uci),
        "opening_plies": min(OPENING_PLIES, len(transcript.uci)),
        "white_score": score,
        "termination": termination,
    }


def _decisions(start: Start, turns: list[str]) -> list[str]:
    """Commas join those of a turn. Other programs also give a wall to a move that ends the game."""
    if not has_long_turns(start.variant.rules):
        return turns
    moves = [it.rstrip("!?") for turn in turns for it in turn.split(",") if it]
    if places_walls(start.variant.rules) and "," in turns[-1]:
        before = _transcriber(start.variant).read(start.position, moves[:-1])
        if before.ending and len(before.uci) == len(moves) - 1:
            moves.pop()
    return moves


def _score(game: GameText) -> float:
    written = [
        text for text in (game.tags.get("result"), game.result) if text not in (None, "", "?")
    ]
    scores = [white_score(text) for text in written]
    if None in scores:
        raise Unreadable(f'The result "{excerpt(written[0], 20)}" is not 1-0, 0-1, 1/2-1/2 or *.')
    known = {score for score in scores if score is not None and not math.isnan(score)}
    if len(known) > 1:
        raise Unreadable(f"The tag says {written[0]}, but the moves end in {written[1]}.")
    return known.pop() if known else math.nan


def _ending(game: GameText, transcript: Transcript, score: float) -> tuple[float, str]:
    """White's score and its cause. The rules know shares of a point that PGN cannot write."""
    if math.isnan(score):
        return score, "unfinished"
    outcome = transcript.outcome
    if outcome is not None and outcome.result() == result_text(score):
        return outcome.white_score, outcome.termination.value
    if (decided := transcript.ending) is not None:
        raise Unreadable(
            f"The last position is {decided.result()} by {decided.termination.value} under these "
            "rules, which is not the game's result."
        )
    for words in (game.tags.get("termination", ""), game.last_comment.strip()):
        if (cause := _CAUSE.search(words)) and cause.lastindex:
            return score, list(_CAUSES)[cause.lastindex - 1]
    return score, "agreed or adjudicated" if score == 0.5 else "resigned or adjudicated"


def _transcript(start: Start, moves: Sequence[str]) -> Transcript:
    read = _transcriber(start.variant).read
    found = read(start.position, moves)
    if start.variant.notation.readings.has_flips and not _NAMED_PROMOTION.search("".join(moves)):
        # Some programs write "+" for check, and others for promotion. The whole game tells which.
        marks = [
            (it[-1] in "+#", ours[-1] in "+#") for it, ours in zip(moves, found.san, strict=False)
        ]
        if len(marks) < len(moves) or any(written != is_due for written, is_due in marks):
            promoting = [re.sub(r"(?<=[0-9])\+$", "=+", move) for move in moves]
            other = read(start.position, promoting)
            if len(other.uci) == len(moves) or _drops_a_promotion(start, moves, found):
                moves, found = promoting, other
    if len(found.uci) == len(moves):
        return found
    return read(start.position, _slowly(start, moves))


def _drops_a_promotion(start: Start, moves: Sequence[str], found: Transcript) -> bool:
    """Whether some "+" gives no check, and could have been one."""
    board = start.variant.board(start.fen)
    for written, uci in zip(moves, found.uci, strict=False):
        if written.endswith("+") and board.parse_san(written).uci() != uci:
            return True
        board.push_uci(uci)
    return False


def _slowly(start: Start, moves: Sequence[str]) -> list[str]:
    """A game that is written in one letter case, in our SAN. For any other, what is wrong."""
    board, letters = start.variant.board(start.fen), re.sub("[Ox]", "", "".join(moves))
    parse = _in_one_case if letters.islower() or letters.isupper() else Board.parse_san
    sans = []
    for ply, text in enumerate(moves, 1):
        try:
            sans.append(board.san_and_push(_pass(board, text) or parse(board, text)))
        except IllegalMoveError as error:
            reason = excerpt(str(error), 200)
            raise Unreadable(
                f"Ply {ply} cannot be played in {board.variant.name}: {reason}"
            ) from None
    return sans


def _pass(board: Board, text: str) -> Move | None:
    """Fairy-Stockfish writes one as a piece's move to its own square: Ke2, or Ke2-e2."""
    if not (stays := _STAYING.fullmatch(text)):
        return None
    return next((it for it in board.legal_moves if it.is_pass and it.uci() == stays[1] * 2), None)


def _in_one_case(board: Board, text: str) -> Move:
    """A "b" may be a bishop as well as a file."""
    found, errors = set(), []
    spellings = [text.lower()] if _UCI.match(text) else [text, text.lower(), text.capitalize()]
    for spelling in spellings:
        try:
            found.add(board.parse_san(spelling))
        except IllegalMoveError as error:
            errors.append(error)
    if len(found) > 1:
        choices = " or ".join(sorted(map(board.san, found)))
        raise AmbiguousMoveError(f'"{text}" could be {choices}')
    if not found:
        raise errors[0]
    return found.pop()
