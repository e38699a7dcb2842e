"""Rules told back to their designer: in English, with warnings, and as a file to start from."""
