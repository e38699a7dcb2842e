"""The steps of an experiment: agents, and then rounds of games that fit the minutes."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from azrun.events import Listener, Notice, Progress
from azrun.games.openings import opening_plies
from azrun.measuring import dealt
from azrun.measuring import job as measuring
from azrun.measuring.plan import measurements
from azrun.measuring.table import Measurement, Setup
from azrun.settings import FEWEST_POSITIONS, OpeningSettings, StudySettings
from azrun.store import shipped
from azrun.store.experiment import Experiment
from azrun.store.folder import Study
from azrun.store.manifest import Manifest, write_manifest
from azrun.store.row_files import Row
from azrun.store.runs import Run
from azrun.studies import planning, sizing
from azrun.studies.experiments.design import Design
from azrun.studies.experiments.rounds import experiment_of, finished_games
from azrun.training import candidates, starts
from azrun.training import job as training
from azrun.workers.scheduler import Job, Scheduler, Steps

MOST_GAMES = 250_000  # for each run, in one round
TRAINING_SHARES = 0.3, 0.8  # of the first command's time, at least and at most
_OPENING = OpeningSettings(kind="visits")  # which keeps the edge of the first move
_OPENING_SHARE = 0.8  # of that kind's usual length


def training_seconds(left: float, for_games: float) -> float:
    """What the games do not need goes to the agents, whose faults no number of games can mend."""
    least, most = (share * left for share in TRAINING_SHARES)
    return min(max(left - for_games, least), most)


@dataclass
class Conductor:
    design: Design
    folder: Path
    command: str
    source: str | None
    pool: Executor
    workers: Callable[[], int]
    listener: Listener
    allowed: sizing.Time  # for all the commands on this folder together

    def begin(self, settings: StudySettings, digest: str) -> Study:
        design, allowed = self.design, self.allowed
        plies = max(round(_OPENING_SHARE * opening_plies(design.hosts.values(), _OPENING)), 1)
        opening = _OPENING.model_copy(update={"plies": plies})
        settings = settings.model_copy(update={"opening": opening})
        (cost,) = sizing.costs(dict([*design.hosts.items()][:1]), settings, self.pool).values()
        question = design.question(self.pool, self.listener)

        agents = design.runs * (len(design.hosts) + design.later_hosts)
        seconds = training_seconds(allowed.left(), design.enough_games * cost.game)
        positions = seconds / agents / cost.position
        budget = {"runs": design.runs, "positions": max(round(positions), 4 * FEWEST_POSITIONS)}
        settings = settings.model_copy(
            update={"training": settings.training.model_copy(update=budget)}
        )
        experiment = Experiment(
            variant=design.variant.name,
            digest=digest,
            question=question,
            minutes=allowed.minutes,
            games_a_second=allowed.cores / cost.game,
            to_come=design.steps,
        )
        # Candidates are only comparable if their agents have one parent.
        common = candidates.GENERALIST_NAME if len(design.hosts) > 1 else None
        study = self._plan(settings, experiment, self.source or common)
        parent = starts.parent_name(study.manifest, next(iter(design.hosts)))
        text = f"Training {len(study.runs)} agents from {parent}, in {self.folder}."
        self.listener(Notice(text))
        return study

    def resume(self, old: Manifest) -> Study:
        experiment, minutes = old.experiment, self.allowed.minutes
        assert experiment
        changes: dict[str, object] = {"minutes": minutes}
        if not experiment.to_come and minutes > experiment.minutes:
            spent = min(experiment.seconds, 60 * experiment.minutes)
            changes |= {"to_come": self.design.steps, "seconds": spent}
        experiment = experiment.model_copy(update=changes)
        self.allowed = replace(self.allowed, began=self.allowed.began - experiment.seconds)
        return self._plan(old.settings, experiment, self._same_source(old))

    def finish(self, study: Study) -> Study:
        while True:
            self._train(study)
            study = self._play(study)
            if not experiment_of(study).to_come:
                return study
            study = self._take_step(study)

    def _take_step(self, study: Study) -> Study:
        experiment, games = experiment_of(study), finished_games(study, [])
        step, *later = experiment.to_come
        share = step.share / sum(it.share for it in experiment.to_come)
        if step.kind == "finalists":
            self.listener(Notice("The best get agents of their own, and fresh games."))
            experiment = self.design.with_finalists(experiment, games)
            experiment = experiment.model_copy(update={"to_come": later})
            return self._plan(study.settings, experiment, self._same_source(study.manifest))
        affordable = share * self.allowed.on_the_clock() * experiment.games_a_second
        each = min(round(affordable / self.design.runs), MOST_GAMES)
        added = self.design.next_round(experiment, games, each, step.kind == "fresh round")
        return self._store(study, rounds=[*experiment.rounds, added], to_come=later)

    def _train(self, study: Study) -> None:
        def steps(run: Run) -> Steps[None]:
            dealer = self.design.dealer(run.variant, None)
            play = partial(dealt.self_play, study.network(run.variant), dealer)
            return training.train(study, run, self.listener, _nothing, play)

        for run in study.runs:
            self.listener(training.progress(run, run.played))
        self._run([Job(it.name, steps(it)) for it in study.runs])

    def _play(self, study: Study) -> Study:
        experiment, began, played = experiment_of(study), time.monotonic(), list[int]()
        wanted = {run: found for run in study.runs if (found := measurements(study.manifest, run))}
        later = sum(it.share for it in experiment.to_come if it.kind == "round")
        share = later / max(sum(it.share for it in self.design.steps if it.kind == "round"), later)

        def steps(own: list[Measurement]) -> Steps[None]:
            for it in own:
                measuring.set_damage_aside(it, self.listener)
            now = measuring.progress(own)
            total = round(now.total / max(1 - share, 0.01))  # with the rounds to come

            def tell(work: int) -> None:
                played.append(work // own[0].work)
                done.append(work)
                self.listener(Progress(now.stage, now.run, sum(done), total))

            done = [now.done]
            tell(0)
            return _each(measuring.take(study, it, tell, partial(task_for, it)) for it in own)

        def task_for(it: Measurement, setup: Setup) -> Callable[[range], list[Row]]:
            dealer = self.design.dealer(it.variant, experiment.rounds[it.options["round"]])
            return partial(dealt.play_deals, it, setup, dealer, self.design.counts_choices)

        self._run([Job(run.name, steps(own)) for run, own in wanted.items()])
        if not sum(played):
            return study
        return self._store(study, games_a_second=sum(played) / (time.monotonic() - began))

    def _run(self, jobs: list[Job]) -> None:
        """An answer needs every run, so one that fails stops them all."""

        def stop(job: Job, error: Exception) -> None:
            raise error

        Scheduler(self.pool, self.workers, stop).run(jobs)

    def _plan(self, settings: StudySettings, experiment: Experiment, source: str | None) -> Study:
        variants = self.design.variants(experiment)
        request = planning.Request(
            settings, variants, None, self.command, source=source, experiment=experiment
        )
        return planning.plan(self.folder, request, self.pool, self.listener)

    def _same_source(self, manifest: Manifest) -> str | None:
        """For finalists: the hosts' parent, without another trial, unless they had none."""
        sources = {
            candidates.GENERALIST: candidates.GENERALIST_NAME,
            candidates.CHESS: shipped.NAME,
        }
        return self.source or sources.get(starts.parent_name(manifest, next(iter(manifest.rules))))

    def _store(self, study: Study, **changes: object) -> Study:
        spent = {"seconds": round(self.allowed.spent(), 1)}
        experiment = experiment_of(study).model_copy(update=changes | spent)
        manifest = study.manifest.model_copy(update={"experiment": experiment})
        write_manifest(self.folder, manifest)
        return replace(study, manifest=manifest)


def _each(parts: Iterator[Steps[None]]) -> Steps[None]:
    for it in parts:
        yield from it


def _nothing(*_: object) -> Steps[None]:
    yield from ()
