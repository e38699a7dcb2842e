"""`azrun value`: what pieces and armies are worth, in pawns."""

import random
import string
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.measures import worth
from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.store.experiment import Experiment, Round, Step, Valuation
from azrun.studies import running
from azrun.studies.experiments.conducting import Options, conduct
from azrun.studies.experiments.design import Design
from azrun.studies.experiments.editing import changed, named, with_shuffle
from azrun.studies.experiments.handicaps import Handicaps, first_guess
from azrun.studies.running import PathLike, Report
from variants import Variant, builtin_names, load
from variants.compiler.movement import has_first_moves
from variants.family import derived
from variants.language import reader
from variants.language.keys import SIDES
from variants.schema import for_side
from variants.text import did_you_mean, excerpt, listed

DEFAULT_MINUTES = 10.0
_FEWEST_PAIRS = 4  # for each run, in a round
_TRUST_IN_THE_GUESS = 1.0  # a precision, while there are few games
_UNPLAYABLE = "The {} cannot be valued: no start with one of them less is playable."


def value(
    variant: PathLike | Variant,
    *,
    pieces: str | Sequence[str] = (),
    armies: bool = False,
    out: PathLike | None = None,
    minutes: float = DEFAULT_MINUTES,
    seed: int | None = None,
    start_from: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Report:
    """Find the worth of `pieces`, each a name or "name=Betza", by play from unequal material.

    `armies` asks for the edge of White's army, apart from that of the first move. With neither,
    all in the start are valued. The same call resumes, and more `minutes` add games.
    """
    options = Options(out, minutes, seed, start_from, workers, scheduler, listener)
    rules = variant if isinstance(variant, Variant) else load(variant)
    design = Valuing(rules, [pieces] if isinstance(pieces, str) else pieces, armies, listener)
    return conduct(design, running.reference_to(variant), options)


class Valuing(Design):
    command, runs = "value", 6

    def __init__(
        self, variant: Variant, pieces: Sequence[str], armies: bool, listener: Listener
    ) -> None:
        self.variant, self.steps = variant, [Step(kind="round", share=it) for it in (0.1, 0.3, 0.6)]
        self.words = [word for it in pieces for word in ("--piece", it)] + ["--armies"] * armies
        unit, host, asked = _unit(variant), variant, []
        for text in pieces:
            host, name = _with_piece(host, text)
            asked.append(name)
        takes_all = not (pieces or armies)
        own = [it for it in host.forms.types if it in _on_board(host) and not _why_not(host, it)]
        asked = [it for it in own if it != unit] or own if takes_all else [*dict.fromkeys(asked)]
        kinds = [*dict.fromkeys([unit, *own, *asked])]

        dealer = _dealer(named(host, "odds"), kinds, armies)
        for name in asked:
            if dealer.start_for(name, random.Random(0)) is not None:
                dealer = replace(dealer, asked=[*dealer.asked, name])
            elif takes_all:
                listener(Notice(_UNPLAYABLE.format(name), warning=True))
            else:
                raise StudyError(_UNPLAYABLE.format(name))
        self._dealer = replace(dealer, asked=dealer.asked or [unit] * takes_all)
        self.hosts = {dealer.variant.name: dealer.variant}
        self.identity = [dealer.variant.name, dealer.variant.digest, asked, armies]

    def question(self, pool: Executor, listener: Listener) -> Valuation:
        dealer = self._dealer
        return Valuation(
            kinds=[*dealer.kinds],
            asked=[*dealer.asked],
            armies=dealer.armies,
            is_shuffled=dealer.variant.rules.shuffle != "none",
        )

    def dealer(self, host: str, played: Round | None) -> Handicaps:
        return replace(self._dealer, worth=played.worth) if played else self._dealer

    def next_round(
        self, experiment: Experiment, games: pd.DataFrame, count: int, is_fresh: bool
    ) -> Round:
        guess = np.array(self._dealer.worth, float)
        if len(games):
            guess = worth.fit(games, guess, _TRUST_IN_THE_GUESS).coefficients
        pairs = max(count // 2, _FEWEST_PAIRS)
        return Round(games=dict.fromkeys(self.hosts, 2 * pairs), worth=guess.round(4).tolist())


def _dealer(variant: Variant, kinds: list[str], armies: bool) -> Handicaps:
    """Both back ranks are shuffled alike, if then a unit can be given. Regions forbid shuffling."""
    is_free = all(it.region == "all" for it in variant.rules.pieces.values())
    for shuffles in (["mirrored", "independent"], ["independent"], []) if is_free else ([],):
        host = with_shuffle(variant, *shuffles)
        white = black = host.rules
        if host.rules.goal and host.rules.goal.reply:  # the one rule that asks who began
            white, black = (derived(host, host.name, first_move=it).rules for it in SIDES)
        dealer = Handicaps(host, (white, black), kinds, [], armies, first_guess(host, kinds))
        if dealer.start_for(kinds[0], random.Random(0)) is not None:
            return dealer
    raise StudyError(_UNPLAYABLE.format(kinds[0]))


def _on_board(variant: Variant) -> Counter[str]:
    return Counter(it.name for it in variant.board().piece_map().values())


def _why_not(variant: Variant, name: str) -> str:
    piece = variant.rules.pieces[name]
    if any(for_side(piece.royal, side) for side in range(2)):
        return "it is royal, so no side can go without it"
    if piece.unlimited:
        return "each side always has another"
    if not piece.letter:
        return "it only arises by promotion. Give its moves another name, as --piece NAME=BETZA"
    if has_first_moves(piece) and name not in _on_board(variant):
        return "it has a first move (`i`), but no place in the start. Put it there, or drop the `i`"
    return ""


def _unit(variant: Variant) -> str:
    """The commonest pawn; without pawns, the least mobile piece."""
    counts = _on_board(variant)
    present = [it for it in variant.forms.types if it in counts and not _why_not(variant, it)]
    if not present:
        raise StudyError(
            f"The start of {variant.name} has no piece that a side could give as odds. "
            "To compare its settings, use `azrun sweep`."
        )
    pawns = [it for it in present if variant.rules.pieces[it].pawn]
    return max(pawns, key=counts.__getitem__, default=present[0])


def _with_piece(variant: Variant, text: str) -> tuple[Variant, str]:
    """The rules with the piece that `text` names or defines, and its name."""
    name, is_new, moves = (it.strip() for it in text.partition("="))
    pieces, source = variant.rules.pieces, f"--piece {excerpt(text)}"
    if name not in pieces:
        name = next((it for it in pieces if it.lower() == name.lower()), name)
    if is_new and not moves:
        raise StudyError(f"{source}: its moves must follow the =, such as BN.")
    if name not in pieces:
        if not is_new:
            raise StudyError(f"{source}: {_unknown(variant, name)}")
        taken = {it.letter for it in pieces.values()}
        free = [
            it
            for it in name.lower() + string.ascii_lowercase
            if it in string.ascii_lowercase and it not in taken
        ]
        if not free:
            raise StudyError(f"{source}: all 26 letters are taken by other pieces.")
        variant = changed(variant, {"pieces": {name: {"letter": free[0], "moves": moves}}}, source)
    elif is_new and pieces[name].moves != moves:
        raise StudyError(f"{source}: there is a {name} already. Give the new piece another name.")
    if reason := _why_not(variant, name):
        raise StudyError(f"{source}: the {name} cannot be valued, since {reason}.")
    return variant, name


def _unknown(variant: Variant, name: str) -> str:
    own = variant.forms.types
    elsewhere = (reader.builtin(it).rules.pieces.get(name.lower()) for it in builtin_names())
    known = next((it.moves for it in elsewhere if it and isinstance(it.moves, str)), None)
    offer = "" if known else did_you_mean(name, own)
    example = f"{name}={known}" if known else "archbishop=BN"
    return (
        f"{variant.name} has no such piece.{offer} It has {listed(own)}. "
        f"A new one needs its moves in Betza notation, as in --piece {example}."
    )
