"""A worker process: reads calls from its standard input and writes back their results."""

import ctypes
import io
import os
import pickle
import signal
import struct
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Frames = Sequence[NDArray[np.uint8]]

PR_SET_PDEATHSIG = 1
LENGTH = struct.Struct("<Q")


def pack(message: object) -> Frames:
    """A message as bytes. The memory of its arrays is not copied."""
    buffers: list[pickle.PickleBuffer] = []
    head = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
    parts = (memoryview(head), *(buffer.raw() for buffer in buffers))
    return [np.frombuffer(part, np.uint8) for part in parts]


def unpack(frames: Frames) -> Any:
    head, *buffers = (frame.data for frame in frames)
    return pickle.loads(head, buffers=buffers)


def send(stream: IO[bytes], message: object) -> None:
    frames = pack(message)
    stream.write(LENGTH.pack(len(frames)))
    for frame in frames:
        stream.write(LENGTH.pack(len(frame)))
        stream.write(frame.data)
    stream.flush()


def receive(stream: io.BufferedIOBase) -> Any:
    """Read a message. Raises EOFError when the other side has gone."""

    def read(size: int) -> NDArray[np.uint8]:
        frame = np.empty(size, np.uint8)  # unlike a bytearray, it is not zeroed first
        if stream.readinto(frame.data) < size:
            raise EOFError
        return frame

    def read_length() -> int:
        return int(LENGTH.unpack(read(LENGTH.size).data)[0])

    return unpack([read(read_length()) for _ in range(read_length())])


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Die with the study, even in the middle of a kernel. Elsewhere the closed pipe ends us.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    # Whatever a task prints must stay out of the results.
    calls, results = io.BufferedReader(io.FileIO(0)), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    try:
        while True:
            send(results, answer(receive(calls)))
    except (EOFError, BrokenPipeError):
        os._exit(0)


def answer(call: Callable[[], Any]) -> tuple[Any, Exception | None]:
    """The result, or an error that can be sent."""
    try:
        return call(), None
    except Exception as error:
        trace = traceback.format_exc()
        try:
            portable: Exception = pickle.loads(pickle.dumps(error))
        except Exception:
            portable = RuntimeError(f"{type(error).__name__}: {error}")
        portable.add_note(f"In the worker:\n{trace}")
        return None, portable


if __name__ == "__main__":
    serve()
