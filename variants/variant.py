"""A rule set that is ready to play."""

import hashlib
import json
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from variants.board import Board
from variants.compiler import mechanics, symmetry, tables
from variants.compiler.forms import Forms
from variants.errors import FenError, VariantError
from variants.kernel.records import Position, Tables
from variants.kernel.squares import unpack
from variants.notation.fen import Fens
from variants.notation.moves import Notation
from variants.notation.shuffling import Shuffler
from variants.schema import BLACK, Rules

if TYPE_CHECKING:
    from variants.compiler.hooks import Hooks


class Variant:
    """Made by `variants.load`.

    `ancestors` are names, nearest first. `hooks` is Python source, which runs when the first board
    is made. `digest` is the same for the same rules, whatever their name or their order in a file.
    """

    def __init__(
        self,
        name: str,
        rules: Rules,
        *,
        description: str = "",
        ancestors: tuple[str, ...] = (),
        parents: tuple["Variant", ...] = (),
        hooks: str | None = None,
    ) -> None:
        self.name, self.rules, self.description = name, rules, description
        self.ancestors, self.parents, self.hooks = ancestors, parents, hooks
        self._compiled = _compile(rules.model_dump_json(), hooks)

    def board(self, fen: str | None = None, *, seed: int | None = None) -> Board:
        """A game from `fen` or from the start. Where the start is shuffled, `seed` draws one."""
        position = self.start(seed) if fen is None else self.fens.parse(fen)
        board = Board(self, position)
        if board.outcome(draw_rules=False) is None and not self.fens.is_playable(position):
            raise FenError(_check_out_of_turn(position))
        return board

    @cached_property
    def digest(self) -> str:
        # Defaults are left out, so that a key added later does not change old digests.
        rules = _in_order(self.rules.model_dump(mode="json", exclude_defaults=True))
        return hashlib.sha256(json.dumps([rules, self.hooks], sort_keys=True).encode()).hexdigest()

    @cached_property
    def start_fen(self) -> str:
        """Before any shuffling."""
        return self.fens.format(self.fens.start)

    # The rest is for the engine and the board.

    @property
    def symmetric(self) -> bool:
        """Whether the rules treat the sides alike. The start position may still differ."""
        return self.symmetry.colours

    @property
    def shuffler(self) -> Shuffler | None:
        return self._compiled.shuffler

    def start(self, seed: int | None = None) -> Position:
        shuffler = self._compiled.shuffler
        return shuffler.draw(seed) if shuffler and seed is not None else self.fens.start.copy()

    def check_hooks(self) -> None:
        """Raise what a hook raised inside a kernel, which could not pass it on."""
        if self.hooks is not None:
            self._compiled.hooks.raise_if_failed(self.name)

    @property
    def tables(self) -> Tables:
        return self._compiled.linked_tables

    @property
    def forms(self) -> Forms:
        return self._compiled.forms

    @property
    def fens(self) -> Fens:
        return self._compiled.fens

    @property
    def notation(self) -> Notation:
        return self._compiled.notation

    @property
    def symmetry(self) -> symmetry.Symmetry:
        return self._compiled.symmetry

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    def __getstate__(self) -> dict[str, Any]:
        """Worker processes get the rules, and build their own tables."""
        state = {key: value for key, value in vars(self).items() if key != "_compiled"}
        return state | {"rules": self.rules.model_dump_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._compiled = _compile(state["rules"], self.hooks)
        self.rules = self._compiled.forms.rules


class _Compiled:
    """All that follows from the rules. Variants with equal rules share one."""

    def __init__(self, rules: Rules, hooks: str | None) -> None:
        self._source = hooks
        self.forms = Forms(rules)
        self._tables = tables.build(self.forms, hooked=hooks is not None)
        try:
            self.fens = Fens(self.forms, self._tables)
        except FenError as error:
            raise VariantError(str(error), key="start") from None
        start = self.fens.start
        if not self.fens.is_playable(start):
            raise VariantError(_check_out_of_turn(start), key="start")
        self._tables["first_player"] = start["turn"]
        self._tables["mechanics"]["holes"] = start["walls"]
        self._tables["mechanics"]["bonus"] = mechanics.white_bonus(rules, int(start["turn"]))
        for side in range(2):
            royals = unpack(start["royals"]) & unpack(start["pieces"][side])
            self._tables["sides"][side]["starts_royal"] = royals != 0
        self.shuffler = None if rules.shuffle == "none" else Shuffler(self.forms, self.fens)
        self.notation = Notation(self.forms, self._tables)

    @cached_property
    def hooks(self) -> "Hooks":
        from variants.compiler.hooks import compile_hooks

        rules = self.forms.rules
        return compile_hooks(self._source or "", tuple(self.forms.types), rules.files, rules.ranks)

    @cached_property
    def linked_tables(self) -> Tables:
        if self._source is not None:
            self._tables["move_filter"] = self.hooks.move_filter
            self._tables["ending_hook"] = self.hooks.ending
        if mechanics.keys_in_use(self.forms.rules):
            from variants.mechanics.linking import link

            link(self._tables)
        return self._tables

    @cached_property
    def symmetry(self) -> symmetry.Symmetry:
        return symmetry.find(self.forms, self._tables, hooked=self._source is not None)


@lru_cache(maxsize=64)
def _compile(rules: str, hooks: str | None) -> _Compiled:
    return _Compiled(Rules.model_validate_json(rules), hooks)


def _check_out_of_turn(position: Position) -> str:
    if position["walling"]:
        return "the side that is to put a wall is in check, so its move cannot have been legal"
    waiting = "White" if position["turn"] == BLACK else "Black"
    return f"{waiting} is in check, but it is the other side's move"


def _in_order(value: Any) -> Any:
    """Every list in the rules is a set."""
    if isinstance(value, dict):
        return {key: _in_order(item) for key, item in value.items()}
    return sorted(value) if isinstance(value, list) else value
