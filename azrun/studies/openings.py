"""Lists of openings, as people write them: in a study file, in a text file, or as PGN."""

import re
from pathlib import Path

from analysis.data import AnalysisError
from analysis.pgn.splitting import GameText, moves_of, split_games
from azrun.errors import StudyError
from variants.text import as_typed, excerpt, read_text

MOST_OPENINGS = 1_000
_FEN = re.compile(r"[\w+~']+/[\w+~']+/")
_EPD_OPERATIONS = re.compile(r"\s+[a-z]\w+\s[^;]*;.*|\s*;\s*$")


def tidy(opening: str) -> str:
    """One spelling for each opening, because its text names its games and seeds them."""
    text = " ".join(as_typed(opening).strip().strip('"“”„').split())
    if "{" not in text and _FEN.search(text):
        fields = text.split(" ", 3)
        rest = [_EPD_OPERATIONS.sub("", it).lower() for it in fields[3:]]
        return " ".join([fields[0], *map(str.lower, fields[1:2]), *fields[2:3], *rest])
    return _numbered(moves_of(text), f'"{excerpt(text)}"')


def read_openings(path: Path) -> list[str]:
    """A PGN file has an opening in each game. Any other has one on each line."""
    text = read_text(path, error=StudyError)
    if path.suffix.lower() == ".pgn" or text.lstrip().startswith("["):
        try:
            games = list(split_games(path, lambda count: None))
        except AnalysisError as error:
            raise StudyError(str(error)) from None
        found = [_of_game(game, f"{path}, line {game.line}") for game in games]
    else:
        lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in text.split("\n"))
        found = [tidy(line) for line in lines if line]
    if not found:
        raise StudyError(f"{path} holds no openings.")
    return found


def _of_game(game: GameText, where: str) -> str:
    if "fen" not in game.tags:
        return _numbered(game, where)
    if game.moves:
        raise StudyError(f"{where}: an opening is a FEN or a line of moves, but not both.")
    return tidy(game.tags["fen"])


def _numbered(game: GameText, where: str) -> str:
    if game.fault or not game.moves:
        raise StudyError(f"{where}: {game.fault or 'It has no moves.'}")
    moves = [re.sub("^[0o]-[0o](-[0o])?", _castling, move) for move in game.moves]
    return " ".join(
        move if ply % 2 else f"{ply // 2 + 1}. {move}" for ply, move in enumerate(moves)
    )


def _castling(match: re.Match[str]) -> str:
    return "O-O-O" if match[1] else "O-O"
