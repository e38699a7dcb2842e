"""The fields of a FEN that only some positions have, each written `name:value`.

made:1       the moves that this turn has had
wall:e4      the last of them ended there, and its wall is due
passer:e2e4  one of them allows en passant, once the turn is over
passes:1     the turns in a row that were passed
ko:e5d3      superko bars every drop on those squares
count:4/16   a count's plies and limit, when en passant has their usual place
"""

import re
from collections.abc import Iterator

from variants.errors import FenError
from variants.kernel.records import Position
from variants.kernel.squares import mask, members, pack, unpack
from variants.language.regions import square_name
from variants.schema import MAX_TURN, Rules, for_either, for_side, has_long_turns, places_walls
from variants.text import excerpt, listed

LARGEST_COUNT = 10_000


def write_fields(rules: Rules, position: Position) -> Iterator[str]:
    def names(squares: list[int]) -> str:
        return "".join(square_name(it, rules.files) for it in squares)

    passing, limit = position["passing"].tolist(), position["count_limit"]
    values = {
        "made": position["made"] if rules.turns else 0,
        "wall": names([position["arrival"]]) if position["walling"] else "",
        "passer": names(passing) if any(passing) else "",
        "passes": position["passes"],
        "ko": names(members(unpack(position["barred"]))),
        "count": limit and unpack(position["passed"]) and f"{position['count']}/{limit}",
    }
    return (f"{name}:{value}" for name, value in values.items() if value)


def read_fields(rules: Rules, fields: list[str], position: Position) -> None:
    """After the board and the turn."""
    examples = {
        "made": rules.turns and "1",
        "wall": places_walls(rules) and "a1",
        "passer": has_long_turns(rules) and "e2e4",
        "passes": (for_either(rules.passing) or rules.facing_royals) and "1",
        "ko": rules.surrounding and rules.surrounding.superko and "a1",
        "count": rules.counting and "4/16",
    }
    for field in fields:
        name, _, value = field.lower().partition(":")
        if not examples.get(name):
            known = listed([f'"{it}:"' for it in examples if examples[it]], "or")
            raise FenError(
                f'"{excerpt(field)}" means nothing under these rules. '
                + (f"They know {known}" if known else "Remove it")
            )
        if not _read(rules, name, value, position):
            raise FenError(
                f'"{excerpt(field)}" does not fit the position. Write it as {name}:{examples[name]}'
            )
    if position["made"] - position["walling"] >= _longest_turn(rules, int(position["turn"])):
        raise FenError(
            f'"made:{position["made"]}" leaves this turn no move. Write a smaller number'
        )
    if position["passing"].any() and not position["made"]:
        raise FenError('"passer:" is for the middle of a turn. Use the field for en passant')


def _longest_turn(rules: Rules, side: int) -> int:
    if (turns := rules.turns) is None:
        return 1
    return MAX_TURN if turns.growth else max(for_side(turns.moves, side), turns.first or 1)


def _read(rules: Rules, name: str, value: str, position: Position) -> bool:
    if name in ("made", "passes"):
        fits = bool(re.fullmatch("[0-9]{1,2}", value)) and int(value) <= (
            MAX_TURN if name == "made" else 2
        )
        position[name] = max(int(value), position[name]) if fits else 0
        return fits
    if name == "count":
        numbers = re.fullmatch("([0-9]{1,5})/([0-9]{1,5})", value)
        if not numbers or max(map(int, numbers.groups())) > LARGEST_COUNT:
            return False
        position["count"], position["count_limit"] = map(int, numbers.groups())
        return True
    known = {square_name(it, rules.files): it for it in range(rules.files * rules.ranks)}
    squares = [known.get(it, -1) for it in re.findall("[a-z][0-9]+|.", value)]
    if -1 in squares or len(squares) != {"wall": 1, "passer": 2}.get(name, max(len(squares), 1)):
        return False
    if name == "wall":
        position["walling"], position["arrival"] = True, squares[0]
        position["made"] = max(position["made"], 1)
    elif name == "passer":
        position["passing"] = squares
        return bool(unpack(position["pieces"][position["turn"]]) >> squares[1] & 1)
    else:
        position["barred"] = pack(mask(squares))
    return True
