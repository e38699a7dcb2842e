"""From PGN files to the games of one rule set that an agent can learn from."""

import math
from collections.abc import Iterator, Sequence

from analysis.pgn.library import Library, Unreadable
from analysis.pgn.replay import replay
from analysis.pgn.sources import Source
from analysis.pgn.splitting import GameText, split_games
from analysis.wording import some
from azrun.errors import StudyError
from azrun.events import Listener, Notice
from azrun.networks.interface import RecordedGame
from variants import Variant
from variants.text import counted, excerpt


def read_games(
    variant: Variant, sources: Sequence[Source], listener: Listener
) -> Iterator[RecordedGame]:
    """One at a time. A game without a `Variant` tag is taken to be of these rules."""
    library, read, skipped, first = Library([variant]), 0, 0, ""
    for source in sources:
        for game in split_games(source, lambda count: None):
            read += 1
            try:
                yield _game(variant, library, game)
            except Unreadable as reason:
                skipped, first = skipped + 1, first or f"{source}, line {game.line}: {reason}"
    if not read:
        raise StudyError(f"No games were found in {names_of(sources)}.")
    if skipped == read:
        raise StudyError(f"No game can be learned from ({read:,} tried). {first}")
    if skipped:
        text = f"Skipped {skipped:,} of {counted(read, 'game')}. The first is in {first}"
        listener(Notice(text, warning=True))


def _game(variant: Variant, library: Library, text: GameText) -> RecordedGame:
    if text.fault:
        raise Unreadable(text.fault)
    start = library.start({"variant": variant.name} | text.tags)
    if start.variant.digest != variant.digest:
        raise Unreadable(
            f"It is a game of {start.variant.name}, not of {variant.name}. Train that variant on "
            "it, and carry the agent over with --from."
        )
    game = replay(text, start)
    if math.isnan(game["white_score"]):
        raise Unreadable("It has no result.")
    return RecordedGame(start.fen, game["moves"].split(), game["white_score"])


def names_of(sources: Sequence[Source]) -> str:
    return excerpt(some([it.name for it in sources]), 300)
