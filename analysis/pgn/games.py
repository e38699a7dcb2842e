"""Games from anywhere, replayed under our rules and grouped by their `Variant` tag."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

import variants
from analysis.data import AnalysisError, StudyData
from analysis.measures.outcomes import with_copies
from analysis.pgn.splitting import GameText, split_games, white_score
from analysis.wording import counted
from variants.board import Board
from variants.errors import FenError, IllegalMoveError
from variants.family import common_ancestor
from variants.notation.moves import Move
from variants.outcome import result_text
from variants.text import as_typed, did_you_mean, excerpt
from variants.variant import Variant

OPENING_PLIES = 8
NAMED_IN_A_NOTE = 3
ROWS_AT_ONCE = 2_000  # as Python objects, which take several times the room of a table
# Other programs' names for built-in variants, beyond letter case, spaces and hyphens.
_ALIASES = {
    "classical": ("", "?", "standard", "chess", "normal", "orthodox", "fromposition"),
    "chess960": ("960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc"),
    "three-check": ("3check",),
    "king-of-the-hill": ("koth",),
    "no-castling": ("nocastle",),
    "connect-four": ("connect4", "cfour"),
}


class _Unreadable(Exception):
    """Why a game is skipped."""


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", as_typed(name).casefold())


class _Library:
    """Finds the variant that a tag names. The user's rule sets come before the built-in ones."""

    def __init__(self, own: Sequence[Variant]) -> None:
        self._own = {variant.name: variant for variant in own}
        self._names = {alias: name for name, aliases in _ALIASES.items() for alias in aliases}
        self._names |= {_key(name): name for name in [*variants.builtin_names(), *self._own]}
        self._offer = lru_cache(256)(lambda tag: did_you_mean(tag, self._names.values()))

    def find(self, tag: str) -> Variant:
        name = tag if tag in self._own else self._names.get(_key(tag))
        if name is None:
            raise _Unreadable(
                f'The variant "{excerpt(tag, 80)}" is unknown.{self._offer(tag)} '
                "Give its rule file with --rules."
            )
        if name not in self._own:
            self._own[name] = variants.load(f"builtin:{name}")
        return self._own[name]


def _score(game: GameText) -> float:
    written = [
        text for text in (game.tags.get("result"), game.result) if text not in (None, "", "?")
    ]
    scores = [white_score(text) for text in written]
    if None in scores:
        raise _Unreadable(f'The result "{excerpt(written[0], 20)}" is not 1-0, 0-1, 1/2-1/2 or *.')
    known = {score for score in scores if score is not None and not math.isnan(score)}
    if len(known) > 1:
        raise _Unreadable(f"The tag says {written[0]}, but the moves end in {written[1]}.")
    return known.pop() if known else math.nan


def _ending(game: GameText, board: Board, score: float) -> tuple[float, str]:
    """White's score and its cause. The rules know shares of a point that PGN cannot write."""
    if math.isnan(score):
        return score, "unfinished"
    outcome = board.outcome()
    if outcome is not None and outcome.result() == result_text(score):
        return outcome.white_score, outcome.termination.value
    if (decided := board.outcome(draw_rules=False)) is not None:
        raise _Unreadable(
            f"The last position is {decided.result()} by {decided.termination.value} under these "
            "rules, which is not the game's result."
        )
    if "time" in game.tags.get("termination", "").lower():
        return score, "time"
    return score, "agreed or adjudicated" if score == 0.5 else "resigned or adjudicated"


def _parse(board: Board, text: str, game: GameText) -> Move:
    """SAN. Failing that, UCI, or SAN in a game that is written in one letter case throughout."""
    try:
        return board.parse_san(text)
    except IllegalMoveError:
        legal, wanted = board.legal_moves, text.lower().rstrip("+#")
        found = [move for move in legal if move.uci().lower() == wanted]
        letters = "".join(game.moves).replace("O", "").replace("x", "")
        if not found and (letters.islower() or letters.isupper()):
            found = [move for move in legal if board.san(move).lower().rstrip("+#") == wanted]
        if len(found) != 1:
            raise
        return found[0]


def _replay(game: GameText, variant: Variant) -> dict[str, Any]:
    if not game.moves:
        raise _Unreadable("It has no moves.")
    score = _score(game)
    try:
        board = variant.board(game.tags.get("fen") or variant.start_fen)
    except FenError as error:
        reason = excerpt(str(error), 200)
        raise _Unreadable(f"Its FEN is no position of {variant.name}: {reason}") from None
    start_fen, moves, sans = board.fen(), [], []
    for ply, text in enumerate(game.moves, 1):
        try:
            move = _parse(board, text, game)
        except IllegalMoveError as error:
            reason = excerpt(str(error), 200)
            raise _Unreadable(f"Ply {ply} cannot be played in {variant.name}: {reason}") from None
        moves.append(move.uci())
        sans.append(board.san_and_push(move))
    score, termination = _ending(game, board, score)
    return {
        "variant": variant.name,
        "start_fen": start_fen,
        "moves": " ".join(moves),
        "san": " ".join(sans),
        "plies": len(moves),
        "opening_plies": min(OPENING_PLIES, len(moves)),
        "white_score": score,
        "termination": termination,
    }


