import copy

import chess
import numpy as np
import pytest
import torch

import variants
from azrun.agent import Agent
from azrun.networks.choice import network_for
from azrun.networks.fast import learner, selfplay
from azrun.networks.fast.kernel.gradients import BIAS_GAIN, HEAD
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.model import Model
from azrun.settings import LearnerSettings, NetworkSettings, SelfPlaySettings, StudySettings

NARROW = NetworkSettings(width=64)
SMALL_CASTLING = """
extends = "builtin:classical"
files = 6
ranks = 6
start = "r2k1r/pppppp/6/6/PPPPPP/R2K1R w KQkq - 0 1"
castling_kingside_file = "e"
castling_queenside_file = "b"
"""


def in_torch(variant, rows, numbers, sample):
    """The logits of the outcome and of the moves, by the plainest means."""
    model = Model(layout_of(variant), rows.shape[1])
    at = {name: rows[places] for name, places in model.row_places.items()}
    pieces = at["pieces"] + at["pieces_by_square"] + at["pieces_by_state"]
    sums = torch.cat([pieces.flatten(end_dim=-2), at["extras"]])[sample.features.tolist()].sum(0)
    body, head = sums.clamp(0, 1), numbers[model.number_places["head"]]
    outcome = torch.relu(at["hidden"] @ body + head[:, 3]) @ head[:, :3] + sums[:3]
    policy = torch.cat([at["origins"].flatten(end_dim=-2), at["targets"].flatten(end_dim=-2)])
    policy = torch.cat([policy, at["other_moves"]])
    moves = sample.moves.astype(np.int64)
    biases = BIAS_GAIN * numbers[HEAD + moves[:, 2:4]].sum(1)
    return outcome, policy[moves[:, :2]].sum(1) @ body + biases


def losses_in_torch(variant, rows, numbers, samples):
    policy_loss = value_loss = 0
    for sample in samples.batches(1):
        logits, policy = in_torch(variant, rows, numbers, sample)
        value, draw = sample.outcomes[0].tolist()
        outcome = torch.tensor([(1 - draw + value) / 2, draw, (1 - draw - value) / 2])
        value_loss -= outcome @ logits.log_softmax(0) / len(samples)
        target = torch.tensor(sample.moves[:, 4] / 65535, dtype=torch.float32)
        policy_loss -= target @ policy.log_softmax(0) / len(samples)
    return policy_loss, value_loss


@pytest.mark.parametrize(
    ("name", "width"),
    [
        *((name, 64) for name in ("crazyhouse", "minishogi", "three-check", "connect-four")),
        *((name, 64) for name in ("duck", "seirawan", "go")),
        *(("classical", 128), ("horde", 192), ("capablanca", 256)),
    ],
)
def test_the_compiled_network_agrees_with_torch(name, width, noisy, random_boards, sample_of):
    variant = variants.load(f"builtin:{name}")
    state, weights, *_ = noisy(variant, width)
    agent, values = Agent(variant, weights, prior_power=1), []
    for board in random_boards(variant):
        sample, thought = sample_of(agent, board), agent.think(board, 0)
        outcome, policy = in_torch(variant, *map(torch.tensor, state.values()), sample)
        win, _, loss = outcome.softmax(0).tolist()
        assert thought.value == pytest.approx(win - loss, abs=0.01)
        assert thought.priors == pytest.approx(policy.softmax(0).numpy(), abs=0.01)
        values.append(thought.value)
    assert np.std(values) > 0.03  # well above the tolerance, so that a constant would not pass


@pytest.fixture
def played(noisy):
    variant = variants.load("builtin:gardner")
    state, weights, *_ = noisy(variant, 192)
    seeds = np.arange(2, dtype=np.uint64)
    samples = selfplay.play_games(variant, weights, SelfPlaySettings(), seeds).samples
    return variant, NetworkSettings(width=192), state, samples.take(np.arange(24))


def test_sgd_takes_the_steps_that_torch_takes(played):
    variant, network, state, samples = played
    settings = LearnerSettings(optimiser="sgd", batch=8, weight_decay=0, value_weight=0.4)
    parameters = [torch.tensor(it, requires_grad=True) for it in state.values()]
    optimiser, learned = torch.optim.SGD(parameters, 0.01, settings.momentum), state
    for batch in samples.batches(8):
        optimiser.zero_grad()
        policy_loss, value_loss = losses_in_torch(variant, *parameters, batch)
        (policy_loss + 0.4 * value_loss).backward()
        optimiser.step()
        learned, _, *losses = learner.learn(variant, network, settings, learned, batch, 0.01)
        assert losses == pytest.approx([policy_loss.item(), value_loss.item()], abs=2e-3)
    for name, parameter in zip(state, parameters, strict=True):
        expected = parameter.detach().numpy() - state[name]
        assert np.abs(expected).max() > 1e-3
        np.testing.assert_allclose(learned[name] - state[name], expected, atol=2e-5)


