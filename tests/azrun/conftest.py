"""Fixtures that the tests of several folders share."""

from tests.azrun.support.agents import noisy, random_boards, rules, sample_of  # noqa: F401
from tests.azrun.support.lab import finished, lab, no_workers, unbroken  # noqa: F401
from tests.azrun.support.served import server, study, trap, untrained  # noqa: F401
from tests.azrun.support.trained import agents, cli  # noqa: F401
