"""What a request may bring, and how much of it."""

import random
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from azrun.play.reading import DEFAULT_SIMULATIONS, MOST_NODES, MOST_SIMULATIONS, Strength
from azrun.settings import SearchName, simulations_for
from azrun.web.library import Entry
from azrun.web.shelf import Shelf
from variants import Board, IllegalMoveError

MOST_BYTES = 100_000
MOST_RULE_CHARACTERS = 20_000
MOST_PLIES = 2_000
MOST_SECONDS = 10.0
FEWEST_SECONDS = 0.7
SIMULATIONS_A_SECOND = 1_200  # a slower search is stopped early

Name = Annotated[str, Field(max_length=200)]
MoveText = Annotated[str, Field(max_length=40)]


class RulesRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    variant: Name
    toml: str | None = Field(None, max_length=MOST_RULE_CHARACTERS)  # then `variant` names the file
    study: Name | None = None  # None: the one that the server was given

    def entry(self, shelf: Shelf) -> Entry:
        return shelf.entry(self.study, self.variant, self.toml)


class GameRequest(RulesRequest):
    fen: str | None = Field(None, max_length=1_000)  # None: the start, shuffled if the rules say so
    moves: list[MoveText] = Field([], max_length=MOST_PLIES)

    def start(self, entry: Entry) -> Board:
        return entry.variant.board(self.fen, seed=random.getrandbits(32))

    def board(self, entry: Entry) -> Board:
        board = self.start(entry)
        for uci in self.moves:
            check_unfinished(board)
            board.push_uci(uci)
        return board


class PositionsRequest(GameRequest):
    typed: MoveText | None = None  # one more move, as a person wrote it
    known: int = Field(0, ge=0)  # positions that the page has already
    replay: bool = False  # no legal moves are wanted
    lenient: bool = False  # a move that is not legal ends the game, and is no error


class SearchRequest(GameRequest):
    checkpoint: Name | None = None  # None: search without a network
    simulations: int = Field(DEFAULT_SIMULATIONS, ge=0, le=MOST_SIMULATIONS)
    deep_nodes: int | None = Field(None, ge=1, le=MOST_NODES)  # in place of the simulations
    search: SearchName = "auto"  # that spends them
    varied: bool = False  # for a move that will be played, and not a hint

    @property
    def strength(self) -> Strength:
        return Strength(self.simulations, self.deep_nodes, self.search)

    @property
    def seconds(self) -> float:
        simulations = simulations_for(self.deep_nodes) if self.deep_nodes else self.simulations
        return min(max(simulations / SIMULATIONS_A_SECOND, FEWEST_SECONDS), MOST_SECONDS)


class PgnRequest(GameRequest):
    white: Name = "?"
    black: Name = "?"


class GainsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    study: Name | None = None
    run: Name


def check_unfinished(board: Board) -> None:
    if board.outcome():
        raise IllegalMoveError("The game is over.")
