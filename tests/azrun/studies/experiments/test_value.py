"""`azrun value`."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import azrun
from analysis.report.experiments import valuation
from azrun.cli.main import main
from azrun.errors import StudyError
from azrun.events import ignore
from azrun.studies.experiments.valuing import Valuing
from variants import VariantError, load
from variants.loader import load_text


def dealer_of(variant, *pieces, armies=False):
    return Valuing(variant, pieces, armies, ignore).dealer("", None)


def surplus(board):
    found = Counter()
    for piece in board.piece_map().values():
        found[piece.name] += 1 if piece.white else -1
    return found


@pytest.mark.parametrize(
    ("name", "pieces"), [("classical", ["rook", "hawk=BN"]), ("horde", []), ("minishogi", ["gold"])]
)
def test_a_deal_has_the_material_that_the_model_is_told(name, pieces):
    dealer = dealer_of(load(name), *pieces, armies=True)
    usual, deals = surplus(dealer.variant.board()), [dealer(("key",), it) for it in range(120)]
    for deal in deals:
        board = dealer.variant.board(deal.fen)
        assert deal.case[:2] == [1, 1 if board.turn else -1]
        assert deal.case[2:] == [surplus(board)[it] - usual[it] for it in dealer.kinds]
    for first, second in zip(deals[::2], deals[1::2], strict=True):
        assert first.fen.replace(" w ", " b ") == second.fen
    assert len({it.fen.split("/")[0] for it in deals}) > 20
    for piece in dealer.asked:
        assert {-1, 1} <= {it.case[2 + dealer.kinds.index(piece)] for it in deals}


def test_starts_are_evened_out_by_the_latest_values():
    design = Valuing(load("classical"), ["queen"], False, ignore)
    played = design.next_round(None, pd.DataFrame(), 0, False)

    def leads(worth):
        dealer = design.dealer("", played.model_copy(update={"worth": worth}))
        return np.array([dealer((), it).case for it in range(0, 100, 2)]) @ played.worth

    weak_queen = [*played.worth[:-1], 0]
    assert abs(leads(played.worth)).mean() < 1 < 2 < abs(leads(weak_queen)).mean()


def test_armies_of_different_sizes_are_shuffled_too():
    variant = load_text('extends = "gardner"\nstart = "r1bqk/ppppp/5/PPPPP/RNBQK"', "odds")
    assert dealer_of(variant, armies=True).variant.rules.shuffle == "independent"


def test_without_pawns_the_least_mobile_piece_is_the_unit():
    variant = load_text('extends = "gardner"\nstart = "kn3/brq2/5/2QRB/3NK"', "no-pawns")
    dealer = dealer_of(variant)
    assert dealer.kinds[0] == "knight" and dealer.asked == ["bishop", "rook", "queen"]


@pytest.mark.parametrize(
    ("variant", "piece", "message"),
    [
        ("classical", "knigt", 'Did you mean "knight"'),
        ("classical", "archbishop", "--piece archbishop=BN"),
        ("classical", "king", "royal"),
        ("classical", "rook=RN", "another name"),
        ("classical", "hawk=", "moves must follow"),
        ("classical", "hawk=BX", "--piece hawk=BX: pieces.hawk.moves"),
        ("classical", "hawk=WiN", "first move"),
        ("classical", "../x=N", "a name is"),
        ("extinction", "queen", "cannot be valued"),
        ("connect-four", "disc", "no piece that a side could give"),
    ],
)
def test_a_bad_piece_is_refused_before_any_work(tmp_path, variant, piece, message):
    with pytest.raises((StudyError, VariantError), match=message):
        azrun.value(variant, pieces=piece, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def simulated(worth):
    random = np.random.default_rng(0)
    cases = np.column_stack([np.ones(4000, int), random.integers(-1, 2, (4000, 3))])
    scores = random.binomial(2, expit(cases @ worth)) / 2
    games = {"case": cases.tolist(), "white_score": scores, "run": np.arange(4000) % 4}
    return pd.DataFrame(games)


def test_an_army_is_told_apart_from_the_first_move():
    brief = valuation.brief(
        simulated([-0.5, 0.25, 0.5, 1.5]), ["wazir", "hawk"], ["hawk"], True, True
    )
    values = brief.files["values"].set_index("piece")["pawns"]
    assert values.to_dict() == pytest.approx(
        {"White's army": -1, "first move": 0.5, "hawk": 3}, abs=0.3
    )
    assert brief.answer[0].startswith("Black's army is stronger, by 1.")
    assert "The unit is the wazir" in brief.answer[-1]


def test_where_pawns_are_a_burden_no_value_is_claimed():
    brief = valuation.brief(simulated([0, 0, -0.5, -1]), ["pawn", "rook"], ["rook"], False, True)
    assert "one more pawn is a burden" in brief.answer[0]
    assert brief.files["values"]["pawns"].isna().all()
    assert [it[0] for it in brief.as_text()] == ["Advantage", "pawn", "rook"]


def test_the_command_plays_and_reports(tmp_path, capsys):
    words = ["value", "gardner", "--piece", "queen,Twin=N", "--from", "generalist"]
    with pytest.raises(SystemExit) as stop:
        main([*words, "--out", str(tmp_path), "--workers", "1"])
    assert stop.value.code == 0
    values = pd.read_csv(tmp_path / "report" / "values.csv")
    assert values.columns.tolist() == ["piece", "pawns", "pawns_low", "pawns_high"]
    assert values["piece"].tolist() == ["queen", "Twin"]
    assert "A side with one pawn more scores" in capsys.readouterr().out
    assert "gardner: 240 games" in (tmp_path / "report" / "index.html").read_text()
    assert [(it.stage, it.games) for it in azrun.status(tmp_path).runs] == [("done", 120)] * 2


def test_deals_reach_a_worker_when_the_rules_differ_by_side():
    text = 'extends = "gardner"\npieces.pawn.promotes_to = { white = ["queen"], black = ["rook"] }'
    dealer = dealer_of(load_text(text, "uneven.toml"), armies=True)
    assert pickle.loads(pickle.dumps(dealer))((0,), 3) == dealer((0,), 3)
