"""What must hold of any input: it is refused with our own error, or it plays soundly."""

from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np

import analysis
import variants
from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.games.game import Game
from azrun.games.players import greedy_player
from azrun.networks.fast import learner, selfplay
from azrun.networks.fast.kernel.move_features import COLUMNS, ROWS
from azrun.networks.fast.kernel.records import VALUE_UNITS
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.names import names_of
from azrun.networks.resnet.forest import Answer
from azrun.networks.resnet.planes import Planes, planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.search.rollout import Rollout
from azrun.settings import LearnerSettings, NetworkSettings, SelfPlaySettings
from azrun.studies.study_file import PRESETS, read_study_file
from scripts.fuzz import inputs
from variants import Board, FenError, Variant, VariantError
from variants.explain.check import check
from variants.explain.describe import describe_fully
from variants.notation.pgn import format_game
from variants.notation.transcripts import Transcriber
from variants.stored import load_stored, to_toml

PLIES = 40
WIDTH = 64
NETWORK = NetworkSettings(width=WIDTH)
POSITIONS = 3  # tried under each definition that is accepted
SELF_PLAY = SelfPlaySettings(simulations=6, considered_moves=4, random_plies=2, max_plies=30)
PUBLISHED = SelfPlaySettings(search="puct", simulations=6, random_plies=2, max_plies=30)


class Noise:
    """In the place of a ResNet, which would look up each pick in its policy."""

    def __init__(self, planes: Planes, seed: int) -> None:
        self.planes, self._generator = planes, np.random.default_rng(seed)

    def __call__(self, leaves: np.ndarray, picks: np.ndarray) -> Answer:
        assert len(set(picks.tolist())) == len(picks), "two moves share a place in the policy"
        size = len(leaves) * self.planes.squares * len(self.planes.moves)
        assert 0 <= picks.min() <= picks.max() < size
        draw = self._generator.random
        return Answer(draw(len(picks), np.float32) * 5, draw((len(leaves), 2), np.float32) / 2)


