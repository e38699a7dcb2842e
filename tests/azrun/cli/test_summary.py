from pathlib import Path

import pandas as pd

from azrun.cli.summary import show
from azrun.studies.commands import Report


def test_thirty_rule_sets_fit_one_screen(capsys):
    summary = pd.DataFrame({"variant": [f"v{it}" for it in range(30)], "draw_rate": 0.5})
    summary = summary.assign(headline=True, games=100, white_score=0.5, warnings=0)
    summary.loc[20, ["draw_rate", "warnings"]] = 0.1, 1
    answer = ["The \x1b[2Janswer.", "Its caveat."]
    show(Report(Path("index.html"), summary, {}, [], [], answer, "To settle it: azrun study"))
    lines = capsys.readouterr().out.strip().splitlines()
    assert lines[:2] == ["The ?[2Janswer.", "Its caveat."]
    assert lines[5].split() == ["v20", "(warning)", "100", "10%", "50%"]
    assert "To settle it: azrun study" in lines
    assert len(lines) <= 24
