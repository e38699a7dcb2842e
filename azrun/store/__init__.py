"""A study's folder on disk: what lies where, how it is written, and how damage is found."""
