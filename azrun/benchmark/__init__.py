"""Timing self-play and its parts beside Stockfish."""
