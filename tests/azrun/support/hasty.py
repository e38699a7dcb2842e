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
    from azrun.web import gains
    from azrun.web.workspace import runner

    runner.TASK = __spec__.name
    gains.PAIRS, gains.EARLIER_PAIRS = 4, 1
    main()


def idle(folder):
    (folder / "pid.partial").write_text(str(os.getpid()))
    (folder / "pid.partial").replace(folder / "pid")
    os.read(0, 1)


def work(folder):
    import pytest

    from azrun.web.workspace import task
    from azrun.web.workspace.jobs import Job
    from tests.azrun.studies.test_revisions import shorten
    from tests.azrun.support.lab import Lab

    def tell(job, what, content):
        really_tell(job, what, content)
        while content.get("share") and (folder.parents[1] / "hold").exists():
            time.sleep(0.1)

    really_tell, Job.tell = Job.tell, tell
    shorten(pytest.MonkeyPatch(), Lab(folder))
    task.main()


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve()
    else:
        folder = Path(sys.argv[1])
        (idle if any(folder.glob("idle*.toml")) else work)(folder)
