import math
import pickle

import numpy as np
import pytest

import azrun
from azrun.search.proof.kernel.records import ENTRY, REFUTED
from azrun.search.proof.prover import short_proof
from azrun.search.proof.search import Search
from azrun.search.proof.shortcuts import Aim
from tests.azrun.support.small_games import (
    cramped_game,
    mechanics_game,
    repeating_game,
    row_game,
    small_game,
)

ONE_CHECK = 'extends = "classical"\nchecks.count = 1'
# Two kings that never meet, and can only step back and forth.
PACING = """
files = 2
ranks = 3
start = "k1/2/K1"
insufficient_material = false
pieces.king = { letter = "k", moves = "sW", royal = true }
"""


class BruteForce:
    """Plays out every line on a `Board`, and remembers nothing."""

    def __init__(self, aim, positions):
        self.aim, self.positions = aim, positions

    def wins(self, board, plies):
        if outcome := board.outcome():
            return self.aim.is_met(outcome.white_score)
        attacking = board.turn != self.aim.attacker
        for move in board.legal_moves if plies else []:
            self.positions -= 1
            board.push(move)
            is_won = self.wins(board, plies - 1)
            board.pop()
            if is_won == attacking:
                return is_won
        return plies > 0 and not attacking


def assert_agreement(variant, positions=1500):
    """At each horizon that brute force can afford. Returns the last of each side."""
    board, table, reached = variant.board(), np.zeros(256, ENTRY), []
    for aim in (Aim(0, 0.5), Aim(1, 0.5)):
        brute, search = BruteForce(aim, positions), Search(board, aim, table)
        shortest, is_refuted, plies = math.inf, False, 0
        while brute.positions > 0 and plies < 16:
            plies += 1
            shortest = min(shortest, plies if brute.wins(board, plies) else math.inf)
            search.begin(board, plies)
            answer = search.run(math.inf)
            is_refuted |= answer == REFUTED
            assert shortest <= answer <= plies if shortest <= plies else answer < 0
            assert not (is_refuted and answer >= 0)
        reached.append(plies)
    return reached


def replay(variant, proof):
    board = variant.board(proof.fen)
    for san in proof.line:
        assert board.outcome() is None
        board.push_san(san)
    return board.outcome()


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("kind", [cramped_game, repeating_game, row_game, mechanics_game])
def test_random_rules_agree_with_brute_force(kind, seed):
    variant = small_game(kind, seed)
    assert min(assert_agreement(variant)) >= 4
    proof = short_proof(variant, 100_000)
    if proof and proof.exact and (proof.shortest or proof.white_score == 0.5):
        assert replay(variant, proof).white_score == proof.white_score
        assert len(proof.line) == proof.plies or proof.white_score not in (0, 1)


def minimax(board, known):
    key = board.fen()
    if key not in known:
        scores = []
        for move in board.legal_moves:
            board.push(move)
            scores.append(minimax(board, known))
            board.pop()
        known[key] = (max if board.turn else min)(scores) if scores else board.outcome().white_score
    return known[key]


@pytest.mark.parametrize("seed", range(12))
def test_games_of_rows_are_solved_to_their_exact_score(seed):
    variant = small_game(row_game, seed)
    proof = short_proof(variant)
    assert (proof.white_score, proof.exact) == (minimax(variant.board(), {}), True)


def test_hooks_may_read_the_move_number_and_give_any_score(rules, tmp_path):
    (tmp_path / "late.py").write_text(
        "def allow_move(position, move):\n"
        "    return position.move_number != 2 or move.to_square != 4\n"
        "def ending(position):\n"
        "    if position.move_number < 5:\n"
        "        return None\n"
        "    return 0.625 + position.rank_of(position.find(0, 0)) / 8\n"
    )
    text = PACING.replace('"sW"', '"W"').replace("files = 2", "files = 3")
    variant = rules('hooks = "late.py"' + text.replace("k1/2/K1", "k2/3/K2"))
    assert min(assert_agreement(variant, 5000)) >= 8
    proof = short_proof(variant)
    assert proof.exact
    assert proof.white_score == replay(variant, proof).white_score == minimax(variant.board(), {})


@pytest.mark.parametrize(
    ("keys", "result", "plies"),
    [
        ("", "1/2-1/2", 8),
        ("move_clock = 0", "1/2-1/2", 8),
        ('repetition = "repeater-loses"', "1-0", 8),
        ('repetition = "repeater-wins"\nrepetition_count = 2', "0-1", 4),
        ('draws = "black-wins"', "0-1", 8),
        ('move_clock = 3\nmove_clock_result = "last-mover-loses"', "1-0", 6),
        ('move_clock = 5\nmove_clock_result = "last-mover-loses"', "1/2-1/2", 8),
    ],
)
def test_the_draw_rules_decide(rules, keys, result, plies):
    proof = short_proof(rules(PACING + keys))
    assert (proof.result, proof.plies) == (result, plies)


@pytest.mark.parametrize(("clock", "result"), [(97, "1-0"), (98, "1/2-1/2")])
def test_a_mate_must_come_before_the_clock_runs_out(clock, result):
    assert azrun.solve("classical", fen=f"k7/8/2K5/8/8/8/8/7R w - - {clock} 80").result == result


def test_draw_odds_in_a_game_too_short_to_repeat(rules):
    text = 'extends = "connect-four"\nfiles = 2\nranks = 2\nrepetition_count = 3\n'
    proof = short_proof(rules(text + 'draws = "black-wins"\nstalemate = "white-scores-0.75"'))
    assert proof.sentence == "White wins by force in 2, scoring 0.75."


def test_the_first_check_wins_in_five(rules):
    variant = pickle.loads(pickle.dumps(rules(ONE_CHECK)))
    proof = pickle.loads(pickle.dumps(short_proof))(variant)
    assert (proof.sentence, proof.plies) == ("White wins by force in 5.", 9)
    assert replay(variant, proof).winner is True
    assert short_proof(variant) == proof
    assert short_proof(variant, 10_000) is None


@pytest.mark.parametrize(
    ("files", "ranks", "result"), [(5, 4, "1/2-1/2"), (6, 4, "0-1"), (6, 5, "1/2-1/2")]
)
def test_connect_four_has_its_published_results(rules, files, ranks, result):
    variant = rules(f'extends = "connect-four"\nfiles = {files}\nranks = {ranks}')
    proof = azrun.solve(variant, minutes=10)
    assert proof.result == replay(variant, proof).result() == result


def test_one_shuffled_start_proves_no_other(rules):
    variant = rules('extends = "gardner"\nshuffle = "mirrored"\ngoal.region = "rank 3"')
    assert short_proof(variant).sentence.endswith("one of the shuffled starts only.")
    assert not azrun.solve(variant, fen=variant.start_fen).shuffled
