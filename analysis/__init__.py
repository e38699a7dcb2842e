"""Tables of games in; statistics, figures and the report out.

data = analysis.read_pgn(["games.pgn"])
analysis.summarise(data)
analysis.write_report(data, "report")
"""

import lazy_loader

# The names in __init__.pyi are imported on first use: the plotting libraries take a while.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
