"""What the manifest says of a valuation or a sweep: its question, and its rounds of games."""

from typing import Literal

from pydantic import Field

from azrun.settings import Count, Settings

Goal = Literal["fair", "decisive", "short", "varied"]
Value = bool | int | float | str  # of a key. Lists and tables are kept as they were written


class Valuation(Settings):
    kinds: list[str] = Field(min_length=1)  # of piece, in the model. The first is the unit
    asked: list[str]
    armies: bool
    is_shuffled: bool


class Candidate(Settings):
    start: str  # as it was written
    label: str
    values: dict[str, Value]  # by key
    host: str  # the variant whose agents play it
    proof: str = ""  # a sentence
    is_won: bool = False  # by force, for either side


class Finalist(Settings):
    candidate: Count
    variant: str
    rule_file: str


class Sweep(Settings):
    candidates: list[Candidate] = Field(min_length=1)
    want: list[Goal]
    finalists: list[Finalist] = []


class Round(Settings):
    games: dict[str, Count]  # for each run, by variant
    allotted: list[Count] = []  # a sweep's: those games by candidate
    is_fresh: bool = False  # the finalists play it, with agents of their own
    worth: list[float] = []  # a valuation's: the log-odds by which its starts are evened out


class Step(Settings):
    kind: Literal["round", "finalists", "fresh round"]
    share: float = Field(gt=0, le=1)  # of the time


class Experiment(Settings):
    variant: str
    digest: str  # of the question
    question: Valuation | Sweep
    minutes: float = Field(gt=0, le=10**6)  # in all
    seconds: float = Field(0, ge=0, le=1e9)  # spent of them
    games_a_second: float = Field(gt=0, le=1e9)  # lately, on all the workers
    rounds: list[Round] = []
    to_come: list[Step] = []
