import pandas as pd
import pytest

import variants
from analysis import StudyData
from analysis.measures.opening_tree import opening_tree, traps

CHESS = variants.load("builtin:classical")


@pytest.fixture
def data(results):
    lines = {"d4 d5": (10, 20), "e4 c5": (5, 20), "e4 e5 f4": (30, 10), "a3": (3, 0), "": (1, 0)}
    games = pd.concat(
        results(white, 0, black, san=san, start_fen=CHESS.start_fen)
        for san, (white, black) in lines.items()
    )
    games = games.reset_index(drop=True)
    return StudyData({"a": CHESS}, None, games.assign(moves=games.index.astype(str)))


def test_a_line_follows_the_one_that_it_continues_and_rare_ones_are_left_out(data):
    tree = opening_tree(data, data.games).set_index("line")
    assert tree["games"].to_dict() == {
        **{"1. e4": 65, "1. e4 e5": 40, "1. e4 e5 2. f4": 40, "1. e4 c5": 25},
        **{"1. d4": 30, "1. d4 d5": 30},
    }
    assert list(tree.index[2:5]) == ["1. e4 e5 2. f4", "1. e4 c5", "1. d4"]
    assert tree["white_score"]["1. e4"] == pytest.approx(35 / 65)
    assert tree["white_score_low"]["1. e4 e5"] < 0.75 < tree["white_score_high"]["1. e4 e5"]


def test_a_trap_is_given_once_with_its_chance_over_all_lines(data):
    met = [(0, "", 0), (1, "", 0), (2, "", 0), (3, "", 0)]
    met += [(0, "f3 e5 g4", 0.1), (1, "e4 g5 d4 f6", 0.2), (2, "f3 e5 g4", 0.3)]
    table = pd.DataFrame(met, columns=["line", "san", "prior"]).assign(
        variant="a", run=0, start_fen=CHESS.start_fen, reply="Qh4#", score=0.0, proven=True
    )
    found = traps(data, table)
    assert found["trap"].tolist() == ["1. f3 e5 2. g4?", "1. e4 g5 2. d4 f6?"]
    assert found["chance"].tolist() == pytest.approx([0.1, 0.05])
    assert traps(data, table[table["san"] == ""]).empty
