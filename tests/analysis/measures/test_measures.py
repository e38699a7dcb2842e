import math
import random

import numpy as np
import pandas as pd
import pytest

import variants
from analysis import StudyData
from analysis.measures import diversity, openings
from analysis.measures.piece_values import piece_values, pooled_values
from analysis.measures.swings import swings


def load(name):
    return variants.load(f"builtin:{name}")


def uniform_lines(variant, count, plies):
    choose, rows = random.Random(0), []
    for line in range(count):
        board = variant.board()
        while board.ply < plies and (moves := board.legal_moves):
            rows.append({"line": line, "ply": board.ply, "legal_moves": len(moves)})
            board.push(choose.choice(moves))
    table = pd.DataFrame(rows).assign(variant=variant.name, run=0)
    return table.assign(entropy=np.log(table["legal_moves"]), sound_moves=table["legal_moves"])


def test_uniform_classical_moves_have_the_known_entropy(results, study):
    lines = uniform_lines(load("classical"), 400, 20)
    data = study(results(draws=1, variant="classical"))
    level = diversity.opening_entropy(data, lines).level("classical")
    assert level.low < 64.96 < level.high < level.low + 1
    assert diversity.sound_entropy(data, lines).level("classical") == pytest.approx(level)
    assert diversity.candidate_moves(lines)["candidate_moves"].iloc[0] == pytest.approx(20)


def test_a_forced_move_narrows_a_line_more_than_a_free_one_widens_it(results, study):
    sound = pd.DataFrame({"variant": list("aabb"), "sound_moves": [1, 25, 13, 13]})
    moves = diversity.sound_moves(study(results(draws=1)), sound.assign(run=0, line=0))
    assert (moves.mean("a"), moves.mean("b")) == pytest.approx((5, 13))


def test_repeatability_is_the_share_of_scatter_between_variants(results, study):
    def measure(counts):
        sound = pd.DataFrame({"variant": list("aabb"), "run": [0, 1, 0, 1], "sound_moves": counts})
        return diversity.sound_moves(study(results(draws=1)), sound.assign(line=0))

    assert diversity.repeatability(measure([3, 3, 9, 9])) == 1
    assert diversity.repeatability(measure([3, 9, 3, 9])) == 0


def test_distance_is_infinite_towards_rules_that_forbid_a_line():
    table = pd.DataFrame({"variant": list("aabb"), "other": list("bbaa"), "run": 0, "surprisal": 5})
    found = diversity.distances(table.assign(other_surprisal=[6, 8, 6, math.inf]))
    assert found["divergence"].tolist() == [2, math.inf]
    assert found["illegal_lines"].tolist() == [0, 0.5]


def test_lead_changes_and_comebacks():
    games = pd.DataFrame(
        {
            "values": [[0.1, 0.7, 0.5, 0.2, 0.45, 0.9], [0.9, 0.55, 0.3, 0.0], [0.5, 0.5], []],
            "white_score": [1, 0, 0.5, 1],
            "opening_plies": 1,
        }
    )
    expected = [[2, 0.2, 1], [0, 0.45, 0], [0, np.nan, np.nan], [np.nan] * 3]
    np.testing.assert_allclose(swings(games), expected)


def test_first_moves_are_ranked_for_the_side_that_plays_them(results, tmp_path):
    (path := tmp_path / "a.toml").write_text('extends = "builtin:gardner"\nfirst_move = "black"\n')
    variant = variants.load(path)
    tables = results(white=12, san="b3 x"), results(black=12, san="c3 x"), results(1, san="a3")
    games = pd.concat(tables, ignore_index=True).assign(start_fen=variant.start_fen)
    table = openings.first_moves(StudyData({"a": variant}, None, games), games)
    assert table[["move", "score"]].to_numpy().tolist() == [["c3", 1], ["b3", 0]]


def test_best_play_names_a_result_only_when_the_runs_agree(results, study):
    games = pd.concat(
        [
            results(**{result: 1}, variant=name, run=run, values=[value])
            for name, value, ends in (
                ("a", 0.2, ("black", "black")),
                ("b", 0.5, ("draws", "white")),
            )
            for run, result in enumerate(ends)
        ],
        ignore_index=True,
    )
    table = openings.best_play(study(games), games)
    assert table["result"].tolist() == ["Black wins", "mixed"]
    assert table["start_value"].tolist() == [0.2, 0.5]


@pytest.fixture(scope="module")
def material():
    noise = np.random.default_rng(0)
    differences = pd.DataFrame(noise.integers(-2, 3, (3000, 2)), columns=["pawn", "rook"])
    expected = (1 + np.tanh(0.15 * differences["pawn"] + 0.6 * differences["rook"])) / 2
    won = (noise.random(3000) < expected).astype(float)
    return pd.DataFrame(
        {"run": 0, "game": range(3000), "white_score": won, "plies": 1}
    ), differences


def rook_value(games, differences):
    (row,) = pooled_values({"a": piece_values(games, differences, ["pawn"])}).to_dict("records")
    return row["value_low"], row["value_high"]


def test_piece_values_recover_planted_weights(material):
    low, high = rook_value(*material)
    assert 2.5 < low < 4 < high < 6


def test_repeating_positions_does_not_shrink_the_errors(material):
    repeated = (table.loc[table.index.repeat(10)].reset_index(drop=True) for table in material)
    assert rook_value(*repeated) == pytest.approx(rook_value(*material), rel=1e-4)


def test_no_piece_values_in_a_unit_that_is_a_burden(material):
    games, differences = material
    assert piece_values(games, -differences, ["pawn"]).empty
