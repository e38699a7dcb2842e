"""A ResNet as the opponent in `azrun play` and `azrun serve`."""

import pytest

import variants
from azrun.agent import Agent
from azrun.play.reading import Reader, Strength
from azrun.store.agents import StoredAgent


def test_a_reading_has_the_networks_own_instinct_and_finds_the_mate(noisy_resnet):
    variant = variants.load("builtin:gardner")
    weights, board = noisy_resnet(variant).fold(), variant.board("4r/5/k4/5/K4 b")
    *_, reading = Reader(variant, StoredAgent(variant, None, 1, weights)).think(
        board, Strength(200)
    )
    assert (reading.line, reading.plies_to_end) == ("1... Re1#", 1)
    priors = Agent(variant, weights, 1.0).think(board, 0).priors
    instincts = {it.uci: it.instinct for it in reading.candidates}
    assert [instincts[move.uci()] for move in board.legal_moves] == pytest.approx(priors)
