"""Other players' games as samples: the targets are the move that was played, and the result."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.fast.bare.games import walk_games
from azrun.networks.fast.bare.kernel.walking import GAME, NOBODY
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.networks.interface import RecordedGame
from azrun.networks.samples import Samples, result_for
from azrun.search.kernel.targets import CERTAIN
from variants import Variant
from variants.notation.kernel.following import PATTERN
from variants.notation.transcripts import Transcriber


def samples_of(variant: Variant, weights: Arrays, recorded: Sequence[RecordedGame]) -> Samples:
    """The samples do not depend on the `weights`, but only a network can be shown a position."""
    games, start = np.zeros(len(recorded), GAME), cache(variant.fens.parse)
    for game, it in zip(games, recorded, strict=True):
        game["start"], game["plies"] = start(it.start), len(it.moves)
    games["rival"], games["first_ply"] = NOBODY, np.cumsum(games["plies"]) - games["plies"]
    packed = map(Transcriber(variant)._packed, chain.from_iterable(it.moves for it in recorded))
    patterns = np.frombuffer(bytearray().join(packed), PATTERN)

    walked = walk_games(variant, weights, weights, games, patterns)
    samples, scores = (
        walked.samples,
        np.repeat([it.white_score for it in recorded], games["samples"]),
    )
    samples.moves[:, COLUMNS] = 0
    samples.moves[walked.chosen, COLUMNS] = CERTAIN
    samples.outcomes[:] = result_for(walked.decisions["is_white"], scores)
    return samples
