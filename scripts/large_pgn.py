"""Write a PGN file of different games, with the tags and clock comments of a server's export.

    python -m scripts.large_pgn GAMES FILE

The moves are random. Each line of play gives 50 games, which are resigned after 51 to 100 plies.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import variants

SHORTEST, LONGEST = 51, 100
USUAL_TAGS = {"Round": "-", "UTCDate": "2026.01.01", "UTCTime": "12:00:00", "ECO": "A00"}
USUAL_TAGS |= {"WhiteRatingDiff": "+5", "BlackRatingDiff": "-5", "Opening": "?"}
USUAL_TAGS |= {"Termination": "Normal"}


def games(seed: int = 0) -> Iterator[str]:
    chess, chooser = variants.load("builtin:classical"), random.Random(seed)
    while True:
        board, words = chess.board(), []
        while board.ply < LONGEST:
            number = f"{board.ply // 2 + 1}{'.' if board.turn else '...'}"
            san = board.san_and_push(chooser.choice(board.legal_moves))
            if board.outcome():
                break
            words.append(f"{number} {san} {{ [%clk 0:0{chooser.randint(1, 9)}:00] }}")
            if board.ply >= SHORTEST:
                result = chooser.choice(["1-0", "0-1", "1/2-1/2"])
                tags = {"Event": "Blitz", "Site": "?", "Date": "2026.01.01", "Result": result}
                tags |= {side: f"player{chooser.getrandbits(20)}" for side in ("White", "Black")}
                tags |= {f"{side}Elo": chooser.randint(800, 2600) for side in ("White", "Black")}
                tags |= {"TimeControl": chooser.choice(["60+0", "180+2", "600+0"]), **USUAL_TAGS}
                header = "".join(f'[{name} "{text}"]\n' for name, text in tags.items())
                yield f"{header}\n{' '.join(words)} {result}\n\n"


if __name__ == "__main__":
    with Path(sys.argv[2]).open("w", encoding="utf-8") as file:
        file.writelines(islice(games(), int(sys.argv[1])))
