"""Find out what a rule change does to chess.

report = azrun.study("quick", variants=["torpedo"])
report.summary
"""

import lazy_loader

# The names in __init__.pyi are imported on first use: Numba and torch take a while.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
