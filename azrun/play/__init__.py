"""A person against an agent: the terminal game, and what the web app shares with it."""
