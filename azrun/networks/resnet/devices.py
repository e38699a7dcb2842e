"""Choosing where a ResNet runs, and in which precision."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from typing import NamedTuple

import filelock
import torch
from pydantic import ValidationError

from azrun.errors import StudyError
from azrun.kernel.jit import CACHE
from azrun.networks.resnet import hardware
from azrun.settings import HardwareSettings

VARIABLE = "AZRUN_DEVICE"


class Device(NamedTuple):
    where: torch.device
    playing: torch.dtype = torch.float32  # of the folded network
    learning: torch.dtype = torch.float32  # of autocast; the parameters stay in 32 bits
    layout: torch.memory_format = torch.channels_last
    batch_step: int = 1  # batches are padded to a multiple, since a GPU plans anew for each shape


def padded(count: int, step: int) -> int:
    """A multiple of `step`, or below that a power of two."""
    return count + -count % min(step, 1 << max(count - 1, 0).bit_length())


def choose() -> Device:
    """What `using` asked for, unless this machine's environment overrules it."""
    name, mixed = _wanted(), hardware().mixed_precision
    if name == "auto":
        name = "mps" if torch.backends.mps.is_available() else "cpu"
        name = "cuda" if torch.cuda.is_available() else name
    if name == "cpu":
        return Device(torch.device(name))

    half = torch.float16 if mixed else torch.float32
    if name == "mps":
        if not torch.backends.mps.is_available():
            raise _missing(name, "it has no Apple GPU that torch can use")
        return Device(torch.device(name), half, torch.float32, torch.contiguous_format, 32)

    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    index = int(name.partition(":")[2] or (_seat()[0] % cards if cards > 1 else 0))
    if index >= cards:
        raise _missing(name, f"torch {torch.__version__} finds {cards} CUDA cards")
    torch.cuda.set_device(index)
    # Timing the algorithms would choose other ones from run to run.
    torch.backends.cudnn.benchmark, torch.backends.cudnn.deterministic = False, True
    has_bfloat = mixed and torch.cuda.is_bf16_supported(including_emulation=False)
    learning = torch.bfloat16 if has_bfloat else half
    return Device(torch.device("cuda", index), half, learning, torch.channels_last, 32)


def describe(device: Device) -> str:
    if device.where.type == "cuda":
        return str(torch.cuda.get_device_name(device.where))
    return "Apple's GPU" if device.where.type == "mps" else "the CPU"


def cards_shared(device: Device) -> int:
    """How many cards the workers of this machine are dealt out to. 0 on the CPU."""
    if device.where.type == "cuda" and ":" not in _wanted():
        return torch.cuda.device_count()
    return int(device.where.type != "cpu")


@contextmanager
def running() -> Iterator[None]:
    """Around a task. Afterwards its memory on the card is free for the other workers."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # sums come out the same only for the same number of threads
    torch.set_flush_denormal(True)  # the moments of unused rows decay into them, and they are slow
    try:
        yield
    except RuntimeError as error:
        # MPS raises a plain RuntimeError, and CUDA outside its allocator an AcceleratorError.
        if not (isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)):
            raise
        raise StudyError(
            "The GPU is out of memory. Every worker holds a network on it, so use fewer --workers."
        ) from error
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
        if torch.cuda.is_initialized():  # type: ignore[no-untyped-call]
            with suppress(RuntimeError):  # it would hide the error that it repeats
                torch.cuda.empty_cache()
        if torch.backends.mps.is_available():
            torch.mps.empty_cache()


def _wanted() -> str:
    given = os.environ.get(VARIABLE, "").strip()
    try:
        return HardwareSettings(device=given).device if given else hardware().device
    except ValidationError:
        raise StudyError(
            f"{VARIABLE} is {given!r}. Write auto, cpu, cuda, cuda:N or mps."
        ) from None


def _missing(name: str, reason: str) -> StudyError:
    return StudyError(
        f'The device "{name}" is not on this machine: {reason}. Set hardware.device in the study '
        f'file, or {VARIABLE} in the environment, to "auto".'
    )


@cache
def _seat() -> tuple[int, filelock.BaseFileLock]:
    """The lowest number that no other process here holds. It deals the workers out to the cards."""
    for number in count():
        name = f"seat-{platform.node()}-{number}.lock"  # a cluster's machines may share the folder
        lock = filelock.FileLock(CACHE.parent / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            continue
        return number, lock
    raise AssertionError
