"""The statistics of a study that several parts of the report read, each computed once."""

import math
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from analysis.data import AnalysisError, StudyData
from analysis.measures import diversity, health, new_rule, openings, piece_values, replay
from analysis.measures.budgets import Budget, by_budget
from analysis.measures.endings import ending_share
from analysis.measures.health import Caution
from analysis.measures.outcomes import Outcomes, estimate, outcomes, with_copies
from analysis.measures.robustness import Holds, Rungs, holds, ladder_table
from analysis.measures.stopping import whole_games
from analysis.measures.swings import swings
from analysis.statistics.estimates import NO_INTERVAL, Difference, Estimates, columns
from analysis.statistics.scales import Scale
from variants.errors import FenError, IllegalMoveError
from variants.schema import has_long_turns
from variants.text import counted

MOST_CUT_OFF = 0.05
FEWEST_OPENINGS = 0.5  # as a share of the games


class Replayed(NamedTuple):
    """What is kept of a variant's whole games, once they have been played out."""

    branching: pd.Series
    turns: pd.Series
    values: pd.DataFrame
    uses: new_rule.Uses | None  # if the baseline can follow them


class Findings:
    @classmethod
    def of(cls, data: StudyData) -> "Findings":
        """The one that the page, the summary and the verdicts share."""
        if cls not in data.memo:
            data.memo[cls] = cls(data)
        found: Findings = data.memo[cls]
        return found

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

    @cached_property
    def games_of(self) -> dict[str, pd.DataFrame]:
        """Each variant's whole games."""
        return {name: self.whole_games[self.whole_games["variant"] == name] for name in self.names}

    @cached_property
    def swings(self) -> pd.DataFrame:
        return swings(self.games)

    def replay(self, name: str, games: pd.DataFrame) -> tuple[replay.Replay, new_rule.Uses | None]:
        variant, baseline = (
            self.data.variants[name],
            self.data.variants.get(self.data.baseline or ""),
        )
        try:
            played = replay.replay(variant, games)
        except (FenError, IllegalMoveError) as error:
            raise AnalysisError(
                f"A stored game does not follow the rules of {name}: {error}"
            ) from error
        if (
            baseline is None
            or name == self.data.baseline
            or not new_rule.comparable(variant, baseline)
        ):
            return played, None
        return played, new_rule.uses(variant, baseline, games, played.codes)

    @cached_property
    def replayed(self) -> dict[str, Replayed]:
        found = {}
        for name, games in self.games_of.items():
            played, uses = self.replay(name, games)
            values = piece_values.weigh(self.data.variants[name], games, played)
            found[name] = Replayed(played.branching, played.turns, values, uses)
        return found

    @cached_property
    def has_long_turns(self) -> bool:
        return any(it and has_long_turns(it.rules) for it in self.data.variants.values())

    @cached_property
    def turns(self) -> Estimates:
        """The length of games, in turns of either side."""
        if not self.has_long_turns:
            return self.outcomes.length
        turns = pd.concat(it.turns for it in self.replayed.values()).reindex(self.games.index)
        finished = turns.fillna(self.games["plies"]).where(self.games["white_score"].notna())
        return estimate(self.data, self.games, finished, Scale.COUNT, least=1)

    @cached_property
    def uses(self) -> dict[str, new_rule.Uses]:
        return {name: it.uses for name, it in self.replayed.items() if it.uses is not None}

    @cached_property
    def use_shares(self) -> dict[str, Estimates]:
        """How much each way of using the new rule shows, by its column in `new-rule.csv`."""
        if not any(len(it.games) for it in self.uses.values()):
            return {}
        uses = pd.concat(it.games for it in self.uses.values() if len(it.games))
        games = self.games.loc[self.games["variant"].isin(self.uses)]
        new_moves = uses["new_plies"].map(len)

        def share(values: pd.Series) -> Estimates:
            return estimate(self.data, games, values.astype(float).reindex(games.index), Scale.RATE)

        return {
            "games_with_new_move": share(new_moves > 0),
            "new_moves": share(new_moves / uses["compared"].clip(lower=1)),
            "games_with_barred_move": share(uses["barred"]),
            "new_endings": ending_share(self.data, games, uses["new_ending"]),
            "played_on": share(uses["played_on"]),
        }

    @cached_property
    def piece_values(self) -> pd.DataFrame:
        fits = {name: it.values for name, it in self.replayed.items()}
        return piece_values.pooled_values(fits, self.data.baseline)

    @cached_property
    def strength(self) -> pd.DataFrame | None:
        return None if self.data.health is None else health.strength(self.data.health)

    @cached_property
    def gains(self) -> Estimates | None:
        """The last networks' score against their own selves at half of their training."""
        gains = self.data.gains
        return None if gains is None else health.scores(gains, gains["score"], self.data.baseline)

    @cached_property
    def parents(self) -> pd.DataFrame | None:
        return None if self.data.starts is None else health.parents(self.data.starts)

    @cached_property
    def warnings(self) -> dict[str, list[Caution]]:
        """Why each variant's figures may mislead."""
        found = {name: self._game_warnings(name) for name in self.names}
        for name, warning in health.agent_cautions(self.data, self.strength, self.gains):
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
    return Findings.of(data).summary.copy()
