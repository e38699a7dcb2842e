"""The commands match and rate."""

import dataclasses
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import azrun
from azrun.cli.progress import Display
from azrun.cli.studies import Folder, TrustHooks, Workers
from azrun.cli.uci import AgentVariant, RunNumber
from azrun.console import console, say, table

if TYPE_CHECKING:
    from azrun.arena.result import MatchResult

PLAYER = (
    "A study's folder, a file of weights in one, shipped, uci:PROGRAM, random, greedy or rollout. "
    "Settings follow after commas: nodes=N, movetime=MS, clock=SECONDS+INCREMENT, run=N, "
    "checkpoint=POSITIONS, deep_nodes=N, search=mcts|alpha-beta, name=TEXT, and an engine's own "
    "options."
)
FEWEST_DISTINCT = 0.9  # of the pairs, below which the interval is not to be trusted

Seed = Annotated[int, typer.Option(metavar="N", help="The openings and all our chance follow it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Stockfish = Annotated[
    str | None, typer.Option(metavar="PATH", help="Stockfish, if it is not found by itself.")
]


def match(
    first: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER)],
    second: Annotated[str, typer.Argument(metavar="OPPONENT", help="The same.")],
    variant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The rules. By default the agents', or else classical."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="200, or with --sprt at most 20,000.")
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(metavar="ELO0,ELO1", help="Stop once either is accepted, at 5% error."),
    ] = None,
    pgn: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Add the games to it, and Go's to an SGF file beside it."
        ),
    ] = None,
    openings: Annotated[
        Literal["random", "sound"],
        typer.Option(help="Random moves, or moves that the agents think sound."),
    ] = "random",
    opening_plies: Annotated[
        int | None, typer.Option(metavar="N", help="By default 4 random ones, or 8 sound ones.")
    ] = None,
    max_plies: Annotated[int, typer.Option(metavar="N", help="A longer game is a draw.")] = 512,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
    trust_hooks: TrustHooks = False,
) -> None:
    """Play two players against each other in colour-swapped pairs, and give the first one's Elo.

    azrun match runs/mine,nodes=800 "uci:stockfish,nodes=20000,Skill Level=2"
    """
    hypotheses = None
    if sprt is not None:
        try:
            low, high = map(float, sprt.split(","))
        except ValueError:
            raise azrun.StudyError(f'--sprt takes two Elo, as in 0,20, not "{sprt}".') from None
        hypotheses = low, high
    with Display() as display:
        result = azrun.play_match(
            first,
            second,
            variant=variant,
            games=(20_000 if hypotheses else 200) if games is None else games,
            seed=seed,
            openings=openings,
            opening_plies=opening_plies,
            max_plies=max_plies,
            sprt=hypotheses,
            pgn=pgn,
            workers=workers,
            trust_hooks=trust_hooks,
            listener=display,
        )
    if as_json:
        fields = dataclasses.asdict(result)
        for name in ("score", "elo"):  # JSON has no infinity
            values = fields[name]._asdict().items()
            fields[name] = {key: it if math.isfinite(it) else None for key, it in values}
        print(json.dumps(fields, indent=2))
    else:
        for name, text in _lines(result).items():
            say(f"{name:<10}{text}")
    pairs = result.games // 2
    if result.distinct_pairs < FEWEST_DISTINCT * pairs:
        text = f"Only {result.distinct_pairs} of {pairs} pairs differ"
        say(f"{text}, so the interval may be too narrow.", "yellow", to=console(stderr=True))


def _lines(result: "MatchResult") -> dict[str, str]:
    from azrun.arena.result import elo_text

    first, second = (f"{it:,.1f} ms a move" for it in result.milliseconds_a_move)
    lines = {
        "Player": f"{result.first}; {first}",
        "Opponent": f"{result.second}; {second}",
        "Games": (
            f"{result.games:,} of {result.variant}: {result.wins:,} won, {result.draws:,} drawn, "
            f"{result.losses:,} lost"
        ),
        "Endings": ", ".join(f"{count:,} {name}" for name, count in result.terminations.items()),
        "Pairs": ", ".join(f"{count:,} scored {2 * it:g}" for it, count in result.pairs.items()),
        "Score": "{:.1%} ({:.1%} to {:.1%})".format(*result.score),
        "Elo": f"{elo_text(result.elo)}, with 95% confidence",
    }
    if result.forfeits:
        lines["Forfeits"] = f"{len(result.forfeits):,}, scored as losses. One: {result.forfeits[0]}"
    if test := result.sprt:
        verdict = {
            "H0": f"H0 accepted: Elo {test.elo0:g} or less, rather than {test.elo1:g}",
            "H1": f"H1 accepted: Elo {test.elo1:g} or more, rather than {test.elo0:g}",
            None: f"undecided between Elo {test.elo0:g} and {test.elo1:g}",
        }[test.accepted]
        lines["SPRT"] = f"{verdict} (LLR {test.log_likelihood_ratio:+.2f} of ±{test.bound:.2f})"
    return lines


def rate(
    folder: Folder,
    variant: AgentVariant = None,
    run: RunNumber = None,
    games: Annotated[int, typer.Option(metavar="N", help="Between two checkpoints.")] = 100,
    simulations: Annotated[int, typer.Option(metavar="N", help="For each move.")] = 800,
    levels: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Skill levels. By default from 0 up, until one wins."),
    ] = None,
    ladder_games: Annotated[
        int, typer.Option(metavar="N", help="Against each skill level. 0 leaves the ladder out.")
    ] = 40,
    stockfish: Stockfish = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, below DIR/ratings.")
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    trust_hooks: TrustHooks = False,
) -> None:
    """Plot a run's Elo over its training. In classical, also play Stockfish's skill levels."""
    try:
        chosen = None if levels is None else [int(level) for level in levels.split(",")]
    except ValueError:
        raise azrun.StudyError(f'--levels takes numbers, as in 2,3,4, not "{levels}".') from None
    with Display() as display:
        result = azrun.rate(
            folder,
            variant,
            run=run,
            games=games,
            simulations=simulations,
            levels=chosen,
            ladder_games=ladder_games,
            stockfish=stockfish,
            seed=seed,
            out=out,
            workers=workers,
            trust_hooks=trust_hooks,
            listener=display,
        )
    screen = console()
    rows = [
        [f"{row['positions']:,}", f"{row['minutes']:.1f}", _range(row, "elo") if number else "0"]
        for number, row in enumerate(result.curve.to_dict("records"))
    ]
    screen.print(table(["Positions", "Minutes", "Elo above the first"], rows, left=0))
    if len(result.ladder):
        rows = [
            [str(row["level"]), str(row["games"]), _range(row, "score", ".0%"), _range(row, "elo")]
            for row in result.ladder.to_dict("records")
        ]
        screen.print()
        screen.print(table(["Skill Level", "Games", "Score", "Elo above it"], rows, left=0))
    screen.print(f"At {simulations:,} simulations a move, with 95% intervals.", style="dim")
    say(f"\nFigure: {result.figure.absolute()}", "bold")


def _range(row: dict[Any, Any], name: str, form: str = "+z.0f") -> str:
    value, low, high = (format(row[name + end], form) for end in ("", "_low", "_high"))
    return f"{value} ({low} to {high})"
