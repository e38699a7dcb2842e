"""Ways to choose a move by looking ahead, for any rules and any network."""
