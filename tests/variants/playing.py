"""Shorthand for tests that play by hand."""


def moves(board, start=""):
    return {move.uci() for move in board.legal_moves if move.uci().startswith(start)}


def play(board, line):
    for uci in line.split():
        board.push_uci(uci)
    return board


def placement(board):
    return board.fen().split()[0].removesuffix("[]")


def ending(board):
    outcome = board.outcome()
    return outcome and (outcome.termination, outcome.white_score)
