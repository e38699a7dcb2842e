"""One line of play out of a proof. The table has most of it, and the rest is searched again."""

import math

from azrun.search.proof.kernel.records import DEEPEST, OPEN, REFUTED
from azrun.search.proof.question import Question
from variants import Board
from variants.notation.moves import Move

_LEAST_NODES, _SHARE = 50_000, 0.005  # for one move's search, beside the proof's own nodes


def winning_line(question: Question, plies: int, better: Question | None) -> list[str]:
    """Against the defence that refutes a `better` share of the point, or else the longest."""
    board, search, line = question.start.copy(), question.search, []
    nodes = _LEAST_NODES + _SHARE * question.nodes
    while (outcome := board.outcome()) is None:
        if board.position["turn"] == question.aim.attacker:
            search.begin(board, plies)
            plies, move = search.run(math.inf), search.move
        else:
            holding = _refutation(better, board, nodes) if better else None
            move = holding or _longest_defence(question, board, plies, nodes)
        line.append(board.san_and_push(move))
        plies -= 1
    # A win that is not the shortest may go round in a circle, which the attacker need not.
    return line if question.aim.is_met(outcome.white_score) else line[:-1]


def _longest_defence(question: Question, board: Board, plies: int, nodes: float) -> Move:
    lengths = {}
    for move in board.legal_moves:
        board.push(move)
        question.search.begin(board, max(plies - 2, 0))
        answer = question.search.run(nodes)
        board.pop()
        if answer < OPEN:
            return move
        lengths[move.code] = plies if answer == OPEN else answer
    return max(board.legal_moves, key=lambda move: lengths[move.code])


def drawing_line(questions: list[Question]) -> list[str]:
    """Each side refutes the other's question, for as long as that is quickly shown."""
    board, line = questions[0].start.copy(), []
    nodes = _LEAST_NODES + _SHARE * sum(it.nodes for it in questions)
    while board.outcome() is None:
        question = questions[1 - board.position["turn"]]
        # Without a search, the rules give the opponent no way to win, so any move will do.
        move = _refutation(question, board, nodes) if question.nodes else board.legal_moves[0]
        if move is None or board.ply == DEEPEST:
            break
        line.append(board.san_and_push(move))
    return line


def _refutation(question: Question, board: Board, nodes: float) -> Move | None:
    for horizon in (question.depth, DEEPEST):
        if horizon > board.ply:
            question.search.begin(board, horizon - board.ply)
            if question.search.run(nodes) == REFUTED:
                return question.search.move
    return None
