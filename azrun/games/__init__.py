"""Playing games outside training: the one game loop, its players, and where games start."""
