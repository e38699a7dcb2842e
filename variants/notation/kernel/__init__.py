"""Reading whole games, compiled."""
