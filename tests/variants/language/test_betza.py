import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from variants import VariantError
from variants.language.betza import Hop, parse


def vectors(text):
    return {(step.files, step.ranks) for step in parse(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("W", {(0, 1), (0, -1), (1, 0), (-1, 0)}),
        ("fsW", {(0, 1), (1, 0), (-1, 0)}),
        ("vD", {(0, 2), (0, -2)}),
        ("fF", {(1, 1), (-1, 1)}),
        ("flF", {(-1, 1)}),
        ("lA", {(-2, 2), (-2, -2)}),
        ("flbrG", {(-3, 3), (3, -3)}),
        ("fK", {(-1, 1), (0, 1), (1, 1)}),
        ("ffN", {(1, 2), (-1, 2)}),
        ("fsN", {(2, 1), (-2, 1)}),
        ("fhN", {(1, 2), (-1, 2), (2, 1), (-2, 1)}),
        ("rfC", {(1, 3)}),
        ("frZ", {(3, 2)}),
        ("hrN", {(1, 2), (2, -1), (-1, -2), (-2, 1)}),
        ("", set()),
    ],
)
def test_directions(text, expected):
    assert vectors(text) == expected


@pytest.mark.parametrize(
    ("text", "same"),
    [("Q", "RB"), ("R", "WW"), ("R", "W0"), ("K", "WF"), ("R4", "W4"), ("KW", "K"), ("B N", "BN")],
)
def test_spellings_of_one_piece(text, same):
    assert sorted(parse(text)) == sorted(parse(same))


def test_modifiers_hold_for_their_own_term_alone():
    push, left, right, double = parse("fmWfceFifmnD")
    assert (push.moves, push.captures, push.first_move) == (True, False, False)
    assert (left.moves, left.captures, left.en_passant) == (False, True, True)
    assert right == left._replace(files=1)
    assert (double.first_move, double.lame, double.en_passant) == (True, True, False)
    assert [(step.hop, step.reach) for step in parse("fpRfgRfR3fW")] == [
        (Hop.CANNON, 0),
        (Hop.GRASSHOPPER, 0),
        (Hop.NONE, 3),
        (Hop.NONE, 1),
    ]


@pytest.mark.parametrize(
    "part",
    "X U O2 zB aK jD oR nW nR nNN pW gN pgR eF cepR mmW sK flQ vF hW sfN hN RR R13 + ( fm".split(),  # noqa: SIM905
)
def test_what_is_not_understood_is_refused_by_name(part):
    with pytest.raises(VariantError) as error:
        parse(f"A{part}")
    assert f'"{part}"' in str(error.value)


@settings(derandomize=True, deadline=None)
@given(st.text("WFDNKRBQXmceinpgfblrvshz012 +", max_size=8))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(VariantError):
        assert bool(parse(text)) == bool(text.strip())
