"""Whatever loads plays as it does in Fairy-Stockfish."""

import os
from pathlib import Path

import pyffish
import pytest

import variants
from variants import VariantError, ini
from variants.ini import catalogue
from variants.language import reader
from variants.language.guesses import LACKING_VARIANTS

SAMPLES = Path(__file__).with_name("samples.ini")
OUTSIDE = Path(os.environ.get("AZRUN_OUTSIDE", "outside"), "ini")
# Games for each variant. From 2 up, they are also longer and are compared more often.
GAMES = int(os.environ.get("AZRUN_INI_GAMES", "1"))
SHUFFLING = (0.0, 0.6, 0.0, 0.3)
OURS = sorted(set(pyffish.variants()) & set(variants.builtin_names()) - reader.FIRST_NAMES)
CHASE = "4k4/9/c8/9/9/9/9/9/9/1R1K5 w - - 0 1"
GUARDED = "4k4/9/c7r/9/9/9/9/9/9/1R1K5 w - - 0 1"
COUNTED = "b2b3 h8g8 b3b4 g8f8 b4b5 f8e8 a2a3 e8f8 a3a4 f8g8"


def play_games(referee, variant, name, games=GAMES):
    plies, every = (80, 25) if GAMES == 1 else (400, 5)
    for seed in range(games):
        referee.play(variant, name, seed, plies, every, SHUFFLING[seed % 4])


@pytest.mark.parametrize("name", ini.section_names(SAMPLES))
def test_samples_agree(referee, name):
    play_games(referee(SAMPLES.read_text()), ini.load(SAMPLES, name), name, games=GAMES + 2)


@pytest.mark.parametrize("name", ini.section_names(SAMPLES))
def test_the_rule_file_has_the_same_rules(name, tmp_path):
    (tmp_path / "copy.toml").write_text(ini.to_toml(SAMPLES, name))
    assert variants.load(tmp_path / "copy.toml").rules == ini.load(SAMPLES, name).rules


@pytest.mark.parametrize("name", catalogue.built_in().names)
def test_built_in_parents_agree(referee, name):
    play_games(referee(), ini.load_parent(name), name)


@pytest.mark.parametrize("name", [*OURS, "othello"])
def test_our_own_built_ins_agree(referee, name):
    play_games(referee(), variants.load(name), {"othello": "flipello"}.get(name, name))


def test_every_other_built_in_parent_is_refused_with_its_cause(tmp_path):
    others = {name for name in pyffish.variants() if not name.startswith("test-")}
    others -= set(catalogue.built_in().names)
    assert others == set(LACKING_VARIANTS)
    for parent in others:
        (tmp_path / "v.ini").write_text(f"[child:{parent}]")
        with pytest.raises(
            VariantError, match=f"line 1: .* {parent} is not supported, as it needs"
        ):
            ini.load(tmp_path / "v.ini")


@pytest.mark.parametrize(
    ("file", "least"),
    [("fsf-variants.ini", 132), ("pychess-variants.ini", 31), ("wildcat-shogi-variants.ini", 1)],
)
def test_published_files(referee, file, least, tmp_path):
    path = OUTSIDE / file
    if not path.exists():
        pytest.skip(f"set AZRUN_OUTSIDE to a folder with ini/{file}")
    judge, loaded = referee(path.read_text()), 0
    for name in ini.section_names(path):
        try:
            variant = ini.load(path, name)
        except VariantError as error:
            assert f"{file}, line " in str(error)
            continue
        loaded += 1
        play_games(judge, variant, name)
        if GAMES > 1:
            (tmp_path / "copy.toml").write_text(ini.to_toml(path, name))
            assert variants.load(tmp_path / "copy.toml").rules == variant.rules, name
    print(f"{file}: {loaded} load, {judge.positions} positions compared, {dict(judge.endings)}")
    assert loaded >= least


