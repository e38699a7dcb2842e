"""The short pages of a valuation and of a sweep."""
