import pytest

from azrun.studies import sizing
from azrun.studies.experiments import conducting, conductor, sweeping, valuing
from tests.azrun.support.lab import InThisProcess


@pytest.fixture(scope="module", autouse=True)
def small():
    """Two runs, hardly trained, and rounds of 40 games whatever the clock says."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("azrun.studies.running.WorkerPool", InThisProcess)
        patch.setattr(sizing, "costs", lambda it, *_: dict.fromkeys(it, sizing.Cost(1e9, 1e-3)))
        patch.setattr(sizing.Time, "on_the_clock", lambda *_: 1e4)
        patch.setattr(conductor, "MOST_GAMES", 40)
        patch.setitem(conducting.SETTINGS, "measure", {"simulations": 8})
        patch.setattr(sweeping, "SHORT_NODES", 2_000)
        patch.setattr(sweeping.Sweeping, "runs", 2)
        patch.setattr(valuing.Valuing, "runs", 2)
        yield
