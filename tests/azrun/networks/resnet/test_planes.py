import chess
import numpy as np
import pytest
import torch

import variants
from azrun.networks.resnet import search
from azrun.networks.resnet.forest import Indifferent
from azrun.networks.resnet.model import ResNet
from azrun.networks.resnet.planes import planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.settings import SelfPlaySettings


class Watching(Indifferent):
    def __call__(self, leaves, picks):
        self.row, self.picks = leaves[0].copy(), picks.copy()
        return super().__call__(leaves, picks)


@pytest.fixture
def shown(monkeypatch):
    """The named input planes of a position, and the (square, plane) of each of its moves."""

    def show(board, history=8):
        planes = planes_of(board.variant, history)
        watch = Watching(planes)
        monkeypatch.setattr(search, "Evaluator", lambda *_: watch)
        tree = search.ResNetSearch(board.variant, {}, 1)
        tree.clear(board, 0, reuse=False)
        tree.run(board, 0, False)
        spread = ResNet(planes, 0, 1).spread(torch.tensor(watch.row[None]))[0].numpy()
        places = (divmod(pick, len(planes.moves)) for pick in watch.picks.tolist())
        return dict(zip(planes.inputs, spread, strict=True)), [
            (square, planes.moves[plane]) for square, plane in places
        ]

    return show


@pytest.mark.parametrize(
    ("name", "inputs", "moves"),
    [
        ("classical", 119, 73),
        ("torpedo", 119, 76),  # three more underpromotions, by the double step
        ("self-capture", 119, 75),  # castling, which could otherwise be taken for a capture
        ("shogi", 362, 139),  # as published, like those of chess
        ("connect-four", 18, 1),
        ("gardner", 115, 49),
    ],
)
def test_the_planes_follow_from_the_rules(name, inputs, moves):
    planes = planes_of(variants.load(name), 8)
    assert (len(planes.inputs), len(planes.moves)) == (inputs, moves)


def test_the_inputs_of_chess_agree_with_python_chess(shown, boards):
    variant = variants.load("classical")
    repeating = variant.board()
    for move in ["Nf3", "Nf6", "Rg1", "Ng8", "Ne5", "Nf6", "Nf3", "Ng8", "Ne5"]:
        repeating.push_san(move)
    for board in [repeating, *boards(variant, step=5, plies=60)]:
        game, (planes, _) = chess.Board(), shown(board)
        for move in board.move_stack:
            game.push_uci(move.uci())
        us, expected = game.turn, dict.fromkeys(planes, np.zeros((8, 8)))
        expected["black",], expected["move number",] = not us, game.fullmove_number / 100
        expected["clock",] = game.halfmove_clock / 100
        for owner, colour in enumerate((us, not us)):
            expected["castling", owner, 0] = game.has_queenside_castling_rights(colour)
            expected["castling", owner, 1] = game.has_kingside_castling_rights(colour)
        for age in range(min(8, board.ply + 1)):
            expected["repeated", age, 0] = game.is_repetition(2)
            for label in (it for it in planes if it[:2] == ("piece", age)):
                kind = chess.PIECE_NAMES.index(label[3].name)
                squares = np.reshape(game.pieces(kind, us != label[2]).tolist(), (8, 8))
                expected[label] = squares if us else squares[::-1]
            if game.move_stack:
                game.pop()
        for label, plane in planes.items():
            assert np.allclose(plane, expected[label]), (label, board.fen())


def test_moves_have_the_published_planes(shown):
    board = variants.load("classical").board("r3k3/8/8/8/8/8/1p6/N3K3 b q - 0 1")
    places = dict(zip(map(board.san, board.legal_moves), shown(board)[1], strict=True))
    assert places["b1=Q+"] == (chess.B7, ("step", "", 0, 1))
    assert places["bxa1=N"] == (chess.B7, ("step", "knight", -1, 1))
    assert places["Rxa1+"] == (chess.A1, ("step", "", 0, 7))
    assert places["O-O-O"] == (chess.E1, ("step", "", -4, 0))


@pytest.mark.parametrize(
    ("name", "fen", "label", "total"),
    [
        ("classical", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 9", ("passed",), 1),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[ppp] w", ("hand", 0, 1, "pawn"), 48),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[ppp] b", ("hand", 0, 0, "pawn"), 48),
        ("three-check", "4k3/8/8/8/8/8/8/R3K3 b - - 1+3", ("checks", 1), 16),
    ],
)
def test_other_rules_get_the_inputs_that_they_read(name, fen, label, total, shown):
    assert shown(variants.load(name).board(fen), history=1)[0][label].sum() == total


@pytest.mark.parametrize("name", variants.builtin_names())
def test_different_moves_have_different_places_in_the_policy(name):
    variant = variants.load(name)
    planes = planes_of(variant, 1)
    settings = SelfPlaySettings(simulations=2, random_plies=0, max_plies=200)
    samples = Games(variant, Indifferent(planes), settings, np.arange(8, dtype="u8")).play().samples
    size, owners = planes.squares * len(planes.moves), np.arange(len(samples))
    assert samples.moves[:, 0].max() < size
    places = np.repeat(owners, samples.move_counts) * size + samples.moves[:, 0]
    assert len(np.unique(places)) == len(places)
