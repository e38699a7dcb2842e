"""The candidates of a sweep: every combination of its settings and starts, checked."""

import math
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from azrun.errors import StudyError
from azrun.store.experiment import Candidate
from azrun.studies.experiments import keys, setups, sharing
from azrun.studies.experiments.editing import LONGEST_STEM, changed, named, with_shuffle
from azrun.studies.experiments.keys import Setting
from azrun.studies.running import PathLike
from variants import Variant
from variants.schema import Rules

MOST_CANDIDATES, MOST_RULE_SETS, MOST_HOSTS = 1_000, 120, 32
_CANDIDATE_MINUTES = 0.25  # on two cores: about 600 games, which give a score to within 4 points
_HOST_MINUTES = 1.0
_OF_THE_START = ("start", "first_move", "shuffle")


class Entry(NamedTuple):
    candidate: Candidate
    variant: Variant  # with its settings
    rules: Rules  # the same, but able to read any start's rights to castle
    fen: str | None

    def alone(self, name: str) -> Variant:
        """As a variant of its own."""
        start = {"start": self.fen, "first_move": False, "shuffle": "none"} if self.fen else {}
        return changed(self.variant, start, self.candidate.label, name)


def entries_of(
    variant: Variant, settings: Sequence[Sequence[Setting]], starts: PathLike | None
) -> tuple[list[Entry], dict[str, Variant]]:
    """With the hosts, by name."""
    if not settings and starts is None:
        raise StudyError("Say what to sweep: --set KEY=A,B,C, or --starts FILE, or --starts all.")
    for key in (it[0].key for it in settings if starts is not None):
        if key.split(".")[0] in _OF_THE_START:
            raise StudyError(f"--starts and --set {key} both say how games start. Keep one.")
    rule_sets = math.prod(map(len, settings))
    listed = _starts(variant, starts, rule_sets)
    _check_size(rule_sets * len(listed or [None]), rule_sets)

    combinations = [*product(*settings)]
    own = [keys.applied(variant, it) for it in combinations]
    played = [with_shuffle(it, "mirrored", "independent") for it in own] if listed else own
    groups = sharing.groups_of(played)
    _check_size(rule_sets * len(listed or [None]), rule_sets, len(groups))
    hosts, host_of = {}, dict[int, str]()
    for number, group in enumerate(groups, 1):
        host = named(played[group[len(group) // 2]], f"mix-{number}" if groups[1:] else "mix")
        hosts[host.name] = host
        host_of |= dict.fromkeys(group, host.name)

    found = []
    for index, combination in enumerate(combinations):
        said = [str(it) for it, every in zip(combination, settings, strict=True) if every[1:]]
        values = {it.key: it.cell for it in combination if it.key != "start"}
        if not listed and own[index].board().outcome():
            raise StudyError(f"--set {' '.join(map(str, combination))}: the game is over at once.")
        for start in [*listed] if listed else (None,):
            words = [*said, setups.label_of(variant, start)] if start else said
            candidate = Candidate(
                start=start.text if start else own[index].start_fen,
                label=", ".join(words or map(str, combination)),
                values=values,
                host=host_of[index],
            )
            fen = setups.fen_of(played[index], start) if start else None
            found.append(Entry(candidate, own[index], played[index].rules, fen))
    return found, hosts


def name_of(variant: Variant, candidate: int) -> str:
    return f"{variant.name[:LONGEST_STEM]}-{candidate + 1}"


def _starts(variant: Variant, starts: PathLike | None, rule_sets: int) -> list[setups.Start]:
    if starts is None:
        return []
    if not setups.is_all(starts):
        return setups.read_starts(Path(starts).expanduser())
    shuffled = with_shuffle(variant, "mirrored")
    if (count := setups.shuffler_of(shuffled).estimate()) > 2 * MOST_CANDIDATES:
        _check_size(rule_sets * int(float(f"{count:.2g}")), rule_sets, about="about ")
    return setups.every_shuffle(shuffled)


def _check_size(candidates: int, rule_sets: int, hosts: int = 1, about: str = "") -> None:
    for count, most, what in (
        (candidates, MOST_CANDIDATES, "candidates"),
        (rule_sets, MOST_RULE_SETS, "combinations of settings"),
        (hosts, MOST_HOSTS, "rule sets that need agents of their own"),
    ):
        if count > most:
            minutes = candidates * _CANDIDATE_MINUTES + hosts * _HOST_MINUTES
            cost = f"{minutes / 60:,.0f} hours" if minutes > 120 else f"{minutes:.0f} minutes"
            raise StudyError(
                f"That sweep has {about}{count:,} {what}, and {most:,} is the limit. It would take "
                f"roughly {cost} on two cores. Take fewer values, as by a step in 10..100:10, "
                "or give --starts a file with a sample."
            )
