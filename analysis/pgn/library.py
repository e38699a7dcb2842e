"""From a game's tags to its rules and its first position."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import variants
from variants import ini
from variants.errors import FenError, VariantError
from variants.family import shuffled
from variants.ini import catalogue
from variants.kernel.records import Position
from variants.language.guesses import LACKING_VARIANTS
from variants.notation.tags import OWN_TAG
from variants.text import as_typed, did_you_mean, excerpt
from variants.variant import Variant

# Other programs' names, beyond letter case, spaces, hyphens and a last "chess".
_ALIASES = {
    "classical": (
        *("", "?", "standard", "chess", "normal", "orthodox", "fromposition", "odds"),
        *("lightning", "blitz", "untimed", *(f"wild/{it}" for it in (2, 3, 4, 5, 8, "8a"))),
    ),
    "chess960": ("960", "fischerandom", "fischerrandom", "frc", "wild/fr", "freestyle"),
    "antichess": ("anti",),
    "atomic": ("atom",),
    "crazyhouse": ("house", "zh"),
    "three-check": ("3check",),
    "king-of-the-hill": ("koth",),
    "racing-kings": ("racing", "race"),
    "no-castling": ("nocastle",),
    "connect-four": ("connect4", "cfour"),
    "minishogi": ("mini",),
    "othello": ("reversi",),
    "seirawan": ("schess",),
    "5check": ("fivecheck",),
    "caparandom": ("capablancarandom",),
    "judkins": ("judkinsshogi", "judkinshogi"),
}
_BAND = re.compile(r" \(rated [^()]*\)$")  # as `Selection` adds it


class Unreadable(Exception):
    """Why a game is skipped."""


class Start(NamedTuple):
    variant: Variant
    position: Position
    fen: str


def _key(name: str) -> str:
    return re.sub(r"[\s_'’-]", "", as_typed(name).casefold())


class Library:
    """The user's rule sets come before the built-in ones, and those before Fairy-Stockfish's."""

    def __init__(self, own: Sequence[Variant]) -> None:
        self._loaded = {variant.name: variant for variant in own}
        self._names = {_key(name): name for name in catalogue.built_in().names}
        self._names |= {alias: name for name, aliases in _ALIASES.items() for alias in aliases}
        self._names |= {_key(name): name for name in [*variants.builtin_names(), *self._loaded]}
        self._own = set(self._loaded)
        self._found = lru_cache(256)(self._look_up)
        self._start = lru_cache(4096)(self._set_up)
        self._shuffled = cache(self._shuffle)

    def find(self, tag: str) -> Variant:
        if isinstance(found := self._found(tag), str):
            raise Unreadable(found)
        return found

    def start(self, tags: Mapping[str, str]) -> Start:
        if "startfen4" in tags or "rulevariants" in tags:
            raise Unreadable("This is chess.com's PGN4, whose board and moves are not PGN's.")
        ours = self._found(tags[OWN_TAG.lower()]) if OWN_TAG.lower() in tags else None
        variant = ours if isinstance(ours, Variant) else self.find(tags.get("variant", ""))
        return self._start(variant, tags.get("fen") or variant.start_fen)

    def _look_up(self, tag: str) -> Variant | str:
        """Or else the reason that there is none."""
        key = _key(_BAND.sub("", tag))
        try:
            for spelling in (key, key.removesuffix("chess")):
                if name := tag if tag in self._own else self._names.get(spelling):
                    return self._load(name)
            if key.endswith("960") and (name := self._names.get(key.removesuffix("960"))):
                return self._shuffled(self._load(name))
        except VariantError as error:
            return f'The variant "{excerpt(tag, 80)}" cannot be played. {error}.'
        if cause := LACKING_VARIANTS.get(key.removesuffix("960")):
            return f'The variant "{excerpt(tag, 80)}" cannot be played, as it needs {cause}.'
        offer = did_you_mean(tag, self._names.values())
        return (
            f'The variant "{excerpt(tag, 80)}" is unknown.{offer} Give its rule file with --rules.'
        )

    def _load(self, name: str) -> Variant:
        if name not in self._loaded:
            is_ours = name in variants.builtin_names()
            self._loaded[name] = (
                variants.load(f"builtin:{name}") if is_ours else ini.load_parent(name)
            )
        return self._loaded[name]

    def _shuffle(self, variant: Variant) -> Variant:
        if variant is self._load("classical") and "classical" not in self._own:
            return self._load("chess960")
        return shuffled(variant)

    def _set_up(self, variant: Variant, fen: str) -> Start:
        """As python-chess does, it drops stale castling rights, and takes odd ones for Chess960."""
        try:
            return _start(variant, fen)
        except FenError as error:
            reason = excerpt(str(error), 200)
        if variant.rules.castling and len(fields := fen.split()) > 2 and fields[2].isalpha():
            with suppress(VariantError):
                twin = self._shuffled(variant)
                kept = "".join(it for it in fields[2] if _is_right(twin, fields[0], it))
                for rules in (variant, twin):
                    with suppress(FenError):
                        return _start(rules, " ".join([*fields[:2], kept or "-", *fields[3:]]))
        raise Unreadable(f"Its FEN is no position of {variant.name}: {reason}")


def _start(variant: Variant, fen: str) -> Start:
    board = variant.board(fen)
    return Start(variant, board.position, board.fen())


def _is_right(variant: Variant, placement: str, letter: str) -> bool:
    try:
        variant.fens.parse(f"{placement} w {letter}")
    except FenError:
        return False
    return True
