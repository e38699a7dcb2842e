"""What the schema's types cannot check: the strings, and the names that keys give each other."""

import re
from collections import Counter

from variants.errors import VariantError
from variants.language import betza, regions, results
from variants.language.document import KeyPath
from variants.language.entries import PRESENT, TITLE_RULE, entries_of, is_title, written_key
from variants.language.keys import BETZA_KEYS, PIECE_KEYS, REGION_KEYS, key_at
from variants.schema import BLACK, MAX_PIECE_TYPES, MAX_STEPS, MAX_TEXT, WHITE, Rules, for_side
from variants.text import did_you_mean, listed


def validate(rules: Rules) -> None:
    """Raises VariantError with the key at fault."""
    _check_pieces(rules)
    steps: Counter[str] = Counter()  # by side
    for path, entry in entries_of(rules).items():
        if entry is PRESENT or entry.value is None:
            continue
        try:
            _check_value(rules, path, entry.value)
        except VariantError as error:
            key = written_key(path) if entry.shared else ".".join(path)
            raise VariantError(str(error), key=key) from None
        if key_at(path).name in BETZA_KEYS and path[0] == "pieces":
            steps[path[-1]] += len(betza.parse(str(entry.value)))
            if steps[path[-1]] > MAX_STEPS:
                raise VariantError(
                    f"the pieces of a side can have {MAX_STEPS:,} directions of movement in all",
                    key=written_key(path),
                )


def named_pieces(rules: Rules, path: KeyPath, value: object) -> list[str]:
    """The pieces that an entry names, if it is in use."""
    name = key_at(path).name
    if name not in PIECE_KEYS or value in ("all", None, PRESENT.value):
        return []
    side = BLACK if path[-1] == "black" else WHITE
    if name.startswith("castling") and not for_side(rules.castling, side):
        return []
    return value if isinstance(value, list) else [str(value)]


def _check_value(rules: Rules, path: KeyPath, value: object) -> None:
    name, key = key_at(path).name, written_key(path)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        raise VariantError(f"a value has {MAX_TEXT:,} characters at most")
    if name in BETZA_KEYS and path[0] == "pieces":
        betza.parse(str(value))
    if name in REGION_KEYS:
        regions.squares(str(value), WHITE, rules.files, rules.ranks)
    if key in results.SUBJECTS:
        results.check(str(value), key)
    if name.startswith("castling") and name.endswith("file") and value not in tuple("abcdefghijkl"):
        raise VariantError('write the letter of a file, such as "g"')
    for piece in named_pieces(rules, path, value):
        if piece not in rules.pieces:
            by_letter = [other for other, it in rules.pieces.items() if it.letter == piece.lower()]
            offer = did_you_mean(by_letter[0] if by_letter else piece, rules.pieces)
            raise VariantError(
                f'there is no piece "{piece}".{offer or f" The pieces are {listed(rules.pieces)}"}'
            )
    if isinstance(value, list) and len(set(value)) < len(value):
        twice = next(item for item in value if value.count(item) > 1)
        raise VariantError(f'"{twice}" is listed twice')


def _check_pieces(rules: Rules) -> None:
    if len(rules.pieces) > MAX_PIECE_TYPES:
        raise VariantError(f"there can be {MAX_PIECE_TYPES} kinds of piece at most", key="pieces")
    flipped = {piece.flips_to for piece in rules.pieces.values()}
    for name, piece in rules.pieces.items():
        key = f"pieces.{name}"
        if not all(map(is_title, (name, *piece.extra_moves))):
            raise VariantError(TITLE_RULE, key=key)
        if piece.letter is None and name not in flipped:
            others = [other for other in rules.pieces if other != name]
            raise VariantError(
                f'no piece is called "{name}", and a new one needs a letter.'
                + (did_you_mean(name, others) or f' Add `letter = "{_free_letter(rules, name)}"`'),
                key=key,
            )
        if piece.letter is not None and not re.fullmatch("[a-z]", piece.letter):
            raise VariantError(
                "write one small letter from a to z. White's pieces use its capital",
                key=f"{key}.letter",
            )
    owners: dict[str, str] = {}
    for name, piece in rules.pieces.items():
        if piece.letter is not None and owners.setdefault(piece.letter, name) != name:
            owner = owners[piece.letter]
            raise VariantError(
                f'the {owner} and the {name} both have the letter "{piece.letter}". Choose '
                f'another, such as "{_free_letter(rules, name)}", or remove one of them '
                f"with `pieces.{owner} = false`",
                key=f"pieces.{name}.letter",
            )


def _free_letter(rules: Rules, name: str) -> str:
    taken = {piece.letter for piece in rules.pieces.values()}
    letters = re.findall("[a-z]", name.lower() + "abcdefghijklmnopqrstuvwxyz")
    return str(next((letter for letter in letters if letter not in taken), "x"))
