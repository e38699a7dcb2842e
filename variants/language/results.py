"""Results in words that say whose they are: "stalemated-side-loses", "black-wins", "draw"."""

import re

from variants.errors import VariantError
from variants.schema import WHITE, Result, Rules

LEADER = "leader"  # the side with more points, of which any result may speak

# The side that each key's result may speak of, besides White and Black.
SUBJECTS: dict[str, str | None] = {
    "checkmate": "mated-side",
    "stalemate": "stalemated-side",
    "repetition": "repeater",
    "perpetual_check": "checker",
    "move_clock_result": "last-mover",
    "bare_king": "bared-side",
    "extinction.result": "extinct-side",
    "goal.result": "arriving-side",
    "checks.result": "checker",
    "row.result": "row-maker",
    "two_passes": "last-mover",
    "full_board": "last-mover",
    "facing_royals": "passer",
    "chasing.result": "chaser",
    "draws": None,
}

_RESULT = re.compile(r"([a-z-]+)-(?:(wins)|(loses)|scores-(0|1|0?\.[0-9]+|1\.0+))")


def split(result: Result) -> tuple[str, float]:
    """Whom a result speaks of, and that side's score. A draw is half a point for White."""
    if result == "draw":
        return "white", 0.5
    parts = _RESULT.fullmatch(result)
    if parts is None:
        raise VariantError(f'"{result}" is no result')
    subject, wins, loses, score = parts.groups()
    return subject, 1.0 if wins else 0.0 if loses else float(score)


def white_score(result: Result, subject: int) -> float:
    """White's score when the side that the ending speaks of is `subject`."""
    name, score = split(result)
    is_white = name == "white" or (name != "black" and subject == WHITE)
    return score if is_white else 1.0 - score


def names_leader(result: Result) -> bool:
    return split(result)[0] == LEADER


def goes_by_points(rules: Rules) -> bool:
    """Whether any ending does."""
    for table, _, key in (it.rpartition(".") for it in SUBJECTS):
        result = getattr(getattr(rules, table) if table else rules, key, None)
        if result and names_leader(result):
            return True
    return False


def check(result: Result, key: str) -> None:
    """Refuses a result that is malformed, or speaks of a side that this ending does not have."""
    subject = SUBJECTS[key]
    parts = _RESULT.fullmatch(result)
    if result == "draw" or (parts and parts[1] in ("white", "black", LEADER, subject)):
        return
    if "scores" in result and parts is None:
        cause = "a score is a decimal number from 0 to 1"
    elif parts:
        cause = f'this ending has no "{parts[1]}"'
    else:
        cause = "a result says whose it is"
    is_optional = key in Rules.model_fields and Rules.model_fields[key].default is None
    off = ". `false` turns it off" * is_optional
    own = f'"{subject}-wins", "{subject}-loses", ' if subject else ""
    raise VariantError(
        f'"{result}" cannot be used: {cause}. Write {own}"{subject or "white"}-scores-0.25", '
        f'"white-wins", "black-wins", "leader-wins" or "draw"{off}'
    )
