"""The game in the terminal: it reads moves and commands until the player leaves."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property

from rich.console import Console

from azrun.console import console, say, table
from azrun.play import diagram, record
from azrun.play.carried import Opponent
from azrun.play.moves import listed, numbered, parse_move
from azrun.play.reading import MOST_NODES, MOST_SIMULATIONS, NO_NETWORK, Reader, Reading, Strength
from variants import Board, IllegalMoveError
from variants.explain.describe import describe_fully

HELP = """\
Type a move in SAN (Nf3, exd5, e8=Q, N@f3) or UCI (g1f3, e7e8q), or one of:
  undo         take back your last move      hint     what the search would play
  moves        list the legal moves          rules    say the rules
  flip         turn the board                fen      print the position
  strength N   simulations for each move     pgn      print the game
  deep N       nodes of a deep search        resign   give up
  quit         save the game and leave"""
_HINTS = 5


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

    def pgn(self) -> str:
        engine = f"azrun ({self.network.name if self.network else NO_NETWORK.lower()})"
        white, black = ("Player" if side in self.human else engine for side in (True, False))
        return record.pgn(self.board, white, black, resigned=self.resigned)

    def _prompt(self) -> str:
        if self.board.outcome():
            return "undo or quit> "
        return f"{self._side()}{', in check' * self.board.is_check()}> "

    def _obey(self, text: str) -> None:
        board = self.board
        match text.lower().split():
            case ["help" | "?"]:
                self._say(HELP)
            case ["undo"]:
                self._undo()
            case ["flip"]:
                self.flipped = not self.flipped
                self._draw()
            case ["fen"]:
                self._say(board.fen())
            case ["pgn"]:
                self._say(self.pgn().rstrip())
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
                    board.push(parse_move(board, text))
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
        earlier = self.board.copy()
        while earlier.ply:
            earlier.pop()
            if earlier.turn in self.human:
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
        move = self.board.parse_uci(self._think(varied=True).candidates[0].uci)
        self._say(f"{self._side()} plays {numbered(self.board, [move])}", "bold")
        self.board.push(move)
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
            self._say(f"{record.ending(outcome)}: {outcome.result()}", "bold")

    def _side(self) -> str:
        return "White" if self.board.turn else "Black"

    def _say(self, text: str, style: str = "") -> None:
        say(text, style, to=self.out)