def test_an_adaptive_step_moves_each_used_row_by_the_rate_and_downhill(played):
    variant, network, state, samples = played
    settings = LearnerSettings(batch=len(samples), weight_decay=0, value_weight=1)
    parameters = [torch.tensor(it, requires_grad=True) for it in state.values()]
    sum(losses_in_torch(variant, *parameters, samples)).backward()
    gradient = parameters[0].grad.numpy()
    step = learner.learn(variant, network, settings, state, samples, 1e-3).state["rows"]
    step = step - state["rows"]
    clear = np.abs(gradient) > 1e-4
    assert (np.sign(step[clear]) == -np.sign(gradient[clear])).all()
    assert np.sqrt((step[clear.any(1)] ** 2).mean(1)) == pytest.approx(1e-3, rel=0.02)
    assert not step[np.abs(gradient).max(1) == 0].any()


@pytest.mark.parametrize("optimiser", ["adaptive", "sgd"])
def test_a_stored_state_goes_on_as_an_unbroken_one(played, optimiser):
    variant, network, state, samples = played
    settings = LearnerSettings(optimiser=optimiser, batch=4, weight_decay=0)
    whole = learner.learn(variant, network, settings, state, samples, 1e-3)
    for part in samples.batches(8):
        state = learner.learn(variant, network, settings, state, part, 1e-3).state
    np.testing.assert_equal(state, whole.state)
    with pytest.raises(ValueError, match="other rules or settings"):
        learner.learn(variant, NARROW, settings, state, samples, 1e-3)


def test_the_policy_is_shown_a_fork(sample_of):
    variant = variants.load("builtin:classical")
    board = variant.board("6k1/1q3r2/8/8/4N3/8/8/6K1 w")
    layout, agent = layout_of(variant), Agent(variant, learner.start(variant, NARROW, 0).weights)
    biases = sample_of(agent, board).moves[:, 3] - np.prod(layout.bias_shapes["captures"])
    counts = np.unravel_index(biases, layout.bias_shapes["safety"])[1]
    threats = {board.san(move): n for move, n in zip(board.legal_moves, counts, strict=True) if n}
    assert threats == {"Nd6": 2, "Nc5": 1, "Ng5": 1}


@pytest.mark.parametrize("name", variants.builtin_names())
def test_different_moves_get_different_policy_rows(name, random_boards, sample_of):
    variant = variants.load(f"builtin:{name}")
    agent, layout = Agent(variant, learner.start(variant, NARROW, 0).weights), layout_of(variant)
    for board in random_boards(variant, games=3, step=2, plies=160):
        sample = sample_of(agent, board)
        assert len({(origin, target) for origin, target in sample.moves[:, :2].tolist()}) == len(
            board.legal_moves
        ), board.fen()
        assert sample.moves[:, :2].max() < layout.policy_rows
        assert sample.moves[:, 2:4].max() < layout.biases
        assert 0 <= sample.features.min() <= sample.features.max() < layout.inputs


def test_castling_by_one_square_is_not_the_kings_step(rules, noisy):
    variant = rules(SMALL_CASTLING)
    board = variant.board()
    priors = Agent(variant, noisy(variant).weights).think(board, 0).priors
    by_move = dict(zip((move.uci() for move in board.legal_moves), priors, strict=True))
    assert abs(np.log(by_move["d1e1"] / by_move["d1f1"])) > 0.01


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("classical", "r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 9", "r3k3/8/8/8/8/8/8/R3K3 w Q - 0 9"),
        ("classical", "r3k3/8/8/8/8/8/8/R3K3 w - - 0 9", "r3k3/8/8/8/8/8/8/R3K3 w - - 90 90"),
        ("classical", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 9", "4k3/8/8/3pP3/8/8/8/4K3 w - - 0 9"),
        ("no-castling-10", "4k3/8/8/8/8/8/8/R3K3 w Q - 0 2", "4k3/8/8/8/8/8/8/R3K3 w Q - 0 9"),
        ("three-check", "4k3/8/8/8/8/8/8/R3K3 w - - 3+3", "4k3/8/8/8/8/8/8/R3K3 w - - 1+3"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[pp] w", "4k3/8/8/8/8/8/8/4K3[ppp] w"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/Q3K3[] w", "4k3/8/8/8/8/8/8/Q~3K3[] w"),
        ("racing-kings", "8/8/8/8/8/8/k6K/8 w", "8/8/8/8/8/8/K6k/8 b"),
    ],
)
def test_the_inputs_show_all_that_the_rules_read(name, one, other, sample_of):
    variant = variants.load(f"builtin:{name}")
    agent = Agent(variant, learner.start(variant, NARROW, 0).weights)
    first, second = (sorted(sample_of(agent, variant.board(fen)).features) for fen in (one, other))
    assert first != second


