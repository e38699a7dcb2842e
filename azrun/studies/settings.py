"""Every key of a study file, with its type and default."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from azrun.settings import (
    HardwareSettings,
    LearnerSettings,
    NetworkSettings,
    OpeningSettings,
    SelfPlaySettings,
    Settings,
)

SETTINGS_VERSION = 1
NO_BASELINE = "none"
MOST_POSITIONS = 10**10

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Simulations = Annotated[int, Field(ge=1, le=100_000)]
Positions = Annotated[int, Field(ge=100, le=MOST_POSITIONS)]


class TrainingSettings(Settings):
    runs: int = Field(2, ge=1, le=100, description="Training runs for each variant.")
    fill_to_agents: int = Field(
        0, ge=0, le=100, description="Few variants get more runs, up to this many agents in all."
    )
    positions: Positions = Field(600_000, description="Positions a run plays under its own rules.")
    start: Literal["scratch", "shipped", "baseline"] = Field(
        "scratch", description="From random weights, a shipped agent, or the baseline's agent."
    )
    scratch_positions: int = Field(
        1_000_000,
        ge=0,
        le=MOST_POSITIONS,
        description="shipped: added to a run from random weights.",
    )
    baseline_positions: Positions = Field(
        1_000_000, description="baseline: positions played before the variants branch off."
    )
    restart_rate: float | None = Field(
        None, gt=0, le=1, description="The rate for training a trained agent on. Unset: as before."
    )
    first_generation: int = Field(
        5_000, ge=10, le=1_000_000, description="Positions in each early generation."
    )
    largest_generation: int = Field(
        20_000, ge=10, le=1_000_000, description="Generations grow to this many positions."
    )

    @property
    def head_start(self) -> int:
        """Positions that come before `positions`, in a run that grows from random weights."""
        ahead = {"shipped": self.scratch_positions, "baseline": self.baseline_positions}
        return ahead.get(self.start, 0)


class GateSettings(Settings):
    games: Count = Field(0, description="Games of a new network against its parent. 0: no gate.")
    simulations: Simulations = Field(32, description="The budget of both in those games.")
    score: float = Field(0.55, ge=0, lt=1, description="The new network must score more than this.")


class Rung(Settings):
    simulations: Simulations
    games: Count


class MeasureSettings(Settings):
    """Counts are for each run. A count of 0 leaves that part out of the report."""

    simulations: Simulations = Field(200, description="The budget that the verdict rests on.")
    games: int = Field(300, ge=1, le=1_000_000, description="Games at that budget.")
    max_plies: int = Field(512, ge=1, le=10_000, description="A longer game is cut off.")
    ladder: list[Rung] = Field([], description="Games at other budgets.")
    lines: Count = Field(200, description="Lines of 20 plies sampled from the network's prior.")
    sound_lines: Count = Field(30, description="Openings along which sound moves are counted.")
    distance_lines: Count = Field(
        0, description="Lines for the distance to the baseline's openings, in each direction."
    )
    best_play_simulations: int = Field(
        3200, ge=0, le=100_000, description="The budget of one game without an opening."
    )
    best_play_book: int = Field(
        0, ge=0, le=1_000_000, description="Positions in a book that analyses that game as it goes."
    )
    ending_games: Count = Field(10, description="Games from each trivially won ending.")
    match_games: Count = Field(
        0, description="Games between neighbouring budgets, and against the baseline's agent."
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
    games: Count = Field(20, description="Games against random and greedy, at each milestone.")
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
