"""The command play."""

import random
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from azrun.cli.progress import Display
from azrun.cli.studies import TrustHooks
from azrun.cli.uci import RunNumber
from azrun.console import complain, say

if TYPE_CHECKING:
    from azrun.arena.game_files import Written


class Side(StrEnum):
    WHITE = "white"
    BLACK = "black"
    RANDOM = "random"
    BOTH = "both"


def play(
    place: Annotated[
        str | None,
        typer.Argument(metavar="DIR", help="A study's folder. Without one, the shipped agents."),
    ] = None,
    variant: Annotated[
        str | None,
        typer.Argument(metavar="VARIANT", help="One of its variants, a built-in, or a file."),
    ] = None,
    side: Annotated[Side, typer.Option(case_sensitive=False, help="Your side.")] = Side.WHITE,
    simulations: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="The strength: 800 by default, 0 for instinct alone."
        ),
    ] = None,
    deep_nodes: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Stronger play: a budget in nodes, such as 100000."),
    ] = None,
    search: Annotated[
        Literal["auto", "mcts", "alpha-beta"],
        typer.Option(help="Which search spends --deep-nodes."),
    ] = "auto",
    run: RunNumber = None,
    checkpoint: Annotated[
        int | None, typer.Option(metavar="POSITIONS", help="An earlier, weaker network.")
    ] = None,
    fen: Annotated[
        str | None, typer.Option("--fen", metavar="FEN", help="Start from this position.")
    ] = None,
    pgn: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The game is added to this file.")
    ] = Path("azrun-games.pgn"),
    trust_hooks: TrustHooks = False,
) -> None:
    """Play a game in the terminal."""
    from analysis.report.pieces import has_ends
    from azrun.games.pgn_file import encoding_to_add
    from azrun.networks.choice import network_of
    from azrun.play.opponents import choose
    from azrun.play.reading import DEFAULT_SIMULATIONS, MOST_NODES, MOST_SIMULATIONS, Strength
    from azrun.play.terminal import TerminalGame, help_for
    from azrun.workers.warmup import compile_kernels
    from variants.explain.describe import describe
    from variants.notation.sgf import is_go

    if deep_nodes and (simulations is not None or deep_nodes > MOST_NODES):
        raise typer.BadParameter(
            f"give it without --simulations, and at most {MOST_NODES}", param_hint="--deep-nodes"
        )
    if search == "alpha-beta" and not deep_nodes:
        raise typer.BadParameter("alpha-beta needs --deep-nodes", param_hint="--search")
    simulations = DEFAULT_SIMULATIONS if simulations is None else simulations
    if simulations > MOST_SIMULATIONS:
        raise typer.BadParameter(f"the most is {MOST_SIMULATIONS}", param_hint="--simulations")
    if pgn.suffix.lower() != ".sgf":
        encoding_to_add(pgn.expanduser())  # another kind of file is refused now, not after the game
    folder = None if place is None else Path(place).expanduser()
    if variant is None and folder is not None and not folder.is_dir():
        folder, variant = None, place
    with Display() as display:
        compile_kernels(display)
        rules, network = choose(folder, variant, run, checkpoint, trust_hooks)
        network_of(rules, network.weights).compile(display)
    if pgn.suffix.lower() == ".sgf" and not is_go(rules.rules):
        raise typer.BadParameter("only games of Go are written as SGF", param_hint="--pgn")
    if search == "alpha-beta" and not network_of(rules, network.weights).searches_deeply:
        raise typer.BadParameter("this opponent has no alpha-beta search", param_hint="--search")
    strength = Strength(simulations, deep_nodes, search)
    board = rules.board(fen, seed=random.getrandbits(32))

    say(f"{rules.name}: {rules.description}" if rules.description else rules.name, "bold")
    for sentence in describe(rules) if rules.parents else []:
        say(f"- {sentence}")
    say(f"You play {network.name}, at {strength} a move.")
    say(help_for(rules.rules), "dim")

    with suppress(ImportError):
        import readline  # noqa: F401 (it gives `input` line editing)
    if side is Side.RANDOM:
        side = random.choice([Side.WHITE, Side.BLACK])
    human = {True, False} if side is Side.BOTH else {side is Side.WHITE}
    flipped = side is Side.BLACK and has_ends(rules.rules)
    game = TerminalGame(board, network, strength, human, flipped)
    try:
        game.run()
    finally:
        if game.board.ply:
            _save(game.written(), pgn)


def _save(game: "Written", path: Path) -> None:
    from azrun.arena.game_files import open_files

    try:
        with open_files(path, game.variant) as files:
            files.add(game)
    except (OSError, ValueError):
        complain("The game could not be saved, so here it is.")
        say(game.pgn())
        raise
    say(f"The game is saved in {' and '.join(files.names)}.")
