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
    Lead,
    LeftOut,
    Table,
    precise,
    signed,
    whole,
)
from analysis.report.figures import Painter
from analysis.statistics.estimates import Estimates, columns
from analysis.verdict.claims import Sureness
from analysis.verdict.conclusion import clause
from analysis.verdict.verdicts import Verdicts
from analysis.wording import large, number, percent, ply_words
from variants.text import listed

_PLACES = ("Best", "Second", "Third")


def _podium(moves: pd.DataFrame) -> dict[str, object]:
    cells = {"variant": moves["variant"].iloc[0]}
    for place, row in zip(_PLACES, moves.to_dict("records"), strict=False):
        cells[place] = row["move"]
        cells |= {f"{place} score{end}": row[f"score{end}"] for end in ("", "_low", "_high")}
    return cells


def opening(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    yield from _choice(findings, painter)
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
        yield LeftOut("The best first moves", f"Each needs {openings.FEWEST_GAMES} games.")
    if findings.best_play.empty:
        yield LeftOut("Best play from the start position", setting="measure.best_play_simulations")
    else:
        yield Table(
            "best-play",
            "Best play from the start",
            "Varied openings hold mistakes, which can hide a forced win. Here each run's agent "
            "plays one game from the very start. So few games prove nothing: go by the value, "
            "which is the agents' expected score for White.",
            findings.best_play,
            (
                VARIANT,
                Column("start_value", "Value of the start", percent),
                Column("results", "Result in each run"),
            ),
        )
    notes = data.table_notes.get("set_openings", ())
    if data.set_openings is None:
        yield LeftOut("Results from set openings", " ".join(notes), "measure.set_openings")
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
            notes=notes,
        )
    yield from _priors(findings)


def _choice(findings: Findings, painter: Painter) -> Iterator[Block]:
    data = findings.data
    rows: dict[str, dict[str, float]] = {name: {} for name in findings.names}
    repeats = {}
    odd = " Odd plies are the first player's." * (not findings.has_long_turns)
    if data.sound is None or findings.sound_moves is None:
        yield LeftOut("Playable moves in the opening", setting="measure.sound_lines")
    else:
        sound, lines = findings.sound_moves, diversity.sound_entropy(data, data.sound)
        repeats["playable moves"] = diversity.repeatability(sound)
        yield Lead(_in_words(findings, sound))
        yield Figure(
            "sound-moves",
            "Playable moves in the opening",
            "A move is playable, or sound, if the agents' search rates it nearly as high as the "
            "best. More means a wider real choice.",
            painter.levels(sound, "Playable moves a turn"),
        )
        by_ply = diversity.by_ply(data.sound, data.sound["sound_moves"])
        yield Figure(
            "sound-moves-by-ply",
            "Playable moves by ply",
            f"{ply_words(findings.has_long_turns)}{odd} A dip marks where play becomes forcing.",
            painter.trend(by_ply, "ply", "value", ("Ply", "Playable moves")),
        )
        yield Table("sound-by-ply", "", "", by_ply.rename(columns={"value": "sound_moves"}), ())
        for name, row in rows.items():
            row |= columns("sound_moves", sound.level(name))
            row |= columns("sound_moves_difference", sound.difference(name))
            row["sound_lines"] = _exponential(lines.level(name).estimate)

    if data.lines is None or findings.entropy is None:
        yield LeftOut("Opening entropy and candidate moves", setting="measure.lines")
    else:
        entropy = findings.entropy
        repeats["entropy"] = diversity.repeatability(entropy)
        yield Figure(
            "opening-entropy",
            "Opening entropy",
            "Entropy, the AlphaZero paper's measure, is how unsure the agent is of its moves "
            "before any search; each nat more is 2.7 times as many lines. It can rise where the "
            "rules are new to the agent, even if they leave less choice, so it gets no verdict. "
            "Where it disagrees with the playable moves above, trust those.",
            painter.levels(entropy, f"Entropy of {_plies(data.lines)}, nats"),
            folded=True,
        )
        by_ply = diversity.candidate_moves(data.lines)
        yield Figure(
            "candidate-moves",
            "Candidate moves by ply",
            f"The number of equally likely moves that would give the network's entropy.{odd}",
            painter.trend(by_ply, "ply", "candidate_moves", ("Ply", "Candidate moves")),
            folded=True,
        )
        yield Figure(
            "entropy-by-ply",
            "Entropy by ply",
            "What each ply adds to the opening entropy. A dip marks where the network is surest.",
            painter.trend(by_ply, "ply", "entropy", ("Ply", "Entropy, nats")),
            folded=True,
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
                Column("sound_moves", "Playable moves", number),
                Column("sound_moves_difference", "Change in moves", signed),
                Column("sound_lines", f"Playable lines of {_plies(data.sound)}", large),
                Column("entropy", "Entropy", number),
                Column("entropy_difference", "Change in entropy", signed),
                Column("lines", f"Lines of {_plies(data.lines)} by entropy", large),
            ),
            folded=True,
        )


def _in_words(findings: Findings, sound: Estimates) -> str:
    baseline = sound.baseline
    if not sound.differences:
        sizes = [f"{number(sound.mean(it))} in {it}" for it in sorted(sound.names, key=sound.mean)]
        ends = " to ".join(dict.fromkeys((sizes[0], sizes[-1])))
        return f"The playable moves at each turn of the opening number {ends}."
    usual = number(sound.mean(str(baseline)), 0)
    text = f"In {baseline}, a player has about {usual} playable moves at each turn of the opening."
    said = {name: it.claims.get("opening") for name, it in Verdicts.of(findings).items()}
    if changes := clause(findings, "opening"):
        text += f" Compared with that, {changes}."
    elif any(it and it.sureness is not Sureness.TOO_FEW for it in said.values()):
        text += " No other rule set clearly widens or narrows that choice."
    else:
        text += " Too few openings were counted to compare the others with it."
    hints = [f"{name} {it}" for name, it in said.items() if it and it.sureness is Sureness.HINT]
    if len(hints) > 2:
        return f"{text} Of {len(hints)} more there is only a hint, which could be chance."
    return text + f" There is a hint, which could be chance, that {listed(hints)}." * bool(hints)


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
        yield LeftOut("Distance between the variants' openings", setting="measure.distance_lines")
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
        folded=True,
    )
