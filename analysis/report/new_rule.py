"""The section on the use of the new rule."""

import math
from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.report.blocks import VARIANT, Block, Column, LeftOut, Table
from analysis.report.figures import Painter
from analysis.statistics.estimates import columns
from analysis.wording import percent, rough_percent, some

_HEADINGS = {
    "games_with_new_move": "Games with a new move",
    "new_moves": "Share of a game's moves",
    "games_with_barred_move": "Games with a barred move",
    "new_endings": "New ending",
    "played_on": "Played on",
}
_IN_WORDS = {
    "games_with_new_move": "New moves appear in",
    "new_endings": "The new ending decides",
    "games_with_barred_move": "It rules out a move in",
}


def new_rule(findings: Findings, painter: Painter) -> Iterator[Block]:
    data, uses, shares = findings.data, findings.uses, findings.use_shares
    if data.baseline is None:
        yield LeftOut("Use of the new rule", "It needs a baseline: name one with --baseline.")
    elif others := [it for it in findings.names if it != data.baseline and it not in uses]:
        why = "The baseline has another board, or other pieces."
        yield LeftOut(f"Use of the new rule in {some(others, 10)}", why)
    if not shares:
        return
    rows = []
    for name, (games, kinds) in uses.items():
        row: dict[str, object] = {"variant": name, "games": len(games)}
        for key, estimates in shares.items():
            row |= columns(key, estimates.level(name))
        commonest = sorted(kinds, key=lambda kind: -kinds[kind])[:3]
        common = (f"{kind} {kinds[kind] / sum(kinds.values()):.0%}" for kind in commonest)
        rows.append(row | {"kinds": ", ".join(common) or None})
    table = pd.DataFrame(rows)
    shown = table.copy()
    for key in shares:
        # Most rules cannot give most of these, and a range would suggest that they can.
        shown.loc[shown[key] == 0, [f"{key}_low", f"{key}_high"]] = math.nan
    stopped = len(findings.whole_games) < len(findings.games)
    yield Table(
        "new-rule",
        f"What the rules of {data.baseline} would not give",
        f"Every game{' that was played out' * stopped} is replayed under both rule sets. A new "
        "move is illegal in the baseline or has another effect there. A barred move is one that "
        "only the baseline allows. “Played on” means that the baseline would have ended the game "
        "sooner.",
        table,
        (
            VARIANT,
            *(Column(key, it, _seen, interval_style=percent) for key, it in _HEADINGS.items()),
            Column("kinds", "The new moves"),
        ),
        shown=shown,
    )


def _seen(share: float) -> str:
    return percent(share) if share else "never"


def use_in_words(findings: Findings, name: str) -> str:
    shares = findings.use_shares
    known = [
        (shares[key].mean(name), words)
        for key, words in _IN_WORDS.items()
        if shares and name in shares[key].names
    ]
    share, words = max(known, default=(0, ""))
    return f"{words} {rough_percent(share)} of games." if share else ""
