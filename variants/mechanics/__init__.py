"""Rules beyond a chess-like game: long turns, walls, conversion, surrounding, counting, chasing.

`variants.kernel` calls them by address, at five points of a move. So they are compiled only when
some rules need them, and cost other rules a branch.
"""
