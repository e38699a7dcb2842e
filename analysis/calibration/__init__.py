"""Checks on the statistics themselves, by studies whose truth is known."""
