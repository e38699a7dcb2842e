"""A rule file with its parents, and how their entries merge.

An entry gives way to the same key in any file that descends from its own. Files of which
neither descends from the other must agree, unless a later file settles the key. So the order
of `extends` never matters.
"""

from dataclasses import dataclass
from functools import cached_property

from variants.errors import VariantError
from variants.language.document import Document, KeyPath
from variants.language.entries import (
    PRESENT,
    REMOVED,
    Entries,
    Entry,
    entries_of,
    to_rules,
    written_key,
)
from variants.language.keys import REGION_KEYS, key_at, shown
from variants.language.validation import named_pieces, validate
from variants.schema import Rules
from variants.text import did_you_mean, listed

HOOKS: KeyPath = ("hooks",)  # its entry holds the Python source, or None


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    description: str
    document: Document
    entries: Entries
    parents: tuple["Definition", ...]

    @cached_property
    def ancestors(self) -> tuple["Definition", ...]:
        """Nearest first, each after all that descend from it."""
        found = [other for parent in self.parents for other in (parent, *parent.ancestors)]
        return tuple(reversed(dict.fromkeys(reversed(found))))

    @cached_property
    def setters(self) -> dict[KeyPath, list["Definition"]]:
        """For each path, the files whose word on it still stands."""
        family = (*reversed(self.ancestors), self)
        setters: dict[KeyPath, list[Definition]] = {}
        for member in family:
            removed = [path for path, entry in member.entries.items() if entry is REMOVED]
            for path, earlier in setters.items():
                if path in member.entries or any(_within(path, table) for table in removed):
                    earlier[:] = [other for other in earlier if other not in member.ancestors]
            for path in member.entries:
                setters.setdefault(path, []).append(member)
        return {path: members for path, members in setters.items() if members}

    @cached_property
    def merged(self) -> Entries:
        for path, (first, *others) in self.setters.items():
            for other in others:
                if _meaning(path, first.entries[path]) != _meaning(path, other.entries[path]):
                    raise self._conflict(path, other, first)
        merged = {path: members[0].entries[path] for path, members in self.setters.items()}
        return {path: entry for path, entry in merged.items() if entry is not REMOVED}

    @property
    def hooks(self) -> str | None:
        source = self.merged.get(HOOKS, Entry(None)).value
        return source if isinstance(source, str) else None

    @cached_property
    def rules(self) -> Rules:
        entries = {path: entry for path, entry in self.merged.items() if path != HOOKS}
        try:
            rules = to_rules(entries)
            self._check_has_pieces(rules)
            self._check_removals(rules)
            validate(rules)
            _check_explicit(rules)
        except VariantError as error:
            raise self.located(error) from None
        return rules

    def located(self, error: VariantError) -> VariantError:
        """The error with the file and line of its key, wherever that was set."""
        if not error.key:
            return VariantError(f"{self.document.source}: {error}")
        path = tuple(error.key.split("."))
        cause = str(error).removeprefix(f"{error.key}: ")
        if any(_within(other, path) for other in self.entries):
            message = f"{self.document.where(path)}: {error.key}: {cause}"
        else:
            origins = [
                members[0] for other, members in self.setters.items() if _within(other, path)
            ]
            origin = f"inherited from {origins[0].document.where(path)}" if origins else "not set"
            message = f"{self.document.source}: {error.key} ({origin}): {cause}"
        return VariantError(message, key=error.key)

    def _conflict(self, path: KeyPath, first: "Definition", second: "Definition") -> VariantError:
        is_table = first.entries[path] in (PRESENT, REMOVED)
        key = ".".join(path) if is_table else written_key(path)

        def claim(member: Definition) -> str:
            entry = member.entries[path]
            parent = next(it for it in self.parents if member in (it, *it.ancestors))
            if is_table or path == HOOKS:
                deed = "removes it" if entry is REMOVED or not entry.value else "sets it"
            else:
                deed = f"sets it to {shown(entry.value)}"
            return f"{parent.name} {deed} ({member.document.where(path)})"

        advice = f"Write `{key} = false`, or set it afresh," if is_table else "Set it"
        return VariantError(
            f"{self.document.where(('extends',))}: the parents disagree on {key}: "
            f"{claim(first)}, but {claim(second)}. {advice} in this file to choose",
            key=key,
        )

    def _check_has_pieces(self, rules: Rules) -> None:
        if not any(piece.letter for piece in rules.pieces.values()):
            raise VariantError(
                "no pieces are left"
                if self.parents
                else 'it has no pieces and no parent. Add `extends = "classical"` at the top'
            )

    def _check_removals(self, rules: Rules) -> None:
        for path, entry in self.entries.items():
            if entry is not REMOVED or not key_at(path).named:
                continue
            known = {
                other[-1]
                for member in self.ancestors
                for other in member.entries
                if other[:-1] == path[:-1]
            }
            if path[-1] not in known:
                offer = did_you_mean(path[-1], sorted(known))
                raise VariantError(f"no parent has it to remove.{offer}", key=".".join(path))
            users = self._users(path[1], rules) if len(path) == 2 else []
            if users:
                raise VariantError(
                    f"the {path[1]} is removed, but is still needed by {listed(users)}. "
                    "Change that in this file too",
                    key=".".join(path),
                )

    def _users(self, piece: str, rules: Rules) -> list[str]:
        """The keys that rely on a piece that was removed."""
        users = [
            "castling (or castling_king, castling_rooks)"
            if path[0].startswith("castling")
            else written_key(path)
            for path, entry in entries_of(rules).items()
            if piece in named_pieces(rules, path, entry.value)
        ]
        letters = {
            parent.rules.pieces[piece].letter
            for parent in self.parents
            if piece in parent.rules.pieces
        }
        letters -= {other.letter for other in rules.pieces.values()}
        if rules.start != "empty" and letters & set(rules.start.strip().lower().split(" ")[0]):
            users.append("start")
        return list(dict.fromkeys(users))


def _check_explicit(rules: Rules) -> None:
    """Refuses what has a meaning to the kernel, but hardly the one that its author had in mind."""
    fields = rules.start.split()
    if rules.castling is not False and 0 < len(fields) < 3 and fields != ["empty"]:
        turn = fields[1] if fields[1:] else "w"
        raise VariantError(
            f'it does not say who may castle. End it in " {turn} KQkq" for both sides and wings, '
            "or write castling = false",
            key="start",
        )
    for name in ("extinction", "goal", "row"):
        for key, value in getattr(rules, name) or ():
            if value in ([], "none"):
                raise VariantError(
                    f"then this ending never comes. To remove it, write `{name} = false`",
                    key=f"{name}.{key}",
                )


def difference(rules: Rules, parent: Rules) -> Entries:
    """The entries of a file that extends `parent` and gives `rules`."""
    old, new = entries_of(parent), entries_of(rules)
    gone = [path for path, entry in old.items() if entry is PRESENT and path not in new]
    removed = {path: REMOVED for path in gone if not any(_within(path[:-1], it) for it in gone)}
    changed = {path: entry for path, entry in new.items() if old.get(path) != entry}
    tables = {
        path: PRESENT
        for path, entry in new.items()
        if entry is PRESENT and any(_within(other, path) for other in (*changed, *removed))
    }
    return tables | changed | removed


def _within(path: KeyPath, table: KeyPath) -> bool:
    return path[: len(table)] == table


def _meaning(path: KeyPath, entry: Entry) -> object:
    """What two entries share if they agree."""
    if isinstance(entry.value, list):
        return sorted(entry.value)
    flipped = entry.shared and path[-1] == "black" and key_at(path).name in REGION_KEYS
    return entry.value, flipped
