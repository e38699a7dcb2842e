import pytest

from analysis import AnalysisError, summarise
from tests.analysis.pgn.test_pgn import game

GAMES = "".join(
    game(f"1. e4 {result}", WhiteElo=white, BlackElo=black, TimeControl=clock)
    for white, black, clock, result in [
        (2300, 2100, "900+10", "1/2-1/2"),
        (1000, 1200, "60+0", "1-0"),
        (1500, 1700, "120+2", "0-1"),
        (1500, "?", "600", "1-0"),
        (1600, 1700, "1/259200", "1-0"),
        (1600, 1700, "40/5400+30:1800+30", "1-0"),
    ]
)


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ({"min_rating": 1600}, [1, 3, 5, 6]),
        ({"min_rating": 1200, "max_rating": 1600}, [3]),
        ({"time_controls": ["Blitz", "bullet"]}, [2, 3]),
        ({"time_controls": "600+0"}, [4]),
        ({"time_controls": ["rapid"], "min_rating": 0}, [1]),
        ({"time_controls": ["correspondence"]}, [5]),
        ({"time_controls": ["classical"]}, [6]),
    ],
)
def test_filters(read, options, numbers):
    data = read(GAMES, **options)
    assert data.games["title"].tolist() == list(map(str, numbers))
    assert data.notes[0].startswith(f"{6 - len(numbers)} games left out")


def test_each_band_of_ratings_is_a_group(read):
    data = read(GAMES, split_by_rating=[2000, 1600], baseline="Standard (rated under 1600)")
    assert summarise(data)[["variant", "games", "draws"]].to_numpy().tolist() == [
        ["classical (rated under 1600)", 1, 0],
        ["classical (rated 1600 to 1999)", 3, 0],
        ["classical (rated 2000 and up)", 1, 1],
    ]
    assert data.baseline == data.names[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time_controls": ["fast"]}, "no time control"),
        ({"min_rating": 2000, "max_rating": 1000}, "No rating"),
        ({"min_rating": 3000}, "6 games left out"),
        ({"split_by_rating": [1500], "baseline": "classical"}, "one group"),
    ],
)
def test_impossible_choices(read, options, message):
    with pytest.raises(AnalysisError, match=message):
        read(GAMES, **options)


def test_a_sample_is_drawn_from_the_whole_file_and_spares_rare_groups(read, monkeypatch):
    monkeypatch.setattr("analysis.pgn.sampling.ROWS_AT_ONCE", 50)
    rare = game("1. e4 1-0", Variant="atomic")
    data = read("1. e4 1-0\n" * 1500 + rare + "1. e4 0-1\n" * 1500, sample=200)
    assert data.games["variant"].value_counts().to_dict() == {"classical": 200, "atomic": 1}
    assert data.games["white_score"].mean() == pytest.approx(0.5, abs=0.1)
    assert data.games["line"].is_monotonic_increasing
    assert data.notes[0] == "classical: 200 of 3,000 games, drawn at random."
