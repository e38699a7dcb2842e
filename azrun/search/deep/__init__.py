"""The deep search: alpha-beta over a network's value, ordered and reduced by its policy."""
