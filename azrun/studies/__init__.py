"""Studies: from a study file to a folder, and every run's training and measuring side by side."""
