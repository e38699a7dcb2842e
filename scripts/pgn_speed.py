"""Time `read_pgn` beside python-chess, in CPU seconds, and show its peak memory.

python -m scripts.large_pgn 20000 games.pgn && python -m scripts.pgn_speed games.pgn [SAMPLE]
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn

from analysis import read_pgn

PEER_GAMES = 300


def main(path: Path, sample: int | None) -> None:
    with tempfile.TemporaryDirectory() as folder:  # loads the kernels
        Path(folder, "first.pgn").write_text("1. e4 1-0")
        read_pgn(folder)
    started = time.process_time()
    data = read_pgn(path, sample=sample)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"azrun: {len(data.games):,} games kept in {seconds:.1f} s, with a peak of {peak:.0f} MB")
    if sample is None:
        with path.open(encoding="utf-8") as file:
            started = time.process_time()
            count = sum(chess.pgn.read_game(file) is not None for _ in range(PEER_GAMES))
        ours, theirs = len(data.games) / seconds, count / (time.process_time() - started)
        print(f"{ours:,.0f} games a second, {ours / theirs:.1f} times python-chess's {theirs:,.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