@pytest.mark.parametrize(
    ("name", "fen", "moves", "ending", "result"),
    [
        # The pawn may be dropped, and mates, and so loses.
        ("pocket-shogi", "k3/2S1/1G2/3K[P] w - - 0 1", "P@a3", "checkmate", "0-1"),
        (
            "no-perpetuals",
            "k4/5/1Q3/5/5/4K w - - 0 1",
            "b4a4 a6b6 a4b4 b6a6 " * 2,
            "perpetual-check",
            "0-1",
        ),
        (
            "no-perpetuals",
            "k4/5/1R3/5/5/4K w - - 0 1",
            "e1e2 a6a5 e2e1 a5a6 " * 2,
            "repetition",
            "1-0",
        ),
        ("odds", "k4/5/1R3/5/5/4K w - - 0 1", "e1e2 a6a5 e2e3 a5a6 e3d3 a6a5", "move-clock", "1-0"),
        # Black fills White's goal, which counts only once White has moved.
        ("crowded-goal", "P1p/3/P1p b - - 0 1", "c3b3 a1a2", "goal", "1-0"),
        ("quiet-race", None, "e1e2 a1a2 e2e3 a2a3", "goal", "1/2-1/2"),
    ],
)
def test_rare_endings_agree(referee, name, fen, moves, ending, result):
    moves = moves.split()
    board = referee(SAMPLES.read_text()).play(
        ini.load(SAMPLES, name), name, 0, plies=len(moves), opening=moves, fen=fen
    )
    assert (board.outcome().termination.value, board.outcome().result()) == (ending, result)


@pytest.mark.parametrize(
    ("name", "fen", "moves", "ending", "result"),
    [
        ("xiangqi", CHASE, "b1a1 a8b8 a1b1 b8a8 " * 2, "perpetual-chase", "0-1"),
        ("xiangqi", GUARDED, "b1a1 a8b8 a1b1 b8a8 " * 2, "repetition", "1/2-1/2"),
        ("janggi", "9/4k4/9/9/9/9/9/3P5/4K4/9 w - - 0 1", "e2e2", "facing-royals", "1-0"),
        ("janggi", None, "e2e2 e9e9", "two-passes", "0-1"),
        ("makruk", "7k/8/8/8/8/8/RR6/K7 w - - 0 1", COUNTED, "counting", "1/2-1/2"),
    ],
)
@pytest.mark.parametrize("load", [ini.load_parent, variants.load])
def test_endings_of_asian_games_agree(referee, load, name, fen, moves, ending, result):
    moves = moves.split()
    board = referee().play(load(name), name, 0, plies=len(moves), opening=moves, fen=fen)
    assert (board.outcome().termination.value, board.outcome().result()) == (ending, result)


@pytest.mark.parametrize(
    ("name", "fen", "move", "replies", "absent"),
    [
        ("early-promotion", "k4/5/1p3/5/P4/4K w - - 0 1", "a2a4", {"b4a3"}, set()),
        ("early-promotion", "k4/5/1p3/5/P4/4K w - - 0 1", "a2a4n", set(), {"b4a3"}),
        ("early-promotion", "k4/4p/5/3P1/5/4K b - - 0 1", "e5e3", {"d3e4", "d3d4q"}, {"d3e4q"}),
        ("one-rook-a-file", "k2R~1/5/5/5/5/4K[R] b - - 0 1", "a6a5", {"R@c3"}, {"R@d3"}),
        ("own-wings", "r1k1r/ppppp/5/5/PPPPP/R1K1R w KQkq - 0 1", "c1e1", {"c6a6"}, {"c6e6"}),
        ("own-wings", "r1k1r/ppppp/5/5/PPPPP/R1K1R b KQkq - 0 1", "c6a6", {"c1e1"}, {"c1a1"}),
        ("facing-kings", "2k2/5/5/2N2/5/2K2 b - - 0 1", "c6c5", {"c1b1"}, {"c3a2", "c3e2"}),
    ],
)
def test_rare_moves_agree(referee, name, fen, move, replies, absent):
    variant = ini.load(SAMPLES, name)
    board = referee(SAMPLES.read_text()).play(variant, name, 0, plies=1, opening=[move], fen=fen)
    assert {move.uci() for move in board.legal_moves} & (replies | absent) == replies


@pytest.mark.parametrize(
    "change", ["doubleStep = false", "nMoveRule = 2", "nMoveRuleTypes = -", "checkmateValue = win"]
)
def test_the_referee_notices_other_rules(referee, change, tmp_path):
    (tmp_path / "v.ini").write_text(f"{SAMPLES.read_text()}\n[changed:small]\n{change}")
    with pytest.raises(AssertionError):
        play_games(
            referee(SAMPLES.read_text()), ini.load(tmp_path / "v.ini", "changed"), "small", 30
        )
