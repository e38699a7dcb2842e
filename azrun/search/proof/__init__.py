"""The proof search: what a side can force, whatever the other does. It uses no network."""
