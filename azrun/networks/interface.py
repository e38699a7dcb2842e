"""What training, measuring and play ask of a network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.events import Listener
from azrun.networks.samples import Samples
from azrun.search.compiled_games import CompiledGames
from azrun.search.deep.search import DeepSearch
from azrun.search.interface import TreeSearch
from azrun.search.kernel.games import GamePlan
from azrun.seeds import Key
from azrun.settings import NetworkSettings, StudySettings
from variants import Variant
from variants.compiler.forms import Form

Result = TypeVar("Result")


class Learned(NamedTuple):
    state: Arrays  # each parameter under its name, and the optimiser's state under "name.key"
    weights: Arrays  # folded for play
    policy_loss: float = float("nan")
    value_loss: float = float("nan")


class SelfPlayGame(NamedTuple):
    start: str  # a FEN
    moves: list[str]  # in UCI


class RecordedGame(NamedTuple):
    start: str  # a FEN
    moves: list[str]  # in UCI
    white_score: float


class SelfPlayResult(NamedTuple):
    samples: Samples
    plies: NDArray[np.int64]  # by game
    white_scores: NDArray[np.float64]  # by game; NaN if it was cut off
    simulations: int
    last_game: SelfPlayGame | None  # None without seeds


def game_of(variant: Variant, seed: int, codes: list[int]) -> SelfPlayGame:
    moves = [variant.notation.move(code).uci() for code in codes]
    return SelfPlayGame(variant.fens.format(variant.start(seed)), moves)


class Pace(NamedTuple):
    """How fast one worker plays and learns, and how large things are."""

    device: str
    cards: int  # that the workers of this machine share; 0 on the CPU
    simulations: float  # a second
    played: float  # positions a second
    learned: float  # positions a second
    plies: float  # in an untrained agent's game
    position_bytes: float
    state_bytes: int
    weights_bytes: int
    tree_bytes: float  # of all the searches of one worker
    step_bytes: float  # the activations that a gradient step keeps

    def workers_at_once(self, workers: int) -> int:
        return min(self.cards or workers, workers)


@dataclass(frozen=True)
class Network(ABC):
    """One kind of network, under some rules and settings.

    It holds no weights, so its methods are pure tasks that any worker can take.
    """

    variant: Variant
    settings: StudySettings

    name: ClassVar[str]
    adaptive_optimiser: ClassVar[str]
    playing_power: ClassVar[float] = 1.0  # outside self-play, the prior is raised to this
    searches_deeply: ClassVar[bool] = False  # it answers one position at a time, in compiled code
    needs_state: ClassVar[bool] = True  # its weights for play are not enough to train on from
    generalist_size: ClassVar[NetworkSettings | None] = None
    process_bytes: ClassVar[float]  # of a process that has loaded it
    overhead: ClassVar[float] = 1.0  # training's time, over that of its self-play and its steps

    @staticmethod
    @abstractmethod
    def owns(weights: Arrays) -> bool:
        """Whether the weights claim to be of this kind."""

    @abstractmethod
    def describe(self, others: Sequence[NetworkSettings]) -> str:
        """Its size, for a report in which the `others` stand beside it."""

    def describe_self_play(self) -> str:
        """What it learns from, for a report."""
        play = self.settings.self_play
        search = "PUCT with Dirichlet noise" if play.search == "puct" else "Gumbel search"
        policy = "the visit counts" if play.policy_target == "visits" else "the improved prior"
        value = "TD(λ) of the search's values" if play.value_target == "td" else "the game's result"
        budget = f"{play.first_simulations} to " if play.first_simulations else ""
        budget += f"{play.simulations} simulations a move"
        return f"{search}, {budget}. The targets are {policy} and {value}"

    def at(self, progress: float) -> Self:
        """With the self-play of that share of a run's first budget."""
        play = self.settings.self_play.at(progress)
        return replace(self, settings=self.settings.model_copy(update={"self_play": play}))

    def compile(self, listener: Listener) -> None:  # noqa: B027
        """Compile any kernels of its own that `workers.warmup` leaves out."""

    @abstractmethod
    def start(self, seed: int) -> Learned:
        """From random weights."""

    @abstractmethod
    def adopt(self, parent: Variant, state: Arrays) -> Learned:
        """From an agent of other rules, which it `can_adopt`."""

    def can_adopt(self, parent: Variant) -> bool:
        """Whether the parent's agent knows this board, seen the same way, and all the pieces."""
        variant, ours, theirs = self.variant, self.variant.symmetry, parent.symmetry
        return (
            variant.rules.files == parent.rules.files
            and (ours.black_view, ours.files) == (theirs.black_view, theirs.files)
            and all(Form(form.name) in parent.forms.forms for form in variant.forms.forms[1:])
        )

    def can_share(self, other: Variant) -> bool:
        """Whether the very same weights, and the same samples, mean the same under those rules."""
        return False

    def take_over(self, parent: Variant, weights: Arrays) -> Learned:
        """`adopt`, for an agent of which only the weights for play were kept."""
        raise StudyError(f"A {self.name} cannot train on from its weights alone.")

    @abstractmethod
    def carry(self, parent: Variant, agent: Learned, is_kin: bool = False) -> Learned:
        """From an agent of any rules. Its state may be empty, unless the network `needs_state`.

        It `is_kin` if it grew from the generalist.
        """

    def generalist(self) -> Arrays:
        """Its weights under these rules, if there is a `generalist_size`."""
        raise StudyError(f"No generalist {self.name} comes with azrun.")

    def players(self, agent: Learned) -> Arrays:
        """The weights for `self_play`, with those of any opponents that it keeps."""
        return agent.weights

    @abstractmethod
    def self_play(self, weights: Arrays, key: Key, games: range) -> SelfPlayResult:
        """Each game depends on the key and its number alone, but for the rounding in a batch."""

    @abstractmethod
    def samples_of(self, weights: Arrays, games: Sequence[RecordedGame]) -> Samples:
        """Of one legal game or more. The targets are the moves played, and the results."""

    @abstractmethod
    def learn(self, state: Arrays, samples: Samples, rate: float) -> Learned:
        """One pass over `samples`, in their order."""

    @abstractmethod
    def search(self, weights: Arrays, prior_power: float) -> TreeSearch:
        """Raises ValueError for weights that do not fit the rules."""

    def deep_search(self, weights: Arrays) -> DeepSearch:
        """If it `searches_deeply`."""
        raise StudyError(f'A {self.name} has no alpha-beta search. Choose "mcts" or "auto".')

    def compiled_games(self, weights: Arrays, plan: GamePlan) -> CompiledGames | None:
        """Measured games without Python, if it can play them so."""
        return None

    @property
    def games_per_task(self) -> int | None:
        """If games share its batches, the most that do. Their results then depend on the group."""
        return None

    def together(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        """Run functions that search with it, side by side if that fills its batches."""
        return [job() for job in jobs]

    @abstractmethod
    def weight_sizes(self, weights: Arrays) -> dict[tuple[str, int], int]:
        """The sizes that follow from the rules, by array and axis."""

    def is_newer(self, weights: Arrays) -> bool:
        """Whether weights that it `owns` are in a later format than it reads."""
        return False

    @abstractmethod
    def no_samples(self) -> Samples:
        """Empty arrays of the kinds that it learns from."""

    @abstractmethod
    def is_in_range(self, samples: Samples) -> bool:
        """Whether `learn` may use their numbers as indices, unchecked."""

    @abstractmethod
    def guess_simulation_seconds(self) -> float:
        """Without timing anything."""

    @abstractmethod
    def pace(self) -> Pace:
        """By timing it for some seconds."""


def bytes_of(arrays: Arrays) -> int:
    return sum(array.nbytes for array in arrays.values())
