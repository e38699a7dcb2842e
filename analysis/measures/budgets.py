"""Search budgets: their order by strength, and their names."""

from typing import NamedTuple

import pandas as pd

from variants.text import counted, listed

NODES_PER_SIMULATION = 2  # at equal cost


class Budget(NamedTuple):
    """Of one move. Alpha-beta has only `nodes`, and games from elsewhere have neither."""

    simulations: int
    nodes: int = 0

    @property
    def strength(self) -> tuple[float, int]:
        return self.simulations or self.nodes / NODES_PER_SIMULATION, self.nodes

    @property
    def search(self) -> str:
        return "mcts" if self.simulations else "alpha-beta" if self.nodes else ""

    @property
    def label(self) -> str:
        """For an axis or a column on which a bare number means simulations."""
        nodes = counted(self.nodes, "node")
        if self.simulations and self.nodes:
            return f"{self.simulations:,} ({nodes})"
        return nodes if self.nodes else f"{self.simulations:,}"

    def __str__(self) -> str:
        if not self.nodes:
            return counted(self.simulations, "simulation")
        nodes = counted(self.nodes, "node")
        return (
            f"{Budget(self.simulations)} ({nodes})"
            if self.simulations
            else f"a deep search of {nodes}"
        )


def by_budget(games: pd.DataFrame) -> dict[Budget, pd.DataFrame]:
    """The games of each budget, weakest first."""
    parts = {
        Budget(int(part["simulations"].iloc[0]), int(part["nodes"].iloc[0])): part
        for _, part in games.groupby(["simulations", "nodes"])
    }
    return dict(sorted(parts.items(), key=lambda item: item[0].strength))


def in_words(budgets: list[Budget]) -> str:
    """As in "Games were played at 16 and 64 simulations and with a deep search of 800 nodes"."""
    plain = listed(budget.label for budget in budgets if not budget.nodes)
    return listed([f"at {plain} simulations", *(f"with {it}" for it in budgets if it.nodes)])
