"""The fast network's compiled code: its inputs, inference, self-play and gradient steps."""

from azrun.networks.fast.kernel import inference  # noqa: F401 (the searches call it)
