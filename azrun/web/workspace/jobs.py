"""The queue. A job is waiting or running until its folder has a result, or a mark to stop it."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from azrun.errors import StudyError
from azrun.store.files import file_name, write_atomically
from azrun.web.workspace.drafts import check_name
from variants import Variant
from variants.loader import load_text

MOST_PENDING = 50

Words = Annotated[str, Field(max_length=500)]


class Order(BaseModel):
    """A command with its options. None of them names a file."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["try", "value", "sweep", "solve"]
    minutes: float = Field(2, gt=0, le=600)
    pieces: list[Words] = Field([], max_length=40)
    armies: bool = False
    settings: list[Words] = Field([], max_length=8)  # each KEY=A,B
    all_starts: bool = False
    material: Words | None = None


class Record(BaseModel):
    version: Literal[1] = 1
    order: Order
    draft: str  # which follows the draft when that is renamed
    name: str  # of the rules
    digest: str
    study: str | None = Field(pattern=r"^\w[\w-]*$")  # its folder in runs/
    time: float


@dataclass(frozen=True)
class Job:
    folder: Path
    record: Record

    @classmethod
    def read(cls, folder: Path) -> "Job":
        return cls(folder, Record.model_validate_json((folder / "job.json").read_bytes()))

    def write(self) -> None:
        write_atomically(self.folder / "job.json", self.record.model_dump_json().encode())

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def rules_path(self) -> Path:
        check_name(self.record.name)
        return self.folder / f"{self.record.name}.toml"

    @property
    def toml(self) -> str:
        return self.rules_path.read_text(encoding="utf-8")

    def rules(self) -> Variant:
        """As a request's are read: without hooks, and without other files."""
        return load_text(self.toml, self.record.name)

    @property
    def out(self) -> Path | None:
        return self.folder.parents[1] / "runs" / self.record.study if self.record.study else None

    @property
    def is_pending(self) -> bool:
        return not ((self.folder / "result.json").exists() or self.is_stopped)

    @property
    def is_stopped(self) -> bool:
        return (self.folder / "stopped").exists()

    def stop(self) -> None:
        (self.folder / "stopped").touch()

    def tell(self, what: Literal["progress", "result"], content: dict[str, Any]) -> None:
        write_atomically(self.folder / f"{what}.json", json.dumps(content).encode())

    def told(self, what: Literal["progress", "result"]) -> Any:
        try:
            return json.loads((self.folder / f"{what}.json").read_bytes())
        except (OSError, ValueError):
            return None


class Queue:
    """`spared` is a folder that no job may write to."""

    def __init__(self, workspace: Path, spared: Path | None) -> None:
        self.folder, self._runs, self._spared = workspace / "jobs", workspace / "runs", spared

    def jobs(self) -> list[Job]:
        """The earliest first, without any that is half written or damaged."""
        found = []
        for folder in self._folders():
            with suppress(OSError, ValidationError):
                found.append(Job.read(folder))
        return found

    def pending(self) -> list[Job]:
        return [it for it in self.jobs() if it.is_pending]

    def find(self, number: int) -> Job:
        if job := next((it for it in self.jobs() if it.number == number), None):
            return job
        raise StudyError(f"There is no job {number}.")

    def add(self, order: Order, draft: str, toml: str) -> Job:
        """Asked twice for the same, it does it once."""
        check_name(draft)
        rules, pending = load_text(toml, draft), self.pending()
        rules.board()
        asked = order, draft, rules.digest
        for job in pending:
            if (job.record.order, job.record.draft, job.record.digest) == asked:
                return job
        if len(pending) >= MOST_PENDING:
            raise StudyError(f"{MOST_PENDING} jobs are waiting. Stop some, or wait for them.")
        study = self._study(*asked)
        record = Record(
            order=order, draft=draft, name=draft, digest=rules.digest, study=study, time=time.time()
        )
        last = max((int(it.name) for it in self._folders()), default=0)
        job = Job(self.folder / str(last + 1), record)
        self.check_may_write(job)
        write_atomically(job.rules_path, toml.encode(errors="replace"))
        job.write()
        return job

    def check_may_write(self, job: Job) -> None:
        if job.out and self._spared and job.out.resolve() == self._spared.resolve():
            raise StudyError(
                f"The server was started with {job.out}, and so only reads it. To work there, "
                "start it without a folder: the page lists that study anyway."
            )

    def follow(self, draft: str, new: str) -> None:
        """Its history stays with a draft that gets another name."""
        for job in self.jobs():
            if job.record.draft == draft:
                Job(job.folder, job.record.model_copy(update={"draft": new})).write()

    def _folders(self) -> list[Path]:
        numbered = (it for it in self.folder.glob("*") if it.name.isdecimal())
        return sorted(numbered, key=lambda it: int(it.name))

    def _study(self, order: Order, draft: str, digest: str) -> str | None:
        """A draft's revisions share a folder. Any other question has one for each set of rules."""
        if order.kind == "solve":
            return None
        records = [it.record for it in self.jobs()]
        for it in reversed(records):
            question = it.order.model_copy(update={"minutes": order.minutes})
            is_alike = order.kind == "try" or (question, it.digest) == (order, digest)
            if (it.draft, it.order.kind) == (draft, order.kind) and is_alike:
                return it.study
        stem, taken = f"{order.kind}-{file_name(draft)}", {it.study for it in records}
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(it for it in names if it not in taken and not (self._runs / it).exists())
