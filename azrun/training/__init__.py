"""Training an agent: the loop, what it replays, its schedule, and where it starts."""
