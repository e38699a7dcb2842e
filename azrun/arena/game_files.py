"""Where games are saved: a PGN file, and for Go an SGF file beside it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from azrun.games.pgn_file import open_to_add
from variants import Variant
from variants.notation import pgn, sgf


class Written(NamedTuple):
    """What either format takes."""

    variant: Variant
    start_fen: str
    san: Sequence[str]
    white_score: float
    tags: Mapping[str, str]

    def pgn(self) -> str:
        return pgn.format_game(*self)

    def sgf(self) -> str:
        return sgf.format_game(*self)


class GameFiles(NamedTuple):
    pgn: TextIO
    sgf: TextIO | None

    def add(self, game: Written) -> None:
        print(game.pgn(), end="", file=self.pgn, flush=True)
        if self.sgf:
            print(game.sgf(), end="", file=self.sgf, flush=True)

    @property
    def names(self) -> list[str]:
        return [it.name for it in self if it]


@contextmanager
def open_files(path: Path, variant: Variant) -> Iterator[GameFiles]:
    """To add to them. For Go, `path` may name either."""
    path, is_go = path.expanduser(), sgf.is_go(variant.rules)
    names_sgf = is_go and path.suffix.lower() == ".sgf"
    with ExitStack() as stack:
        first = stack.enter_context(open_to_add(path.with_suffix(".pgn") if names_sgf else path))
        other = None
        if names_sgf or (is_go and path.is_file() and not path.is_symlink()):  # not /dev/stdout
            beside = path if names_sgf else path.with_suffix(".sgf")
            other = stack.enter_context(beside.open("a", encoding="utf-8"))
        yield GameFiles(first, other)
