"""The networks: a folder for each, behind one `interface`, and chosen in `choice` alone."""
