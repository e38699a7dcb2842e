"""An opponent for rules that nobody has trained on."""

from dataclasses import dataclass
from functools import lru_cache

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.networks.choice import network_for
from azrun.networks.traits import is_near
from azrun.settings import StudySettings
from azrun.store import shipped
from azrun.store.agents import StoredAgent
from azrun.training import candidates
from variants import Variant


@dataclass(frozen=True)
class CarriedAgent:
    variant: Variant
    name: str
    weights: Arrays

    def agent(self) -> Agent:
        return Agent(self.variant, self.weights)


Opponent = StoredAgent | CarriedAgent


@lru_cache(maxsize=8)
def carried_to(variant: Variant) -> CarriedAgent:
    """There is no time for a trial, which a chess agent wins where board, pieces and aim stay."""
    chess, settings = shipped.rules(), StudySettings()
    suits = is_near(variant, chess) and network_for(variant, settings).can_adopt(chess)
    best = candidates.of_azrun(variant, settings)[-1 if suits else 0]
    name = "a chess agent" if suits else best.name
    return CarriedAgent(
        variant, f"{name}, untrained on these rules", best.carrying(variant)().weights
    )
