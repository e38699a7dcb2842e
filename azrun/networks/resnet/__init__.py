"""AlphaZero's network, and the driver that gathers the leaves of many searches into its batches.

Importing this package alone loads neither torch nor its kernels.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import util

from azrun.errors import StudyError
from azrun.settings import HardwareSettings

MARK = "resnet"  # among a ResNet's weights: the version of their format, and the history's length
WEIGHTS_VERSION = 1

_DEFAULT = HardwareSettings()
_hardware = ContextVar("hardware", default=_DEFAULT)


def require_torch() -> None:
    if util.find_spec("torch") is None:
        raise StudyError(
            "A ResNet needs torch, which is not installed: pip has no build of it for Windows on "
            'ARM or for Intel Macs. Install it, or set network.kind = "fast".'
        )


def hardware() -> HardwareSettings:
    return _hardware.get()


@contextmanager
def using(settings: HardwareSettings) -> Iterator[None]:
    """Every ResNet that is loaded within runs on this hardware."""
    require_torch()
    token = _hardware.set(settings)
    try:
        yield
    finally:
        _hardware.reset(token)
