"""Splits a PGN file into games as it is read, in the forms in which people save them.

python-chess's reader needs a board of its own for the variant, and gives a game with no moves when
it has none. This one knows no rules.
"""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from analysis.data import AnalysisError
from analysis.pgn.sources import Source
from variants.notation.tags import OWN_TAG
from variants.text import as_typed, encoding_of, excerpt, without_marks

LONGEST_LINE = 10_000_000  # characters
MOST_PLIES = 10_000

# As the standard has it, or else with other quotes, or with quotes inside that are not escaped.
_TAG = re.compile(
    r"""\s*\[\s*(\w+)\s*(?:"((?:\\.|[^"\\]){0,2000}+)"|["“”„'‘](.{0,2000}?)["“”'’])\s*\]\s*"""
)
_FIRST_TAG = re.compile(r"\[\s*(?:event|variant|fen)\b", re.IGNORECASE)
_BROKEN_TAG = re.compile(r"\s*\[\s*(variant|fen)\b", re.IGNORECASE)
_PLAIN_TAG = re.compile(r'\[(\w+) "([^"\\]{0,2000}+)"\]')
_KEPT_TAGS = {
    *("event", "site", "date", "utcdate", "round", "white", "black", "whiteelo", "blackelo"),
    *("timecontrol", "result", "termination", "variant", OWN_TAG.lower(), "fen"),
    *("startfen4", "rulevariants"),
}
_DECISIVE_TAGS = ("result", "variant", "fen")
_TOKEN = re.compile(
    r"""
      (?P<result>(?:\d\.\d+-\d\.\d+ | (?:1/2|[01])\ [-:]\ (?:1/2|[01]))(?![\w/-]))
    | (?P<aside>\$\d+ | \d++\s*+\.+ | \{[^}]*+\})
    | [{}();\[] | [^\s{}();$\[]+
    """,
    re.VERBOSE,
)
# Most of a file is runs of move numbers, comments and plain moves, which are read all at once.
_PLAIN = r"[A-Za-z][a-zA-Z0-9=+#@-]++"
_RUN = re.compile(rf"(?: *+(?:[0-9]++\.++(?![0-9])|\{{[^}}]*+\}}|(?!ep\b){_PLAIN}[!?]*+(?= |$)))*+")
_IN_A_RUN = re.compile(rf"(?:[^A-Za-z{{]++|\{{[^}}]*+\}})*+({_PLAIN}|$)")
_LAST_COMMENTS = re.compile(r"(?:\{[^}]*+\} *+)++$")
_COMMENT_LENGTH = 200  # that is looked at, after the last move
_NULL_MOVES = ("--", "0000")
_MOVE = r"(?:[A-Za-z]\S{0,3}\d|[Oo0]-[Oo0])"
_BARE_MOVE = r"(?:[A-Z]?[a-l]?\d?[-x@]?[a-l]\d+|[O0]-[O0])\S{0,3}"
_MOVES_BEGIN = re.compile(
    rf"\s*(?:\{{[^}}]*\}}\s*)?(?:\d+\s*\.+\s*{_MOVE}|(?:(?:\d+\s+)?{_BARE_MOVE}\s+){{2}})"
)
_RESULT = re.compile(r"\*|([\d./]+)[-:]([\d./]+)")
_ANNOTATION = re.compile(r"[!?±∓⩲⩱∞□=+/.-]+|e\.?p\.?|N")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")
_remembered_encoding = lru_cache(maxsize=4096)(encoding_of)


@dataclass
class GameText:
    line: int
    tags: dict[str, str] = field(default_factory=dict)  # those that we use, by lower-case name
    moves: list[str] = field(default_factory=list)
    result: str | None = None  # as it stands after the moves
    last_comment: str = ""  # those after the last move, which may say how the game ended
    fault: str | None = None


@lru_cache(256)
def white_score(result: str) -> float | None:
    """White's score for "1-0", "½-½", "3/4-1/4" and the like; NaN for "*"; None for no result."""
    match = _RESULT.fullmatch(as_typed(result).replace(" ", ""))
    if match is None:
        return None
    if match[1] is None:
        return float("nan")
    try:
        white, black = (
            float(top) / float(bottom or 1)
            for top, _, bottom in (side.partition("/") for side in match.groups())
        )
    except (ValueError, ZeroDivisionError):
        return None
    return white if abs(white + black - 1) < 1e-3 else None


def _lines(source: Source, advance: Callable[[int], None]) -> Iterator[str]:
    with source.open(advance) as raw:
        try:
            encoding = encoding_of(raw.peek(4096)[:4096])
        except UnicodeError:
            raise AnalysisError(
                f"{source} is not plain text, nor compressed as gz, bz2, xz or zst. "
                "Export the games as PGN."
            ) from None
        width = len("  ".encode(encoding)) - len(" ".encode(encoding))
        # Joined files mix the narrow encodings, so Latin-1 hands over each line's bytes unchanged.
        text = io.TextIOWrapper(raw, "latin-1" if width == 1 else encoding, errors="replace")
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise AnalysisError(f"{source} has a line of over {LONGEST_LINE:,} characters.")
            if not line.isascii():
                line = _decoded(line.encode("latin-1")) if width == 1 else line
                line = as_typed(without_marks(unicodedata.normalize("NFC", line)))
            yield line.replace("\x1a", "").strip()


def _decoded(line: bytes) -> str:
    """Only the bytes beyond ASCII tell narrow encodings apart, and the same few keep returning."""
    sample = b" %b " % b" ".join(sorted(set(_BEYOND_ASCII.findall(line))))
    return line.decode(_remembered_encoding(sample[:1000]), "replace")


