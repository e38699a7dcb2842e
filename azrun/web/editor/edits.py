"""What the visual editor can ask for, and the keys that each request changes."""

from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from azrun.web.editor import design, document, moves
from azrun.web.editor.document import Changes
from azrun.web.editor.setup import Setup
from variants import VariantError
from variants.language.definition import Definition
from variants.language.entries import TITLE_RULE, is_title
from variants.language.keys import SIDES
from variants.language.validation import validate
from variants.schema import MAX_FILES, MAX_RANKS, BySide, Piece, Rules, for_side

Word = Annotated[str, Field(max_length=200)]
Offset = Annotated[int, Field(ge=-moves.RADIUS, le=moves.RADIUS)]
Symbol = Annotated[str, Field(pattern=r"^(\+?[A-Za-z]~?|\*)?$")]


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def apply(self, text: str, name: str) -> str:
        """Raises VariantError, unless the editor can go on from the result."""
        before = design.read(text, name)
        text = document.changed(text, self.changes(before), before.document.source)
        design.read(text, name)
        return text

    @abstractmethod
    def changes(self, draft: Definition) -> Changes: ...


class Extend(BaseModel):
    """It needs no valid rules, since another parent may be what mends them."""

    kind: Literal["extend"]
    parent: Word

    def apply(self, text: str, name: str) -> str:
        return document.changed(text, {("extends",): self.parent}, f"{name}.toml")


class SetKeys(_Edit):
    kind: Literal["set"]
    keys: dict[Word, bool | int | Word] = Field(max_length=8)  # dotted

    def changes(self, draft: Definition) -> Changes:
        changes: Changes = {tuple(key.split(".")): it for key, it in self.keys.items()}
        if self.keys.get("castling") is True:
            rules, setup = draft.rules.model_copy(update={"castling": True}), Setup.of(draft.rules)
            rights = setup.possible_rights(rules, setup.rights or "KQkq")
            if rights != setup.rights or len(setup.fields) < 2:
                changes["start",] = setup.fen(rights)
        return changes


class Resize(_Edit):
    kind: Literal["resize"]
    files: int = Field(ge=1, le=MAX_FILES)
    ranks: int = Field(ge=1, le=MAX_RANKS)

    def changes(self, draft: Definition) -> Changes:
        rules, size = draft.rules, {"files": self.files, "ranks": self.ranks}
        changes: Changes = {(key,): it for key, it in size.items() if it != getattr(rules, key)}
        if rules.start == "empty":
            return changes
        setup = Setup.of(rules).resized(self.files, self.ranks, rules)
        sized = rules.model_copy(update=size)
        try:
            validate(sized)
        except VariantError as error:  # a region no longer fits
            raise draft.located(error) from None
        return changes | _start(rules, setup, sized)


class Place(_Edit):
    kind: Literal["place"]
    squares: dict[int, Symbol]

    def changes(self, draft: Definition) -> Changes:
        return _start(draft.rules, Setup.of(draft.rules).placed(self.squares), draft.rules)


class AddPiece(_Edit):
    kind: Literal["add"]
    piece: Word

    def changes(self, draft: Definition) -> Changes:
        name, pieces = self.piece, draft.rules.pieces
        if not is_title(name):
            raise VariantError(TITLE_RULE.capitalize())
        if name in pieces:
            raise VariantError(f"There is a {name} already")
        taken, alphabet = {it.letter for it in pieces.values()}, "acdefghijlmostuvwxyzbknpqr"
        free = [it for it in name.lower() + alphabet if it in alphabet and it not in taken]
        if not free:
            raise VariantError("Every letter is taken. Remove a piece first")
        return {("pieces", name, "letter"): free[0], ("pieces", name, "moves"): ""}


class _OfPiece(_Edit):
    piece: Word

    def of(self, rules: Rules) -> Piece:
        if self.piece not in rules.pieces:
            raise VariantError(f'There is no piece "{self.piece}"')
        return rules.pieces[self.piece]


class RemovePiece(_OfPiece):
    kind: Literal["remove"]

    def changes(self, draft: Definition) -> Changes:
        rules, name, letter = draft.rules, self.piece, self.of(draft.rules).letter
        changes = _promotions(rules, name, is_offered=False)
        if letter and (setup := Setup.of(rules).without(letter)) != Setup.of(rules):
            changes |= _start(rules, setup, rules)
        castlers = (
            [for_side(rules.castling_king, it), *for_side(rules.castling_rooks, it)]
            for it in design.SIDES
        )
        if rules.castling and any(name in it for it in castlers):
            changes["castling",] = False
        changes.pop(("pieces", name, "promotes_to"), None)
        others = {key: it for key, it in rules.pieces.items() if key != name}
        for key in [key for key, it in others.items() if it.flips_to == name]:
            changes["pieces", key, "flips_to"] = False
        gone, back = [name], rules.pieces[name].flips_to
        is_shared = any(it.flips_to == back for it in others.values())
        if back in others and not (others[back].letter or is_shared):
            gone.append(back)  # it was only this piece's other side
        for key in gone:
            is_inherited = any(key in it.rules.pieces for it in draft.parents)
            changes["pieces", key] = False if is_inherited else None
        return changes


class OfferPromotion(_OfPiece):
    kind: Literal["promote"]
    offered: bool

    def changes(self, draft: Definition) -> Changes:
        return _promotions(draft.rules, self.piece, self.offered)


class WriteMoves(_OfPiece):
    kind: Literal["moves"]
    side: Literal[0, 1]
    moves: Word

    def changes(self, draft: Definition) -> Changes:
        return _moves(self.piece, self.of(draft.rules), self.side, self.moves)


class DrawMove(_OfPiece):
    kind: Literal["draw"]
    side: Literal[0, 1]
    square: tuple[Offset, Offset]
    slides: bool
    mode: moves.Mode
    symmetry: moves.Symmetry

    def changes(self, draft: Definition) -> Changes:
        if not any(self.square):
            raise VariantError("The piece stands on that square")
        piece, brush = self.of(draft.rules), (self.slides, self.mode, self.symmetry)
        drawn = moves.toggled(for_side(piece.moves, self.side), self.square, *brush)
        return _moves(self.piece, piece, self.side, drawn)


Edit = Annotated[
    Extend
    | SetKeys
    | Resize
    | Place
    | AddPiece
    | RemovePiece
    | OfferPromotion
    | WriteMoves
    | DrawMove,
    Field(discriminator="kind"),
]


def _start(old: Rules, setup: Setup, rules: Rules) -> Changes:
    """A castling right goes with its rook and comes back with it. One that was denied stays so."""
    before = Setup.of(old)
    denied = set(before.possible_rights(old, "KQkq")) - set(before.rights)
    wanted = dict.fromkeys(it for it in f"KQkq{before.rights}" if it not in denied)
    return {("start",): setup.fen(setup.possible_rights(rules, "".join(wanted)))}


def _promotions(rules: Rules, name: str, is_offered: bool) -> Changes:
    return {
        ("pieces", pawn, "promotes_to"): [it for it in choices if it != name] + [name] * is_offered
        for pawn, choices in design.promoters(rules).items()
        if (name in choices) != is_offered
    }


def _moves(name: str, piece: Piece, side: int, notation: str) -> Changes:
    path = "pieces", name, "moves"
    return {(*path, SIDES[side]) if isinstance(piece.moves, BySide) else path: notation}
