"""A variant in Fairy-Stockfish's own terms, built by applying sections to their parents."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from variants.errors import VariantError
from variants.ini import keys, values
from variants.ini.keys import KINDS, SIDES
from variants.ini.sections import BUILT_IN, Entry, Line, Section
from variants.ini.values import NOWHERE, Squares
from variants.schema import BLACK, MAX_RANKS, WHITE


@dataclass
class Definition:
    header: Line
    settings: dict[str, Any] = field(
        default_factory=lambda: {key: default for key, (_, default) in keys.SETTINGS.items()}
    )
    letters: dict[str, str] = field(default_factory=dict)  # by kind of piece
    moves: dict[str, str] = field(default_factory=lambda: dict(KINDS))
    lacking: dict[str, str] = field(default_factory=dict)  # keys of LACKING that are in force
    lines: dict[str, Line] = field(default_factory=dict)  # where each key was last set

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    def of(self, key: str, side: int) -> Any:
        return self.settings[key + SIDES[side]]

    @property
    def board(self) -> Squares:
        return frozenset((x, y) for x in range(self["maxFile"]) for y in range(self["maxRank"]))

    @property
    def has_mechanics(self) -> bool:
        return any(self[key] != off for key, (_, off) in keys.MECHANICS.items())

    def region(self, key: str, side: int) -> Squares:
        return self.board.intersection(self.of(key, side))

    def kinds(self, key: str, side: int) -> list[str]:
        """The listed kinds of piece that are in the game, in a fixed order."""
        return [kind for kind in KINDS if kind in self.letters and kind in self.of(key, side)]

    def is_own(self, key: str) -> bool:
        """Whether the user's file sets the key, as opposed to a built-in parent or a default."""
        return key in self.lines and self.lines[key].file == self.header.file

    def error(self, message: str, *suspects: str) -> VariantError:
        """An error at the line that most recently set one of the `suspects`, or at the header."""
        lines = [self.lines[key] for key in suspects if key in self.lines]
        own = [self.lines[key] for key in suspects if self.is_own(key)]
        if own:
            return max(own, key=lambda line: line.number).error(message)
        inherited = f"inherits `{lines[0].text}`: " if lines else ""
        return self.header.error(inherited + message)

    def child(self, section: Section) -> "Definition":
        """This definition with `section` applied."""
        parts = (self.settings, self.letters, self.moves, self.lacking, self.lines)
        child = Definition(section.header, *map(dict, parts))
        entries = section.entries()
        for entry in entries:
            _check_key(entry)
        for entry in sorted(entries, key=lambda entry: keys.ORDER.index(entry.key)):
            try:
                child._apply(entry, section)
            except ValueError as problem:
                raise entry.line.error(str(problem)) from None
        child._settle_double_step(section)
        return child

    def _set(self, key: str, value: Any, line: Line) -> None:
        if isinstance(value, dict):  # pairs add to the parent's
            value = self.settings[key] | value
        self.settings[key] = value
        self.lines[key] = line

    def _apply(self, entry: Entry, section: Section) -> None:
        key = entry.key
        if key in KINDS:
            self._define_piece(entry, section)
        elif key in keys.CONVERTED:
            self._convert(entry, section)
        elif key in keys.LACKING:
            self.lacking[key], self.lines[key] = keys.LACKING[key], entry.line
            if entry.value.lower() in values.SWITCHED_OFF:
                del self.lacking[key]
        elif key not in keys.IGNORED:
            for target in keys.SHORTHANDS.get(key, (key,)):
                read, _ = keys.SETTINGS[target]
                self._set(target, read(entry.value, self.letters), entry.line)

    def _define_piece(self, entry: Entry, section: Section) -> None:
        kind = entry.key
        if entry.value == "-":
            self._remove_piece(kind, entry.line)
            return
        match = re.fullmatch(r"([a-zA-Z])(?:\s*:\s*(.*))?", entry.value)
        custom = kind.startswith("customPiece")
        if not match or (custom and match[2] is None):
            example = "a letter and its moves, like m:QN" if custom else "one letter"
            raise ValueError(f"write {example}, or - to remove the piece")
        letter, moves = match[1].lower(), match[2]
        if moves is not None and not custom and kind != "king":
            raise ValueError(
                f"only the king and custom pieces take moves. Write `customPiece1 = {entry.value}`"
            )
        for other in [other for other, taken in self.letters.items() if taken == letter]:
            if other != kind and self.lines[other] in section.lines:
                raise ValueError(f"line {self.lines[other].number} gives that letter to {other}")
            self._remove_piece(other, entry.line)
        self.letters[kind] = letter
        self.moves[kind] = KINDS[kind] if moves is None else moves
        self.lines[kind] = entry.line
        if custom and "e" in self.moves[kind]:
            for side in SIDES:
                self.settings["enPassantTypes" + side] += (kind,)

    def _remove_piece(self, kind: str, line: Line) -> None:
        self.letters.pop(kind, None)
        self.lines[kind] = line
        for key in ("promotionPieceTypes" + side for side in SIDES):
            self.settings[key] = tuple(other for other in self[key] if other != kind)

    def _convert(self, entry: Entry, section: Section) -> None:
        if entry.key == "dropOnTop":
            if values.boolean(entry.value, self.letters):
                self._set("enclosingDrop", "top", entry.line)
            return
        rank, height = values.rank(entry.value, self.letters), self["maxRank"]
        if entry.key == "promotionRank":
            target, numbers = "promotionRegion", range(rank, MAX_RANKS + 1)
        elif entry.key == "doubleStepRank":
            target, numbers = "doubleStepRegion", range(2, rank + 1)
        elif any(other.key == "doubleStepRank" for other in section.entries()):
            if rank != 2:
                raise ValueError(
                    "Fairy-Stockfish ignores this beside doubleStepRank. "
                    "Set doubleStepRegionWhite and doubleStepRegionBlack instead"
                )
            return
        else:
            target, numbers = "doubleStepRegion", range(rank, 3)
        mirrored = [height + 1 - number for number in numbers if number <= height]
        self._set(target + SIDES[WHITE], values.ranks(*numbers), entry.line)
        self._set(target + SIDES[BLACK], values.ranks(*mirrored), entry.line)

    def _settle_double_step(self, section: Section) -> None:
        """Without double steps the regions are emptied, and children inherit them empty."""
        regions = ["doubleStepRegion" + side for side in SIDES]
        if not self["doubleStep"]:
            self.settings.update(dict.fromkeys(regions, NOWHERE))
        elif not any(self[key] for key in regions):
            here = {key for key, line in self.lines.items() if line in section.lines}
            if "doubleStep" in here and here.isdisjoint(regions):
                raise self.error(
                    "the parent has no squares for a double step, so this alone changes nothing. "
                    "Also set doubleStepRegionWhite and doubleStepRegionBlack",
                    "doubleStep",
                )
            self.settings["doubleStep"] = False


def _check_key(entry: Entry) -> None:
    if entry.key == keys.BUILT_IN_ONLY and entry.line.file != BUILT_IN:
        raise entry.line.error("there is no such key. For drops without a hand, extend ataxx")
    if entry.key not in keys.ORDER:
        known = {key.lower(): key for key in keys.ORDER if key != keys.BUILT_IN_ONLY}
        near = get_close_matches(entry.key.lower(), known, n=2, cutoff=0.7)
        hint = f". Did you mean {' or '.join(known[key] for key in near)}?" if near else ""
        raise entry.line.error(f"there is no key {entry.key}{hint}")
    if not entry.value and entry.key not in keys.IGNORED:
        raise entry.line.error("the value is missing. For an empty list, write -")
