"""Setting a UCI engine up for our rules, and checking that it plays them."""

import random
from dataclasses import replace

from azrun.arena.entrants import Entrant
from azrun.games.turns import at_start
from azrun.uci.client import Engine, EngineError
from azrun.uci.names import CHESS, is_chess, uci_names
from azrun.uci.turns import spell, spell_turns
from variants import Board, Variant
from variants.schema import has_long_turns

_CHECKED_GAMES, _CHECKED_PLIES = 4, 120
_VARIANT, _CHESS960 = "UCI_Variant", "UCI_Chess960"


def enlist(entrant: Entrant, variant: Variant) -> Entrant:
    """Start the engine once, to get its name and settle all its options before any game."""
    options = {name: it for name, it in entrant.options.items() if name.lower() != _VARIANT.lower()}
    asked = next((it for name, it in entrant.options.items() if name not in options), None)
    with Engine(entrant.command, entrant.timeout) as engine:
        _configure(engine, options)
        for name, value in _rule_options(engine, variant, asked).items():
            if name.lower() not in map(str.lower, options):
                engine.set(name, value)
                options[name] = value
        engine.wait_until_ready()
        if engine.name.startswith(("Stockfish", "Fairy-Stockfish")):
            _compare_moves(engine, variant)
    details = [*(f"{name} {value}" for name, value in entrant.options.items()), str(entrant.budget)]
    name = entrant.name or f"{engine.name} ({', '.join(details)})"
    return replace(entrant, name=name, options=options)


def start(entrant: Entrant) -> Engine:
    engine = Engine(entrant.command, entrant.timeout)
    try:
        _configure(engine, entrant.options)
    except BaseException:
        engine.close()
        raise
    return engine


def position(start_fen: str, board: Board) -> str:
    """With all the moves, since repetition depends on them."""
    moves = "".join(f" {turn}" for turn in spell_turns(at_start(board), board.move_stack))
    fen = _with_supplies(start_fen, board.variant)
    return f"position fen {fen}" + (f" moves{moves}" if moves else "")


def _with_supplies(fen: str, variant: Variant) -> str:
    """Fairy-Stockfish drops only what its hands hold. Our own engine passes over these."""
    rules = variant.rules
    letters = [it.letter for it in rules.pieces.values() if it.unlimited and it.letter]
    supply = "".join(it * (rules.files * rules.ranks - 1) for it in letters)
    return fen.replace("]", f"{supply.upper()}{supply}]", 1)


def _configure(engine: Engine, options: dict[str, str]) -> None:
    for name, value in options.items():
        engine.set(name, value)
        if name.lower() == "variantpath":  # Fairy-Stockfish now has more variants to offer
            engine.greet()


def _rule_options(engine: Engine, variant: Variant, asked: str | None) -> dict[str, str]:
    option = engine.options.get(_VARIANT.lower())
    offered = option.choices if option else [CHESS]
    fitting = [name for name in (variant.name, *uci_names(variant.name)) if name != CHESS]
    fitting += [CHESS] * is_chess(variant)
    name = asked or next((name for name in fitting if name in offered), None)
    if name is None:
        raise EngineError(
            f"{engine.name} does not offer the rules of {variant.name}. If it has them under "
            f"another name, add ,{_VARIANT}=NAME. It plays: {', '.join(offered)}."
        )
    found = {_VARIANT: name} if option or name != CHESS else {}
    if variant.rules.castling_notation == "king-to-rook" and _CHESS960.lower() in engine.options:
        found[_CHESS960] = "true"
    return found


def _compare_moves(engine: Engine, variant: Variant) -> None:
    """A name does not prove the rules. Stockfish and its kin can list their legal turns."""
    is_long = has_long_turns(variant.rules)
    for seed in range(_CHECKED_GAMES):
        board, generator = variant.board(seed=seed), random.Random(seed)
        start_fen = board.fen()
        while board.ply < _CHECKED_PLIES and not board.outcome():
            if not (board.ply and board.is_mid_turn()):
                engine.send(position(start_fen, board))
                listed = [it.split(",") if is_long else [it] for it in engine.perft(1)]
            ours = {spell(move, board) for move in board.legal_moves}
            theirs = {turn[0] for turn in listed if turn}
            if any("@" in move for move in theirs - ours):
                # Where mate by a drop is forbidden, Fairy-Stockfish lists it and scores it as lost.
                mates = {move for move, replies in engine.perft(2).items() if not replies}
                theirs -= {move for move in mates - ours if "@" in move}
            if ours != theirs:
                move = min(ours ^ theirs)
                raise EngineError(
                    f"{engine.name} plays other rules than {variant.name}, or spells moves "
                    f"otherwise: only {'azrun' if move in ours else 'the engine'} allows {move} "
                    f"in {board.fen()}"
                )
            chosen = generator.choice(board.legal_moves)
            listed = [turn[1:] for turn in listed if turn[:1] == [spell(chosen, board)]]
            board.push(chosen)
