"""Mostly with networks that know nothing, so that all that is found is the search's doing."""

import math
import random

import numpy as np
import pytest

import variants
from azrun.networks.choice import network_of
from azrun.search.deep.style import NEVER, USUAL, style_for
from azrun.store import shipped

CLASSICAL = 'extends = "classical"\n'


@pytest.fixture
def deep(noisy):
    def make(variant):
        weights = noisy(variant).weights
        return network_of(variant, weights).deep_search(weights)

    return make


def wins_within(board, plies, side, known):
    """Whether `side` can force a win, by plain minimax."""
    if outcome := board.outcome():
        return outcome.white_score == side
    if plies == 0:
        return False
    if (key := (board.fen(), plies)) not in known:

        def after(move):
            board.push(move)
            won = wins_within(board, plies - 1, side, known)
            board.pop()
            return won

        known[key] = (any if board.turn == side else all)(map(after, board.legal_moves))
    return known[key]


@pytest.mark.parametrize(
    "text",
    [
        'extends = "connect-four"\nfiles = 4\nranks = 4\nrow.length = 3',
        'extends = "gardner"\nchecks.count = 2',
        'extends = "gardner"\nexplosions = true',
        'extends = "gardner"\nmust_capture = true\nstalemate = "stalemated-side-wins"',
        'extends = "minishogi"',
        'extends = "gardner"\nturns.moves = 2',
        'extends = "othello"\nfiles = 4\nranks = 4\nstart = "4/1pP1/1Pp1/4"',
    ],
)
def test_every_mate_that_it_claims_can_be_forced(rules, deep, text):
    variant, checked = rules(text), 0
    search = deep(variant)
    for seed in range(6):
        board, generator = variant.board(), random.Random(seed)
        while not board.outcome() and board.ply < 60:
            thought = search.think(board, 1500, reuse=True)
            line = search.line(thought.best)
            assert (abs(thought.value) == 1) == (line.plies_to_end is not None)
            if line.plies_to_end is not None and line.plies_to_end <= 3:
                winner = board.turn == (thought.value > 0)
                assert wins_within(board, line.plies_to_end, winner, {}), board.fen()
                checked += 1
            board.push(generator.choice(board.legal_moves))
    assert checked >= 3


def test_it_finds_a_mate_by_sacrifice_and_stops_there():
    variant, weights = shipped.rules(), shipped.runs()[0].weights()
    search = network_of(variant, weights).deep_search(weights)
    board = variant.board("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1")
    thought = search.think(board, 10**7)
    line = search.line(thought.best)
    assert (thought.best.uci(), thought.value, line.plies_to_end) == ("f8c5", 1, 5)
    assert thought.visits.sum() < 10**6
    for move in line.moves:
        board.push(move)
    assert board.outcome().white_score == 0


@pytest.mark.parametrize(("share", "stalemates"), [(0.001, True), (0.999, False)])
def test_a_fractional_result_counts_as_its_share(rules, deep, share, stalemates):
    variant = rules(CLASSICAL + f'stalemate = "stalemated-side-scores-{share}"')
    board = variant.board("k7/P7/2K5/8/8/8/8/8 w")
    thought = deep(variant).think(board, 200)
    assert (thought.best.uci() == "c6b6") == stalemates
    if stalemates:
        assert thought.value == pytest.approx(1 - 2 * share, abs=1e-4)


def test_it_saves_itself_by_perpetual_check_unless_that_loses(rules, deep):
    fen = "6k1/6p1/8/7Q/P7/1q6/r7/2r3BK w - - 0 1"
    variant, weights = shipped.rules(), shipped.runs()[0].weights()
    thought = network_of(variant, weights).deep_search(weights).think(variant.board(fen), 20_000)
    assert (thought.best.uci(), thought.value) == ("h5e8", 0)
    strict = rules(CLASSICAL + 'perpetual_check = "checker-loses"')
    assert (
        network_of(strict, weights).deep_search(weights).think(strict.board(fen), 20_000).value
        < -0.5
    )


def test_a_win_by_repetition_is_taken_and_not_called_a_proof(rules, deep):
    variant = rules(CLASSICAL + 'repetition = "repeater-wins"\nrepetition_count = 2')
    board, search = variant.board(), deep(variant)
    for san in ("Nf3", "Nf6", "Ng1"):
        board.push_san(san)
    thought = search.think(board, 500)
    assert (thought.best.uci(), search.line(thought.best).plies_to_end) == ("f6g8", None)
    assert thought.value > 0.999


def test_no_mate_is_claimed_beyond_the_move_clock(deep):
    variant = variants.load("classical")
    search = deep(variant)
    assert search.think(variant.board("k7/8/2K5/8/8/8/8/7R w - - 0 1"), 20_000).value == 1
    assert search.think(variant.board("k7/8/2K5/8/8/8/8/7R w - - 98 1"), 20_000).value == 0


def test_a_search_in_steps_ends_as_an_unbroken_one_and_leaves_nothing_behind(deep):
    variant = variants.load("crazyhouse")
    search, board = deep(variant), variant.board()
    whole = search.think(board, 20_000)
    *_, last = search.ponder(board, 20_000, 137)
    np.testing.assert_equal(last, whole)
    assert whole.visits.sum() == 20_000


def test_only_the_best_lines_have_values_and_only_allowed_moves_are_searched(deep):
    variant = variants.load("classical")
    search, board = deep(variant), variant.board()
    assert np.isfinite(search.think(board, 3000).values).sum() == 1
    search.lines = 4
    thought = search.think(board, 3000)
    assert np.isfinite(thought.values).sum() >= 4
    search.lines, search.among = 1, board.legal_moves[3:5]
    assert search.think(board, 3000).best in search.among


def test_the_table_stays_within_its_memory(deep):
    variant = variants.load("classical")
    search = deep(variant)
    search.most_bytes = 3 << 20
    search.think(variant.board(), 200_000)
    assert search._table.nbytes == 2 << 20


@pytest.mark.parametrize("name", variants.builtin_names())
def test_its_lines_are_legal_under_any_rules(deep, random_boards, name):
    variant = variants.load(name)
    search = deep(variant)
    for board in random_boards(variant, games=1, step=15):
        thought, after = search.think(board, 800, reuse=True), board.copy()
        assert not math.isnan(thought.value)
        for move in search.line(thought.best).moves:
            after.push(move)


def test_the_rules_switch_off_what_is_unsafe(rules):
    assert style_for(rules(CLASSICAL)) == USUAL
    assert style_for(rules(CLASSICAL + "must_capture = true")).null_moves == NEVER
    assert (
        style_for(
            rules(
                CLASSICAL
                + 'row.length = 9\nfiles = 9\nstart = "4k4/9/9/9/9/9/9/R3K4 w"\ncastling = false'
            )
        ).null_moves
        == NEVER
    )
    assert style_for(rules(CLASSICAL + "explosions = true")).sacrifice == NEVER


def test_a_search_cut_short_never_settles_for_a_move_that_it_has_proved_lost():
    variant, weights = shipped.rules(), shipped.runs()[0].weights()
    search, met = network_of(variant, weights).deep_search(weights), 0
    search.lines = 4
    for seed in range(400):
        board, generator = variant.board(), random.Random(seed)
        while board.ply < 40 and not board.outcome():
            board.push(generator.choice(board.legal_moves))
        if board.outcome():
            continue
        values = []
        for thought in search.ponder(board, 1500, 25):
            values.append(thought.value)
            met += thought.values[search.state["best"]] == -1 < thought.value
        assert -1 not in values or values[-1] == -1, board.fen()
    assert met
