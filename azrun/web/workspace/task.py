"""The process that does one job: python -m azrun.web.workspace.task FOLDER WORKERS"""

import os
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from analysis.data import AnalysisError
from azrun.errors import StudyError
from azrun.events import Notice
from azrun.web.workspace.answers import ANSWERS
from azrun.web.workspace.jobs import Job
from azrun.web.workspace.progress import Tracker
from variants import FenError, VariantError


def perform(job: Job, workers: int) -> dict[str, Any]:
    tracker = Tracker(job)
    tracker(Notice("Getting ready."))
    try:
        job.rules()  # the commands read the file, and would run its hooks if it had any
        result = ANSWERS[job.record.order.kind](job, workers, tracker)
    except (AnalysisError, FenError, OSError, StudyError, VariantError) as error:
        return {"error": str(error)}
    return result | {"warnings": tracker.warnings}


def _end_with_the_server() -> None:
    os.read(0, 1)  # nothing is sent, so this returns when the server is gone, however it went
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    job = Job.read(Path(sys.argv[1]))
    job.tell("result", perform(job, int(sys.argv[2])))


if __name__ == "__main__":
    main()
