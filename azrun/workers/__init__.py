"""Running pure tasks side by side, in local processes or on a cluster."""
