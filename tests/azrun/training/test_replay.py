from collections import Counter

import numpy as np

from azrun.networks.samples import Samples
from azrun.settings import LearnerSettings
from azrun.training.replay import Replay


def numbered(start, stop):
    """Position n has n % 3 + 1 features and moves, and every number in it is n."""
    numbers = np.arange(start, stop)
    counts = (numbers % 3 + 1).astype(np.int32)
    flat = np.repeat(numbers, counts)
    moves, outcomes = np.tile(flat[:, None], 5), np.tile(numbers[:, None], 2)
    return Samples(counts, flat.astype("i4"), counts, moves.astype("u2"), outcomes.astype("f4"))


def filled(**settings):
    replay = Replay(LearnerSettings(batch=100, **settings))
    for generation in range(10):
        replay.add(
            generation, numbered(500 * generation, 500 * (generation + 1)), 500 * (generation + 1)
        )
    return replay


def drawn(replay, fresh=500, seed=0):
    batch = replay.draw(fresh, seed)
    numbers = batch.outcomes[:, 0].astype(int)
    np.testing.assert_array_equal(batch.features, np.repeat(numbers, numbers % 3 + 1))
    return numbers


def test_the_window_is_the_newest_share_up_to_its_limit():
    assert list(filled().shards) == [6, 7, 8, 9]
    assert sorted(drawn(filled(), fresh=1000)) == list(range(3000, 5000))
    assert list(filled(window_limit=700).shards) == [8, 9]
    assert set(drawn(filled(window_limit=700))) == set(range(4300, 5000))


def test_a_small_window_is_repeated_evenly():
    assert set(Counter(drawn(filled(window_limit=300))).values()) == {3, 4}


def test_every_batch_mixes_the_whole_window():
    numbers = drawn(filled())
    assert len(set(numbers)) == len(numbers) == 1000
    for batch in numbers.reshape(10, 100):
        assert min(np.bincount(batch // 500, minlength=10)[6:]) >= 5
        assert np.ptp(batch[batch >= 4500]) > 250
    assert numbers.tolist() == drawn(filled()).tolist() != drawn(filled(), seed=1).tolist()
