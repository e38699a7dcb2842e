"""The game in the terminal: it reads moves and commands until the player leaves."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property

from rich.console import Console

from azrun.arena.game_files import Written
from azrun.console import console, say, table
from azrun.games import turns
from azrun.play import diagram, record
from azrun.play.carried import Opponent
from azrun.play.moves import listed, numbered, parse_turn
from azrun.play.reading import MOST_NODES, MOST_SIMULATIONS, NO_NETWORK, Reader, Reading, Strength
from variants import Board, IllegalMoveError
from variants.explain.describe import describe_fully
from variants.notation.moves import Move
from variants.notation.sgf import is_go
from variants.schema import Rules, for_either, has_long_turns, places_walls

HELP = """\
Type a move in SAN (Nf3, exd5, e8=Q, N@f3) or UCI (g1f3, e7e8q), or one of:
  undo         take back your last move      hint     what the search would play
  moves        list the legal moves          rules    say the rules
  flip         turn the board                fen      print the position
  strength N   simulations for each move     pgn      print the game
  deep N       nodes of a deep search        resign   give up
  quit         save the game and leave"""
_HINTS = 5


def help_for(rules: Rules) -> str:
    more = {
        "To put down a piece, type its square (e5).": len(rules.pieces) == 1 and rules.drops,
        f"To {record.walling(rules)}, type its square (e5).": places_walls(rules),
        "To bring a piece in behind a move, add its letter (Nf3/H).": rules.gating,
        "Commas may join the parts of a turn.": has_long_turns(rules),
        "Type pass to pass.": for_either(rules.passing) or rules.facing_royals,
        "Type sgf to print the game as SGF.": is_go(rules),
    }
    return f"{HELP}\n{' '.join(text for text, applies in more.items() if applies)}".strip()


@dataclass
class TerminalGame:
    board: Board
    network: Opponent | None
    strength: Strength
    human: set[bool]  # the sides that the player moves; True is White
    flipped: bool = False
    resigned: bool = False
    out: Console = field(default_factory=console)

    def run(self) -> None:
        self._draw()
        while not self.resigned:
            if not self.board.outcome() and self.board.turn not in self.human:
                self._reply()
                continue
            try:
                text = input(self._prompt()).strip()
            except EOFError:
                self._say("")
                return
            if text.lower() in ("quit", "exit"):
                return
            if text:
                self._obey(text)

    def written(self) -> Written:
        engine = f"azrun ({self.network.name if self.network else NO_NETWORK.lower()})"
        white, black = ("Player" if side in self.human else engine for side in (True, False))
        return record.written(self.board, white, black, resigned=self.resigned)

    def _prompt(self) -> str:
        if self.board.outcome():
            return "undo or quit> "
        deed = record.awaited(self.board)
        deed = f" to {deed}" * (deed != "move")
        return f"{self._side()}{deed}{', in check' * self.board.is_check()}> "

    def _obey(self, text: str) -> None:
        board = self.board
        match text.lower().split():
            case ["help" | "?"]:
                self._say(help_for(board.variant.rules))
            case ["undo"]:
                self._undo()
            case ["flip"]:
                self.flipped = not self.flipped
                self._draw()
            case ["fen"]:
                self._say(board.fen())
            case ["pgn"]:
                self._say(self.written().pgn().rstrip())
            case ["sgf"] if is_go(board.variant.rules):
                self._say(self.written().sgf().rstrip())
            case ["rules"]:
                self._say("\n".join(f"- {it}" for it in describe_fully(board.variant)))
            case ["strength" | "deep" as unit, *words]:
                self._set_strength("".join(words).replace(",", ""), is_deep=unit == "deep")
            case _ if board.outcome():
                self._say("The game is over.")
            case ["moves"]:
                self._say(listed(board, board.legal_moves))
            case ["hint"]:
                self._hint()
            case ["resign"]:
                self.resigned = True
                self._say(f"{self._side()} resigns.", "bold")
            case _:
                try:
                    self.board = board = turns.after(board, parse_turn(board, text))
                except IllegalMoveError as error:
                    self._say(str(error), "red")
                    return
                if board.outcome() or board.turn in self.human:
                    self._draw()

    def _set_strength(self, number: str, is_deep: bool) -> None:
        most, example = (
            (MOST_NODES, "deep 20000") if is_deep else (MOST_SIMULATIONS, "strength 200")
        )
        if not (number.isdecimal() and len(number) < 9 and int(number) <= most):
            self._say(f"Write a number from 0 to {most:,}, as in: {example}", "red")
        elif is_deep:
            self.strength = self.strength._replace(deep_nodes=int(number))
        else:
            self.strength = self.strength._replace(simulations=int(number), deep_nodes=None)
        nodes = self.strength.deep_nodes
        unit = "Deep nodes" if nodes else "Simulations"
        self._say(f"{unit} for each move: {nodes or self.strength.simulations:,}.")

    def _undo(self) -> None:
        """A turn that is finished goes as a whole."""
        earlier, is_at_it = self.board.copy(), turns.goes_on(self.board)
        while earlier.ply:
            earlier.pop()
            is_start = is_at_it or not (earlier.ply and earlier.is_mid_turn())
            if earlier.turn in self.human and is_start:
                self.board = earlier
                self._draw()
                return
        self._say("You have no move to take back.")

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.board.variant, self.network)

    def _think(self, varied: bool = False) -> Reading:
        return deque(self._reader.think(self.board, self.strength, varied=varied), maxlen=1)[0]

    def _reply(self) -> None:
        before, side, moves = self.board.copy(), self._side(), list[Move]()
        while not moves or turns.goes_on(self.board):
            moves.append(self.board.push_uci(self._think(varied=True).candidates[0].uci))
        self._say(f"{side} plays {numbered(before, moves)}", "bold")
        self._draw()

    def _hint(self) -> None:
        reading = self._think()
        rows = [
            [
                it.san,
                "" if it.instinct is None else f"{it.instinct:.0%}",
                f"{it.visits / reading.simulations:.0%}" if reading.simulations else "",
                "" if it.white_score is None else f"{it.white_score:.0%}",
            ]
            for it in reading.candidates[:_HINTS]
        ]
        self.out.print(table(["Move", "Instinct", "Search", "White scores"], rows))
        white, draw, black = reading.chances
        self._say(f"White wins {white:.0%}, draw {draw:.0%}, Black wins {black:.0%}.")
        self._say(f"Main line: {reading.line}")

    def _draw(self) -> None:
        self.out.print()
        self.out.print(diagram.draw(self.board, self.out, flipped=self.flipped))
        self.out.print()
        if outcome := self.board.outcome():
            self._say(f"{record.ending(self.board)}: {outcome.result()}", "bold")

    def _side(self) -> str:
        return "White" if self.board.turn else "Black"

    def _say(self, text: str, style: str = "") -> None:
        say(text, style, to=self.out)
