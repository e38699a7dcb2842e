"""Chess variants as data: load a rule file, and play its game on a board.

variant = variants.load("torpedo")
board = variant.board()
"""

import lazy_loader

# The names in __init__.pyi are imported on first use: Numba takes a while.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
