from unittest import mock

import numpy as np
import pandas as pd
import pytest

import variants
from analysis import StudyData, answer, summarise, verdicts
from analysis.findings import Findings
from analysis.measures import new_rule, piece_values, replay
from analysis.measures.endings import endings
from analysis.report import values, viewer

STALEMATE = "k7/8/1K6/8/8/8/8/4B3 w - - 0 1"


def load(name):
    return variants.load(f"builtin:{name}")


def boards(variant, game):
    board = variant.board(game.start_fen)
    for move in game.moves.split():
        yield board
        board.push_uci(move)


@pytest.mark.parametrize("name", ["classical", "minishogi", "atomic", "crazyhouse", "connect-four"])
def test_branching_and_material_are_those_of_a_board(name, random_games):
    variant = load(name)
    games = random_games(variant, 4, max_plies=120)
    played, types = replay.replay(variant, games), variant.forms.types
    branching, material = [], []
    for game in games.itertuples():
        branching.append(np.mean([len(board.legal_moves) for board in boards(variant, game)]))
        for board in boards(variant, game):
            if board.ply >= min(20, game.plies // 4):
                men = [(piece.name, piece.white) for piece in board.piece_map().values()]
                material.append(
                    [
                        [men.count((it, white)) + board.hand(white).get(it, 0) for it in types]
                        for white in (True, False)
                    ]
                )
    assert played.branching.tolist() == pytest.approx(branching)
    assert played.material.repeat(played.plies, axis=0).tolist() == material


def test_one_text_may_be_castling_and_then_a_plain_move():
    moves = "e1g1 a8b8 g1h2 b8a8 f1e1 a8b8 e1g1"
    games = pd.DataFrame({"start_fen": "k7/8/8/8/8/8/8/4K2R w K - 0 1", "moves": [moves] * 2})
    variant = load("classical")
    for codes in replay.replay(variant, games).codes:
        assert " ".join(variant.notation.move(it).uci() for it in codes.tolist()) == moves


def uses(variant, games):
    games = games.assign(weight=1.0)
    return new_rule.uses(variant, load("classical"), games, replay.replay(variant, games).codes)


def use(name, moves, fen=None):
    variant = load(name)
    game = {"start_fen": fen or variant.start_fen, "moves": moves, "termination": ""}
    found = uses(variant, pd.DataFrame([game]))
    return new_rule.Use(*found.games.iloc[0]), found.kinds


@pytest.mark.parametrize(
    ("name", "moves", "plies", "kinds"),
    [
        ("torpedo", "e2e3 a7a6 e3e5 d7d5 e5d6 a6a4", [2, 5], {"pawn move": 2}),
        ("torpedo", "a2a3 d7d5 e2e3 h7h6 e3e5 d5e4", [4, 5], {"pawn move": 1, "en passant": 1}),
        ("self-capture", "d1d2 e7e5 d2d7", [0], {"capture of own pawn": 1}),
        ("crazyhouse", "e2e4 d7d5 e4d5 d8d5 P@e4 d5e4", [4], {"drop": 1}),
        ("atomic", "e2e4 d7d5 e4d5 a7a6", [2], {"capture of pawn": 1}),
        ("three-check", "e2e4 f7f5 d1h5 g7g6", [], {}),
    ],
)
def test_new_moves_are_derived_from_the_baseline(name, moves, plies, kinds):
    found, named = use(name, moves)
    assert (found.new_plies, named, found.barred) == (plies, kinds, False)
    assert found.compared == len(moves.split())


def test_new_endings():
    stalemate, _ = use("stalemate-win", "e1g3", STALEMATE)
    assert (stalemate.new_ending, stalemate.played_on) == (True, True)
    mate, _ = use("stalemate-win", "f2f3 e7e5 g2g4 d8h4")
    assert (mate.new_ending, mate.played_on) == (False, False)
    shuffling = "a2a3 h7h6 b2b4 g7g5 " + "b4c4 g5f5 c4b4 f5g5 " * 2
    assert not use("pawn-sideways", shuffling)[0].new_ending


def test_the_same_rules_show_no_new_rule(random_games):
    games = random_games(load("classical"), 4, max_plies=300)
    found = uses(load("classical"), games).games.to_numpy().tolist()
    assert found == [[plies, [], False, False, False] for plies in games["plies"]]


def test_other_boards_and_pieces_are_not_compared():
    classical = load("classical")
    names = ["gardner", "amazon", "torpedo"]
    assert [new_rule.comparable(load(name), classical) for name in names] == [False, False, True]


def beside_chess(name, games):
    rule_sets = {it: load(it) for it in ("classical", name)}
    chess = games.iloc[:1].assign(
        start_fen=rule_sets["classical"].start_fen, moves="e2e4", termination=""
    )
    games = pd.concat([chess.assign(variant="classical"), games.assign(variant=name)])
    return Findings.of(StudyData(rule_sets, "classical", games))


def test_a_barred_move_is_counted_in_every_game(results):
    games = results(draws=3600, start_fen=load("no-castling").start_fen, plies=100)
    moves = np.where(games.index < 3467, "e2e4 e7e5 g1f3 a7a6 f1c4 a6a5 h1g1", "e2e4")
    findings = beside_chess("no-castling", games.assign(moves=moves))
    assert findings.use_shares["games_with_barred_move"].mean("no-castling") == 3467 / 3600
    assert findings.use_shares["games_with_new_move"].mean("no-castling") == 0


def test_a_new_ending_has_one_figure_though_games_were_stopped(results):
    mate = {"start_fen": load("classical").start_fen, "moves": "f2f3 e7e5 g2g4 d8h4"}
    stalemate = {"start_fen": STALEMATE, "moves": "e1g3", "san": "Bg3", "termination": "stalemate"}
    games = pd.concat(
        [
            results(white=3, **stalemate),
            results(white=2, **stalemate, weight=4, forecast=1.0),
            results(black=5, **mate, termination="checkmate", weight=4, forecast=0.0),
            results(white=29, **mate, termination="stopped", weight=0, forecast=1.0),
            results(draws=9, start_fen=mate["start_fen"], moves="e2e4"),
        ]
    )
    findings = beside_chess("stalemate-win", games)
    table = endings(findings.data, findings.games, findings.outcomes.counts)
    (share,) = table.loc[table["termination"] == "stalemate", "share"]
    assert findings.use_shares["new_endings"].mean("stalemate-win") == pytest.approx(share)
    assert findings.use_shares["played_on"].mean("stalemate-win") == pytest.approx(11 / 40)
    _, part = viewer.viewer_data(findings, dict.fromkeys(findings.names, ""))
    assert (part["games"][0]["label"], part["games"][0]["ply"]) == ("Ended by the new rule", 1)


def test_each_game_is_replayed_once_whatever_is_asked(random_games, monkeypatch):
    variant, seen, real = load("gardner"), [], replay.replay
    monkeypatch.setattr(replay, "replay", lambda *it: seen.append(len(it[1])) or real(*it))
    data = StudyData({"gardner": variant}, None, random_games(variant, 5))
    for ask in (summarise, verdicts, answer):
        ask(data)
        assert Findings.of(data).piece_values.empty
    assert seen == [5]


def weighed(variant, worth, seed=0, count=6000):
    """Piece values from made-up stretches, in which White's and Black's pieces have that worth."""
    noise, types = np.random.default_rng(seed), variant.forms.types
    material, lead = np.ones((count, 2, len(types)), np.uint8), np.zeros(count)
    for piece, (white, black) in worth.items():
        material[:, :, types.index(piece)] = counts = noise.integers(0, 3, (count, 2))
        lead += 0.15 * (counts - 1) @ [white, -black]
    won = noise.random(count) < (1 + np.tanh(lead)) / 2
    games = pd.DataFrame({"run": np.arange(count) % 3, "white_score": 1.0 * won, "weight": 1.0})
    played = replay.Replay(
        [], pd.Series(), pd.Series(), np.arange(count), np.ones(count, int), material
    )
    return piece_values.weigh(variant, games, played)


def test_a_piece_that_differs_by_side_has_a_value_for_each(tmp_path):
    (path := tmp_path / "a.toml").write_text(
        'extends = "builtin:classical"\npieces.queen.moves = { white = "BN", black = "Q" }\n'
    )
    fit = weighed(variants.load(path), {"pawn": (1, 1), "queen": (3, 7)})
    table = piece_values.pooled_values({"a": fit}).set_index("piece")
    assert table["value"].to_dict() == pytest.approx({"white queen": 3, "black queen": 7}, rel=0.2)


def test_material_counts_by_its_games_weight():
    games = pd.DataFrame({"run": 0, "white_score": [1.0, 0.0, np.nan], "weight": [1.0, 5.0, 1.0]})
    material = np.ones((3, 2, 6), np.uint8)
    played = replay.Replay(
        [], pd.Series(), pd.Series(), np.arange(3), np.array([7, 3, 9]), material
    )
    with mock.patch.object(piece_values, "piece_values") as fit:
        piece_values.weigh(load("classical"), games, played)
    assert fit.call_args.args[0]["plies"].tolist() == [7, 15]


def test_only_real_differences_in_piece_values_are_told():
    fits = {
        name: weighed(load("classical"), {"pawn": (1, 1), "rook": (rook, rook)}, seed)
        for seed, (name, rook) in enumerate({"a": 5, "same": 5, "weak": 2}.items())
    }
    table = piece_values.pooled_values(fits, "a")
    assert table["differs"].tolist() == [False, False, True]
    assert "What really differs: in weak, the rook is worth less" in values.in_words(table, "a")