def test_a_colour_mirror_has_the_same_value_and_the_mirrored_policy(noisy, random_boards):
    variant = variants.load("builtin:classical")
    agent, flip = Agent(variant, noisy(variant).weights), str.maketrans("12345678", "87654321")
    for board in random_boards(variant, step=3):
        mirror = variant.board(chess.Board(board.fen()).mirror().fen())
        ours, theirs = agent.think(board, 0), agent.think(mirror, 0)
        assert ours.value == theirs.value
        flipped = [move.uci().translate(flip) for move in mirror.legal_moves]
        assert dict(zip(flipped, theirs.priors, strict=True)) == pytest.approx(
            dict(zip(map(str, board.legal_moves), ours.priors, strict=True)), rel=1e-4
        )


def test_the_order_of_a_rule_file_changes_nothing(rules):
    head = 'files = 5\nranks = 5\nstart = "ab1ck/5/5/5/AB1CK"\n'
    pieces = [
        '[pieces.wazir]\nletter = "a"\nmoves = "W"\n',
        '[pieces.rook]\nletter = "b"\nmoves = "R"\n',
        '[pieces.other]\nletter = "c"\nmoves = "W"\n',
        '[pieces.king]\nletter = "k"\nmoves = "K"\nroyal = true\n',
    ]
    results = []
    for order in (pieces, pieces[::-1]):
        variant, seeds = rules(head + "".join(order)), np.arange(3, dtype=np.uint64)
        weights = learner.start(variant, NARROW, 0).weights
        results.append(selfplay.play_games(variant, weights, SelfPlaySettings(), seeds))
    np.testing.assert_equal(results[0].samples.arrays(), results[1].samples.arrays())


@pytest.mark.parametrize("name", ["no-castling-10", "three-check", "crazyhouse"])
def test_an_adopted_agent_begins_with_its_parents_opinions(name, noisy):
    parent, child = variants.load("builtin:classical"), variants.load(f"builtin:{name}")
    state, weights, *_ = noisy(parent)
    assert network_for(child, StudySettings()).can_adopt(parent)
    adopted = Agent(child, learner.adopt(child, NARROW, parent, state).weights)
    fen = "r1bqkbnr/pppp1ppp/2n5/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 3"
    before = Agent(parent, weights).think(parent.board(fen), 0)
    after = adopted.think(child.board(fen), 0)
    assert (after.value, *after.priors) == (before.value, *before.priors)


def test_weights_of_another_shape_never_reach_the_kernel():
    classical, gardner = variants.load("builtin:classical"), variants.load("builtin:gardner")
    assert not network_for(gardner, StudySettings()).can_adopt(classical)
    with pytest.raises(ValueError, match="another board"):
        Agent(classical, learner.start(gardner, NARROW, 0).weights)


def test_the_inputs_show_where_a_row_lacks_one_piece_or_two(sample_of):
    variant = variants.load("builtin:connect-four")
    layout, board = layout_of(variant), variant.board()
    for file in "bbccd":  # White holds b1, c1 and d1; Black, to move, holds b2 and c2
        board.push(next(move for move in board.legal_moves if move.uci()[2] == file))
    agent = Agent(variant, learner.start(variant, NARROW, 0).weights)
    rows = sample_of(agent, board).features - layout.record["gaps"]
    shown = {divmod(row, layout.squares) for row in rows[rows >= 0].tolist()}

    def gaps(lacking, theirs, *squares):
        odd = 1
        group = (2 * (lacking - 1) + theirs) * 2 + odd
        return {(group, 7 * (int(rank) - 1) + "abcdefg".index(file)) for file, rank in squares}

    assert layout.record["line_count"] == 69
    assert shown == (
        gaps(1, True, "a1", "e1") | gaps(2, True, "f1") | gaps(2, False, "a2", "d2", "e2")
    )


def test_inputs_that_a_stored_network_does_not_name_start_at_zero(played):
    variant, network, state, samples = played
    layout, settings = layout_of(variant), LearnerSettings()
    whole = learner.learn(variant, network, settings, state, samples, 1e-3)
    first = layout.inputs - len(layout.extras)
    rows = [row for row, label in enumerate(layout.extras, first) if label[0] == "mobility"]

    def older_and_zeroed(arrays):
        by_row = [name for name in ("rows", "rows.mean_square") if name in arrays]
        names = np.frombuffer(arrays["inputs"].tobytes().replace(b" mobility", b""), np.uint8)
        zeroed = copy.deepcopy(arrays)
        for name in by_row:
            zeroed[name][rows] = 0
        return arrays | {it: np.delete(arrays[it], rows, 0) for it in by_row} | {
            "inputs": names
        }, zeroed

    board = variant.board()
    older, zeroed = (Agent(variant, it).think(board, 50) for it in older_and_zeroed(whole.weights))
    np.testing.assert_equal(older, zeroed)
    assert older.value != Agent(variant, whole.weights).think(board, 50).value
    older, zeroed = (
        learner.learn(variant, network, settings, it, samples, 1e-3).weights
        for it in older_and_zeroed(whole.state)
    )
    np.testing.assert_equal(older, zeroed)
