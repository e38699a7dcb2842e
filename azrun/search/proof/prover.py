"""The result of a position with best play, as far as it can be proven."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from azrun.events import Listener, ignore
from azrun.kernel.memory import zeros
from azrun.search.first_use import announce_compiling
from azrun.search.proof.kernel import depth_first
from azrun.search.proof.kernel.records import ENTRY
from azrun.search.proof.lines import drawing_line, winning_line
from azrun.search.proof.question import Question
from azrun.search.proof.shortcuts import Aim
from variants import Variant
from variants.outcome import result_text
from variants.schema import BLACK, WHITE, has_long_turns

SHORT_NODES = 3_000_000
_SHORT_ENTRIES = 1 << 20
_LEAST_SHORTENING, _SHORTENING_SHARE = 2_000_000, 0.25  # nodes, beside those of the proof
_NAMES = ("White", "Black")


@dataclass(frozen=True)
class Proof:
    fen: str
    shuffled: bool  # `fen` is only one of the variant's starts
    result: str | None = None  # as in PGN; None if it is not proven
    plies: int | None = None  # that a win takes at most; of a draw, those of its line
    line: list[str] = field(default_factory=list)  # in SAN
    shortest: bool = False  # no quicker win can be forced
    white_score: float | None = None  # the winner's share may be larger unless it is `exact`
    exact: bool = False
    # By side: it cannot force a win within so many plies, or at all if None.
    no_win_within: dict[str, int | None] = field(default_factory=dict)
    nodes: int = 0
    has_long_turns: bool = False  # so plies do not tell the number of moves

    @property
    def sentence(self) -> str:
        if self.result is None:
            limits = (_limit(name, self.no_win_within[name.lower()]) for name in _NAMES)
            text = f"Not proven: {', and '.join(limits)}."
        elif self.plies == 0 and self.shortest:
            text = f"The game is already over: {self.result}."
        elif self.white_score == 0.5:
            text = "Neither side can force a win: with best play it is a draw."
        else:
            text = self._win()
        return text + " That is for one of the shuffled starts only." * self.shuffled

    def _win(self) -> str:
        assert self.white_score is not None and self.plies is not None
        share = max(self.white_score, 1 - self.white_score)
        moves = f"{'at most ' * (not self.shortest)}{(self.plies + 1) // 2}"
        if self.has_long_turns:
            moves = f"{'at most ' * (not self.shortest)}{self.plies} plies"
        scoring = f", scoring {'at least ' * (not self.exact)}{share:g}" * (share < 1)
        return f"{_NAMES[self.white_score < 0.5]} wins by force in {moves}{scoring}."


def _limit(name: str, plies: int | None) -> str:
    within = "at all" if plies is None else f"within {plies} {'ply' if plies == 1 else 'plies'}"
    return f"{name} cannot force a win {within}"


class Prover:
    """It takes turns at the two sides' wins. The same steps always give the same proof."""

    def __init__(self, variant: Variant, fen: str | None, entries: int) -> None:
        self._start, self._table = variant.board(fen), zeros(entries, ENTRY)
        self._shuffled = fen is None and variant.rules.shuffle != "none"
        self._questions = [self._ask(side, 0.5) for side in (WHITE, BLACK)]
        self._won: Question | None = None

    @property
    def nodes(self) -> int:
        return sum(it.nodes for it in self._questions)

    def steps(self, listener: Listener = ignore) -> Iterator[None]:
        """Each takes some milliseconds. They end when there is no more to find out."""
        if self._start.outcome():
            return
        announce_compiling(depth_first, "the proof search", listener)
        while not self._won and (unsettled := [it for it in self._questions if it.is_open]):
            yield from self._advance(min(unsettled, key=lambda it: it.nodes))
        while won := self._won:
            limit = self.nodes + max(_LEAST_SHORTENING, _SHORTENING_SHARE * self.nodes)
            while not won.is_shortest and self.nodes < limit:
                yield from self._advance(won)
            better = self._ask(won.aim.attacker, won.white_score)
            self._questions.append(better)
            while better.is_open:
                yield from self._advance(better)
            if self._won is won:
                return

    def bounds(self) -> Proof:
        """How far it has looked, with no result."""
        within = {
            name.lower(): None if question.is_refuted else question.safe
            for name, question in zip(_NAMES, self._questions, strict=False)
        }
        proof = Proof(self._start.fen(), self._shuffled, no_win_within=within, nodes=self.nodes)
        return replace(proof, has_long_turns=has_long_turns(self._start.variant.rules))

    def status(self) -> str:
        if self._won:
            return f"{_NAMES[self._won.aim.attacker]} wins. Looking for a better way."
        return self.bounds().sentence

    def proof(self) -> Proof:
        """After the last step."""
        won = self._won
        if outcome := self._start.outcome():
            return replace(self._proven(outcome.white_score, []), shortest=True)
        if won and won.plies:
            score, last = won.white_score, self._questions[-1]
            exact = score in (0, 1) or (last.aim.bar == score and last.is_refuted)
            better = last if exact and last.aim.bar == score and last.nodes else None
            proof = self._proven(score, winning_line(won, won.plies, better))
            return replace(proof, plies=won.plies, shortest=won.is_shortest, exact=exact)
        if all(it.is_refuted for it in self._questions):
            return self._proven(0.5, drawing_line(self._questions))
        return self.bounds()

    def _proven(self, white_score: float, line: list[str]) -> Proof:
        proof = replace(self.bounds(), white_score=white_score, exact=True)
        return replace(proof, result=result_text(white_score), plies=len(line), line=line)

    def _ask(self, attacker: int, bar: float) -> Question:
        return Question(self._start, Aim(attacker, bar), self._table)

    def _advance(self, question: Question) -> Iterator[None]:
        question.advance()
        if question.plies is not None:
            self._won = question
        yield


def short_proof(
    variant: Variant, nodes: int = SHORT_NODES, *, listener: Listener = ignore
) -> Proof | None:
    """What about a second's search proves of the start, if anything. It is the same every time."""
    prover = Prover(variant, None, _SHORT_ENTRIES)
    for _ in prover.steps(listener):
        if prover.nodes >= nodes:
            break
    proof = prover.proof()
    return proof if proof.result else None
