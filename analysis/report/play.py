"""The sections on how the games go, and on the use of the new rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from analysis.findings import Findings
from analysis.measures import replay
from analysis.measures.endings import endings
from analysis.measures.new_rule import Use
from analysis.measures.outcomes import estimate
from analysis.measures.piece_values import piece_values, pooled_values
from analysis.measures.swings import LEAD, LOSING
from analysis.report.blocks import VARIANT, Block, Column, Figure, LeftOut, Table, precise, whole
from analysis.report.figures import Painter
from analysis.statistics.estimates import columns
from analysis.statistics.scales import Scale
from analysis.wording import counted, number, percent
from variants.text import listed

# Replaying costs far more than any other measure, so each takes a sample of this many plies.
BRANCHING_PLIES = 20_000
MATERIAL_PLIES = 150_000
LARGE_STUDY = 20_000  # games, from which the sample for piece values is twice as large


def play(findings: Findings, painter: Painter) -> Iterator[Block]:
    table = endings(findings.data, findings.games, findings.outcomes.counts)
    for name, title, rows, reading in (
        ("draws", "Draws by cause", table[table["result"] == "draw"], "are drawn"),
        ("wins", "Wins by cause", table[table["result"] == "win"], "are won"),
    ):
        if len(rows):
            shares = rows.pivot(index="variant", columns="termination", values="share")
            shares = shares[shares.sum().sort_values(ascending=False, kind="stable").index]
            if name == "draws" or shares.shape[1] > 1:
                yield Figure(
                    f"{name}-by-cause",
                    title,
                    f"The whole bar is the share of all games that {reading}, split by the rule "
                    "that ended them.",
                    painter.shares(shares, "Share of all games"),
                )
    finished = findings.whole_games.dropna(subset="white_score")
    if len(finished):
        yield Figure(
            "length",
            "Length",
            "Half of the finished games fall in the box, and nine in ten along the line. The "
            "white mark is the median. A move is two plies.",
            painter.boxes(finished, "plies", "Plies"),
        )
    yield from _character(findings)
    yield from _piece_values(findings)
    yield _endings(table)


def _endings(table: pd.DataFrame) -> Table:
    return Table(
        "endings",
        "Endings by cause and length",
        "Short draws by repetition often say more about the players than about the rules.",
        table,
        (
            VARIANT,
            Column("result", "Result"),
            Column("termination", "Cause"),
            Column("games", "Games", whole),
            Column("share", "Share", percent),
            Column("median_plies", "Median plies", whole),
        ),
        folded=True,
    )


def _character(findings: Findings) -> Iterator[Block]:
    data, games, swings = findings.data, findings.games, findings.swings
    legal = pd.concat(
        replay.branching(data.variants[name], findings.sample(name, BRANCHING_PLIES))
        for name in findings.names
    )
    measures = {
        "plies": findings.outcomes.length,
        "branching": estimate(data, games.loc[legal.index], legal, Scale.COUNT),
        "lead_changes": estimate(data, games, swings["lead_changes"], Scale.COUNT),
        "comebacks": estimate(data, games, swings["comeback"], Scale.RATE),
    }
    rows = []
    for name in findings.names:
        part = findings.whole_games[findings.whole_games["variant"] == name]
        row: dict[str, object] = {"variant": name}
        for key, estimates in measures.items():
            row |= columns(key, estimates.level(name))
        row["shortest_white_win"] = part.loc[part["white_score"] > 0.5, "plies"].min()
        row["shortest_black_win"] = part.loc[part["white_score"] < 0.5, "plies"].min()
        rows.append(row)
    reading = "Branching is the number of legal moves in a position"
    reading += f", from a sample of {len(legal):,} games." if len(legal) < len(games) else "."
    if swings["lead_changes"].notna().any():
        reading += (
            f" A side leads when the agents expect it to score {LEAD:.0%}. A comeback is a win "
            f"from {LOSING:.0%} or less, as a share of wins."
        )
    else:
        yield LeftOut("Lead changes and comebacks")
    yield Table(
        "character",
        "Character",
        reading,
        pd.DataFrame(rows),
        (
            VARIANT,
            Column("plies", "Mean plies", number),
            Column("branching", "Branching", number),
            Column("lead_changes", "Lead changes a game", precise),
            Column("comebacks", "Comebacks", percent),
            Column("shortest_white_win", "Shortest White win, plies", whole),
            Column("shortest_black_win", "Shortest Black win", whole),
        ),
    )


def _piece_values(findings: Findings) -> Iterator[Block]:
    fits, used = {}, 0
    plies = MATERIAL_PLIES * (2 if len(findings.games) >= LARGE_STUDY else 1)
    for name in findings.names:
        variant = findings.data.variants[name]
        pieces = variant.rules.pieces
        if len(pieces) < 2:
            continue
        part = findings.sample(name, plies)
        used += len(part)
        at_start = Counter(piece.name for piece in variant.board().piece_map().values())
        units = sorted(pieces, key=lambda piece: (not pieces[piece].pawn, -at_start[piece], piece))
        fits[name] = piece_values(*replay.material(variant, part), units)
    values = pooled_values(fits)
    if values.empty:
        yield LeftOut("Piece values, which need many games with uneven material")
        return
    order = values.groupby("piece")["value"].mean().sort_values().index
    rows: dict[str, dict[str, object]] = {}
    for row in values.to_dict("records"):
        cells = rows.setdefault(row["variant"], {"variant": row["variant"], "unit": row["unit"]})
        for end in ("", "_low", "_high"):
            cells[f"value_of_{row['piece']}{end}"] = row[f"value{end}"]
    sample = f" From a sample of {used:,} games." if used < len(findings.games) else ""
    if unweighed := [name for name in fits if name not in rows]:
        sample += f" The games do not show them for {listed(unweighed)}."
    yield Table(
        "piece-values",
        "Piece values",
        f"How much having one more of a piece foretells the result, in the unit shown.{sample}",
        pd.DataFrame(rows.values()),
        (
            VARIANT,
            Column("unit", "Unit"),
            *(Column(f"value_of_{piece}", piece.capitalize(), number) for piece in order),
        ),
    )


def new_rule(findings: Findings, painter: Painter) -> Iterator[Block]:
    data, uses = findings.data, findings.uses
    for name in findings.names:
        if data.baseline not in (None, name) and name not in uses:
            yield LeftOut(f"Use of the new rule in {name}, whose board the baseline cannot hold")
    if not any(uses.values()):
        if data.baseline is None:
            yield LeftOut("Use of the new rule, which needs a baseline: name one with --baseline")
        return
    found: dict[int, Use] = {index: use for part in uses.values() for index, use in part.items()}
    games = findings.games.loc[list(found)]
    shares = pd.DataFrame(
        {
            "games_with_new_move": bool(use.new_plies),
            "new_moves": len(use.new_plies) / max(use.compared, 1),
            "games_with_barred_move": use.barred,
            "new_endings": use.new_ending,
            "played_on": use.played_on,
        }
        for use in found.values()
    ).set_axis(games.index)
    measures = {str(key): estimate(data, games, shares[key], Scale.RATE) for key in shares}
    rows = []
    for name, part in uses.items():
        row: dict[str, object] = {"variant": name, "games": len(part)}
        for key, estimates in measures.items():
            row |= columns(key, estimates.level(name))
        kinds: defaultdict[str, float] = defaultdict(float)
        for use, weight in _weighted_uses(findings, name):
            for kind, count in use.kinds.items():
                kinds[kind] += weight * count
        commonest = sorted(kinds, key=lambda kind: -kinds[kind])[:3]
        common = (f"{kind} {kinds[kind] / sum(kinds.values()):.0%}" for kind in commonest)
        rows.append(row | {"kinds": ", ".join(common) or None})
    table = pd.DataFrame(rows)
    shown = table.copy()
    several = bool(games.groupby("variant")["run"].nunique().max() > 1)
    for key, estimates in measures.items():
        if several:
            # Often one variant alone has the thing, and its few runs give a boundless interval.
            by_run = estimates.runs.groupby("group")["mean"]
            shown[f"{key}_low"] = shown["variant"].map(by_run.min())
            shown[f"{key}_high"] = shown["variant"].map(by_run.max())
        # Most rules cannot give most of these, and a range would suggest that they can.
        shown.loc[shown[key] == 0, [f"{key}_low", f"{key}_high"]] = float("nan")
    yield Table(
        "new-rule",
        f"What the rules of {data.baseline} would not give",
        f"Found by replaying {counted(len(games), 'game')} under both rule sets. A new move is "
        "illegal in the baseline or has another effect there. A barred move is one that only the "
        "baseline allows. “Played on” means that the baseline would have ended the game sooner."
        + " Small figures are the lowest and highest run; the CSV has 95% intervals."
        * several,
        table,
        (
            VARIANT,
            Column("games_with_new_move", "Games with a new move", _seen, interval_style=percent),
            Column("new_moves", "Share of a game's moves", _seen, interval_style=percent),
            Column(
                "games_with_barred_move", "Games with a barred move", _seen, interval_style=percent
            ),
            Column("new_endings", "New ending", _seen, interval_style=percent),
            Column("played_on", "Played on", _seen, interval_style=percent),
            Column("kinds", "The new moves"),
        ),
        shown=shown,
    )


def _seen(share: float) -> str:
    return percent(share) if share else "none seen"


def _weighted_uses(findings: Findings, name: str) -> list[tuple[Use, float]]:
    uses = findings.uses.get(name, {})
    return list(zip(uses.values(), findings.games.loc[list(uses), "weight"], strict=True))


def use_in_words(findings: Findings, name: str) -> str:
    uses = _weighted_uses(findings, name)
    counts = {
        "New moves appear in": sum(weight for use, weight in uses if use.new_plies),
        "The new ending decides": sum(weight for use, weight in uses if use.new_ending),
        "It rules out a move in": sum(weight for use, weight in uses if use.barred),
    }
    words, count = max(counts.items(), key=lambda item: item[1])
    if not count:
        return ""
    share = count / sum(weight for _, weight in uses)
    if share > 0.95:
        return f"{words} nearly all games."
    return f"{words} {'under 1%' if share < 0.01 else f'about {percent(share, 0)}'} of games."
