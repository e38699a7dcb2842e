"""Every key of a study file, with its type and default."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

SETTINGS_VERSION = 2
NO_BASELINE = "none"
FEWEST_POSITIONS, MOST_POSITIONS = 100, 10**10

MOST_RUNS = 100
MOST_DEEP_NODES = 10**9
NODES_PER_SIMULATION = 2  # a simulation takes as long as about so many nodes of the deep search
DEEP_FROM_NODES = 3_000  # from here on it is the stronger, in chess

SearchName = Literal["auto", "mcts", "alpha-beta"]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Simulations = Annotated[int, Field(ge=1, le=100_000)]
Positions = Annotated[int, Field(ge=FEWEST_POSITIONS, le=MOST_POSITIONS)]


def _none_or_enough(positions: int) -> int:
    if 0 < positions < FEWEST_POSITIONS:
        raise PydanticCustomError("budget", "expected 0, or at least 100")
    return positions


Budget = Annotated[int, Field(ge=0, le=MOST_POSITIONS), AfterValidator(_none_or_enough)]

# The fast network diverges under SGD at 0.05. The adaptive decay would shrink the weights away.
_SGD_DEFAULTS = {"rate": 0.005, "weight_decay": 1e-4}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _only_with(switch: str, choice: str, *keys: str, also: str = "") -> Any:
    """Refuses a change to `keys` that would have no effect. `switch` must be declared first."""

    def check(model: type[BaseModel], value: Any, info: ValidationInfo) -> Any:
        default = model.model_fields[info.field_name or ""].default
        if info.data.get(switch, choice) not in (choice, also) and value != default:
            raise PydanticCustomError(
                "no_effect",
                'this counts only with {switch} = "{choice}". Set that, or leave this at {default}',
                {"switch": switch, "choice": choice, "default": str(default)},
            )
        return value

    return field_validator(*keys)(classmethod(check))


# The defaults of network, self-play and learner won matches in chess after a million positions.
# td_lambda, value_scale, value_weight and simulations matter most: far values lost 80 to 265 Elo.
class NetworkSettings(Settings):
    kind: Literal["fast", "resnet", "muzero"] = Field(
        "fast", description="resnet is AlphaZero's network. muzero takes its keys too."
    )
    width: int = Field(128, ge=64, le=2048, multiple_of=64, description="fast: units in the body.")
    blocks: int = Field(6, ge=1, le=200, description="resnet: residual blocks.")
    filters: int = Field(128, ge=1, le=2048, description="resnet: filters in each convolution.")
    history: int = Field(8, ge=1, le=32, description="resnet: positions that it is shown.")
    unroll: int = Field(5, ge=1, le=50, description="muzero: moves that it learns to look ahead.")

    _fast = _only_with("kind", "fast", "width")
    _resnet = _only_with("kind", "resnet", "blocks", "filters", "history", also="muzero")
    _muzero = _only_with("kind", "muzero", "unroll")


class SelfPlaySettings(Settings):
    search: Literal["gumbel", "puct", "none"] = Field(
        "gumbel", description="puct is AlphaZero's search. none learns by REINFORCE."
    )
    policy_target: Literal["improved", "visits"] = Field(
        "improved", description="The prior as the search's values improve it, or the visit counts."
    )
    value_target: Literal["td", "result"] = Field(
        "td", description="TD(lambda) of the search's values, or the game's result."
    )
    simulations: int = Field(16, ge=2, le=100_000, description="Simulations for each move.")
    first_simulations: int | None = Field(
        None, ge=2, le=100_000, description="A run starts with these, and ends with `simulations`."
    )
    considered_moves: int = Field(
        8, ge=2, le=256, description="Root moves that Gumbel search tries."
    )
    noise_alpha: float = Field(
        0.3, ge=0.01, le=100, description="puct: the concentration of the root's Dirichlet noise."
    )
    noise_weight: float = Field(0.25, ge=0, le=1, description="puct: that noise's share.")
    sampled_plies: int = Field(
        30, ge=0, le=10_000, description="puct: plies that are sampled from the visit counts."
    )
    random_plies: int = Field(
        8, ge=0, le=100, description="A game starts with up to this many random moves."
    )
    td_lambda: float = Field(
        0.94, ge=0, le=1, description="1 learns the game's result, 0 the search's own value."
    )
    prior_power: float = Field(
        0.85, gt=0, le=1, description="The prior is raised to this, which keeps it from narrowing."
    )
    value_scale: float = Field(
        0.75, gt=0, le=100, description="How far search values outweigh the prior in a target."
    )
    max_plies: int = Field(300, ge=1, le=10_000, description="A longer game is cut off.")
    parallel_games: int = Field(
        64, ge=1, le=8192, description="resnet: games whose leaves make one batch."
    )
    games_per_task: int = Field(
        256, ge=1, le=100_000, description="resnet: games that one worker plays together."
    )
    pool: int = Field(8, ge=0, le=100, description="none: the most earlier selves that it plays.")
    entropy: float = Field(
        0.01, ge=0, le=1, description="none: the reward for a broad policy, beside a win's 1."
    )

    _none = _only_with("search", "none", "pool", "entropy")
    _gumbel = _only_with("search", "gumbel", "considered_moves")
    _puct = _only_with("search", "puct", "noise_alpha", "noise_weight", "sampled_plies")
    _td = _only_with("value_target", "td", "td_lambda")

    @field_validator("first_simulations")
    @classmethod
    def _is_fewer(cls, first: int | None, info: ValidationInfo) -> int | None:
        if first and first >= info.data.get("simulations", math.inf):
            raise PydanticCustomError("budget", "expected fewer than self_play.simulations")
        return first

    def at(self, progress: float) -> Self:
        """When that share of a run's first budget is spent."""
        first = self.first_simulations or self.simulations
        now = round(first + progress * (self.simulations - first))
        return self.model_copy(update={"simulations": now, "first_simulations": None})


