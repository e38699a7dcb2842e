"""Positions, moves and games as text: FEN, UCI, SAN, PGN and diagrams."""
