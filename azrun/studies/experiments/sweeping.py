"""`azrun sweep`: many settings or starts, played by the same agents."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from analysis.measures.standings import FINALISTS, GOALS, Standings
from analysis.statistics.weighted import whole_parts
from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.measuring.dealt import Deal
from azrun.search.proof.prover import SHORT_NODES, short_proof
from azrun.seeds import Key, seed_for
from azrun.store.experiment import Experiment, Finalist, Goal, Round, Step, Sweep
from azrun.studies import running
from azrun.studies.experiments import keys
from azrun.studies.experiments.conducting import Options, conduct
from azrun.studies.experiments.design import Design
from azrun.studies.experiments.entries import Entry, entries_of, name_of
from azrun.studies.experiments.rounds import of_candidates
from azrun.studies.running import PathLike, Report
from variants import Variant, builtin_names, load
from variants.family import lineage
from variants.language.writer import rule_file
from variants.text import counted, did_you_mean, excerpt, listed

DEFAULT_MINUTES = 5.0
HOOKS_FILE = "hooks.py"  # beside the proposals
MOST_PROVED = 24  # candidates, for a short search of each
_WHOLE_PROOFS = 8  # more candidates share the nodes of so many
_SAME_DEAL = 4  # games of self-play in a row, since a change of rules takes time
_FEWEST_GAMES = 2  # of a candidate in each run
_ENOUGH_GAMES = 1000  # of a candidate, on average: ± 3 points, and contenders get more
_STEPS = [Step(kind="round", share=it) for it in (0.3, 0.2, 0.25, 0.25)]
_WITH_FINALISTS = [
    *(Step(kind="round", share=it) for it in (0.2, 0.15, 0.15)),
    Step(kind="finalists", share=0.22),
    Step(kind="fresh round", share=0.28),
]


def sweep(
    variant: PathLike | Variant,
    *,
    settings: str | Sequence[str] | Mapping[str, Iterable[object]] = (),
    starts: PathLike | None = None,
    want: str | Sequence[str] = (),
    out: PathLike | None = None,
    minutes: float = DEFAULT_MINUTES,
    seed: int | None = None,
    start_from: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Report:
    """Compare every combination of `settings` and `starts`, which is a file or "all".

    A setting is as `--set` takes it, or a key with its values. With goals to `want`, the best three
    are measured afresh, and written as rule files. The same call resumes, and more `minutes` add
    games.
    """
    options = Options(out, minutes, seed, start_from, workers, scheduler, listener)
    rules = variant if isinstance(variant, Variant) else load(variant)
    design = Sweeping(rules, keys.as_text(settings), starts, _goals(want))
    report = conduct(design, running.reference_to(variant), options)
    if rules.hooks is not None and report.proposals:  # a folder's own copy is never written out
        report.proposals[0].with_name(HOOKS_FILE).write_text(rules.hooks, encoding="utf-8")
    return report


@dataclass(frozen=True)
class InTurn:
    deals: Sequence[Deal]
    ends: Sequence[int]  # of each one's items

    def __call__(self, key: Key, item: int) -> Deal:
        return self.deals[bisect_right(self.ends, item)]


@dataclass(frozen=True)
class AtRandom:
    deals: Sequence[Deal]

    def __call__(self, key: Key, item: int) -> Deal:
        return self.deals[seed_for(*key, "deal", item // _SAME_DEAL) % len(self.deals)]


class Sweeping(Design):
    command, runs = "sweep", 4

    def __init__(
        self, variant: Variant, settings: Sequence[str], starts: PathLike | None, want: list[Goal]
    ) -> None:
        self.variant, self._want = variant, want
        self.entries, self.hosts = entries_of(variant, keys.read_settings(settings), starts)
        self.words = [word for it in settings for word in ("--set", it)]
        self.words += [] if starts is None else ["--starts", os.fspath(starts)]
        self.words += ["--want", ",".join(want)] if want else []
        self.identity = [
            want,
            *((it.variant.digest, it.fen, it.candidate.model_dump()) for it in self.entries),
        ]
        self.steps, self.counts_choices = _WITH_FINALISTS if want else _STEPS, "varied" in want
        self.later_hosts = min(FINALISTS, len(self.entries)) if want else 0
        self.enough_games = _ENOUGH_GAMES * (len(self.entries) + self.later_hosts)

    def question(self, pool: Executor, listener: Listener) -> Sweep:
        found = [it.candidate for it in self.entries]
        listener(Notice(f"Comparing {counted(len(found), 'candidate')}."))
        nodes = min(_WHOLE_PROOFS * SHORT_NODES // len(found), SHORT_NODES)
        if len(found) <= MOST_PROVED:
            alone = [it.alone(self.variant.name) for it in self.entries]
            proofs = {
                index: pool.submit(short_proof, it, nodes)
                for index, it in enumerate(alone)
                if it.rules.shuffle == "none"
            }
            for index, future in proofs.items():
                if proof := future.result():
                    lead = (proof.white_score or 0) - 0.5
                    known = {"proof": proof.sentence, "winner": int(np.sign(lead))}
                    found[index] = found[index].model_copy(update=known)
        return Sweep(candidates=found, want=self._want)

    def dealer(self, host: str, played: Round | None) -> InTurn | AtRandom:
        deals = [
            Deal([index], it.rules, it.fen)
            for index, it in enumerate(self.entries)
            if host in (it.candidate.host, name_of(self.variant, index))
        ]
        if played is None or played.is_fresh:
            return AtRandom(deals)
        return InTurn(deals, np.cumsum([played.allotted[it.case[0]] for it in deals]).tolist())

    def next_round(
        self, experiment: Experiment, games: pd.DataFrame, count: int, is_fresh: bool
    ) -> Round:
        if is_fresh:
            names = [it.variant for it in _sweep(experiment).finalists]
            each = max(count // max(len(names), 1), _FEWEST_GAMES)
            return Round(games=dict.fromkeys(names, each), is_fresh=True)
        if len(games):
            shares = _standings(experiment, games).shares()
            allotted = whole_parts(max(count, _FEWEST_GAMES) * shares).tolist()
        else:
            allotted = [max(count // len(self.entries), _FEWEST_GAMES)] * len(self.entries)
        by_host = dict.fromkeys(self.hosts, 0)
        for entry, its in zip(self.entries, allotted, strict=True):
            by_host[entry.candidate.host] += its
        return Round(games=by_host, allotted=allotted)

    def with_finalists(self, experiment: Experiment, games: pd.DataFrame) -> Experiment:
        order = _standings(experiment, games).table.sort_values("rank").index.tolist()
        question, finalists = _sweep(experiment), []
        for index in [it for it in order if not question.candidates[it].winner][:FINALISTS]:
            name = name_of(self.variant, index)
            text = _rule_file(self.variant, self.entries[index], name)
            finalists.append(Finalist(candidate=index, variant=name, rule_file=text))
        question = question.model_copy(update={"finalists": finalists})
        return experiment.model_copy(update={"question": question})

    def variants(self, experiment: Experiment) -> dict[str, Variant]:
        finalists = _sweep(experiment).finalists
        return self.hosts | {
            it.variant: self.entries[it.candidate].alone(it.variant) for it in finalists
        }


def _sweep(experiment: Experiment) -> Sweep:
    assert isinstance(experiment.question, Sweep)
    return experiment.question


def _standings(experiment: Experiment, games: pd.DataFrame) -> Standings:
    question = _sweep(experiment)
    winners = [it.winner for it in question.candidates]
    return Standings.of(of_candidates(games, fresh=False), question.want or ["fair"], winners)


def _goals(want: str | Sequence[str]) -> list[Goal]:
    text = want if isinstance(want, str) else ",".join(want)
    words = [it for it in re.split(r"[\s,+]+", text.lower()) if it not in ("", "and")]
    for word in words:
        if word not in GOALS:
            raise StudyError(
                f'--want: "{excerpt(word)}" is no goal.{did_you_mean(word, GOALS)} '
                f"The goals are {listed(GOALS)}."
            )
    return cast(list[Goal], [it for it in GOALS if it in words])


def _rule_file(variant: Variant, entry: Entry, name: str) -> str:
    """It needs no file of the user's, so it works wherever it is put."""
    built_in = (it.name for it in lineage(variant) if it.name in builtin_names())
    about = excerpt(f"{variant.name} with {entry.candidate.label}", 300)
    text = rule_file(name, about, entry.alone(name).rules, next(built_in, None))
    return f'hooks = "{HOOKS_FILE}"\n' * (variant.hooks is not None) + text
