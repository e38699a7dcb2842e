"""Print the false alarms, power and diversity figures of studies made to test the method.

python scripts/check_method.py DIR... [--runs R]

Each study needs the baseline's rules under several more names, and may hold planted changes.
Resampled studies share their agents, so the rates are only as sure as the agents are many.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import azrun
from analysis import StudyData, null_studies
from analysis.findings import Findings
from analysis.measures import diversity
from analysis.measures.outcomes import VERDICT_MEASURES
from analysis.measures.stopping import result_means
from analysis.statistics.estimates import Estimates
from analysis.statistics.scales import Scale

VARIANTS, STUDIES = 5, 500
BASELINE, LAST = "0", str(VARIANTS - 1)
ADDED_DRAWS = 0.06


def deals(
    runs: pd.DataFrame, twins: list[str], planted: str | None, size: int, paired: bool
) -> Iterator[pd.DataFrame]:
    """Studies of twins, with `size` runs each. The last variant is `planted`, if one is named."""
    random = np.random.default_rng(0)
    parts = [(twins, VARIANTS - 1), ([planted], 1)] if planted else [(twins, VARIANTS)]
    groups, seats = np.indices((VARIANTS, size)).reshape(2, -1)

    def draw(names: list[str], count: int, numbers: np.ndarray) -> pd.Index:
        rows = runs[runs["group"].isin(names)]
        if not paired:
            return rows.sample(count * size, random_state=random).index
        families = (rows[rows["run"] == it].sample(count, random_state=random) for it in numbers)
        return pd.Index(np.column_stack([family.index for family in families]).ravel())

    for _ in range(STUDIES):
        numbers = random.choice(runs["run"].unique(), size, replace=False)
        dealt = pd.concat(runs.loc[draw(names, count, numbers)] for names, count in parts)
        yield dealt.assign(group=groups.astype(str), run=seats)


def with_more_draws(studies: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Some of the last variant's decided games become draws, by chance."""
    random = np.random.default_rng(1)
    for study in studies:
        decided = (study["count"] * (1 - study["mean"])).clip(lower=0).round().astype(int)
        chance = (study["group"] == LAST) * ADDED_DRAWS / (1 - study["mean"].mean())
        mean = study["mean"] + random.binomial(decided, chance) / study["count"]
        yield study.assign(mean=mean, scatter=(mean * (1 - mean)).clip(lower=0))


def print_power(name: str, effect: float, studies: Iterator[pd.DataFrame], paired: bool) -> None:
    found, detectable = [], []
    for study in studies:
        estimates = Estimates(study, Scale.RATE, paired=paired, baseline=BASELINE)
        change = estimates.difference(LAST)
        found.append(change.found and change.estimate * effect > 0)
        detectable.append(estimates.detectable(LAST))
    print(
        f"  {name}: {100 * effect:+.1f} points, found in {np.mean(found):.0%} of the studies, "
        f"whose median detectable difference is {100 * np.median(detectable):.1f}"
    )


def check(data: StudyData, size: int) -> None:
    findings = Findings(data)
    rules = data.variants[data.baseline].rules
    twins = [name for name in data.names if data.variants[name].rules == rules]
    planted = [name for name in data.names if name not in twins]
    same = findings.games[findings.games["variant"].isin(twins)]
    agents = same.groupby(["variant", "run"]).ngroups
    print(f"{'Paired' if data.paired else 'Independent'} runs; {agents} agents of the same rules")

    alarms = null_studies(same, variants=VARIANTS, runs=size, paired=data.paired, studies=STUDIES)
    rates = ", ".join(f"{key} {rate:.1%}" for key, rate in alarms.mean().items())
    print(f"False alarms in {STUDIES} studies of {VARIANTS} variants x {size} runs: {rates}")

    for key, measure in VERDICT_MEASURES.items():
        runs = result_means(findings.games, measure)
        controls = runs[runs["group"].isin(twins)]
        within = controls.groupby("run")["mean"].var().mean() ** 0.5
        luck = (controls["scatter"] / controls["size"]).mean() ** 0.5
        print(
            f"\n{key}: same-rule agents average {controls['mean'].mean():.1%}. Standard deviation "
            f"{100 * controls['mean'].std():.1f} points; {100 * within:.1f} within a run number; "
            f"{100 * luck:.1f} from the games alone"
        )
        if key == "draw_rate":
            studies = with_more_draws(deals(runs, twins, None, size, data.paired))
            print_power("added draws", ADDED_DRAWS, studies, data.paired)
        for name in planted:
            effect = runs.loc[runs["group"] == name, "mean"].mean() - controls["mean"].mean()
            print_power(name, effect, deals(runs, twins, name, size, data.paired), data.paired)

    for key, estimates in (("sound moves", findings.sound_moves), ("entropy", findings.entropy)):
        if estimates is None:
            continue
        means = estimates.runs.loc[estimates.runs["group"].isin(twins), "mean"]
        print(
            f"\n{key}: same-rule agents {means.mean():.1f}, standard deviation {means.std():.2f}; "
            f"repeatability {diversity.repeatability(estimates):.0%}"
        )
        for name in planted:
            change = estimates.difference(name)
            print(
                f"  {name}: {change.estimate:+.1f} ({change.low:+.1f} to {change.high:+.1f}), or "
                f"{change.estimate / means.std():+.1f} standard deviations"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=3, help="in each dealt study")
    options = parser.parse_args()
    for folder in options.folders:
        print(f"\n== {folder}")
        check(azrun.results(folder), options.runs)
