"""Another program, spoken to in UCI.

Positions and moves pass as text, so it may play any rules. python-chess's client parses both on a
board of its own, and so drives only the variants that it knows.
"""

import contextlib
import math
import os
import re
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from queue import Empty, Queue
from typing import NamedTuple, Self

from azrun import shell
from azrun.errors import StudyError

_LONGEST_LINE = 1 << 16
_LINES_AHEAD = 1000
_SECONDS_TO_QUIT = 0.5
_OPTION = re.compile(r"option name (.+?) type (\w+)(.*)")
# Waits for its input to close, as it does however we end, and then kills a process group.
_GUARD = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"')


class EngineError(StudyError):
    """An engine cannot be used, or has broken down."""


class Option(NamedTuple):
    name: str
    kind: str
    choices: list[str]
    limits: tuple[int, int] | None


class Engine:
    """Use it in a `with`. It never outlives this process, and nor do programs that it starts."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        """`timeout` is the seconds that an answer may take."""
        self.name, self.timeout = shell.join(command), timeout
        self.options: dict[str, Option] = {}  # by their names in lower case
        self._lines: Queue[str | None] = Queue(_LINES_AHEAD)
        self._latest: deque[str] = deque(maxlen=1)
        self._guard = None
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise EngineError(f"{self.name} cannot be run: {error.strerror}.") from error
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        try:
            if os.name == "posix":
                self._guard = subprocess.Popen(
                    [*_GUARD, str(self._process.pid)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            self.greet()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def greet(self) -> None:
        """Ask for its name and its options."""
        for line in self.ask("uci", "uciok"):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ")[:80]
            elif found := _OPTION.fullmatch(line):
                name, kind, rest = found.groups()
                span = re.search(r" min (-?\d+) max (-?\d+)", rest) if kind == "spin" else None
                limits = (int(span[1]), int(span[2])) if span else None
                self.options[name.lower()] = Option(name, kind, rest.split(" var ")[1:], limits)

    def set(self, name: str, value: str) -> None:
        """Engines pass over an option that they do not understand, so this checks it first."""
        if (option := self.options.get(name.lower())) is None:
            known = ", ".join(it.name for it in self.options.values()) or "none"
            raise EngineError(f'{self.name} has no option "{name}". It has: {known}.')
        choices = ["true", "false"] if option.kind == "check" else option.choices
        spelt = next((it for it in choices if it.lower() == value.lower()), None)
        if choices and spelt is None:
            raise EngineError(
                f'{self.name}: {option.name} cannot be "{value}". It can be: {", ".join(choices)}.'
            )
        if option.limits:
            low, high = option.limits
            if not (re.fullmatch(r"-?[0-9]{1,18}", value) and low <= int(value) <= high):
                raise EngineError(
                    f"{self.name}: {option.name} is a whole number from {low} to {high}, "
                    f'not "{value}".'
                )
        self.send(f"setoption name {option.name} value {spelt or value}")

    def wait_until_ready(self) -> None:
        list(self.ask("isready", "readyok"))

    def best_move(self, limits: str, seconds: float = 0) -> str:
        """Search the position that was sent last. `seconds` are allowed beyond the timeout."""
        *_, last = deque(self.ask(f"go {limits}", "bestmove", seconds), maxlen=1)
        return (last.split()[1:] or [""])[0]

    def perft(self, depth: int) -> dict[str, int]:
        """The lines that begin with each legal move. Only Stockfish and its kin can answer."""
        lines = self.ask(f"go perft {depth}", "Nodes searched")
        return {it[1]: int(it[2]) for line in lines if (it := re.fullmatch(r"(\S+): (\d+)", line))}

    def send(self, line: str) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # it has ended, which the next answer will show
            self._process.stdin.write(f"{line}\n".encode(errors="replace"))
            self._process.stdin.flush()

    def ask(self, question: str, last: str, seconds: float = 0) -> Iterator[str]:
        """The lines of the answer, up to the one that begins with `last`."""
        self.send(question)
        allowed, word = self.timeout + seconds, question.split()[0]
        deadline, line = time.monotonic() + allowed, ""
        while not line.startswith(last):
            try:
                if (left := deadline - time.monotonic()) <= 0:
                    raise Empty
                read = self._lines.get(timeout=left)
            except Empty:
                text = f'{self.name} did not answer "{word}" in {math.ceil(allowed)} s.'
                raise EngineError(text) from None
            if read is None:
                said = "".join(f' Its last line was "{it[:200]}".' for it in self._latest)
                raise EngineError(f'{self.name} ended instead of answering "{word}".{said}')
            self._latest.append(line := read)
            yield line

    def close(self) -> None:
        assert self._process.stdin is not None
        self.send("quit")
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._drain()
        if self._guard is not None and self._guard.returncode is None:
            self._guard.communicate()  # before the engine is reaped, while its id is still its own
        self._process.kill()
        self._process.wait()
        self._drain()

    def _drain(self) -> None:
        """Wait a moment for its output to end."""
        deadline = time.monotonic() + _SECONDS_TO_QUIT
        while self._reader.is_alive() and time.monotonic() < deadline:
            try:
                self._lines.get_nowait()
            except Empty:
                self._reader.join(0.01)

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while raw := output.readline(_LONGEST_LINE):
                if line := " ".join(raw.decode(errors="replace").split()):
                    self._lines.put(line)
        self._lines.put(None)
