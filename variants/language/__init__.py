"""From rule files to `Rules`: reading, merging and validating what a designer wrote."""