class LearnerSettings(Settings):
    optimiser: Literal["adaptive", "sgd"] = Field("adaptive", description="sgd is AlphaZero's.")
    schedule: Literal["linear", "steps"] = Field("linear", description="How the rate falls.")
    rate: float = Field(1.5e-3, gt=0, le=1, description="The learning rate before it falls.")
    steps_at: list[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.143, 0.429, 0.714], description="steps: shares of the budget at which it falls tenfold."
    )
    momentum: float = Field(0.9, ge=0, lt=1, description="sgd: its momentum.")
    weight_decay: float = Field(0.01, ge=0, le=1, description="The optimiser's weight decay.")
    value_weight: float = Field(
        0.4, gt=0, le=100, description="The value's loss counts this much beside the policy's."
    )
    batch: int = Field(256, ge=1, le=65_536, description="Positions in each step.")
    reuse: float = Field(2.0, gt=0, le=100, description="Times that a position is learned from.")
    window_share: float = Field(
        0.4, gt=0, le=1, description="The newest share of all positions that is replayed."
    )
    window_limit: int = Field(250_000, ge=1, description="The most positions that are replayed.")

    _sgd = _only_with("optimiser", "sgd", "momentum")
    _steps = _only_with("schedule", "steps", "steps_at")

    @model_validator(mode="before")
    @classmethod
    def _suit_the_optimiser(cls, given: Any) -> Any:
        is_sgd = isinstance(given, dict) and given.get("optimiser") == "sgd"
        return _SGD_DEFAULTS | given if is_sgd else given


class HardwareSettings(Settings):
    """Where a ResNet runs. The fast network always runs on the CPU."""

    device: str = Field("auto", description='"auto", "cpu", "cuda", "cuda:N" or "mps".')
    mixed_precision: bool = Field(True, description="Use 16-bit numbers on a GPU.")

    @field_validator("device")
    @classmethod
    def _check_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,3})?", device):
            raise PydanticCustomError("device", "expected the name of a device")
        return device


class OpeningSettings(Settings):
    kind: Literal["broad", "visits"] = Field(
        "broad",
        description="broad: evenly among the sound moves. visits: sampled from the visit counts.",
    )
    plies: int | None = Field(
        None, ge=0, le=100, description="By default 8 (broad) or 20 (visits); fewer in short games."
    )
    simulations: int = Field(24, ge=1, le=100_000, description="Spent on every legal move.")
    margin: float = Field(
        0.08, ge=0, le=2, description="A sound move is this close to the best, in [-1, 1]."
    )


class TrainingSettings(Settings):
    runs: int = Field(2, ge=1, le=MOST_RUNS, description="Training runs for each variant.")
    fill_to_agents: int = Field(
        0, ge=0, le=100, description="Few variants get more runs, up to this many agents in all."
    )
    positions: Budget = Field(600_000, description="Positions a run plays under its own rules.")
    start: Literal["scratch", "best", "shipped", "baseline"] = Field(
        "scratch",
        description="From random weights, a trial's winner, a chess agent, or the baseline's.",
    )
    scratch_positions: int = Field(
        1_000_000,
        ge=0,
        le=MOST_POSITIONS,
        description="best, shipped: added to a run from random weights.",
    )
    baseline_positions: Positions = Field(
        1_000_000, description="baseline: positions played before the variants branch off."
    )
    restart_rate: float | None = Field(
        None, gt=0, le=1, description="The rate for training a trained agent on. Unset: as before."
    )
    passes: float = Field(
        5, gt=0, le=1000, description="--games: times that a game is learned, on average."
    )
    checkpoints: int = Field(4, ge=1, le=4, description="Networks that are kept of each budget.")
    first_generation: int = Field(
        5_000, ge=10, le=1_000_000, description="Positions in each early generation."
    )
    largest_generation: int = Field(
        20_000, ge=10, le=1_000_000, description="Generations grow to this many positions."
    )

    @property
    def head_start(self) -> int:
        """Positions that come before `positions`, in a run that grows from random weights."""
        ahead = {"scratch": 0, "baseline": self.baseline_positions}
        return ahead.get(self.start, self.scratch_positions)


