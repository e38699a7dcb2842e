"""Games as servers and match runners write them."""

import os
import random

import pyffish
import pytest

import variants
from analysis import AnalysisError
from analysis.pgn.library import Library, Unreadable
from azrun.uci.turns import spell_turns
from tests.analysis.pgn.test_pgn import game

GAMES = int(os.environ.get("AZRUN_PGN_GAMES", "1"))  # of each variant
PLIES = 60 if GAMES == 1 else 150  # pyffish is slow to spell a long game
SHUFFLED = "bqnrkrnb/pppppppp/8/8/8/8/PPPPPPPP/BQNRKRNB w {} - 0 1"
BISHOPS = "4k4/9/9/4p4/9/9/9/1B7/4K4[] w - - 0 1"
# Its SAN tells two queens apart by the arrow, and names pieces that turn back in ways of its own.
ONLY_IN_UCI = {"amazons", "kyotoshogi", "micro"}
SHARED = sorted(set(variants.ini.catalogue.built_in().names) - {"normal", "mini"})


def only(data):
    assert data.skipped is None, data.skipped["reason"][0]
    (row,) = data.games.to_dict("records")
    return row


@pytest.mark.parametrize("name", SHARED)
def test_games_in_the_notations_of_pyffish_read_back(read, name):
    variant, text, played = Library([]).find(name), "", []
    fen, chess960 = pyffish.start_fen(name), variant.rules.castling_notation == "king-to-rook"
    notations = [pyffish.NOTATION_SAN, pyffish.NOTATION_LAN]
    if variant.notation.readings.has_flips:
        notations += [pyffish.NOTATION_SHOGI_HODGES, pyffish.NOTATION_SHOGI_HODGES_NUMBER]
    if name in ONLY_IN_UCI:
        notations = []
    for seed in range(GAMES):
        board, chance, ours = variant.board(fen), random.Random(seed), []
        while board.ply < PLIES and not board.outcome():
            ours.append(board.san_and_push(chance.choice(board.legal_moves)))
        while board.is_mid_turn() and not board.outcome():
            ours.append(board.san_and_push(chance.choice(board.legal_moves)))
        uci = [move.uci() for move in board.move_stack]
        turns = spell_turns(variant.board(fen), board.move_stack)
        theirs = [pyffish.get_san_moves(name, fen, turns, chess960, it) for it in notations]
        for moves in (turns, ours, *theirs):
            text += game(" ".join([*moves, "*"]), Variant=name.title(), FEN=fen)
            played.append([" ".join(uci), " ".join(ours)])
    data = read(text)
    assert data.skipped is None, data.skipped["reason"].tolist()
    assert data.games[["moves", "san"]].to_numpy().tolist() == played


@pytest.mark.parametrize(
    ("moves", "meant"),
    [
        ("b2g7+ e9d9", "b2g7+ e9d9"),
        ("b2g7 Kd9", "b2g7 e9d9"),
        ("Bh8+ Kd9", "b2h8+ e9d9"),  # no check, so a promotion
        ("Bg7+ Kd9", "b2g7 e9d9"),  # a check
        ("Bg7+ Kd9 Bh8+ Kc9", None),  # no check, and the horse cannot promote again
        ("Bg7+ Kd9 +Bg6", "b2g7+ e9d9 g7g6"),
        ("Bh8=H Kd9 Hh7", "b2h8+ e9d9 h8h7"),
        ("B-22+ K-61 +B-23", "b2h8+ e9d9 h8h7"),
        ("B-2b= K-6a", "b2h8 e9d9"),
    ],
)
def test_a_promotion_is_never_dropped_or_made_up(read, moves, meant):
    text = game(f"1. {moves} *", Variant="Shogi", FEN=BISHOPS)
    if meant is None:
        with pytest.raises(AnalysisError, match="Ply 3"):
            read(text)
    else:
        assert only(read(text))["moves"] == meant


def test_a_board_reads_promotions_alike():
    board = variants.load("shogi").board(BISHOPS)
    read = [board.parse_san(it).uci() for it in ("b2h8+", "Bh8+", "Bh8", "Bg7+")]
    assert read == ["b2h8+", "b2h8+", "b2h8", "b2g7"]


