"""Other players' games in the place of self-play, and how well an agent predicts them."""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.networks.interface import Network, RecordedGame, SelfPlayGame, SelfPlayResult
from azrun.seeds import Key, seeds_for

UNSEEN_SHARE, MOST_UNSEEN = 0.05, 1000  # of the different games


@dataclass(frozen=True)
class GameFile:
    """Games in a scratch folder, one to a line. Only their places are ever all in memory."""

    folder: Path
    digest: str
    games: int  # to learn from
    positions: int  # in those
    unseen: Sequence[int]  # the places of the others

    @classmethod
    def write(cls, folder: Path, games: Iterable[RecordedGame]) -> Self:
        """A game's text decides whether it is held back, so none of its copies is learned."""
        rows = array("q")
        with (folder / "games").open("wb") as file:
            for start, moves, score in games:
                played = f"{start}\t{' '.join(moves)}".encode()
                rows.extend((file.tell(), zlib.crc32(played), len(moves), round(1000 * score)))
                file.write(b"%r\t%b\n" % (score, played))
        places, hashes, plies, _ = np.array(rows).reshape(-1, 4).T
        different, firsts = np.unique(hashes, return_index=True)
        held = min(int(np.ceil(UNSEEN_SHARE * len(different))), MOST_UNSEEN)
        is_learned = ~np.isin(hashes, different[:held])
        np.save(folder / "places.npy", places[is_learned])
        counts = int(is_learned.sum()), int(plies[is_learned].sum())
        return cls(folder, f"{zlib.crc32(rows):08x}", *counts, places[firsts[:held]].tolist())

    def read(self, places: Iterable[int]) -> list[RecordedGame]:
        found = []
        with (self.folder / "games").open("rb") as file:
            for place in places:
                file.seek(place)
                score, start, moves = file.readline().decode().split("\t")
                found.append(RecordedGame(start, moves.split(), float(score)))
        return found

    def self_play(
        self, network: Network, weights: Arrays, key: Key, games: range
    ) -> SelfPlayResult:
        """Games drawn at random, so that the file's order teaches nothing."""
        places = np.load(self.folder / "places.npy", mmap_mode="r")
        drawn = self.read(places[seeds_for(key, games) % len(places)].tolist())
        return SelfPlayResult(
            network.samples_of(weights, drawn),
            np.array([len(it.moves) for it in drawn]),
            np.array([it.white_score for it in drawn]),
            0,
            SelfPlayGame(drawn[-1].start, drawn[-1].moves),
        )


class Hits(NamedTuple):
    positions: int
    moves: int  # that were the prior's first choice
    decided: int  # positions of games that were won
    winners: int  # of those, where the value favoured the winner


def hits(network: Network, weights: Arrays, games: Sequence[RecordedGame]) -> Hits:
    """Of the bare network."""
    found = network.together([partial(_hits, network, weights, it) for it in games])
    return Hits(*map(sum, zip(*found, strict=True)))


def _hits(network: Network, weights: Arrays, game: RecordedGame) -> Hits:
    agent, board = Agent(network.variant, weights), network.variant.board(game.start)
    moves = winners = 0
    for uci in game.moves:
        if board.outcome():
            break
        thought, lead = agent.think(board, 0), (game.white_score - 0.5) * (1 if board.turn else -1)
        moves += thought.best == board.push_uci(uci)
        winners += thought.value * lead > 0
    return Hits(board.ply, moves, board.ply * (game.white_score != 0.5), winners)
