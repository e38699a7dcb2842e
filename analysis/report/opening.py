"""The section on openings."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.findings import Findings
from analysis.measures import diversity, openings
from analysis.report.blocks import (
    VARIANT,
    Block,
    Column,
    Figure,
    LeftOut,
    Table,
    precise,
    signed,
    whole,
)
from analysis.report.figures import Painter
from analysis.statistics.estimates import columns
from analysis.wording import large, number, percent

_PLACES = ("Best", "Second", "Third")


def _podium(moves: pd.DataFrame) -> dict[str, object]:
    cells = {"variant": moves["variant"].iloc[0]}
    for place, row in zip(_PLACES, moves.to_dict("records"), strict=False):
        cells[place] = row["move"]
        cells |= {f"{place} score{end}": row[f"score{end}"] for end in ("", "_low", "_high")}
    return cells


def opening(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    blocks = list(_choice(findings, painter))
    sound, entropy = findings.sound_moves, findings.entropy
    if sound and entropy and diversity.repeatability(entropy) > diversity.repeatability(sound):
        # The measure that repeats better across runs comes first.
        blocks.sort(key=lambda block: isinstance(block, Figure) and block.name.startswith("sound"))
    yield from blocks
    if len(first := openings.first_moves(data, findings.games)):
        yield Table(
            "first-moves",
            "The best first moves",
            "Up to three that score best for their player, among moves with "
            f"{openings.FEWEST_GAMES} games or more. The best of many is flattered by luck: mind "
            "the intervals.",
            first,
            [VARIANT]
            + [
                column
                for place in _PLACES
                for column in (Column(place, place), Column(f"{place} score", "Score", percent))
            ],
            shown=pd.DataFrame(_podium(moves) for _, moves in first.groupby("variant", sort=False)),
        )
    else:
        yield LeftOut(f"The best first moves, which need {openings.FEWEST_GAMES} games each")
    if findings.best_play.empty:
        yield LeftOut("Best play from the start position")
    else:
        yield Table(
            "best-play",
            "Best play from the start",
            "Broad openings hold mistakes, which can hide a forced win. Here each run's agent "
            "plays its best move from the first ply. The value is its expected score for White.",
            findings.best_play,
            (
                VARIANT,
                Column("start_value", "Value of the start", percent),
                Column("results", "Result in each run"),
            ),
        )
    if data.set_openings is None:
        yield LeftOut("Results from set openings")
    else:
        yield Table(
            "set-openings",
            "Set openings",
            "Games that began with a listed line or position. The usual opening follows it.",
            openings.set_openings(data, data.set_openings),
            (
                Column("opening", "Opening"),
                VARIANT,
                Column("draw_rate", "Draws", percent),
                Column("white_score", "White's score", percent),
                Column("games", "Games", whole),
            ),
        )
    yield from _priors(findings)


def _choice(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    rows: dict[str, dict[str, float]] = {name: {} for name in findings.names}
    repeats = {}
    if data.sound is None or findings.sound_moves is None:
        yield LeftOut("Sound moves in the opening")
    else:
        sound, lines = findings.sound_moves, diversity.sound_entropy(data, data.sound)
        repeats["sound moves"] = diversity.repeatability(sound)
        yield Figure(
            "sound-moves",
            "Sound moves in the opening",
            "Moves that the agents' search rates nearly as high as the best. More means a wider "
            "real choice.",
            painter.levels(sound, "Sound moves in a position"),
        )
        by_ply = diversity.by_ply(data.sound, data.sound["sound_moves"])
        yield Figure(
            "sound-moves-by-ply",
            "Sound moves by ply",
            "Odd plies are the first player's. A dip marks where play becomes forcing.",
            painter.trend(by_ply, "ply", "value", ("Ply", "Sound moves")),
        )
        yield Table("sound-by-ply", "", "", by_ply.rename(columns={"value": "sound_moves"}), ())
        for name, row in rows.items():
            row |= columns("sound_moves", sound.level(name))
            row |= columns("sound_moves_difference", sound.difference(name))
            row["sound_lines"] = _exponential(lines.level(name).estimate)

    if data.lines is None or findings.entropy is None:
        yield LeftOut("Opening entropy and candidate moves")
    else:
        entropy = findings.entropy
        repeats["entropy"] = diversity.repeatability(entropy)
        yield Figure(
            "opening-entropy",
            "Opening entropy",
            "How widely the network's instinct ranges, without search. It also reflects the "
            "training recipe, so compare it only within this study.",
            painter.levels(entropy, f"Entropy of {_plies(data.lines)}, nats"),
        )
        by_ply = diversity.candidate_moves(data.lines)
        yield Figure(
            "candidate-moves",
            "Candidate moves by ply",
            "The number of equally likely moves that would give the network's entropy. Odd plies "
            "are the first player's.",
            painter.trend(by_ply, "ply", "candidate_moves", ("Ply", "Candidate moves")),
        )
        yield Figure(
            "entropy-by-ply",
            "Entropy by ply",
            "What each ply adds to the opening entropy. A dip marks where the network is surest.",
            painter.trend(by_ply, "ply", "entropy", ("Ply", "Entropy, nats")),
        )
        yield Table("entropy-by-ply", "", "", by_ply, ())
        for name, row in rows.items():
            row |= columns("entropy", entropy.level(name))
            row |= columns("entropy_difference", entropy.difference(name))
            row["lines"] = _exponential(entropy.level(name).estimate)

    if repeats:
        shares = [f"{share:.0%} for {what}" for what, share in repeats.items() if share >= 0]
        reading = "“Lines” is the number of equally likely openings that would be as varied."
        if shares:
            reading += (
                " Of the differences between agents, the share that comes from their rules and not "
                f"from the luck of training is about {' and '.join(shares)}."
            )
        yield Table(
            "diversity",
            "Breadth of the opening",
            reading,
            pd.DataFrame({"variant": name, **row} for name, row in rows.items()),
            (
                VARIANT,
                Column("sound_moves", "Sound moves", number),
                Column("sound_moves_difference", "Change in moves", signed),
                Column("sound_lines", f"Sound lines of {_plies(data.sound)}", large),
                Column("entropy", "Entropy", number),
                Column("entropy_difference", "Change in entropy", signed),
                Column("lines", f"Lines of {_plies(data.lines)} by instinct", large),
            ),
        )


def _plies(lines: pd.DataFrame | None) -> str:
    count = 0 if lines is None else lines["ply"].max() + 1
    return "1 ply" if count == 1 else f"{count} plies"


def _exponential(nats: float) -> float:
    return math.exp(nats) if not nats > 700 else math.inf


def _priors(findings: Findings) -> Iterator[Block]:
    lines, distances = findings.data.lines, findings.data.distances
    if lines is not None and "san" in lines:
        yield Table(
            "entropy-after-first-move",
            "Entropy after the first move",
            "The entropy of the rest of the line, in nats, after the network's favourite moves.",
            diversity.entropy_after_first_move(lines),
            (
                VARIANT,
                Column("move", "First move"),
                Column("entropy", "Entropy", number),
                Column("lines", "Lines sampled", whole),
            ),
            folded=True,
        )
    if distances is None:
        yield LeftOut("Distance between the variants' openings")
        return
    table = diversity.distances(distances)
    endless = " It is ∞ where the other rules forbid some line." * bool(
        np.isinf(table["divergence"]).any()
    )
    yield Table(
        "distances",
        "Distance between openings",
        "How much more surprising one variant's opening lines are to another's agent than to its "
        f"own, in nats. Two agents differ even under the same rules.{endless}",
        table,
        (
            Column("variant", "Lines of"),
            Column("other", "Seen by"),
            Column("divergence", "Distance", number),
            Column("illegal_lines", "Illegal there", percent),
            Column("extra_candidates", "Extra candidate moves", precise),
        ),
        folded=len(table) > 12,
    )
