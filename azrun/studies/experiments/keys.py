"""`--set KEY=VALUES`: reading it, and applying one value of each key to a variant."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from azrun.errors import StudyError
from azrun.store.experiment import Value
from azrun.studies.experiments.editing import changed, with_cells
from variants import Variant, VariantError
from variants.compiler.forms import Form
from variants.kernel.squares import unpack
from variants.language.document import parse_document
from variants.language.entries import HEADER_KEYS
from variants.language.keys import SIDES
from variants.text import as_typed, did_you_mean, excerpt, listed

MOST_VALUES = 100_000  # in a range, before it is even counted against a sweep's size

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d{1,6})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.\.?|-){_NUMBER}(?::{_NUMBER})?")
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|“[^”]*”|.""", re.DOTALL)


class Setting(NamedTuple):
    """One value of a key."""

    key: str
    value: object

    @property
    def cell(self) -> Value:
        return self.value if isinstance(self.value, int | float | str) else _written(self.value)

    def __str__(self) -> str:
        return f"{self.key}={_written(self.value) if isinstance(self.value, bool) else self.cell}"


def as_text(settings: str | Sequence[str] | Mapping[str, Iterable[object]]) -> list[str]:
    if isinstance(settings, Mapping):
        return [f"{key}={','.join(map(_written, values))}" for key, values in settings.items()]
    return [settings] if isinstance(settings, str) else [*settings]


def read_settings(texts: Sequence[str]) -> list[list[Setting]]:
    """For each key, its values."""
    found = [_read(it) for it in texts]
    keys = [it[0].key for it in found]
    for index, key in enumerate(keys):
        for other in keys[:index]:
            is_within = f"{key}.".startswith(f"{other}.") or f"{other}.".startswith(f"{key}.")
            if is_within and (key == other or "start" not in (key, other)):
                raise StudyError(
                    f"--set {other} and --set {key} set the same thing. "
                    "Give each key once, with commas between its values."
                )
    return found


def applied(variant: Variant, settings: Sequence[Setting]) -> Variant:
    source = " ".join(f"--set {excerpt(str(it), 60)}" for it in settings)
    counts = [it for it in settings if it.key.startswith("start.")]
    keys: dict[str, Any] = {}
    for key, value in (it for it in settings if it not in counts):
        table, (*tables, name) = keys, key.split(".")
        for it in tables:
            table = table.setdefault(it, {})
        table[name] = value
    found = changed(variant, keys, source) if keys else variant
    for count in counts:
        found = changed(found, {"start": _with_count(found, count)}, source)
    return found


def _read(text: str) -> list[Setting]:
    key, _, values = (it.strip() for it in as_typed(text).partition("="))
    where = f"--set {excerpt(text)}"
    if not (re.fullmatch(r"[\w-]+(\.[\w-]+){0,7}", key) and values):
        raise StudyError(
            f"{where}: write a key and its values, as in move_clock=20,50 or checks.count=2..6."
        )
    if key.split(".")[0].lower() in HEADER_KEYS:
        raise StudyError(
            f"{where}: {key} is no rule. To compare whole files, use `azrun study --variants`."
        )
    found = [value for item in _items(values) for value in _values(item, where)]
    return [Setting(key, it) for it in {_written(it): it for it in found}.values()]


def _items(text: str) -> Iterator[str]:
    """Between the commas that are outside quotes and brackets."""
    item, depth = "", 0
    for token in _TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth <= 0:
            yield item.strip()
        item = "" if token == "," and depth <= 0 else item + token
    if item.strip():
        yield item.strip()


def _values(item: str, where: str) -> list[object]:
    if not item:
        raise StudyError(f"{where}: a value is missing before a comma.")
    if found := _RANGE.fullmatch(item):
        first, last, step = (Decimal(it) for it in found.groups("1"))
        if step <= 0 or not 0 <= (last - first) / step < MOST_VALUES:
            raise StudyError(
                f"{where}: a range goes up, through at most {MOST_VALUES:,} values. "
                "Write FIRST..LAST or FIRST..LAST:STEP."
            )
        kind = float if "." in "".join(found.groups("")) else int
        return [kind(first + step * it) for it in range(int((last - first) / step) + 1)]
    try:
        value = parse_document(f"value = {item}", where).data["value"]
    except VariantError:
        return [item]  # text needs no quotes here
    return [value if isinstance(value, int | float | str | list | dict) else item]


def _written(value: object) -> str:
    """As in TOML."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key} = {_written(it)}' for key, it in value.items())}}}"
    return json.dumps(value, ensure_ascii=False, default=str)


def _with_count(variant: Variant, setting: Setting) -> str:
    """The start's FEN. The foremost go first, from the edges; new ones fill up from behind."""
    where, rules, position = f"--set {excerpt(str(setting))}", variant.rules, variant.start()
    (_, colour, name, *rest), count = [*setting.key.split("."), ""], setting.value
    known = [it for it in variant.forms.types if rules.pieces[it].letter]
    if colour not in SIDES or name not in known or rest[1:]:
        raise StudyError(
            f"{where}: the number of a piece in the start is start.white.NAME or start.black.NAME."
            f"{did_you_mean(name, known) if name not in known else ''} "
            f"The pieces are {listed(known)}."
        )
    side, cells = SIDES.index(colour), position["cells"].tolist()[: rules.files * rules.ranks]
    cell = variant.forms.cell(Form(name), side)

    def place(square: int) -> tuple[int, float]:
        rank, file = divmod(variant.symmetry.black_view[square] if side else square, rules.files)
        return rank, abs(file - (rules.files - 1) / 2)

    squares = sorted(range(len(cells)), key=place)
    own = [at for at in squares if cells[at] and variant.forms.moved(cells[at]) == cell]
    room = unpack(variant.tables["cells"][cell]["livable"])
    if variant.forms.promotions(cell):
        room &= ~unpack(variant.tables["cells"][cell]["promotion_zone"])
    free = [at for at in squares if not cells[at] and room >> at & 1]
    if type(count) is not int or not 0 <= count <= len(own) + len(free):
        raise StudyError(f"{where}: expected a whole number from 0 to {len(own) + len(free)}.")
    changes = dict.fromkeys(own[count:], 0) | dict.fromkeys(free[: max(count - len(own), 0)], cell)
    return variant.fens.format(with_cells(variant, position, changes))
