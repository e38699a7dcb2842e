"""Dead material beyond the usual list."""

import itertools

import chess.variant
import pytest

import variants


def is_dead(variant, placement):
    outcome = variant.board(f"{placement} w - - 0 1").outcome()
    return outcome is not None and outcome.termination == "insufficient-material"


@pytest.mark.parametrize(
    ("name", "placement", "dead"),
    [
        *[("atomic", f"7k/8/8/8/8/8/1{it}6/4K3", it in "RBNrbn") for it in "RNPrnp"],
        ("atomic", "6k1/8/8/8/8/8/1B6/4K3", True),
        ("atomic", "6k1/8/8/8/8/8/1Q6/4K3", False),
        ("atomic", "5bk1/8/8/8/8/8/1B6/4K3", False),
        ("antichess", "5b2/8/8/8/8/8/8/5B2", True),
        ("antichess", "1b3b2/8/8/8/8/8/8/1B3B2", True),
        ("antichess", "4b3/8/8/8/8/8/8/5B2", False),
        ("antichess", "4bb2/8/8/8/8/8/8/5B2", False),
        ("antichess", "5n2/8/8/8/8/8/8/5B2", False),
    ],
)
def test_it_agrees_with_python_chess(name, placement, dead):
    referee = chess.variant.find_variant(name)(f"{placement} w - - 0 1")
    assert is_dead(variants.load(name), placement) == referee.is_insufficient_material() == dead


@pytest.mark.parametrize(
    ("parent", "text", "placement"),
    [
        ("antichess", "self_capture = true", "5b2/8/8/8/8/8/8/1B3B2"),
        ("antichess", 'pieces.bishop.moves = "fB"', "5b2/8/8/8/8/8/8/5B2"),
        ("antichess", 'repetition = "white-wins"', "5b2/8/8/8/8/8/8/5B2"),
        ("atomic", "checks.count = 3", "7k/8/8/8/8/8/1R6/4K3"),
        ("atomic", 'pieces.rook.moves = "RF"', "7k/8/8/8/8/8/1R6/4K3"),
    ],
)
def test_rules_that_spoil_the_proof_play_on(define, parent, text, placement):
    assert not is_dead(define(text, parent), placement)


def test_no_placement_of_an_exploding_rook_is_mate(define):
    small = define('files = 4\nranks = 4\nstart = "k3/4/4/2RK b - - 0 1"', "atomic")
    assert small.board().outcome().termination == "insufficient-material"
    checks = 0
    for squares in itertools.permutations(range(16), 3):
        cells = "".join(dict(zip(squares, "KRk", strict=True)).get(it, "1") for it in range(16))
        rows = "/".join(cells[at : at + 4] for at in range(0, 16, 4))
        board = small.board(rows.replace("1111", "4").replace("111", "3").replace("11", "2") + " b")
        checks += board.is_check()
        assert board.legal_moves or not board.is_check()
    assert checks > 100
