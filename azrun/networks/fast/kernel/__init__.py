"""The fast network's compiled code: its inputs, inference, self-play and gradient steps."""