class GateSettings(Settings):
    games: Count = Field(0, description="Games of a new network against its parent. 0: no gate.")
    simulations: Simulations = Field(32, description="The budget of both in those games.")
    score: float = Field(0.55, ge=0, lt=1, description="The new network must score more than this.")


class Rung(Settings):
    simulations: Simulations | None = Field(None, description="A budget for the tree search.")
    deep_nodes: int | None = Field(
        None, ge=1, le=MOST_DEEP_NODES, description="A budget in nodes, in its place."
    )
    search: SearchName = Field("auto", description="Which search spends deep_nodes.")
    games: Count

    @model_validator(mode="after")
    def _has_one_budget(self) -> Self:
        if (self.simulations is None) == (self.deep_nodes is None):
            raise PydanticCustomError("budget", "expected either simulations or deep_nodes")
        if self.simulations and self.search == "alpha-beta":
            raise PydanticCustomError(
                "budget", "expected deep_nodes, since alpha-beta has no simulations"
            )
        return self


class MeasureSettings(Settings):
    """Counts are for each run. A count of 0 leaves that part out of the report."""

    simulations: Simulations = Field(200, description="The budget that the verdict rests on.")
    games: int = Field(300, ge=1, le=1_000_000, description="Games at that budget.")
    max_plies: int = Field(512, ge=1, le=10_000, description="A longer game is cut off.")
    finish_decided: float = Field(
        1.0, ge=0.05, le=1, description="The share of decided games that is played to the end."
    )
    ladder: list[Rung] = Field([], description="Games at other budgets.")
    lines: Count = Field(200, description="Lines of 20 plies sampled from the network's prior.")
    sound_lines: Count = Field(30, description="Openings along which sound moves are counted.")
    trap_lines: Count = Field(0, description="Openings along which traps are looked for.")
    distance_lines: Count = Field(
        0, description="Lines for the distance to the baseline's openings, in each direction."
    )
    best_play_simulations: int = Field(
        3200, ge=0, le=100_000, description="The budget of one game without an opening."
    )
    best_play_book: int = Field(
        0, ge=0, le=1_000_000, description="Positions in a book that analyses that game as it goes."
    )
    proof: bool = Field(False, description="Look for a forced result, and for lone mates.")
    ending_games: Count = Field(10, description="Games from each trivially won ending.")
    match_games: Count = Field(
        0, description="Games between neighbouring budgets, and against the baseline's agent."
    )
    gain_games: Count = Field(
        0, description="Games of each agent against itself at half its training."
    )
    margins: list[Annotated[float, Field(ge=0, le=2)]] = Field(
        [], description="Other margins of soundness, for narrower and broader openings."
    )
    margin_games: Count = Field(100, description="Games under each of those margins.")
    set_openings: list[str] = Field([], description="Lines in SAN, or FENs, to play games from.")
    set_opening_games: Count = Field(100, description="Games from each of them.")

    @field_validator("best_play_book")
    @classmethod
    def _needs_a_game(cls, size: int, info: ValidationInfo) -> int:
        if size and info.data.get("best_play_simulations") == 0:
            raise PydanticCustomError(
                "no_effect", "best_play_simulations = 0 leaves that game out, so expected 0"
            )
        return size


class HealthSettings(Settings):
    games: Count = Field(20, description="Games against random and greedy, at each checkpoint.")
    simulations: Simulations = Field(32, description="The agent's budget in those games.")
    rollout_games: Count = Field(4, description="Games against rollout MCTS, if `games` is not 0.")
    rollout_playouts: Simulations = Field(32, description="Its playouts for each move.")


class StudySettings(Settings):
    version: int = Field(SETTINGS_VERSION, ge=1, description="The version of this format.")
    variants: list[str] = Field([], description="Built-in names, and paths of rule files.")
    baseline: str | None = Field(
        None, description='A name, a path or "none". Unset: the common ancestor of the variants.'
    )
    seed: int = Field(0, ge=0, lt=2**63, description="All randomness comes from it.")
    training: TrainingSettings = TrainingSettings()
    network: NetworkSettings = NetworkSettings()
    self_play: SelfPlaySettings = SelfPlaySettings()
    learner: LearnerSettings = LearnerSettings()
    hardware: HardwareSettings = HardwareSettings()
    gate: GateSettings = GateSettings()
    opening: OpeningSettings = OpeningSettings()
    measure: MeasureSettings = MeasureSettings()
    health: HealthSettings = HealthSettings()

    @field_validator("self_play")
    @classmethod
    def _suits_the_network(cls, play: SelfPlaySettings, info: ValidationInfo) -> SelfPlaySettings:
        if play.search == "none" and info.data.get("network", NetworkSettings()).kind != "fast":
            raise PydanticCustomError("search", 'expected a search, or network.kind = "fast"')
        return play


def is_deep(search: SearchName, nodes: float) -> bool:
    """Whether a network that has a deep search should use it, on a budget of so many nodes."""
    return search == "alpha-beta" or (search == "auto" and nodes >= DEEP_FROM_NODES)


def simulations_for(nodes: int) -> int:
    return math.ceil(nodes / NODES_PER_SIMULATION)
