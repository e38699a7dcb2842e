"""The endings that a position shows by itself, other than mate and stalemate."""

from variants.kernel.attacks import is_attacked, last_mover, occupied_squares
from variants.kernel.hooks import call_ending
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import make_move
from variants.kernel.records import Arrival, Ending, Moves, Position, Tables, scratch_like
from variants.kernel.squares import Squares, first, nothing, only, read, rest, size


@inlined
def end(tables: Tables, moves: Moves, ending: int, subject: int) -> None:
    moves.ending = ending
    moves.white_score = tables.scores[ending, subject]


@kernel
def _men(tables: Tables, position: Position, side: int) -> int:
    """All of a side's pieces, on the board and in hand."""
    men: int = size(read(position.pieces[side]))
    for kind in range(tables.types):
        men += position.hands[side, kind]
    return men


@inlined
def _is_extinct(tables: Tables, position: Position, side: int) -> bool:
    most, least = tables.extinct_at_most, tables.extinct_opponent_at_least
    if tables.sides[side].extinct_as_a_whole:
        ours, theirs = _men(tables, position, side), _men(tables, position, 1 - side)
        return bool(ours <= most and theirs >= least)
    for kind in range(tables.types):
        if tables.sides[side].extinct_types >> kind & 1:
            ours = position.counts[side, kind] + position.hands[side, kind]
            theirs = position.counts[1 - side, kind] + position.hands[1 - side, kind]
            if ours <= most and theirs >= least:
                return True
    return False


@inlined
def _is_blown_up(tables: Tables, position: Position, side: int) -> bool:
    left = read(position.royals) & read(position.pieces[side])
    return bool(tables.explosions and tables.sides[side].starts_royal and not left)


@kernel
def is_wiped_out(tables: Tables, position: Position, side: int) -> bool:
    """Whether the pieces that `side` has lost end the game."""
    if tables.extinction and _is_extinct(tables, position, side):
        return True
    return _is_blown_up(tables, position, side)


@inlined
def _is_bared(tables: Tables, position: Position, side: int) -> bool:
    royals = read(position.royals)
    ours = _men(tables, position, side) - size(royals & read(position.pieces[side]))
    theirs = _men(tables, position, 1 - side) - size(royals & read(position.pieces[1 - side]))
    may_reply = tables.bare_king_reply and last_mover(position) != side
    return bool(ours == 0 and theirs > (1 if may_reply else 0))


@kernel
def _has_arrived(tables: Tables, position: Position, side: int, safely: bool) -> bool:
    """More pieces than are needed count as safe, since a reply takes only one."""
    arrived = region = nothing()
    pieces, occupied = read(position.pieces[side]), occupied_squares(position)
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        goal = read(tables.cells[position.cells[square]].goal)
        arrived, region = arrived | goal & only(square), region | goal
    if size(arrived) < tables.goal_count:
        return bool(tables.goal_or_full and size(arrived) and not region & ~occupied)
    is_doubtful = safely and size(arrived) == tables.goal_count
    return not (is_doubtful and is_attacked(tables, position, arrived, 1 - side, occupied))


@inlined
def _can_arrive(tables: Tables, position: Position, moves: Moves) -> bool:
    after = scratch_like(position)
    for index in range(moves.count):
        make_move(tables, position, moves.list[index] + 0, after)
        if _has_arrived(tables, after, position.turn + 0, tables.goal_arrival != 0):
            return True
    return False


@inlined
def _judge_goal(tables: Tables, position: Position, moves: Moves) -> None:
    us, when = 1 - last_mover(position), tables.goal_arrival
    if position.made and (when or tables.goal_reply):
        return  # these wait for the end of the turn
    we_arrived = _has_arrived(tables, position, us, when == Arrival.UNATTACKED)
    they_arrived = _has_arrived(tables, position, 1 - us, when != Arrival.AT_ONCE)
    if when >= Arrival.AFTER_REPLY and (we_arrived or when == Arrival.AFTER_REPLY):
        they_arrived = False
    if (tables.goal_reply or when) and we_arrived and they_arrived:
        moves.ending, moves.white_score = Ending.GOAL.value, tables.draw_score
    elif they_arrived:
        may_reply = tables.goal_reply and us != tables.first_player
        if not (may_reply and _can_arrive(tables, position, moves)):
            end(tables, moves, Ending.GOAL.value, 1 - us)
    elif we_arrived and (when or tables.goal_reply or not tables.goal_or_full):
        end(tables, moves, Ending.GOAL.value, us)


@inlined
def row_pieces(tables: Tables, position: Position, side: int) -> Squares:
    """Those of a side's pieces that count in a row."""
    counted, pieces = nothing(), read(position.pieces[side])
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        if tables.cells[position.cells[square]].in_rows:
            counted |= only(square)
    return counted


@inlined
def _has_row(tables: Tables, position: Position, side: int) -> bool:
    counted = row_pieces(tables, position, side)
    for direction in range(4):
        ends, origins = counted, read(tables.row_origins[direction])
        for _ in range(tables.row_length - 1):
            ends = (ends & origins) << tables.row_steps[direction] & counted
        if ends:
            return True
    return False


@inlined
def _ending_for(tables: Tables, position: Position, side: int) -> int:
    """The ending, if any, that has `side` for its subject."""
    if tables.counts_checks and position.checks_left[side] <= 0:
        return Ending.CHECKS.value
    if tables.row_length and _has_row(tables, position, side):
        return Ending.ROW.value
    if tables.bare_king and _is_bared(tables, position, side):
        return Ending.BARE_KING.value
    return Ending.CHECKMATE.value if _is_blown_up(tables, position, side) else Ending.NONE.value


@kernel
def judge_special_endings(tables: Tables, position: Position, moves: Moves) -> None:
    """Set the first ending that holds. Where both sides meet one, the last mover's counts."""
    mover = last_mover(position)
    if tables.extinction:
        for order in range(2):
            side = mover ^ order if tables.extinct_mover_first else 1 - mover ^ order
            if _is_extinct(tables, position, side):
                end(tables, moves, Ending.EXTINCTION.value, side)
                return
    if tables.goal_count:
        _judge_goal(tables, position, moves)
        if moves.ending:
            return
    for order in range(2):
        ending = _ending_for(tables, position, mover ^ order)
        if ending:
            end(tables, moves, ending, mover ^ order)
            return
    if tables.ending_hook:
        score = call_ending(tables.ending_hook, tables, position)
        if score >= 0:
            moves.ending = Ending.HOOK.value
            moves.white_score = tables.draw_score if score == 0.5 else min(score, 1.0)
