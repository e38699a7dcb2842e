"""Games without a search, as samples that still need their targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Records
from azrun.networks.fast.bare.kernel.walking import DECISION, walk
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.kernel.selfplay import FILLED, Buffer
from azrun.networks.fast.search import FastSearch
from azrun.networks.fast.selfplay import ROOM, filled_part, room_for
from azrun.networks.samples import Samples
from variants import Variant
from variants.kernel import records
from variants.notation.kernel.following import PATTERN

_DRAWN = np.zeros(0, PATTERN)


class Walked(NamedTuple):
    samples: Samples  # the moves' targets are the priors, and the outcomes are not set
    decisions: Records  # by sample
    last_moves: list[int]

    @property
    def chosen(self) -> NDArray[np.int64]:
        """For each sample, the played move's place among all moves."""
        counts = self.samples.move_counts
        places: NDArray[np.int64] = np.cumsum(counts) - counts + self.decisions["chosen"]
        return places


def walk_games(
    variant: Variant, ours: Arrays, theirs: Arrays, games: Records, patterns: Records = _DRAWN
) -> Walked:
    """One `GAME` or more, whose results are filled in."""
    longest, bound = int(games["plies"].max()), int(variant.tables["move_bound"])
    tree, rival = (FastSearch(variant, it, 1.0).tree(0, longest) for it in (ours, theirs))
    room = room_for(longest + ROOM, longest * MAX_FEATURES + 64 * ROOM, longest * bound + 32 * ROOM)
    rival, played = rival._replace(history=tree.history), np.zeros(longest, np.int64)
    parts, decisions, done = [], [], 0
    while done < len(games):
        buffer, noted = Buffer(records.new(FILLED), **room.arrays()), np.empty(len(room), DECISION)
        done += walk(tree, rival, games[done:], patterns, buffer, noted, played)
        variant.check_hooks()
        parts.append(filled_part(room, *buffer.filled.tolist()))
        decisions.append(noted[: len(parts[-1])])
    last_moves = played[: games["plies"][-1]].tolist()
    return Walked(Samples.concatenate(parts), np.concatenate(decisions), last_moves)
