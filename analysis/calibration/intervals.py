"""Checks on the intervals themselves: studies simulated from known rates, and null studies
resampled from runs of one rule set."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.data import AnalysisError
from analysis.measures.budgets import by_budget
from analysis.measures.outcomes import VERDICT_MEASURES, with_copies
from analysis.measures.stopping import result_means
from analysis.statistics.estimates import REMARK_RATE, Estimates, run_means
from analysis.statistics.scales import Scale


@dataclass(frozen=True)
class Scenario:
    """A world with known draw rates. Deviations are in log-odds: 0.1 is 2 points at a 25% rate."""

    runs: int
    variants: int = 5
    games: int = 500  # for each run
    draw_rate: float = 0.25
    run_deviation: float = 0.1
    seed_deviation: float = 0.0  # shared by run k of every variant
    paired: bool = False
    planted: float = 0.06  # added to the draw rate of one variant
    planted_deviation: float | None = None  # if that variant's runs scatter otherwise


def _mean_rate(centre: float, deviation: float) -> float:
    nodes, weights = special.roots_hermitenorm(32)
    return float(special.expit(centre + deviation * nodes) @ weights / weights.sum())


def simulate(scenario: Scenario, studies: int, seed: int = 0) -> dict[str, float]:
    """Coverage, width and power of the draw rate's intervals over simulated studies.

    Variant 0 is the baseline, variant 1 has the planted difference, and the rest have none.
    """
    random = np.random.default_rng(seed)
    shape = (scenario.variants, scenario.runs)
    centres = np.full(scenario.variants, special.logit(scenario.draw_rate))
    centres[1] = special.logit(scenario.draw_rate + scenario.planted)
    deviations = np.full(scenario.variants, scenario.run_deviation)
    if scenario.planted_deviation is not None:
        deviations[1] = scenario.planted_deviation
    base, planted = (
        _mean_rate(centres[index], np.hypot(deviations[index], scenario.seed_deviation))
        for index in (0, 1)
    )
    groups, runs = np.indices(shape).reshape(2, -1)
    layout = {"group": groups.astype(str), "run": runs}
    layout |= dict.fromkeys(("count", "size"), np.full(len(runs), scenario.games))

    rows = []
    for _ in range(studies):
        odds = centres[:, None] + deviations[:, None] * random.normal(size=shape)
        odds += scenario.seed_deviation * random.normal(size=scenario.runs)
        rates = random.binomial(scenario.games, special.expit(odds)).ravel() / scenario.games
        table = pd.DataFrame({**layout, "mean": rates, "scatter": rates * (1 - rates)})
        estimates = Estimates(table, Scale.RATE, paired=scenario.paired, baseline="0")
        level, difference = estimates.level("1"), estimates.difference("1")
        rows.append(
            {
                "level_coverage": level.low <= planted <= level.high,
                "level_width": level.high - level.low,
                "difference_coverage": difference.low <= planted - base <= difference.high,
                "difference_width": difference.high - difference.low,
                "power": difference.found and difference.estimate * scenario.planted > 0,
                "false_alarms": any(
                    other.found for name, other in estimates.differences.items() if name != "1"
                ),
                "detectable": estimates.detectable("1"),
            }
        )
    return {str(key): float(value) for key, value in pd.DataFrame(rows).mean().items()}


def simulate_lengths(games: int, studies: int, seed: int = 0) -> dict[str, float]:
    """Coverage and false alarms of the mean length, for two equal variants of one run each."""
    random, shape, mean = np.random.default_rng(seed), 9, 80
    table = pd.DataFrame({"variant": np.repeat(["0", "1"], games), "run": 0})
    covered, alarms = [], []
    for _ in range(studies):
        plies = pd.Series(np.ceil(random.gamma(shape, mean / shape, len(table))))
        estimates = Estimates(run_means(table, plies), Scale.COUNT, baseline="0")
        level = estimates.level("1")
        covered.append(not (level.low > mean + 0.5 or level.high < mean + 0.5))
        alarms.append(estimates.difference("1").p_value < REMARK_RATE)
    return {"level_coverage": float(np.mean(covered)), "false_alarms": float(np.mean(alarms))}


def simulate_even(scenario: Scenario, studies: int, seed: int = 0) -> float:
    """The share of studies without a baseline that say of some even variant that it is not."""
    random = np.random.default_rng(seed)
    groups, runs = np.indices((scenario.variants, scenario.runs)).reshape(2, -1)
    layout = {"group": groups.astype(str), "run": runs}
    layout |= dict.fromkeys(("count", "size"), np.full(len(runs), scenario.games))
    alarms = 0
    for _ in range(studies):
        decided = random.binomial(scenario.games, 1 - scenario.draw_rate, len(runs))
        chances = special.expit(scenario.run_deviation * random.normal(size=len(runs)))
        lead = (random.binomial(decided, chances) - decided / 2) / scenario.games
        scatter = decided / scenario.games / 4 - lead**2
        table = pd.DataFrame({**layout, "mean": 0.5 + lead, "scatter": scatter})
        estimates = Estimates(table, Scale.RATE)
        alarms += any(estimates.side(name, 0.5) for name in estimates.names)
    return alarms / studies


def null_studies(
    games: pd.DataFrame,
    *,
    variants: int = 5,
    runs: int = 2,
    paired: bool = False,
    studies: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Studies in which nothing differs, dealt from `games` of one rule set at one budget.

    Each (variant, run) in `games` is one agent. A study deals distinct agents to `variants` names;
    if `paired`, its run k takes only agents that share a run number. There is a row for each study
    with whether each measure, and `any`, raised a false alarm; `.mean()` gives the rates.
    """
    games = with_copies(games)
    if len(by_budget(games)) > 1:
        raise AnalysisError("Null studies need games of one search budget; these have several.")
    tables = {
        name: result_means(games, measure).sort_values(["group", "run"], ignore_index=True)
        for name, measure in VERDICT_MEASURES.items()
    }
    seeds = next(iter(tables.values()))["run"].to_numpy()
    groups, run_numbers = np.indices((variants, runs)).reshape(2, -1)
    rows = []
    for dealt in _deals(seeds, variants, runs, paired, studies, seed):
        alarms = {}
        for name, table in tables.items():
            study = table.iloc[dealt].assign(group=groups.astype(str), run=run_numbers)
            differences = Estimates(study, Scale.RATE, paired=paired, baseline="0").differences
            alarms[name] = any(difference.found for difference in differences.values())
        rows.append({**alarms, "any": any(alarms.values())})
    return pd.DataFrame(rows)


def _deals(
    seeds: np.ndarray, variants: int, runs: int, paired: bool, studies: int, seed: int
) -> Iterator[np.ndarray]:
    """For each study, the agents' indices by variant and then by run."""
    random = np.random.default_rng(seed)
    families = [np.flatnonzero(seeds == value) for value in np.unique(seeds)]
    families = [family for family in families if len(family) >= variants]
    if len(families) < runs if paired else len(seeds) < variants * runs:
        needed = f"{runs} run numbers with {variants} agents each" if paired else variants * runs
        raise AnalysisError(f"Too few agents ({len(seeds)}) for such studies: they need {needed}.")
    for _ in range(studies):
        if paired:
            chosen = random.choice(len(families), runs, replace=False)
            columns = [random.choice(families[index], variants, replace=False) for index in chosen]
            yield np.column_stack(columns).ravel()
        else:
            yield random.choice(len(seeds), variants * runs, replace=False)
