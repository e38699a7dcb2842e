"""The five points at which `variants.kernel` calls the mechanics."""

from variants.kernel.attacks import last_mover, royals_face
from variants.kernel.draws import History
from variants.kernel.encoding import CASTLING, DROP, is_pass, is_wall, origin_of, target_of
from variants.kernel.endings import end
from variants.kernel.generate import end_without_moves
from variants.kernel.jit import callback, inlined
from variants.kernel.play import is_capture, lift, lose_castling
from variants.kernel.records import Ending, Moves, Position, Tables
from variants.kernel.squares import nothing, only, read, write
from variants.mechanics.kernel import entering, groups, walls
from variants.mechanics.kernel.chasing import follow_chases
from variants.mechanics.kernel.choices import WallKind
from variants.mechanics.kernel.compass import empty_squares
from variants.mechanics.kernel.conversion import convert
from variants.mechanics.kernel.counting import count_on
from variants.mechanics.kernel.history import full_key, judge_draws
from variants.mechanics.kernel.limits import keep_allowed
from variants.mechanics.kernel.points import settle_by_points
from variants.mechanics.kernel.turns import PLAIN_PASS, add_pass, take_turn


@inlined
def _close_wing(before: Position, position: Position, kingside: bool) -> None:
    """The opponent's, on which the mover has just castled."""
    king = only(before.castling_king[1 - before.turn] + 0)
    below = king - only(0)
    wing = ~below ^ king if kingside else below
    lose_castling(before, position, wing | ~read(position.castlers))


@callback
def aftermath(tables: Tables, before: Position, move: int, position: Position) -> None:
    """What else a move does to the board."""
    rules, us = tables.mechanics, before.turn + 0
    origin, arrival = origin_of(move), target_of(move)
    write(position.barred, nothing())
    if is_wall(move):
        walls.place_wall(tables, position, arrival)
    if is_wall(move) or is_pass(move):
        return
    if move & CASTLING:
        if rules.wings_differ:
            _close_wing(before, position, arrival > origin)
        arrival = tables.sides[us].castling_king_to[int(arrival > origin)] + 0
    position.arrival = arrival
    if is_capture(before, move) and rules.petrifying >> tables.cells[before.cells[origin]].type & 1:
        if position.cells[arrival]:
            lift(tables, position, arrival)
        walls.toggle_walls(tables, position, only(arrival))
    if rules.conversion and position.cells[arrival]:
        convert(tables, position, move)
    if rules.surrounding:
        groups.remove_surrounded(tables, position)
    if rules.gating:
        entering.use_gates(tables, before, move, position)
    if rules.walls == WallKind.TRAIL and not position.cells[origin] and not move & DROP:
        walls.toggle_walls(tables, position, only(origin))
    lost = read(before.pieces[0]) & ~read(position.pieces[0])
    lost |= read(before.pieces[1]) & ~read(position.pieces[1])
    if read(position.castlers) & lost:
        lose_castling(before, position, lost | ~read(position.castlers))
    if move & DROP and rules.dropped_king[us] >= 0:
        entering.grant_castling(tables, position, arrival)


@callback
def hand_over(tables: Tables, before: Position, move: int, position: Position) -> None:
    take_turn(tables, before, move, position)
    if tables.mechanics.counting and not before.walling:
        count_on(tables, before, move, position)
    if tables.mechanics.chasing:
        follow_chases(tables, before, move, position)


@callback
def restrict(tables: Tables, position: Position, moves: Moves) -> None:
    """Before the filters, so that a move which is barred here compels nothing."""
    if position.walling:
        moves.count = 0
    if read(position.gates):
        entering.add_gatings(tables, position, moves)
    keep_allowed(tables, position, moves)


@inlined
def _judge_board(tables: Tables, position: Position, moves: Moves) -> None:
    rules, mover = tables.mechanics, last_mover(position)
    if rules.facing_ends and position.passes and royals_face(tables, position):
        end(tables, moves, Ending.FACING_ROYALS.value, mover)
    elif position.passes > 1:
        end(tables, moves, Ending.TWO_PASSES.value, mover)
    elif rules.full_board and not empty_squares(tables, position):
        end(tables, moves, Ending.FULL_BOARD.value, mover)


@callback
def conclude(tables: Tables, position: Position, moves: Moves) -> None:
    """Add the decisions that no piece makes, and find the ending if there is one."""
    if not moves.ending:
        _judge_board(tables, position, moves)
    if position.walling:
        walls.list_walls(tables, position, moves)
        if not moves.count:
            moves.list[0], moves.count = PLAIN_PASS, 1
    else:
        add_pass(tables, position, moves)
    end_without_moves(tables, position, moves)
    if moves.ending:
        settle_by_points(tables, position, moves)


@callback
def judge(tables: Tables, position: Position, history: History, ply: int, moves: Moves) -> None:
    """In place of the rest of `adjudicate`."""
    history[ply] = full_key(tables, position, history[ply])
    if moves.ending and moves.ending != Ending.STALEMATE:
        return
    if tables.mechanics.superko and not moves.ending:
        groups.bar_repeats(tables, position, history, ply, moves)
        if not moves.count:
            add_pass(tables, position, moves)
        end_without_moves(tables, position, moves)
    judge_draws(tables, position, history, ply, moves)
    if moves.ending:
        settle_by_points(tables, position, moves)
