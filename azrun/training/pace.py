"""Turning minutes into positions."""

from azrun.networks.interface import Network, Pace


def positions_a_minute(network: Network, workers: int) -> float:
    """A task. Self-play is shared among the workers; learning is not."""
    pace = network.at(0.5).pace()
    sharing = pace.workers_at_once(min(workers, tasks_in_a_generation(network, pace)))
    seconds = 1 / (pace.played * sharing) + network.settings.learner.reuse / pace.learned
    return 60 / (seconds * network.overhead)


def tasks_in_a_generation(network: Network, pace: Pace) -> int:
    games = network.settings.training.largest_generation / pace.plies
    return int(games / (network.games_per_task or 1)) + 1
