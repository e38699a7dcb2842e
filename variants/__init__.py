"""Chess variants as data: load a rule file, and play its game on a board.

variant = variants.load("torpedo")
board = variant.board()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from variants.errors import AmbiguousMoveError, FenError, IllegalMoveError, VariantError

if TYPE_CHECKING:
    from variants.board import Board
    from variants.language.reader import builtin_names
    from variants.loader import load
    from variants.variant import Variant

__all__ = [
    "AmbiguousMoveError",
    "Board",
    "FenError",
    "IllegalMoveError",
    "Variant",
    "VariantError",
    "builtin_names",
    "load",
]

# Imported on first use, because Numba takes a while.
_MODULES = {
    "Board": "board",
    "Variant": "variant",
    "builtin_names": "language.reader",
    "load": "loader",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
