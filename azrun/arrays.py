"""What weights, a learner's state and stored samples are made of."""

from typing import Any

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