def test_a_small_b_that_could_be_a_bishop_is_refused(read):
    with pytest.raises(AnalysisError, match='"bxc4" could be Bxc4 or bxc4'):
        read("1. e3 c5 2. b3 c4 3. nf3 nf6 4. bxc4 1-0")


@pytest.mark.parametrize(
    ("tag", "comment", "cause"),
    [
        ("Lifetime won by resignation", "", "resigned or adjudicated"),
        ("time won by resignation", "", "resigned or adjudicated"),
        ("Resigner won on time", "", "time"),
        ("Time forfeit", "", "time"),
        ("someone won - game abandoned", "", "abandoned"),
        ("Rules infraction", "", "rules infraction"),
        ("", "{Black forfeits on time}", "time"),
        ("", "{Black forfeits\non time}", "time"),
        ("", "{+0.2/9 0.1s, Black loses on time} {[%clk 0:00:00]}", "time"),
        ("", "{Black forfeits by disconnection}", "abandoned"),
        ("", "{Black resigns, and not before time}", "resigned or adjudicated"),
        ("Normal", "{He once lost on time here} Nf6", "resigned or adjudicated"),
        ("", "(2. d4 {Black lost on time in another game})", "resigned or adjudicated"),
    ],
)
def test_the_cause_of_the_end(read, tag, comment, cause):
    text = game(f"1. e4 e6 2. d3 {comment} 1-0", Event="?", Termination=tag)
    assert only(read(text))["termination"] == cause


@pytest.mark.parametrize(
    ("rest", "whole"), [("b 0 1", "b - - 0 1"), ("b - 7", "b - - 0 7"), ("b - 3 9", "b - - 3 9")]
)
def test_fens_with_fields_left_out(read, rest, whole):
    row = only(read(game("Gd4 *", Variant="minishogi", FEN=f"rbsgk/4p/5/P4/KGSBR[-] {rest}")))
    assert row["start_fen"] == f"rbsgk/4p/5/P4/KGSBR[] {whole}"


@pytest.mark.parametrize(
    ("tag", "rights", "name"),
    [
        ("", "KQkq", "chess960"),
        ("Chess", "FDfd", "chess960"),
        ("wild/fr", "KQkq", "chess960"),
        ("Crazyhouse", "FDfd", "crazyhouse960"),
        ("Atomic960", "KQkq", "atomic960"),
    ],
)
def test_a_shuffled_start_is_known_by_its_rights(read, tag, rights, name):
    row = only(read(game("1. Nf3 Nf6 2. O-O *", Variant=tag, FEN=SHUFFLED.format(rights))))
    assert (row["variant"], row["moves"]) == (name, "g1f3 g8f6 e1f1")


def test_a_stale_right_is_dropped(read):
    fen = "rnbqkbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w {} - 0 1"
    row = only(read(game("1. d4 *", FEN=fen.format("KQkq"))))
    assert (row["variant"], row["start_fen"]) == ("classical", fen.format("KQq"))


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        *[("Gothic Chess", "gothic"), ("5-check", "5check"), ("ZH", "crazyhouse")],
        *[
            ("Fischer Random Chess", "chess960"),
            ("Los Alamos", "los-alamos"),
            ("Loser's", "losers"),
        ],
    ],
)
def test_usual_names(tag, name):
    assert Library([]).find(tag).name == name


def test_a_known_variant_that_we_cannot_play_is_not_called_unknown():
    with pytest.raises(Unreadable, match="cannot be played"):
        Library([]).find("Bughouse")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[(f"1. d4 d5 2. c4 {it} 3. cxd5 *", "Ply 4.*a null move") for it in ("Z0", "--", "0000")],
        (game("1. e2-e4 .. j13-j11", Variant="Teams", StartFen4="4PC"), "chess.com's PGN4"),
    ],
)
def test_what_cannot_be_read_is_called_by_its_name(read, text, reason):
    with pytest.raises(AnalysisError, match=reason):
        read(text)


def test_players_and_dates_are_kept(read):
    tags = {"White": "a\xa0b", "UTCDate": "2025.03.01", "WhiteElo": "1947?", "BlackElo": "?"}
    row = only(read(game("1. e4 1-0", **tags, TimeControl="60+0")))
    kept = [row[it] for it in ("white", "black", "date", "white_rating", "time_control", "file")]
    assert kept == ["a\xa0b", "?", "2025.03.01", 1947, "60+0", "my gämes.pgn"]
