"""Fairy-Stockfish's variants.ini: a section loads with exactly its rules, or is refused."""

from variants.ini.loader import load, load_parent, section_names, to_toml

__all__ = ["load", "load_parent", "section_names", "to_toml"]
