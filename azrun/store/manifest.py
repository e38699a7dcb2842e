"""The manifest: what a study's folder holds, and under which settings."""

import json
import re
import shlex
import tomllib
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, ValidationError

from azrun import shell
from azrun.errors import DamagedFileError, StudyError
from azrun.settings import (
    MOST_POSITIONS,
    Budget,
    NetworkSettings,
    Positions,
    Settings,
    StudySettings,
)
from azrun.store import carried
from azrun.store.contents import check_readable
from azrun.store.experiment import Experiment
from azrun.store.files import file_name, write_atomically
from azrun.store.runs import CHECKPOINTS, Origin, Run
from variants.language.document import parse_document
from variants.text import MAX_BYTES, excerpt, read_text

FILE_NAME = "manifest.toml"
SPARE_NAME = "manifest.spare.toml"
FORMAT = "azrun study"
FOLDER_VERSION = 2
MOST_VARIANTS = 200
GENTLER = 15  # at the full rate, a short run unlearns much of what a shipped agent knew
HEADER = "# Written by azrun. To change a study, edit its study file and run it again.\n"


class Parent(Settings):
    """The agents that a variant's runs start from, carried to its rules."""

    name: str
    root: str  # runs of one number share their luck if they have this in common
    digests: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]] = Field(min_length=1)
    independent: int = Field(ge=1)  # agents at the root
    network: NetworkSettings
    rate: float = Field(gt=0, le=1)
    positions: int = Field(0, ge=0, le=MOST_POSITIONS)  # of the study's budget, that it has had
    outside: str | None = None  # other players' games that it or its ancestors learned from


class PgnGames(Settings):
    """Other players' games, which a run learns in the place of self-play."""

    files: str
    digest: str
    games: int = Field(ge=1)
    unseen: int = Field(ge=1)  # further games, on which the trained agent got these shares right:
    moves_predicted: float | None = Field(None, ge=0, le=1)
    winners_predicted: float | None = Field(None, ge=0, le=1)

    @property
    def accuracy(self) -> str:
        if self.moves_predicted is None:
            return ""
        games = "a game" if self.unseen == 1 else f"{self.unseen:,} games"
        text = (
            f"In {games} that it has not seen, it predicts {self.moves_predicted:.1%} of the moves"
        )
        if self.winners_predicted is None:
            return f"{text}."
        return f"{text}, and the winner in {self.winners_predicted:.0%} of won games' positions."


class ProvenResult(Settings):
    result: Literal["1-0", "0-1", "1/2-1/2"]
    plies: int = Field(ge=0)
    line: str  # in SAN


class LoneMate(Settings):
    piece: str
    share_won: float = Field(ge=0, le=1)
    longest_win: int | None = Field(None, ge=1)  # in moves


class StoredRules(Settings):
    digest: str
    adopts: bool = False  # its runs start from trained agents
    trial: float | None = Field(None, ge=0, le=1)  # a shipped agent's share of wins in its trial
    parent: Parent | None = None
    scores: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}  # by candidate, in the trial
    proof: ProvenResult | None = None
    lone_mates: list[LoneMate] = []
    games: int | None = Field(None, ge=1, le=1_000_000)  # in place of measure.games


class Origins(Settings):
    """The shipped agents, as they were when the study began."""

    digests: list[str] = Field(min_length=1, max_length=100)  # SHA-256, of their files
    positions: Positions
    width: int = Field(ge=64, le=2048, multiple_of=64)


class Timetable(Settings):
    """A budget in minutes, for a variant's first run. Checkpoints still to come are estimates."""

    variant: str
    minutes: list[Annotated[float, Field(gt=0, le=10**6)]] = Field(
        min_length=1, max_length=1000
    )  # running totals
    checkpoints: list[Annotated[int, Field(ge=1, le=MOST_POSITIONS)]]  # `CHECKPOINTS` for each
    generations: list[int] = []  # that end at those which have been planned


