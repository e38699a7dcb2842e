"""AlphaZero's network, and the driver that gathers the leaves of many searches into its batches.

Importing this package alone loads neither torch nor its kernels.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from azrun.settings import HardwareSettings

MARK = "resnet"  # among a ResNet's weights: the version of their format, and the history's length
WEIGHTS_VERSION = 1

_DEFAULT = HardwareSettings()
_hardware = ContextVar("hardware", default=_DEFAULT)


def hardware() -> HardwareSettings:
    return _hardware.get()


@contextmanager
def using(settings: HardwareSettings) -> Iterator[None]:
    """Every ResNet that is loaded within runs on this hardware."""
    token = _hardware.set(settings)
    try:
        yield
    finally:
        _hardware.reset(token)
