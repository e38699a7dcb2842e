"""The files of a report. Users' text stays text in their names and in their cells."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pandas as pd

from variants import files
from variants.notation import pgn, sgf
from variants.variant import Variant

BEST_PLAY_FOLDER = "games/best-play"
_KEPT_TAGS = {
    **{key: key.capitalize() for key in ("event", "site", "date", "round", "white", "black")},
    **{"white_rating": "WhiteElo", "black_rating": "BlackElo", "time_control": "TimeControl"},
}
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """A file that takes the place of `path` only once it is whole."""
    with (
        files.replacing(path, path.with_name(f".{path.name}.part")) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        yield file


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A different, harmless file name for each name, also where letter case is ignored."""
    stems: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^\w .+-]", "_", unicodedata.normalize("NFC", name)).strip(". ")
        plain = plain.encode()[:200].decode(errors="ignore") or "_"
        plain = f"_{plain}" if _DEVICE.match(plain) else plain
        stem, copy = plain, 1
        while stem.casefold() in map(str.casefold, stems.values()):
            copy += 1
            stem = f"{plain}-{copy}"
        stems[name] = stem
    return stems


def _inert(cell: object) -> object:
    """Spreadsheets run a cell that starts like a formula, unless it follows an apostrophe."""
    starts_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if starts_formula else cell


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.write(csv_text(table))


def csv_text(table: pd.DataFrame) -> str:
    table = table.copy()
    for column in table:
        if pd.api.types.is_bool_dtype(table[column]):
            table[column] = table[column].map({True: "true", False: "false"})
        elif not pd.api.types.is_numeric_dtype(table[column]):
            table[column] = table[column].map(_inert)
    table = table.rename(columns=_inert)
    return table.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def game_number(run: int, game: int) -> str:
    return f"{run}.{game}"


def game_suffixes(variant: Variant) -> list[str]:
    return [".pgn", ".sgf"] if sgf.is_go(variant.rules) else [".pgn"]


def write_games(variant: Variant, games: pd.DataFrame, path: Path) -> None:
    """As PGN or SGF, by the suffix.

    Games from elsewhere keep their tags. The viewer's number is the Round, or else the Game.
    """
    format_game = sgf.format_game if path.suffix == ".sgf" else pgn.format_game
    keys = ["start_fen", "san", "white_score", "run", "game", "simulations", "termination"]
    kept = {key: tag for key, tag in _KEPT_TAGS.items() if key in games}
    rows = games[[*keys, *kept]].itertuples(index=False)
    with replacing(path) as file:
        for fen, san, score, run, game, simulations, ending, *own in rows:
            player = f"Run {run}, {simulations} simulations" if simulations else "?"
            tags = {
                "Event": f"Balance of {variant.name}",
                "Round": game_number(run, game),
                "White": player,
                "Black": player,
                "Termination": ending,
            }
            if kept:
                tags["Game"] = tags["Round"]
            for tag, value in zip(kept.values(), own, strict=True):
                if not pd.isna(value) and value != "?":
                    tags[tag] = value if isinstance(value, str) else f"{value:.0f}"
            file.write(format_game(variant, fen, san.split(), score, tags))
