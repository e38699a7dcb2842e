"""Positions, moves and games as text: FEN, UCI, SAN, PGN and diagrams."""

from variants.notation.moves import Move

__all__ = ["Move"]
