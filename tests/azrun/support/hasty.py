"""`azrun`, but the jobs that its page starts are as small as the tests' studies.

As a job's process, it waits half way for as long as the workspace has a file "hold". For a draft
named "idle…" it does nothing but wait, which spares the imports.
"""

import os
import sys
import time
from pathlib import Path


def serve():
    from azrun.cli.main import main
    from azrun.web import gains, shelf
    from azrun.web.workspace import runner

    runner.TASK = __spec__.name
    gains.PAIRS, gains.EARLIER_PAIRS = 4, 1
    shelf.FEWEST_FROM_SCRATCH = 0
    main()


def idle(folder):
    (folder / "pid.partial").write_text(str(os.getpid()))
    (folder / "pid.partial").replace(folder / "pid")
    os.read(0, 1)


def work(folder):
    import analysis
    from azrun.studies import revisions, running, sizing
    from azrun.studies.study_file import read_study_file
    from azrun.web.workspace import task
    from azrun.web.workspace.jobs import Job
    from tests.azrun.support.lab import InThisProcess, Lab

    def tell(job, what, content):
        really_tell(job, what, content)
        while content.get("share") and (folder.parents[1] / "hold").exists():
            time.sleep(0.1)

    really_tell, Job.tell = Job.tell, tell
    none = ["lines", "sound_lines", "match_games", "distance_lines", "best_play_simulations"]
    file = Lab(folder).file(
        training={"checkpoints": 1, "first_generation": 1000, "largest_generation": 1000},
        measure=dict.fromkeys([*none, "ending_games"], 0),
    )
    revisions.read_study_file, running.WorkerPool = lambda _: read_study_file(file), InThisProcess
    sizing._cost, sizing.Time.left = lambda *_: sizing.Cost(1, 1), lambda _: 0
    if not Job.read(folder).out.exists():  # drawing the report is the dearest part, so once will do
        analysis.write_report = lambda data, folder: folder
    task.main()


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve()
    else:
        folder = Path(sys.argv[1])
        (idle if any(folder.glob("idle*.toml")) else work)(folder)
