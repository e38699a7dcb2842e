"""Retrograde analysis, compiled."""
