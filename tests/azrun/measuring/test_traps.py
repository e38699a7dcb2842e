"""Traps, and the exact results that a study keeps."""

import variants
from azrun.measuring.proofs import prove
from azrun.measuring.table import Setup
from azrun.measuring.traps import Traps
from azrun.networks.choice import network_for
from azrun.settings import OpeningSettings, StudySettings
from variants.loader import load_text


def traps_from(fen):
    variant = load_text(f'extends = "connect-four"\nstart = "{fen}"', "a")
    weights = network_for(variant, StudySettings()).start(0).weights  # it likes every move
    lines = Traps().play(Setup(variant, weights, OpeningSettings(), 100), {}, [0])
    return variant, [row for row in next(lines) if len(row["san"].split()) == 1]


def test_every_move_that_lets_the_opponent_win_is_a_trap_and_the_defence_is_not():
    variant, traps = traps_from("7/7/7/7/PP5/ppp3P w")
    assert len(traps) == 6 and all(it["proven"] and it["score"] == 0 for it in traps)
    for trap in traps:
        board = variant.board()
        board.push_san(trap["san"])
        board.push_san(trap["reply"])
        assert board.outcome().white_score == 0


def test_no_move_is_a_trap_where_all_lose():
    assert not traps_from("7/7/7/7/1PP4/1ppp2P w")[1]


def test_lone_mates_are_kept_beside_the_proof():
    mates = {it.piece: it.longest_win for it in prove(variants.load("gardner"))["lone_mates"]}
    assert mates["queen"] < mates["rook"] and mates["knight"] is None


def test_lines_without_a_trap_are_stored_and_counted(lab):
    (lab.folder / "tiny-row.toml").write_text('extends = "connect-four"\nfiles = 4\nranks = 1\n')
    changes = {"baseline": "none", "self_play": {"random_plies": 0}, "measure": {"trap_lines": 2}}
    data = lab.run(variants=["tiny-row.toml"], **changes)
    assert not data.notes
    assert data.traps[["line", "san"]].to_numpy().tolist() == [[0, ""], [1, ""]]
