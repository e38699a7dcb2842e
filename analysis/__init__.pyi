from .data import AnalysisError as AnalysisError
from .data import StudyData as StudyData
from .findings import summarise as summarise
from .measures.calibration import null_studies as null_studies
from .pgn.games import read_pgn as read_pgn
from .report.writer import write_report as write_report
from .verdict import verdicts as verdicts
