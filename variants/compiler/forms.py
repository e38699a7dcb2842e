"""The pieces of a variant, numbered for the kernel.

A form is a piece type together with what the rules remember about the piece: that it has not moved
yet, or what it was promoted from. Types are ordered by mobility and then by name, so the order of a
rule file changes nothing.
"""

from typing import NamedTuple

from variants.compiler.movement import Reach, has_first_moves, reaches
from variants.errors import VariantError
from variants.kernel.records import MAX_CELLS
from variants.schema import Piece, Rules, for_side


class Form(NamedTuple):
    name: str  # of its type
    unmoved: bool = False
    promoted: bool = False  # written "Q~"
    flipped_from: str | None = None  # written "+P"


class Forms:
    """A variant's types and forms. The cell of a form is `2 * its number + side`, from 2 on."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._reaches = {
            (name, side, unmoved): reaches(rules, piece, side, unmoved)
            for name, piece in rules.pieces.items()
            for side in range(2)
            for unmoved in {False, has_first_moves(piece)}
        }
        self.types = sorted(rules.pieces, key=lambda name: (self._standing(name), name))
        standings = sorted({self._standing(name) for name in self.types})
        self.rank = {name: standings.index(self._standing(name)) for name in self.types}
        self._demotions = self._find_demotions()
        self.forms = [Form(""), *self._find_forms()]
        if 2 * len(self.forms) > MAX_CELLS:
            raise VariantError(
                f"there can be {MAX_CELLS // 2 - 1} forms of pieces at most, counting promoted "
                f"and unmoved ones apart, and these rules have {len(self.forms) - 1}",
                key="pieces",
            )
        self.cells = range(2, 2 * len(self.forms))
        self.symbols = ["", "", *map(self._symbol, self.cells)]

    def form(self, cell: int) -> Form:
        return self.forms[cell >> 1]

    def cell(self, form: Form, side: int) -> int:
        return 2 * self.forms.index(form) + side

    def piece(self, cell: int) -> Piece:
        return self.rules.pieces[self.form(cell).name]

    def unflipped(self, cell: int) -> Piece:
        form = self.form(cell)
        return self.rules.pieces[form.flipped_from or form.name]

    def reaches(self, cell: int) -> list[Reach]:
        form = self.form(cell)
        return self._reaches[form.name, cell & 1, form.unmoved]

    def moved(self, cell: int) -> int:
        return self.cell(self.form(cell)._replace(unmoved=False), cell & 1)

    def promotions(self, cell: int) -> list[int]:
        form, piece, side = self.form(cell), self.piece(cell), cell & 1
        if form.flipped_from:
            return [self.cell(Form(form.flipped_from), side)] * self.unflipped(cell).flips_back
        if piece.flips_to:
            return [self.cell(Form(piece.flips_to, flipped_from=form.name), side)]
        return sorted(
            self.cell(Form(name, promoted=(name, side) in self._demotions), side)
            for name in for_side(piece.promotes_to, side)
        )

    def captured_as(self, cell: int) -> str:
        """The type that its captor takes in hand."""
        form = self.form(cell)
        if form.promoted:
            return self._demotions.get((form.name, cell & 1), form.name)
        if form.flipped_from and (self.rules.captures_demote or not self.piece(cell).letter):
            return form.flipped_from
        return form.name

    def _standing(self, name: str) -> tuple[bool, int]:
        """Whether a type is royal, which no trade can make up for, and its empty-board mobility."""
        piece = self.rules.pieces[name]
        royal = any(for_side(piece.royal, side) for side in range(2))
        both = self._reaches[name, 0, False] + self._reaches[name, 1, False]
        return royal, sum(reach.on_empty_board.bit_count() for reach in both)

    def _find_demotions(self) -> dict[tuple[str, int], str]:
        """What each side's promoted pieces go back to being, where the rules need to know."""
        rules = self.rules
        origins: dict[tuple[str, int], str] = {}
        to_hand = any(for_side(rules.captures_to_hand, side) for side in range(2))
        for name in self.types if to_hand and rules.captures_demote else ():
            for side in range(2):
                for target in for_side(rules.pieces[name].promotes_to, side):
                    if origins.setdefault((target, side), name) != name:
                        raise VariantError(
                            f"both the {origins[target, side]} and the {name} promote to a "
                            f"{target}, so a FEN could not say what a captured one turns back "
                            "into. Use `flips_to` for one of them, or `captures_demote = false`",
                            key=f"pieces.{name}.promotes_to",
                        )
        return origins

    def _find_forms(self) -> list[Form]:
        pieces = self.rules.pieces
        for name, piece in pieces.items():
            _check_promotions(self.rules, name, piece)
        lettered = [name for name in self.types if pieces[name].letter]
        promoted = {name for name, _ in self._demotions}
        return [
            *(Form(name) for name in lettered),
            *(Form(name, unmoved=True) for name in lettered if has_first_moves(pieces[name])),
            *(Form(name, promoted=True) for name in lettered if name in promoted),
            *(Form(to, flipped_from=name) for name in lettered if (to := pieces[name].flips_to)),
        ]

    def _symbol(self, cell: int) -> str:
        form = self.form(cell)
        letter = self.rules.pieces[form.flipped_from or form.name].letter or ""
        letter = letter if cell & 1 else letter.upper()
        return "+" * bool(form.flipped_from) + letter + "~" * form.promoted


def _check_promotions(rules: Rules, name: str, piece: Piece) -> None:
    choices = [choice for side in range(2) for choice in for_side(piece.promotes_to, side)]
    key = f"pieces.{name}"
    if choices and piece.flips_to:
        raise VariantError(
            f"the {name} has both `promotes_to` and `flips_to`. Keep one", key=f"{key}.flips_to"
        )
    if not piece.letter and (choices or piece.flips_to):
        raise VariantError(f"a flipped piece, as the {name} is, cannot promote again", key=key)
    for other in ("flips_back", "drop_flipped"):
        if getattr(piece, other) and not piece.flips_to:
            raise VariantError(f"the {name} never flips. Set `flips_to`", key=f"{key}.{other}")
    if not piece.letter and piece.unlimited:
        raise VariantError(
            f"a drop could not name the {name}. Give it a letter", key=f"{key}.unlimited"
        )
    for choice in choices:
        if not rules.pieces[choice].letter:
            raise VariantError(
                f"a move could not name the {choice}. Give it a letter, or use `flips_to`",
                key=f"{key}.promotes_to",
            )
    if piece.royal_up_to and not any(for_side(piece.royal, side) for side in range(2)):
        raise VariantError(f"the {name} is not royal. Add `royal = true`", key=f"{key}.royal_up_to")
