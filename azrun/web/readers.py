"""Searches are kept between requests, since a large network takes longer to load than to move."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from azrun.events import Listener, ignore
from azrun.networks.choice import network_of
from azrun.play.reading import Reader
from azrun.web.library import Choice
from variants import Variant

_MOST_KEPT = 3


class Readers:
    def __init__(self, listener: Listener = ignore) -> None:
        self._listener = listener
        self._idle: deque[tuple[object, Reader]] = deque(maxlen=_MOST_KEPT)
        self._lock = threading.Lock()

    def prepare(self, variant: Variant, checkpoint: Choice | None) -> None:
        with self.lend(variant, checkpoint):
            pass

    @contextmanager
    def lend(self, variant: Variant, checkpoint: Choice | None) -> Iterator[Reader]:
        """Nobody else gets this reader meanwhile. One whose search is cut short is dropped."""
        key = variant.name, variant.digest, checkpoint and checkpoint.stamp()
        with self._lock:
            if kept := next((it for it in self._idle if it[0] == key), None):
                self._idle.remove(kept)
        if kept:
            reader = kept[1]
        elif checkpoint:
            network = checkpoint.opponent(variant)
            network_of(variant, network.weights).compile(self._listener)
            reader = Reader(variant, network)
        else:
            reader = Reader(variant, None)
        yield reader
        with self._lock:
            self._idle.append((key, reader))
