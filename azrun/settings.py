"""The settings of training and measuring. Every variant in a study shares them."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

# The fast network diverges under SGD at 0.05. The adaptive decay would shrink the weights away.
_SGD_DEFAULTS = {"rate": 0.005, "weight_decay": 1e-4}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _only_with(switch: str, choice: str, *keys: str) -> Any:
    """Refuses a change to `keys` that would have no effect. `switch` must be declared first."""

    def check(model: type[BaseModel], value: Any, info: ValidationInfo) -> Any:
        default = model.model_fields[info.field_name or ""].default
        if info.data.get(switch, choice) != choice and value != default:
            raise PydanticCustomError(
                "no_effect",
                'this counts only with {switch} = "{choice}". Set that, or leave this at {default}',
                {"switch": switch, "choice": choice, "default": str(default)},
            )
        return value

    return field_validator(*keys)(classmethod(check))


class NetworkSettings(Settings):
    kind: Literal["fast", "resnet"] = Field("fast", description="resnet is AlphaZero's network.")
    width: int = Field(128, ge=64, le=2048, multiple_of=64, description="fast: units in the body.")
    blocks: int = Field(6, ge=1, le=200, description="resnet: residual blocks.")
    filters: int = Field(128, ge=1, le=2048, description="resnet: filters in each convolution.")
    history: int = Field(8, ge=1, le=32, description="resnet: positions that it is shown.")

    _fast = _only_with("kind", "fast", "width")
    _resnet = _only_with("kind", "resnet", "blocks", "filters", "history")


class SelfPlaySettings(Settings):
    search: Literal["gumbel", "puct"] = Field("gumbel", description="puct is AlphaZero's search.")
    policy_target: Literal["improved", "visits"] = Field(
        "improved", description="The prior as the search's values improve it, or the visit counts."
    )
    value_target: Literal["td", "result"] = Field(
        "td", description="TD(lambda) of the search's values, or the game's result."
    )
    simulations: int = Field(16, ge=2, le=100_000, description="Simulations for each move.")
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

    _gumbel = _only_with("search", "gumbel", "considered_moves")
    _puct = _only_with("search", "puct", "noise_alpha", "noise_weight", "sampled_plies")
    _td = _only_with("value_target", "td", "td_lambda")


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
    simulations: int = Field(24, ge=1, le=100_000, description="broad: spent on every legal move.")
    margin: float = Field(
        0.08, ge=0, le=2, description="broad: a sound move is this close to the best, in [-1, 1]."
    )