class Manifest(Settings):
    format: Literal["azrun study"] = "azrun study"
    version: int = FOLDER_VERSION
    command: str
    # Every value that training.positions has had.
    budgets: list[Budget] = Field(min_length=1, max_length=1000)
    opening_plies: int = Field(ge=0, le=100)
    # The rate that turned minutes into positions.
    positions_a_minute: float | None = Field(None, ge=0, le=1e10)
    timetable: Timetable | None = None
    shipped: Origins | None = None
    software: dict[str, str]
    revisions: list[str] = []  # that `azrun try` was given, the latest last
    experiment: Experiment | None = None  # of `azrun value` or `azrun sweep`
    pgn: PgnGames | None = None  # of `azrun train --games`
    rules: dict[str, StoredRules]  # of every variant that the folder has held
    settings: StudySettings  # of the latest command, with names in place of paths

    @property
    def typed(self) -> str:
        """The command, for this machine's shell."""
        return shell.from_stored(self.command)

    def check_is_plain(self, folder: Path) -> None:
        """Refuse the folder of a valuation or a sweep, whose games are of another kind."""
        if self.experiment:
            raise StudyError(
                f"{folder} holds the work of `{self.typed}`, which only that command goes on "
                "with. Its results are in its report folder."
            )

    @property
    def baseline(self) -> str | None:
        return self.settings.baseline

    @property
    def adopting(self) -> list[str]:
        return [name for name in self.settings.variants if self.rules[name].adopts]

    @property
    def paired(self) -> bool:
        """Whether run k of every variant grew from the same agent."""
        roots = {parent.root for it in self.adopting if (parent := self.rules[it].parent)}
        return self.adopting == self.settings.variants and len(roots) <= 1

    @property
    def independent(self) -> int | None:
        """How few agents from before the study the runs of a variant rest on, if on any."""
        if self.shipped:
            return len(self.shipped.digests)
        parents = (self.rules[it].parent for it in self.settings.variants)
        return min((it.independent for it in parents if it), default=None)

    def outside_of(self, variant: str) -> str | None:
        """The other players' games that its agents have learned from, if any."""
        parent, pgn = self.rules[variant].parent, self.pgn
        own = f"{pgn.games:,} games of {pgn.files}" if pgn else None
        return " and ".join(filter(None, (parent.outside if parent else None, own))) or None

    def settings_of(self, variant: str) -> StudySettings:
        """A network that grows from a trained agent keeps that agent's size, and learns gently."""
        settings, rules = self.settings, self.rules[variant]
        changes: dict[str, dict[str, Any]] = (
            {"measure": {"games": rules.games}} if rules.games else {}
        )
        if parent := rules.parent:
            largest = settings.training.largest_generation
            changes |= {
                "network": parent.network.model_dump(),
                "training": {"restart_rate": parent.rate, "first_generation": largest},
                "learner": {"rate": parent.rate, "window_share": 1},
            }
        elif self.shipped and rules.adopts:
            rate = settings.training.restart_rate or settings.learner.rate / GENTLER
            changes |= {
                "network": {"width": self.shipped.width},
                "training": {"restart_rate": rate},
            }
        tables = {key: getattr(settings, key).model_copy(update=it) for key, it in changes.items()}
        return settings.model_copy(update=tables)

    def under(self, timetable: Timetable) -> Self:
        """With the budgets that follow from it."""
        budgets = timetable.checkpoints[CHECKPOINTS - 1 :: CHECKPOINTS]
        training = self.settings.training.model_copy(update={"positions": budgets[-1]})
        settings = self.settings.model_copy(update={"training": training})
        return self.model_copy(
            update={"timetable": timetable, "budgets": budgets, "settings": settings}
        )

    def runs(self, folder: Path) -> list[Run]:
        """The runs that are measured. Each variant's first run comes before any second one."""
        numbers = range(1, self.settings.training.runs + 1)
        return [self._run(folder, name, n) for n in numbers for name in self.settings.variants]

    def parents(self, folder: Path) -> list[Run]:
        return list(dict.fromkeys(run.parent for run in self.runs(folder) if run.parent))

    def all_runs(self, folder: Path) -> list[Run]:
        return [*self.parents(folder), *self.runs(folder)]

    def origins(self, folder: Path) -> list[Origin]:
        if not (self.shipped and self.adopting):
            return []
        copies = folder / "parents"
        return [
            Origin(copies / f"shipped-{number}.safetensors", digest, self.shipped.positions)
            for number, digest in enumerate(self.shipped.digests, 1)
        ]

    def _run(self, folder: Path, name: str, number: int) -> Run:
        seed, head_start = self.settings.seed, self.settings.training.head_start
        parent, origin, parts = None, None, self.settings.training.checkpoints
        if start := self.rules[name].parent:
            digest, head_start = start.digests[(number - 1) % len(start.digests)], 0
            origin = Origin(carried.path_of(folder, digest), digest, start.positions, True)
        elif self.rules[name].adopts and (origins := self.origins(folder)):
            origin = origins[(number - 1) % len(origins)]
            head_start = origin.positions
        elif self.rules[name].adopts and self.baseline is not None:
            path, key = (
                folder / "parents" / f"run-{number}",
                (seed, self.baseline, number, "parent"),
            )
            parent = Run(self.baseline, number, path, key, (head_start,), shared=True, parts=parts)
        path = folder / "agents" / file_name(name) / f"run-{number}"
        budgets = tuple(head_start + budget for budget in self.budgets)
        if start:
            budgets = tuple(it for it in budgets if it > start.positions) or (start.positions,)
        table = self.timetable
        marks = tuple(table.checkpoints) if table and (table.variant, 1) == (name, number) else ()
        return Run(
            name, number, path, (seed, name, number), budgets, parent,
            origin=origin, marks=marks, parts=parts,
        )  # fmt: skip


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """With a spare copy, since nothing else says what the folder's agents were trained with."""
    body = tomli_w.dumps(manifest.model_dump(exclude_none=True)).encode(errors="replace").decode()
    text = f"{HEADER}# checksum {_checksum(tomllib.loads(body))}\n{body}".encode()
    if len(text) > MAX_BYTES:
        raise StudyError(f"The study's settings take more than {MAX_BYTES:,} bytes.")
    for name in (FILE_NAME, SPARE_NAME):
        write_atomically(folder / name, text)


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise StudyError(f"There is no folder {folder}.")
    check_readable(folder)
    try:
        return _read(folder / FILE_NAME)
    except DamagedFileError as error:
        try:
            _read(folder / SPARE_NAME)
        except StudyError:
            raise error from None
        raise DamagedFileError(
            f"{error} Its spare is whole: copy {folder / SPARE_NAME} to {FILE_NAME}."
        ) from None


