"""What is measured of the games, one subject to a module. Each gives numbers, and no words."""
