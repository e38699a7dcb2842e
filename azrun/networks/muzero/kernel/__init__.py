"""MuZero's search, compiled."""
