"""The page of `azrun value`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis import wording
from analysis.measures import worth
from analysis.measures.worth import ARMY, FIRST_MOVE, UNIT
from analysis.report.blocks import Column, Figure, Table, precise, whole
from analysis.report.experiments import charts
from analysis.report.experiments.page import Brief
from analysis.statistics import Interval
from analysis.statistics.odds import Odds
from variants.text import listed

ARMY_ROW, FIRST_MOVE_ROW = "White's army", "first move"
_MOST_SAID = 6  # pieces in the first sentence
_LEADS = np.arange(-3.5, 4)  # in units, between the points of the model's check


def brief(
    games: pd.DataFrame, kinds: Sequence[str], asked: Sequence[str], armies: bool, is_shuffled: bool
) -> Brief:
    odds, unit = worth.fit(games), kinds[0]
    units = unit + ("es" if unit.endswith(("s", "x", "ch", "sh")) else "s")
    pieces = {name: UNIT + kinds.index(name) for name in asked}
    rows = ({ARMY_ROW: ARMY, FIRST_MOVE_ROW: FIRST_MOVE} if armies else {}) | pieces
    values, one_more = worth.in_units(odds, rows), worth.score_with(odds, UNIT)
    scale = f"A side with one {unit} more scores {_percent(one_more)}."

    if one_more.low <= 0.5:
        shown = pd.DataFrame(
            [(name, *worth.score_with(odds, it)) for name, it in ({unit: UNIT} | rows).items()],
            columns=["label", "white_score", "white_score_low", "white_score_high"],
        ).assign(favours=0)
        reason = "is a burden" if one_more.high < 0.5 else "has no clear worth in these games"
        answer = [f"Nothing can be given in {units}, since one more {unit} {reason}.", scale]
        reading = "The score of a side with only this advantage, with its 95% interval."
        picture = charts.ranking(shown, "white_score", "Score")
        figures = [Figure("values", "What each advantage scores", reading, picture)]
        columns = [Column("label", "Advantage"), Column("white_score", "Score", wording.percent)]
    else:
        answer = [*_armies(odds, units, armies), *_pieces(values, asked, units), scale]
        figures = _figures(games, odds, values, rows, units)
        unequal = np.count_nonzero(worth.advantages(games), axis=0)
        shown = values.assign(games=unequal[[*rows.values()]])
        columns = [Column("piece", "Piece"), Column("pawns", units.capitalize(), precise)]
        columns.append(Column("games", "Games that bear on it", whole))
    if unit != "pawn":
        answer.append(f"The unit is the {unit}, also where the files say pawns.")

    reading = "Below each figure is the range that holds the truth 19 times in 20."
    starts = (
        f"The usual start{', with its back ranks shuffled' * is_shuffled}. A piece that it lacks "
        "takes another's place on both sides. Then pieces are taken off, until the sides are "
        "unequal but thought to be about even. Each start is played with either side moving first."
    )
    model = (
        "One logistic model of White's score, with a term for each kind of piece, for the first "
        f"move and for White's army. A value is its term over that of the {unit}. It holds on a "
        "full board, and includes the piece's share in any pair."
    )
    return Brief(
        "What it is worth",
        answer,
        figures,
        [Table("values", "The values", reading, values, columns, shown)],
        {"values": values},
        {"Starts": starts, "Model": model},
    )


def _percent(score: Interval) -> str:
    digits = int(score.high - score.low < 0.02)
    low, high = (wording.number(100 * it, digits) for it in score[1:])
    return f"{wording.percent(score.estimate, digits)} ({low} to {high})"


def _range(found: Interval) -> str:
    return f"{wording.number(found.low)} to {wording.number(found.high)}"


def _armies(odds: Odds, units: str, armies: bool) -> list[str]:
    if not armies:
        return []
    army, move = odds.ratio(ARMY, UNIT), odds.ratio(FIRST_MOVE, UNIT)
    if army.low <= 0 <= army.high:
        said = f"Neither army is clearly stronger: White's edge is from {_range(army)} {units}."
    else:
        edge = army if army.low > 0 else Interval(-army.estimate, -army.high, -army.low)
        said = (
            f"{'White' if army.low > 0 else 'Black'}'s army is stronger, by "
            f"{wording.number(edge.estimate)} {units} ({_range(edge)})."
        )
    return [
        said,
        f"With the first move shared, White scores {_percent(worth.score_with(odds, ARMY))}. That "
        f"move is worth {wording.number(move.estimate)} {units} ({_range(move)}).",
    ]


def _pieces(values: pd.DataFrame, asked: Sequence[str], units: str) -> list[str]:
    if not asked:
        return []
    own = values[values["piece"].isin(asked)]
    first, *others = own.head(_MOST_SAID).to_dict("records")
    parts = [f"The {first['piece']} is worth {wording.number(first['pawns'])} {units}"]
    parts += [f"the {it['piece']} {wording.number(it['pawns'])}" for it in others]
    reach = (own["pawns_high"] - own["pawns_low"]) / 2
    ends = dict.fromkeys(wording.number(max(it, 0.1)) for it in (reach.min(), reach.max()))
    subject = "These" if others else "That"
    return [f"{listed(parts)}.", f"{subject} may be off by {' to '.join(ends)} {units}."]


def _figures(
    games: pd.DataFrame, odds: Odds, values: pd.DataFrame, rows: dict[str, int], units: str
) -> list[Figure]:
    leads = worth.by_lead(games, odds, _LEADS.tolist())
    return [
        Figure(
            "values",
            f"Worth in {units}",
            "Lines are 95% intervals. Each tick is one computer player's own figure.",
            charts.worths(values, worth.by_run(games, rows), units.capitalize()),
        ),
        Figure(
            "model",
            "Do the values explain the games?",
            "If they do, the dots lie on the line.",
            charts.model_check(leads, f"White's lead by these values, in {units}"),
        ),
    ]