def _title(game: GameText, number: int) -> str:
    players = [game.tags.get(side, "?") for side in ("white", "black")]
    name = game.tags.get("event", "?") if players == ["?", "?"] else " – ".join(players)
    return f"{number}" if name == "?" else f"{number}: {excerpt(name, 80)}"


def read_pgn(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    rules: Sequence[Variant] = (),
    baseline: str | None = None,
    advance: Callable[[int], None] = lambda count: None,
) -> StudyData:
    """The games of PGN files, read one at a time. Those that cannot be replayed go to `skipped`.

    `rules` adds variants, which tags may name. `baseline` is a name or "none"; by default it is
    the variants' common ancestor, if that has games. `advance` hears of bytes as they are read.
    """
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    library = _Library(rules)
    if baseline not in (None, "none"):
        try:
            baseline = library.find(str(baseline)).name
        except _Unreadable as reason:
            raise AnalysisError(f"The baseline cannot be used. {reason}") from None
    tables, skipped, found = [], [], {}
    rows: list[dict[str, Any]] = []
    for path in files:
        label = excerpt(str(path), 1000)
        for number, game in enumerate(split_games(path, advance), 1):
            if len(rows) == ROWS_AT_ONCE:
                tables.append(pd.DataFrame(rows))
                rows = []
            try:
                if game.fault:
                    raise _Unreadable(game.fault)
                variant = library.find(game.tags.get("variant", ""))
                place = {"file": label, "line": game.line, "title": _title(game, number)}
                rows.append(_replay(game, variant) | place)
                found[variant.name] = variant
            except _Unreadable as reason:
                skipped.append((label, game.line, _title(game, number), str(reason)))
    tables += [pd.DataFrame(rows)] if rows else []
    if not tables:
        raise AnalysisError(_nothing_read(files, skipped))

    ancestor = common_ancestor(list(found.values()))
    if baseline is None and ancestor is not None and len(found) > 1:
        baseline = ancestor.name if found.get(ancestor.name) is ancestor else None
    elif baseline == "none":
        baseline = None
    elif baseline is not None:
        found.setdefault(baseline, library.find(baseline))
    games = pd.concat(tables, ignore_index=True)
    games = games.assign(run=0, simulations=0, game=games.index + 1)
    games["values"] = [()] * len(games)
    names = excerpt(", ".join(path.name for path in files), 1000)
    return StudyData(
        variants=found,
        baseline=baseline,
        games=games,
        method={"Games": f"Read from {names}, and replayed."},
        notes=_notes(games),
        skipped=pd.DataFrame(skipped, columns=["file", "line", "game", "reason"]),
    )


def _nothing_read(files: list[Path], skipped: list[tuple[str, int, str, str]]) -> str:
    if not skipped:
        return f"No games were found in {', '.join(map(str, files))}."
    reason = Counter(row[3] for row in skipped).most_common(1)[0][0]
    path, line, *_ = next(row for row in skipped if row[3] == reason)
    return f"No game could be read ({len(skipped):,} tried). {path}, line {line}: {reason}"


def doubtful(games: pd.DataFrame) -> pd.DataFrame:
    """The games of `read_pgn` that are unfinished or repeat an earlier one, with their places."""
    games = with_copies(games)
    first = games.groupby(["variant", "identity"])[["file", "line"]].transform("first")
    repeats = games.duplicated(["variant", "identity"])
    places = games[["file", "line", "title"]].rename(columns={"title": "game"})
    earlier = first["file"][repeats] + ", line " + first["line"][repeats].astype(str)
    unfinished = places[games["white_score"].isna()].assign(kind="unfinished", same_as="")
    return pd.concat([unfinished, places[repeats].assign(kind="duplicate", same_as=earlier)])


def _notes(games: pd.DataFrame) -> list[str]:
    meanings = {
        "unfinished": "without a result: they count in no rate",
        "duplicate": "with the moves of an earlier one: they count in the rates, but do not "
        "narrow the intervals",
    }
    notes = []
    for kind, rows in doubtful(games).groupby("kind", sort=False):
        some = rows.head(NAMED_IN_A_NOTE)
        places = [f"{f}, line {n}" for f, n in zip(some["file"], some["line"], strict=True)]
        places += [f"and {len(rows) - len(some):,} more"] * (len(rows) > len(some))
        notes.append(f"{counted(len(rows), 'game')} {meanings[str(kind)]} ({'; '.join(places)}).")
    return notes
