"""MuZero: a search in a learned model of the rules. Its planes and devices are the ResNet's.

Importing this package alone loads neither torch nor its kernels.
"""

MARK = "muzero"  # among its weights: the version of their format, and the history's length
WEIGHTS_VERSION = 1
