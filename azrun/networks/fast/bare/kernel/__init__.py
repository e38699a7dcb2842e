"""Games without a search, compiled."""
