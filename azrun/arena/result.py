"""What a match has shown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.statistics import Interval, elo
from analysis.statistics.elo import Pairs, SequentialTest
from azrun.arena.games import MatchGame

RESULT_VERSION = 1

Pair = tuple[MatchGame, MatchGame]  # the first player has White, and then Black


@dataclass(frozen=True)
class Sequential:
    elo0: float
    elo1: float
    log_likelihood_ratio: float
    bound: float
    accepted: str | None  # H0, H1, or None if the games ran out first


@dataclass(frozen=True)
class MatchResult:
    """Scores are the first player's."""

    version: int
    variant: str
    first: str
    second: str
    seed: int
    games: int
    wins: int
    draws: int
    losses: int
    score: Interval
    elo: Interval  # infinite after a sweep
    pairs: dict[float, int]  # by their mean score
    pentanomial: list[int] | None
    distinct_pairs: int
    terminations: dict[str, int]
    forfeits: list[str]
    milliseconds_a_move: list[float]  # of the first player, and of the second
    sprt: Sequential | None


def pair_score(pair: Pair) -> float:
    return (pair[0].white_score + 1 - pair[1].white_score) / 2


def summarise(
    variant: str, seed: int, played: Sequence[Pair], test: SequentialTest | None
) -> MatchResult:
    games = [game for pair in played for game in pair]
    scores = [score for one, two in played for score in (one.white_score, 1 - two.white_score)]
    pairs = dict(sorted(Counter(map(pair_score, played)).items()))
    sequential = None
    if test:
        ratio = test.log_likelihood_ratio(pairs)
        sequential = Sequential(test.elo0, test.elo1, ratio, test.bound, test.accepted(pairs))
    return MatchResult(
        version=RESULT_VERSION,
        variant=variant,
        first=games[0].white,
        second=games[0].black,
        seed=seed,
        games=len(games),
        wins=sum(score > 0.5 for score in scores),
        draws=sum(score == 0.5 for score in scores),
        losses=sum(score < 0.5 for score in scores),
        score=elo.score_interval(pairs),
        elo=elo.elo_interval(pairs),
        pairs=pairs,
        pentanomial=elo.pentanomial(pairs),
        distinct_pairs=len({(one.start_fen, *one.san, "", *two.san) for one, two in played}),
        terminations=dict(Counter(game.termination for game in games).most_common()),
        forfeits=[game.forfeit for game in games if game.forfeit],
        milliseconds_a_move=[_milliseconds(games, player) for player in range(2)],
        sprt=sequential,
    )


def interim(pairs: Pairs, test: SequentialTest | None) -> str:
    score = elo.score_interval(pairs)
    text = f"{2 * sum(pairs.values()):,} games, {score.estimate:.1%}"
    text += f", Elo {elo_text(Interval(*map(elo.elo, score)))}"
    return f"{text}, LLR {test.log_likelihood_ratio(pairs):+.2f}" if test else text


def elo_text(interval: Interval) -> str:
    return "{:+z.0f} ({:+z.0f} to {:+z.0f})".format(*interval)


def _milliseconds(games: Sequence[MatchGame], player: int) -> float:
    own = [game.thinking[(player + number) % 2] for number, game in enumerate(games)]
    return round(1000 * sum(it[0] for it in own) / max(sum(it[1] for it in own), 1), 2)
