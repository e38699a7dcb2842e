from pathlib import Path

import pytest

import variants
from analysis import AnalysisError, read_pgn, summarise, verdicts
from analysis.report.files import write_games

OUTSIDE = Path(__file__).parents[4] / "shared" / "outside" / "pgn"
CLEAN = """[Event "Café"]
[Result "1/2-1/2"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O f6 1/2-1/2

[Event "Second"]
[Variant "torpedo"]
[Result "1-0"]

1. e3 a6 2. e5 1-0
"""


def game(moves, **tags):
    return "".join(f'[{tag} "{text}"]\n' for tag, text in tags.items()) + f"\n{moves}\n\n"


def test_other_programs_variant_tags(read):
    fen = "nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq - 0 1"
    data = read(
        game("1. Kd2 1-0", Variant="From Position", FEN="4k3/8/8/8/8/8/7Q/4K3 w - - 0 1")
        + game("1. Nb3 Ne6 2. Ne3 O-O 1-0", Variant="fischerandom", FEN=fen)
        + game("1. Nb3 0-1", Variant="chess 960", FEN=fen)
        + game("1. e4 e5 1-0", Variant="Torpedoes")
    )
    assert data.games["variant"].tolist() == ["classical", "chess960", "chess960"]
    assert data.games["start_fen"][0].startswith("4k3/8")
    (reason,) = data.skipped["reason"]
    assert '"Torpedoes" is unknown. Did you mean "torpedo"' in reason


def test_a_variant_starts_from_its_own_position(read):
    games = read(game("1. Kh2g3 Ka2b3", Variant="Racing Kings")).games
    assert games[["variant", "plies", "moves"]].to_numpy().tolist() == [
        ["racing-kings", 2, "h2g3 a2b3"]
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (game("1. e4 e5 2. Ke3 1-0", Event="Bad"), "Ply 3 cannot be played"),
        (game("1-0", Event="Bad"), "no moves"),
        (game("", Event="Bad"), "no moves"),
        (game("1. e4 1-0", Event="Bad", Result="0-1"), "The tag says 0-1"),
        (game("1. e4", Event="Bad", Result="won"), "is not 1-0"),
        (game("1. e4 1-0", Event="Bad", FEN="8/8 w"), "FEN"),
        (game("1. f3 e5 2. g4 Qh4# 1-0", Event="Bad"), "0-1 by checkmate"),
        (game("1. e4 {open 1-0", Event="Bad"), "never closed"),
        ('[Event "Bad"]\n[Variant torpedo]\n\n1. e4 1-0\n\n', "not a tag"),
    ],
)
def test_unreadable_games_are_skipped_counted_and_named(read, text, reason):
    data = read(text + CLEAN)
    assert data.games["plies"].tolist() == [10, 3]
    (row,) = data.skipped.to_dict("records")
    assert (row["line"], row["game"]) == (1, "1: Bad")
    assert reason in row["reason"]


def test_results_go_by_colour_not_by_player(read):
    data = read(game("1. e4 e5 1-0", White="Engine", Black="Engine") * 4)
    assert "White leads 4-0" in verdicts(data)["classical"]
    assert "3 games with the moves of an earlier one" in data.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("1/2", "½").encode("latin-1"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", " "),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(' "', " “").replace('"]', "”]"),
        CLEAN.replace("Variant", "VARIANT").replace("torpedo", "Torpedo"),
        CLEAN.replace("O-O", "0-0").replace("-", "–"),
        CLEAN.replace("1/2", "0.5"),
        CLEAN.replace(". ", "."),
        CLEAN.replace("N", "♘").replace("Bb5", "♗b5").replace("x", "×"),
        "Games of 2. May, saved by me\n1. My favourites\n\n" + CLEAN,
        CLEAN.replace(
            " e5 2.", " {a (b\n[%clk 1] ; 1-0} 1... e5!? $1 (1... c5 (1... d5) {)}) += ; c\n2."
        ),
        CLEAN.replace("f6 1/2-1/2", "f6"),
    ],
    ids=lambda text: "",
)
def test_files_as_people_save_them(read, text):
    data = read(text)
    assert data.skipped is None
    assert data.games.drop(columns="line").equals(read(CLEAN).games.drop(columns="line"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No games were found"),
        (b"\x89PNG\0\0\0\0 and so on", "not plain text"),
        (game("1. e5 1-0", Event="?"), "line 1: Ply 1"),
    ],
    ids=["empty", "binary", "illegal"],
)
def test_files_without_games_are_refused(read, text, message):
    with pytest.raises(AnalysisError, match=message):
        read(text)


