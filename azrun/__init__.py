"""Find out what a rule change does to chess.

report = azrun.study("quick", variants=["torpedo"])
report.summary
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from azrun.errors import StudyError

if TYPE_CHECKING:
    from azrun.arena.matches import play_match
    from azrun.arena.rating import rate
    from azrun.benchmark.bench import bench
    from azrun.studies.commands import evaluate, report, results, study, train
    from azrun.studies.status import status

__all__ = [
    "StudyError",
    "bench",
    "evaluate",
    "play_match",
    "rate",
    "report",
    "results",
    "status",
    "study",
    "train",
]

# Imported on first use, because Numba and torch take a while.
_MODULES = {
    "bench": "benchmark.bench",
    "play_match": "arena.matches",
    "rate": "arena.rating",
    "status": "studies.status",
    **dict.fromkeys(["evaluate", "report", "results", "study", "train"], "studies.commands"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
