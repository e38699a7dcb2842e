"""Giving each variant its parent: by trial, or from the folder that the user names."""

from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field

from azrun.errors import DamagedFileError, StudyError
from azrun.events import Listener, Notice
from azrun.networks.choice import NETWORKS
from azrun.networks.interface import Learned
from azrun.settings import StudySettings
from azrun.store import carried
from azrun.store.folder import Study
from azrun.store.manifest import Parent, StoredRules
from azrun.training import candidates, trial
from azrun.training.candidates import Candidate
from variants import Variant

_FEWEST_KEPT = 3  # of a candidate's agents, if it has so many, since runs may be added


@dataclass
class Parents:
    settings: StudySettings
    source: str | None  # the folder whose agents are forced
    revisions: Mapping[str, Candidate]  # a further candidate, by variant
    executor: Executor
    _carried: dict[str, Learned] = field(default_factory=dict)  # by digest

    def choose(self, added: Mapping[str, Variant], listener: Listener) -> dict[str, StoredRules]:
        training, trials = self.settings.training, {}
        fields = {name: self._candidates(it) for name, it in added.items()}
        for name, entered in fields.items():
            is_only = len(entered) == 1 and (self.source or entered[0].name == candidates.CHESS)
            if entered and not is_only:
                budget = 0 if self.source else training.head_start + training.positions
                entrants = trial.enter(added[name], entered)
                trials[name] = self.executor.submit(trial.choose, added[name], entrants, budget)
        if trials:
            listener(Notice("Trying which agents suit the rules best."))

        found = {}
        for name, variant in added.items():
            winner, scores = trials[name].result() if name in trials else trial.Result(0, {})
            has_won = winner is not None and fields[name]
            parent = self._carry(variant, fields[name][winner or 0]) if has_won else None
            found[name] = StoredRules(
                digest=variant.digest, adopts=bool(parent), parent=parent, scores=scores
            )
        return found

    def supply(self, study: Study) -> None:
        """Write the runs' parents. A lost one is carried again, if it is to be had."""
        for run in study.runs:
            parent, origin = study.manifest.rules[run.variant].parent, run.origin
            if not (parent and origin):
                continue
            try:
                carried.read(origin.path, origin.digest)
            except DamagedFileError:
                if origin.digest not in self._carried:
                    self._carry_again(study.variants[run.variant], parent.name)
                if agent := self._carried.get(origin.digest):
                    carried.write(study.folder, agent)

    def _carry_again(self, variant: Variant, name: str) -> None:
        with suppress(StudyError):  # only a run that has yet to begin will miss it
            for candidate in self._candidates(variant):
                if candidate.name == name:
                    self._carry(variant, candidate)

    def _candidates(self, variant: Variant) -> list[Candidate]:
        if self.source is not None:
            found = candidates.from_source(self.source, variant)
            if (kind := found[0].network.kind) != self.settings.network.kind:
                raise StudyError(
                    f"The agents of {self.source} are {NETWORKS[kind].name}s, and these settings "
                    "are not. They can start `azrun train` or `azrun study`, with a preset or a "
                    f'study file that has network.kind = "{kind}".'
                )
            return found
        last = [self.revisions[variant.name]] if variant.name in self.revisions else []
        return candidates.of_azrun(variant, self.settings) + last

    def _carry(self, variant: Variant, winner: Candidate) -> Parent:
        training = self.settings.training
        count = min(max(len(winner.agents), 1), max(training.runs, _FEWEST_KEPT))
        futures = [self.executor.submit(winner.carrying(variant, it)) for it in range(count)]
        agents = [(carried.digest_of(it.result()), it.result()) for it in futures]
        self._carried.update(agents)
        return Parent(
            name=winner.name,
            root=winner.root,
            digests=[digest for digest, _ in agents],
            independent=min(winner.independent, count),
            network=winner.network,
            rate=training.restart_rate or self.settings.learner.rate / winner.slowing,
            positions=winner.positions,
            outside=winner.outside,
        )
