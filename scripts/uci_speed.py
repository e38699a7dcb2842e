"""Print the nodes a second of `azrun uci` and of Stockfish, in turns on the positions of a game.

python scripts/uci_speed.py
"""

import sys
from collections import Counter

import chess
from chess.engine import INFO_BASIC, Limit, SimpleEngine

from azrun.arena.entrants import find_program

SECONDS, PLIES = 0.2, 80

if __name__ == "__main__":
    commands = {
        "azrun": [sys.executable, "-m", "azrun", "uci"],
        "Stockfish": [find_program("stockfish")],
    }
    engines = {name: SimpleEngine.popen_uci(it, timeout=300) for name, it in commands.items()}
    board, nodes, seconds = chess.Board(), Counter[str](), Counter[str]()
    while board.ply() < PLIES and not board.is_game_over():
        for name, engine in engines.items():
            played = engine.play(board, Limit(time=SECONDS), info=INFO_BASIC)
            nodes[name] += played.info["nodes"]
            seconds[name] += played.info["time"]
        board.push(played.move)
    for name, engine in engines.items():
        rate, each = nodes[name] / seconds[name], seconds[name] / board.ply()
        print(f"{name}: {rate:,.0f} nodes a second, in {1000 * each:.0f} ms a move")
        engine.quit()
