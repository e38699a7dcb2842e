"""Where a study's rule sets fall among the built-in variants."""
