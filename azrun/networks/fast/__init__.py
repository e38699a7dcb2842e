"""The default network: small, sparse, and evaluated inside the compiled search."""