class _Splitter:
    def __init__(self) -> None:
        self.game: GameText | None = None
        self.first_tag = ""
        self.in_moves = False
        self.in_comment = False
        self.depth = 0  # of side lines

    def finish(self) -> Iterator[GameText]:
        if self.game is not None:
            if self.in_comment or self.depth:
                unclosed = "comment" if self.in_comment else "side line"
                self.game.fault = f"A {unclosed} is never closed."
            yield self.game
        self.game, self.first_tag = None, ""
        self.in_moves, self.in_comment, self.depth = False, False, 0

    def takes_as_tag(self, number: int, line: str) -> bool:
        """A short cut for a line that is one more plain tag of the game in hand."""
        if self.in_moves or self.game is None or not (tag := _PLAIN_TAG.fullmatch(line)):
            return False
        if (name := tag[1].lower()) == self.first_tag:
            return False
        if name in _KEPT_TAGS:
            self._read_tag(number, name, tag[2])
        return True

    def read(self, number: int, line: str) -> Iterator[GameText]:
        """The games that end on this line, which may be the whole file."""
        position = 0
        while position < len(line) and not line.startswith("%"):
            if tag := _TAG.match(line, position):
                name = tag[1].lower()
                if self.in_moves or name == self.first_tag:
                    yield from self.finish()
                self._read_tag(number, name, tag[2] or tag[3] or "")
                position = tag.end()
            elif self.game is not None and not self.in_moves and line.startswith("[", position):
                self.game.fault = f'Line {number} is not a tag of the form [Name "value"].'
                return
            elif self.game is not None or _MOVES_BEGIN.match(line, position):
                game = self.game = self.game or GameText(number)
                self.in_moves = True
                position = self._read_moves(game, line, position)
                if game.result is not None:
                    yield from self.finish()
            elif broken := _BROKEN_TAG.match(line, position):
                self.game = GameText(number, fault=f"Line {number} is a broken {broken[1]} tag.")
                return
            elif start := _FIRST_TAG.search(line, position + 1):
                position = start.start()
            else:
                return

    def _read_tag(self, number: int, name: str, written: str) -> None:
        game = self.game = self.game or GameText(number)
        self.first_tag = self.first_tag or name
        if name in _KEPT_TAGS:
            value = (re.sub(r'\\(["\\])', r"\1", written) if "\\" in written else written).strip()
            if game.tags.setdefault(name, value) != value and name in _DECISIVE_TAGS:
                game.fault = f"Line {number} gives a second, different {name} tag."

    def _read_moves(self, game: GameText, line: str, position: int) -> int:
        """Read up to the game's result, a tag or the end of the line, and say where that is."""
        while True:
            if self.in_comment:
                end = line.find("}", position)
                self._note(game, line[position : end if end >= 0 else None])
                if end < 0:
                    return len(line)
                position, self.in_comment = end + 1, False
            if not self.depth:
                position = self._read_run(game, line, position)
            if (match := _TOKEN.search(line, position)) is None or match[0] == ";":
                return len(line)
            token, position = match[0], match.end()
            if token == "{":
                self.in_comment = True
            elif token in "()":
                self.depth = max(self.depth + (1 if token == "(" else -1), 0)
            elif self.depth or match["aside"]:
                if token[0] == "{":
                    self._note(game, token[1:-1])
            elif token == "[" and _TAG.match(line, match.start()):
                return match.start()
            elif token[0] in "0123456789*" and white_score(token) is not None:
                game.result = token
                return position
            elif token in _NULL_MOVES or not (token.isdigit() or _ANNOTATION.fullmatch(token)):
                _add_moves(game, [token.lstrip(".").rstrip("!?").removesuffix("e.p.")])

    def _read_run(self, game: GameText, line: str, position: int) -> int:
        run = _RUN.match(line, position)
        assert run is not None
        if moves := list(filter(None, _IN_A_RUN.findall(run[0]))):
            _add_moves(game, moves)
        if last := _LAST_COMMENTS.search(run[0][-_COMMENT_LENGTH:]):
            self._note(game, last[0].replace("{", " ").replace("}", " "))
        return run.end()

    def _note(self, game: GameText, comment: str) -> None:
        if not self.depth:
            game.last_comment = f"{game.last_comment} {comment.strip()}"[-_COMMENT_LENGTH:]


def _add_moves(game: GameText, moves: list[str]) -> None:
    game.moves += moves
    game.last_comment = ""
    if len(game.moves) > MOST_PLIES:
        game.fault = f"It is longer than {MOST_PLIES:,} plies."
        del game.moves[MOST_PLIES:]


def split_games(source: Source | Path, advance: Callable[[int], None]) -> Iterator[GameText]:
    """The games of a file, one at a time. `advance` hears how many bytes have been read."""
    source = Source(source.name, source) if isinstance(source, Path) else source
    splitter, number = _Splitter(), 0
    try:
        for number, line in enumerate(_lines(source, advance), 1):
            if line and not splitter.takes_as_tag(number, line):
                yield from splitter.read(number, line)
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, AnalysisError | MemoryError) or getattr(error, "errno", None):
            raise
        cause = excerpt(str(error)).rstrip(".")
        yield GameText(number + 1, fault=f"From here on the file cannot be unpacked: {cause}.")
    else:
        yield from splitter.finish()


def moves_of(line: str) -> GameText:
    """One line of moves, with or without numbers, comments and a result."""
    splitter = _Splitter()
    splitter.game, splitter.in_moves = GameText(1), True
    first, *others = [*splitter.read(1, as_typed(line).strip()), *splitter.finish()]
    if others:
        first.fault = "It holds more than one game."
    return first
