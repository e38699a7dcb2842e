"""Play a folder's Go agent against GNU Go, with colours alternating. Our rules keep the score.

python scripts/against_gnugo.py runs/go --games 20
"""

import argparse
import subprocess
from functools import partial
from pathlib import Path
from statistics import fmean

from azrun.arena.entrants import find_program
from azrun.games.game import Choice, Game
from azrun.games.players import random_player, searching_player
from azrun.store.agents import find_agent
from variants.notation.moves import Move

COLUMNS = "ABCDEFGHJKLM"  # Go has no I
OPTIONS = "--mode gtp --chinese-rules --positional-superko --capture-all-dead --never-resign"


def gnugo_move(level: int, game: Game) -> Choice:
    board, rules = game.board, game.board.variant.rules
    assert rules.area is not None

    def point(move: Move) -> str:
        rank, file = divmod(move.to_square, rules.files)
        return "PASS" if move.is_pass else f"{COLUMNS[file]}{rank + 1}"

    lines = [f"boardsize {rules.files}", f"komi {rules.area.komi}"]
    lines += [f"play {'BW'[ply % 2]} {point(it)}" for ply, it in enumerate(board.move_stack)]
    lines += [f"genmove {'BW'[board.turn]}", ""]
    command = [find_program("gnugo"), *OPTIONS.split(), "--level", str(level), "--seed", "1"]
    reply = subprocess.check_output(command, input="\n".join(lines), text=True)
    return Choice({point(it): it for it in board.legal_moves}[reply.split()[-1].upper()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--simulations", type=int, default=3200)
    parser.add_argument("--level", type=int, default=10)
    given = parser.parse_args()
    found, scores = find_agent(given.folder), []
    ours = searching_player(found.agent(), given.simulations)
    theirs = partial(gnugo_move, given.level)
    for number in range(given.games):
        game = Game.seeded(found.variant, number // 2).play(random_player, random_player, 2)
        players = (theirs, ours) if number % 2 else (ours, theirs)
        scores.append(abs(number % 2 - game.play(*players, 400).white_score(0.5)))
        print(f"Game {number + 1}: {scores[-1]:g} after {game.board.ply} moves", flush=True)
    print(f"Score: {fmean(scores):.1%}")


if __name__ == "__main__":
    main()
