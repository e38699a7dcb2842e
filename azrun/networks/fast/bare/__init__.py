"""The fast network's bare policy, without a search: in its own games, and in recorded ones."""
