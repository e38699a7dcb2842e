"""Stored games, replayed in compiled code."""