class Trial:
    """One seed's inputs. They stay in `folder`, and `counts` says how many were accepted."""

    def __init__(self, seed: int, folder: Path) -> None:
        self.random, self.folder = Random(seed), folder
        self.counts: list[str] = []

    def run(self) -> None:
        random = self.random
        kind = random.choice(["toml", "toml", "toml", "ini"])
        text = inputs.ini_file(random) if kind == "ini" else inputs.rule_file(random)
        self.counts.append(f"{kind} tried")
        try:
            variant = variants.load(self._file(f"rules.{kind}", self._perhaps_damaged(text)))
        except VariantError:
            variant = variants.load(f"builtin:{random.choice(variants.builtin_names())}")
        else:
            self.counts.append(f"{kind} accepted")
            describe_fully(variant)
            if random.random() < 0.1:
                check(variant, games=1)
            stored = self._file("stored.toml", to_toml(variant))
            assert load_stored(stored).digest == variant.digest

        weights = self._weights(variant)
        board = variant.board(seed=random.getrandbits(32))
        start = board.fen()
        sans = self._play(board, weights)
        self._self_play(variant, weights)
        self._resnet_play(variant)
        self._read_back(variant, start, sans)
        for _ in range(POSITIONS):
            self._position(variant, weights)
        study = inputs.damage(random, (PRESETS / "paper.toml").read_text(encoding="utf-8"))
        with suppress(StudyError):
            read_study_file(self._file("study.toml", study))

    def _perhaps_damaged(self, text: str) -> str:
        return inputs.damage(self.random, text) if self.random.random() < 0.2 else text

    def _file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def _weights(self, variant: Variant) -> Arrays:
        """Noise, and now and then so large that the network's sums overflow."""
        layout, generator = layout_of(variant), np.random.default_rng(self.random.getrandbits(32))
        most, scale = self.random.choice([(200, 1), (200, 1), (32767, 3e38)])

        def whole(rows: int) -> np.ndarray:
            return np.resize(generator.integers(-most, most, 4099, np.int16), (rows, WIDTH))

        def real(*shape: int) -> np.ndarray:
            return generator.uniform(-scale, scale, shape).astype(np.float32)

        return names_of(layout) | {
            "rows": whole(layout.inputs),
            "hidden": whole(VALUE_UNITS),
            "head": real(VALUE_UNITS, 4),
            "policy": whole(layout.policy_rows),
            "biases": real(layout.biases),
        }

    def _position(self, variant: Variant, weights: Arrays) -> None:
        fen = self._perhaps_damaged(inputs.fen(self.random, variant))
        self._file("position.fen", fen)
        self.counts.append("FEN tried")
        with suppress(FenError):
            board = variant.board(fen)
            self.counts.append("FEN accepted")
        if self.counts[-1] == "FEN accepted":
            self._play(board, weights)

    def _play(self, board: Board, weights: Arrays) -> list[str]:
        variant, start, sans = board.variant, board.position, []
        agent, greedy = Agent(variant, weights), greedy_player(variant)
        inputs_known = layout_of(variant).inputs
        while board.ply < PLIES and not board.outcome():
            moves = board.legal_moves
            assert len(moves) <= variant.tables["move_bound"]
            assert len({move.uci() for move in moves}) == len(moves)
            move = self.random.choice(moves)
            # A FEN cannot tell of a square that superko bars to some kinds of piece only.
            differing = set(variant.board(board.fen()).legal_moves) ^ set(moves)
            is_lossy = variant.rules.surrounding and len(variant.forms.cells) > 2
            assert all(is_lossy and it.drop and it not in moves for it in differing), board.fen()
            if board.ply % 10 == 0:
                searches = agent.think(board, 24), Rollout(variant).think(board, 2)
                move = self.random.choice(
                    [*(it.best for it in searches), greedy(Game(board, self.random)).move]
                )
                # The network sums its rows in hand-made vector code, which no bounds check covers.
                features = agent.search.tree(0, 0).inputs["features"]
                assert 0 <= features.min() <= features.max() < inputs_known
            assert board.parse_san(board.san(move)) == move, board.fen()
            sans.append(board.san_and_push(move))
            self.counts.append("plies")
        ucis, transcriber = [move.uci() for move in board.move_stack], Transcriber(variant)
        assert transcriber.read(start, sans)[:2] == (ucis, sans)
        assert transcriber.read(start, ucis)[:2] == (ucis, sans)
        return sans

    def _self_play(self, variant: Variant, weights: Arrays) -> None:
        seeds = np.array([self.random.getrandbits(63) for _ in range(2)], np.uint64)
        samples = selfplay.play_games(variant, weights, SELF_PLAY, seeds).samples
        self.counts += ["self-play positions"] * len(samples)
        if not len(samples):
            return
        layout = layout_of(variant)
        assert 0 <= samples.features.min() <= samples.features.max() < layout.inputs
        assert samples.moves[:, :ROWS].max() < layout.policy_rows
        assert samples.moves[:, ROWS:COLUMNS].max() < layout.biases
        state, settings = learner.start(variant, NETWORK, 0).state, LearnerSettings(batch=16)
        if np.isfinite(samples.outcomes).all():  # as they are, unless the sums overflowed
            learned = learner.learn(variant, NETWORK, settings, state, samples, settings.rate)
            assert np.isfinite(learned.policy_loss + learned.value_loss)

    def _resnet_play(self, variant: Variant) -> None:
        random = self.random
        judge = Noise(planes_of(variant, random.choice([1, 2, 8])), random.getrandbits(32))
        seeds = np.array([random.getrandbits(63) for _ in range(2)], np.uint64)
        played = Games(variant, judge, random.choice([SELF_PLAY, PUBLISHED]), seeds).play()
        self.counts += ["ResNet positions"] * len(played.samples)

    def _read_back(self, variant: Variant, start: str, sans: list[str]) -> None:
        if not sans or self.random.random() < 0.7:
            return
        game = format_game(variant, start, sans, float("nan"), {})
        path = self._file("games.pgn", game + inputs.damage(self.random, game).replace("\0", ""))
        self.counts.append("PGN tried")
        assert analysis.read_pgn(path, rules=[variant]).games["san"][0].split() == sans
