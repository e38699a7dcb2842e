"""Between rule files and `Rules`: reading, merging, validating and writing them."""
