"""Print whether an agent of classical chess converts its wins, and how varied its openings are.

python scripts/check_agent.py DIR...
"""

import argparse
from collections import Counter

import chess

from azrun.measuring.games import WINNING_PIECES, Games, WonEndings
from azrun.measuring.lines import Lines
from azrun.measuring.table import Setup, Table
from azrun.seeds import seeds_for
from azrun.settings import OpeningSettings
from azrun.store.agents import StoredAgent, find_agent
from azrun.store.row_files import Row

MAX_PLIES = 512
ENDINGS, GAMES, LINES = 100, 200, 500
# The judge's values, in pawns. The agent never sees them.
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
CLEAR_LEAD = 5


def played(stored: StoredAgent, table: Table, count: int, **options: object) -> list[Row]:
    setup = Setup(stored.variant, stored.weights, OpeningSettings(), MAX_PLIES)
    seeds = seeds_for(("check",), range(count)).tolist()
    return [row for rows in table.play(setup, options, seeds) for row in rows]


def lead(board: chess.Board) -> int:
    """The mover's, in material."""
    return sum(
        worth * (len(board.pieces(kind, board.turn)) - len(board.pieces(kind, not board.turn)))
        for kind, worth in WORTH.items()
    )


def show_endings(stored: StoredAgent, simulations: int) -> None:
    for piece in WINNING_PIECES:
        games = played(stored, WonEndings(), ENDINGS, simulations=simulations, piece=piece)
        lengths = [game["plies"] for game in games if game["white_score"] == 1]
        longest = (max(lengths, default=-1) + 1) // 2
        print(f"Mates with a {piece}: {len(lengths)} of {ENDINGS}, in at most {longest} moves")


def show_repetitions(games: list[Row]) -> None:
    """A side that is in check may have no way out of a repetition, so those moves are left out."""
    ahead = repeats = 0
    for game in games:
        board = chess.Board(game["start_fen"])
        for move in game["moves"].split():
            free_and_ahead = lead(board) >= CLEAR_LEAD and not board.is_check()
            board.push_uci(move)
            ahead += free_and_ahead
            repeats += free_and_ahead and board.is_repetition(2)
    print(f"Moves that repeat a position, a rook or more ahead: {repeats} of {ahead:,}")
    print(f"Endings of {GAMES} games: {dict(Counter(game['termination'] for game in games))}")


def show_openings(stored: StoredAgent, games: list[Row]) -> None:
    openings = [tuple(game["moves"].split()[: game["opening_plies"]]) for game in games]
    firsts = Counter(opening[0] for opening in openings)
    print(
        f"Distinct openings: {len(set(openings))} of {GAMES}, with {len(firsts)} first moves, "
        f"the commonest in {max(firsts.values()) / GAMES:.0%}"
    )
    lines = played(stored, Lines(), LINES)
    print(f"Opening entropy: {sum(row['entropy'] for row in lines) / LINES:.1f} nats")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", metavar="DIR")
    parser.add_argument("--simulations", type=int, default=800)
    options = parser.parse_args()
    for folder in options.folders:
        stored = find_agent(folder, "classical")
        print(f"\n== {folder}: {stored.name}")
        show_endings(stored, options.simulations)
        games = played(stored, Games(), GAMES, simulations=options.simulations)
        show_repetitions(games)
        show_openings(stored, games)


if __name__ == "__main__":
    main()