def test_the_baseline(read):
    assert read(CLEAN).baseline == "classical"
    assert read(CLEAN, baseline="none").baseline is None
    assert read(CLEAN, baseline="Torpedo").baseline == "torpedo"
    with pytest.raises(AnalysisError, match='Did you mean "classical"'):
        read(CLEAN, baseline="clasical")


@pytest.mark.parametrize(
    "name",
    [
        *("capablanca", "minishogi", "connect-four", "chess960"),
        *("duck", "marseillais", "seirawan", "go", "janggi"),
    ],
)
def test_our_own_games_read_back(name, random_games, tmp_path):
    variant = variants.load(f"builtin:{name}")
    games = random_games(variant, 5)
    write_games(variant, games, tmp_path / "games.pgn")
    kept = ["variant", "start_fen", "moves", "san", "white_score"]
    assert read_pgn(tmp_path / "games.pgn").games[kept].equals(games[kept])


@pytest.mark.skipif(not OUTSIDE.is_dir(), reason="needs other programs' files")
def test_other_programs_files():
    data = read_pgn(sorted(OUTSIDE.glob("*.pgn")))
    games = summarise(data).set_index("variant")["games"].to_dict()
    assert games == {
        "no-castling": 2,
        "self-capture": 15,
        "chess960": 4,
        "antichess": 2,
        "crazyhouse": 1,
        "seirawan960": 1,
    }
    assert data.skipped is None


def test_walls_as_fairy_stockfish_writes_them_even_after_the_last_move(read):
    text = game("1. e4,a6 f5,a3 2. Qh5,a4 a6,b4 3. Qxe8,a3# 1-0", Variant="Duck")
    (row,) = read(text).games.to_dict("records")
    assert row["san"] == "e4 @a6 f5 @a3 Qh5 @a4 a6 @b4 Qxe8"
    assert (row["plies"], row["termination"]) == (9, "extinction")


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 d5 2. exd5 Nf6 1 - 0",
        "e4 d5 exd5 Nf6 1-0",
        "1 e4 d5 2 exd5 Nf6 1-0",
        "{A remark} 1. e4 d5 2. exd5 Nf6 1.0-0.0",
        "1. e2e4 d7d5 2. e4d5 g8f6 1-0",
        "1. e4 d5 2. exd5 nf6 1-0",
        "1. E4 D5 2. EXD5 NF6 1-0",
        'From my club: [Event "a \\"b\\"] c"] 1. e4 d5 2. exd5 Nf6 1-0',
    ],
)
def test_other_ways_to_write_a_game(read, text):
    data = read(text)
    assert data.skipped is None
    assert data.games[["san", "white_score"]].to_numpy().tolist() == [["e4 d5 exd5 Nf6", 1]]


def test_castling_with_zeros_on_the_first_move_is_no_result(read):
    games = read(game("1.0-0\nKd7 0-1", FEN="4k3/8/8/8/8/8/8/4K2R w K - 0 1")).games
    assert games[["san", "white_score"]].to_numpy().tolist() == [["O-O Kd7", 0]]


def test_a_whole_file_on_one_line(read, monkeypatch):
    monkeypatch.setattr("analysis.pgn.sampling.ROWS_AT_ONCE", 100)
    games = read('[Event "?"] 1. e4 1-0 ' * 1100 + '[Result "0-1"] 1. d4 ' * 2).games
    assert games["game"].tolist() == list(range(1, 1103))
    assert games["white_score"].sum() == 1100


def test_a_repeated_tag_does_not_cut_a_game_off_from_its_variant(read):
    header = '[Event "?"]\n[Variant "atomic"]\n[Annotator "a"]\n[Annotator "b"]\n'
    data = read(f'{header}\n1. e4 1-0\n\n{header}[Variant "horde"]\n\n1. e4 1-0\n')
    assert data.games["variant"].tolist() == ["atomic"]
    assert data.skipped["reason"].tolist() == ["Line 12 gives a second, different variant tag."]


def test_pieces_in_another_language_are_named_as_the_cause(read):
    with pytest.raises(AnalysisError, match='"Sf3" names no piece of these rules'):
        read("1. e4 e5 2. Sf3 1-0")
