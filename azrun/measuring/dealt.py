"""Games that each begin from a *deal*: rules and a start of their own, which one agent can play."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.measuring.game_rows import DealtRow
from azrun.measuring.playing import play_games
from azrun.measuring.table import Measurement, Setup
from azrun.networks.choice import network_for
from azrun.networks.interface import Network, SelfPlayResult
from azrun.networks.samples import Samples
from azrun.seeds import Key, seeds_for
from azrun.store.row_files import Row
from variants import Variant
from variants.kernel.records import Position
from variants.schema import Rules

CHOICE_PLIES = 12


class Deal(NamedTuple):
    case: list[int]  # what the statistics need to know of it
    rules: Rules
    fen: str | None


class Dealer(Protocol):
    def __call__(self, key: Key, item: int) -> Deal:
        """It depends on these alone. Neighbours that share one `Rules` are played faster."""


def play_deals(
    measurement: Measurement, setup: Setup, dealer: Dealer, counts_choices: bool, items: range
) -> list[Row]:
    """A pure task, in place of `Measurement.rows`."""
    key, rows = (*measurement.run.key, measurement.label), list[Row]()
    for variant, part, deals in _by_rules(setup.variant, dealer, key, items):
        starts = zip(seeds_for(key, part).tolist(), (it.fen for it in deals), strict=True)
        games = play_games(setup._replace(variant=variant), measurement.options, starts)
        agent = Agent(variant, setup.weights, prior_power=1) if counts_choices else None
        for item, deal, (game,) in zip(part, deals, games, strict=True):
            choices = _choices(agent, game["start_fen"], game["moves"]) if agent else math.nan
            kept = {name: it for name, it in game.items() if name in DealtRow.__annotations__}
            rows.append(
                measurement.labels | kept | {"case": deal.case, "choices": choices, "item": item}
            )
    return rows


def self_play(
    network: Network, dealer: Dealer, weights: Arrays, key: Key, games: range
) -> SelfPlayResult:
    """A pure task, in place of `Network.self_play`."""
    results = []
    for variant, part, deals in _by_rules(network.variant, dealer, key, games):
        fens = dict(zip(seeds_for(key, part).tolist(), (it.fen for it in deals), strict=True))
        player = network_for(_WithStarts(variant, fens), network.settings)
        results.append(player.self_play(weights, key, part))
    return SelfPlayResult(
        Samples.concatenate([it.samples for it in results]),
        np.concatenate([it.plies for it in results]),
        np.concatenate([it.white_scores for it in results]),
        sum(it.simulations for it in results),
        None,  # those who watch would replay it by the host's rules
    )


class _WithStarts(Variant):
    def __init__(self, variant: Variant, by_seed: dict[int, str | None]) -> None:
        super().__init__(variant.name, variant.rules, hooks=variant.hooks)
        self._by_seed = by_seed

    def start(self, seed: int | None = None) -> Position:
        fen = None if seed is None else self._by_seed[seed]
        return super().start(seed) if fen is None else self.fens.parse(fen)


def _by_rules(
    host: Variant, dealer: Dealer, key: Key, items: range
) -> Iterator[tuple[Variant, range, Sequence[Deal]]]:
    for _, alike in groupby((dealer(key, it) for it in items), lambda it: id(it.rules)):
        deals = list(alike)
        yield Variant(host.name, deals[0].rules, hooks=host.hooks), items[: len(deals)], deals
        items = items[len(deals) :]


def _choices(agent: Agent, fen: str, moves: str) -> float:
    """Over the first plies: how many equally likely moves would leave its prior as undecided."""
    board, entropies = agent.variant.board(fen), []
    for move in moves.split()[:CHOICE_PLIES]:
        priors = agent.think(board, 0).priors.clip(1e-12)
        entropies.append(-float(priors @ np.log(priors)))
        board.push_uci(move)
    return math.exp(sum(entropies) / max(len(entropies), 1))
