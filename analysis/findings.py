"""The statistics of a study that several parts of the report read, each computed once."""

import math
from functools import cached_property

import pandas as pd

from analysis.data import StudyData
from analysis.measures import diversity, health, new_rule, openings, replay
from analysis.measures.budgets import Budget, by_budget
from analysis.measures.health import Caution
from analysis.measures.outcomes import Outcomes, outcomes, with_copies
from analysis.measures.robustness import Holds, Rungs, holds, ladder_table
from analysis.measures.stopping import whole_games
from analysis.measures.swings import swings
from analysis.statistics.estimates import NO_INTERVAL, Difference, Estimates, columns
from analysis.wording import counted

COMPARED_PLIES = 40_000  # replayed under the baseline's rules too
# Samples grow once the games have cost this many simulations, since a long study can afford them.
USUAL_SIMULATIONS, LARGEST_GROWTH = 200_000_000, 20
MOST_CUT_OFF = 0.05
FEWEST_OPENINGS = 0.5  # as a share of the games


class Findings:
    def __init__(self, data: StudyData) -> None:
        self.data = data
        self.names = data.names
        self.budget = Budget(data.budget)
        self.games = with_copies(data.headline)
        self.whole_games = whole_games(self.games)
        self.outcomes = outcomes(data, self.games)

    @cached_property
    def budgets(self) -> dict[Budget, Outcomes]:
        """Outcomes by search budget, weakest first."""
        return {
            budget: self.outcomes if budget == self.budget else outcomes(self.data, games)
            for budget, games in by_budget(self.data.games).items()
        }

    @cached_property
    def strongest(self) -> Budget | None:
        """The strongest budget, unless that is the headline's."""
        *_, last = self.budgets
        return None if last == self.budget else last

    @cached_property
    def margins(self) -> dict[float, Outcomes]:
        """Outcomes by the margin within which opening moves count as sound, narrowest first."""
        games, headline = self.data.breadth, self.data.headline_margin
        if games is None or headline is None:
            return {}
        return {
            margin: self.outcomes
            if margin == headline
            else outcomes(self.data, games[games["margin"] == margin])
            for margin in sorted({*games["margin"].tolist(), headline})
        }

    def holds(self, name: str, measure: str, rungs: Rungs) -> Holds | None:
        """How the difference in "draws" or "score" fares on the other rungs, if there are any."""
        headline = getattr(self.outcomes, measure).difference(name)
        tests: list[Difference] = []
        weaker: list[Difference] = []
        for rung, results in rungs.items():
            other = getattr(results, measure).difference(name)
            if results is not self.outcomes and not math.isnan(other.estimate):
                is_weaker = isinstance(rung, Budget) and rung.strength < self.budget.strength
                (weaker if is_weaker else tests).append(other)
        if math.isnan(headline.estimate) or not (tests or weaker):
            return None
        return holds(headline, tests, weaker)

    @cached_property
    def entropy(self) -> Estimates | None:
        lines = self.data.lines
        return None if lines is None else diversity.opening_entropy(self.data, lines)

    @cached_property
    def sound_moves(self) -> Estimates | None:
        sound = self.data.sound
        return None if sound is None else diversity.sound_moves(self.data, sound)

    @cached_property
    def distinct_openings(self) -> pd.Series:
        return openings.distinct_openings(self.games)

    @cached_property
    def best_play(self) -> pd.DataFrame:
        games = self.data.best_play
        return pd.DataFrame() if games is None else openings.best_play(self.data, games)

    def sample(self, name: str, plies: int) -> pd.DataFrame:
        """One variant's part of about `plies` plies of whole games, or more from a long study."""
        cost = self.games["plies"].sum() * self.data.budget
        growth = min(max(cost / USUAL_SIMULATIONS, 1), LARGEST_GROWTH)
        own = self.whole_games[self.whole_games["variant"] == name]
        return replay.sample(own, round(plies * growth) // len(self.names))

    @cached_property
    def swings(self) -> pd.DataFrame:
        return swings(self.games)

    @cached_property
    def uses(self) -> dict[str, dict[int, new_rule.Use]]:
        """For each variant that the baseline can follow, a sample of `games` by their index."""
        if self.data.baseline is None:
            return {}
        baseline = self.data.variants[self.data.baseline]
        found = {}
        for name in self.names:
            variant = self.data.variants[name]
            if name != self.data.baseline and new_rule.comparable(variant, baseline):
                games = self.sample(name, COMPARED_PLIES)
                rows = games[["start_fen", "moves", "termination"]].itertuples()
                found[name] = {index: new_rule.use(variant, baseline, *row) for index, *row in rows}
        return found

    @cached_property
    def warnings(self) -> dict[str, list[Caution]]:
        """Why each variant's figures may mislead."""
        found = {name: self._game_warnings(name) for name in self.names}
        for name, warning in health.agent_cautions(self.data):
            found.setdefault(name, []).append(warning)
        return found

    def _game_warnings(self, name: str) -> list[Caution]:
        counts = {str(key): int(column[name]) for key, column in self.outcomes.counts.items()}
        games, distinct, cut_off = counts["games"], counts["distinct_games"], counts["cut_off"]
        found = []
        if distinct < games / 2:
            text = "Copies of a game add no evidence, so the intervals stay wide."
            found.append(Caution(f"{counted(distinct, 'distinct game')} in {games:,}", text))
        elif self.data.from_agents and self.distinct_openings[name] < FEWEST_OPENINGS:
            text = f"Only {self.distinct_openings[name]:.0%} of a run's games open differently."
            found.append(Caution("a few favourite openings may decide the figures", text))
        if MOST_CUT_OFF * games < cut_off < games:
            why = "were cut off" if self.data.from_agents else "are unfinished"
            found.append(Caution(f"{cut_off:,} of {games:,} games {why}", "They count in no rate."))
        measures = self.outcomes.draws, self.outcomes.score
        if any(name in measure.names and measure.is_erratic(name) for measure in measures):
            text = "They scatter more than the others' do, so its intervals may be too narrow."
            found.append(Caution("its runs disagree", text))
        return found

    @cached_property
    def summary(self) -> pd.DataFrame:
        names = [*self.names, *(name for name in self.data.variants if name not in self.names)]
        table = ladder_table(self.budgets, names)
        table.insert(
            2, "headline", (table["simulations"] == self.data.budget) & (table["nodes"] == 0)
        )
        best = self.best_play.set_index("variant") if len(self.best_play) else pd.DataFrame()
        extras = [
            {
                **columns(
                    "opening_entropy", self.entropy.level(name) if self.entropy else NO_INTERVAL
                ),
                **columns(
                    "sound_moves", self.sound_moves.level(name) if self.sound_moves else NO_INTERVAL
                ),
                "start_value": best["start_value"][name] if name in best.index else math.nan,
                "best_play": best["result"][name] if name in best.index else "",
                "warnings": len(self.warnings.get(name, ())),
            }
            for name in table["variant"]
        ]
        last = ["search", "nodes"]
        return table.drop(columns=last).join(pd.DataFrame(extras)).join(table[last])


def summarise(data: StudyData) -> pd.DataFrame:
    """The table of `summary.csv`: a row for each variant and search budget."""
    return Findings(data).summary
