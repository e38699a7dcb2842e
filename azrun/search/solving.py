"""`azrun.solve`: proofs, of a position or of some material."""

import math
import os
import time
from typing import overload

from azrun.errors import StudyError
from azrun.events import Listener, Progress, ignore
from azrun.search.proof.prover import Proof, Prover
from azrun.search.tablebase.endgames import Endgame, solve_endgame
from azrun.search.tablebase.material import parse
from variants import Variant, load

Reference = str | os.PathLike[str] | Variant

DEFAULT_MINUTES, MOST_MINUTES = 1, 10_000
_ENTRIES_PER_MINUTE, _FEWEST_ENTRIES, _MOST_ENTRIES = 1 << 24, 1 << 20, 1 << 26  # of 16 bytes


@overload
def solve(
    variant: Reference,
    *,
    fen: str | None = None,
    minutes: float | None = None,
    listener: Listener = ignore,
) -> Proof: ...
@overload
def solve(variant: Reference, *, material: str, listener: Listener = ignore) -> Endgame: ...
@overload
def solve(
    variant: Reference,
    *,
    fen: str | None,
    minutes: float | None,
    material: str | None,
    listener: Listener,
) -> Proof | Endgame: ...
def solve(
    variant: Reference,
    *,
    fen: str | None = None,
    minutes: float | None = None,
    material: str | None = None,
    listener: Listener = ignore,
) -> Proof | Endgame:
    """Prove the result of the start or of `fen`, searching for `minutes` at most.

    With `material`, such as "KRvK", work out every position of those men instead.
    """
    if material is not None and (fen is not None or minutes is not None):
        raise StudyError(
            "--material works out every position of those men, however long it takes. "
            f"Leave out {'--minutes' if fen is None else '--fen'}."
        )
    minutes = DEFAULT_MINUTES if minutes is None else minutes
    if not 0 < minutes <= MOST_MINUTES:
        raise StudyError(f"Minutes must be above 0 and at most {MOST_MINUTES:,}, not {minutes:g}.")
    rules = variant if isinstance(variant, Variant) else load(variant)
    if material is not None:
        return solve_endgame(rules, parse(rules, material), listener)
    return _prove(rules, fen, minutes, listener)


def _prove(variant: Variant, fen: str | None, minutes: float, listener: Listener) -> Proof:
    wanted = min(max(_ENTRIES_PER_MINUTE * minutes, _FEWEST_ENTRIES), _MOST_ENTRIES)
    prover, seconds = Prover(variant, fen, 1 << int(math.log2(wanted))), 60 * minutes
    started, told = None, None
    for _ in prover.steps(listener):
        started = started or time.monotonic()  # once it is compiled
        spent = time.monotonic() - started
        if spent >= seconds:
            break
        if (event := Progress("solving", prover.status(), int(spent), math.ceil(seconds))) != told:
            listener(told := event)
    return prover.proof()