def _read(path: Path) -> Manifest:
    if not path.is_file():
        raise DamagedFileError(f"{path.parent} is not a study's folder: it has no {path.name}.")
    try:
        text = read_text(path, error=StudyError)
        fields = parse_document(text, str(path), error=StudyError).data
    except StudyError as error:
        raise DamagedFileError(f"{path} is damaged, or is not azrun's: {error}.") from error
    if fields.get("format") != FORMAT:
        raise DamagedFileError(
            f"{path.parent} is not a study's folder: its {path.name} is not azrun's."
        )
    if isinstance(version := fields.get("version"), int) and version > FOLDER_VERSION:
        raise StudyError(
            f"{path.parent} was written by a newer azrun: it has format {version}, and this one "
            f"reads up to {FOLDER_VERSION}. Upgrade azrun."
        )
    # Cut short or with a digit changed, it would still be a manifest: that of another study.
    if (written := re.search(r"(?m)^# checksum (.*)", text)) and written[1] != _checksum(fields):
        raise DamagedFileError(f"{path} is damaged, or was edited: its checksum is wrong.")
    try:
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise DamagedFileError(f"{path} is damaged: {excerpt(key)}: {first['msg']}.") from error
    if contradiction := _contradiction(manifest):
        raise DamagedFileError(f"{path} is damaged: {contradiction}.")
    return manifest


def _checksum(fields: dict[str, Any]) -> str:
    """Of what the file says, so that other line ends do not change it."""
    return f"{zlib.crc32(json.dumps(fields, sort_keys=True, default=str).encode()):08x}"


def _contradiction(manifest: Manifest) -> str | None:
    settings, names = manifest.settings, manifest.settings.variants
    if not 0 < len(set(names)) == len(names) <= MOST_VARIANTS:
        return f"it must list from 1 to {MOST_VARIANTS} variants, each once"
    if unknown := set(names) - set(manifest.rules):
        return f"it has no rules for {excerpt(', '.join(sorted(unknown)))}"
    if manifest.baseline not in (None, *names):
        return "its baseline is not among its variants"
    if unknown := set(manifest.revisions) - set(manifest.rules):
        return f"it has no rules for {excerpt(', '.join(sorted(unknown)))}"
    if (manifest.shipped is None) == (settings.training.start == "shipped"):
        return "its shipped agents contradict training.start"
    budgets = manifest.budgets
    if budgets != sorted(set(budgets)) or budgets[-1] != settings.training.positions:
        return "its budgets do not rise to training.positions"
    if (table := manifest.timetable) and not (
        table.checkpoints == sorted(set(table.checkpoints))
        and table.checkpoints[CHECKPOINTS - 1 :: CHECKPOINTS] == budgets[: len(table.minutes)]
        and len(table.generations) <= len(table.checkpoints) == CHECKPOINTS * len(table.minutes)
    ):
        return "its timetable contradicts its budgets"
    try:
        words = shlex.split(manifest.command)
    except ValueError:
        words = []
    # Messages offer the command for pasting into a shell, so it must be one call of azrun.
    if words[:1] != ["azrun"] or shlex.join(words) != manifest.command:
        return "its command is not one of azrun's"
    return None
