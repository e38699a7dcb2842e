"""Tables of games in; statistics, figures and the report out.

data = analysis.read_pgn(["games.pgn"])
analysis.summarise(data)
analysis.write_report(data, "report")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.data import AnalysisError, StudyData
    from analysis.findings import summarise
    from analysis.measures.calibration import null_studies
    from analysis.pgn.games import read_pgn
    from analysis.report.writer import write_report
    from analysis.verdict import verdicts

__all__ = [
    "AnalysisError",
    "StudyData",
    "null_studies",
    "read_pgn",
    "summarise",
    "verdicts",
    "write_report",
]

# Imported on first use, so that a table does not wait for the plotting libraries.
_MODULES = {
    "AnalysisError": "data",
    "StudyData": "data",
    "null_studies": "measures.calibration",
    "read_pgn": "pgn.games",
    "summarise": "findings",
    "verdicts": "verdict",
    "write_report": "report.writer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
