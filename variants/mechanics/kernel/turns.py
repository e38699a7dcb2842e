"""Turns of several decisions, and passing."""

from variants.kernel.attacks import in_check, occupied_squares, royal_squares, royals_face
from variants.kernel.encoding import DROP, encode, is_pass, origin_of, target_of
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import end_turn, is_capture, squares_passed
from variants.kernel.records import Moves, Position, Tables
from variants.kernel.squares import contains, first, nothing, read, write
from variants.mechanics.kernel.choices import Passing, WallKind

LONGEST = 99
# Fairy-Stockfish writes a pass as a piece's move to its own square. This one names none.
PLAIN_PASS = encode(1, 0, 0) | DROP


@inlined
def turn_length(tables: Tables, position: Position) -> int:
    rules = tables.mechanics
    earlier = max(2 * (position.move_number - 1) + position.turn - tables.first_player, 0)
    if rules.first_turn and not earlier:
        return int(rules.first_turn)
    return int(min(rules.turn_lengths[position.turn] + rules.growth * earlier, LONGEST))


@inlined
def _hold_passing(before: Position, move: int, position: Position) -> None:
    """En passant waits for the end of the turn."""
    if read(position.passed):
        position.passing[0], position.passing[1] = origin_of(move), position.passer
        write(position.passed, nothing())
        position.passer = 0
    elif is_capture(before, move) and target_of(move) == position.passing[1]:
        position.passing[0] = position.passing[1] = 0
    if not contains(read(position.pieces[before.turn]), position.passing[1]):
        position.passing[0] = position.passing[1] = 0


@inlined
def _release_passing(tables: Tables, position: Position) -> None:
    origin, target = position.passing[0] + 0, position.passing[1] + 0
    passed = squares_passed(tables, origin, target) & ~occupied_squares(position)
    passed &= read(tables.sides[position.turn].en_passant)
    write(position.passed, passed)
    position.passer = target if passed else 0
    position.passing[0] = position.passing[1] = 0


@kernel
def take_turn(tables: Tables, before: Position, move: int, position: Position) -> None:
    """Hand the turn over, unless the mover has more to decide. The clock goes by turns."""
    gives_up = is_pass(move) and not before.walling
    if before.made and position.clock:
        position.clock = before.clock
    if before.walling:
        position.mate_loses = before.mate_loses
    else:
        position.passes = min(before.passes + 1, 2) if gives_up and not before.made else 0
        position.made += 1
    _hold_passing(before, move, position)
    is_chosen = WallKind.NONE < tables.mechanics.walls < WallKind.TRAIL
    position.walling = is_chosen and not (before.walling or gives_up)
    goes_on = not gives_up and position.made < turn_length(tables, before)
    if position.walling or (goes_on and not in_check(tables, position, 1 - before.turn)):
        return
    position.made = 0
    _release_passing(tables, position)
    end_turn(tables, position)


@kernel
def add_pass(tables: Tables, position: Position, moves: Moves) -> None:
    us, side = position.turn + 0, tables.sides[position.turn]
    way, pieces = tables.mechanics.passing[us], read(position.pieces[us])
    other = moves.list[0] + 0
    is_compelled = moves.count > 0 and (
        way == Passing.WHEN_STUCK
        or (side.must_capture and is_capture(position, other))
        or (side.must_drop and other & DROP != 0)
    )
    may_answer = tables.mechanics.facing_ends and royals_face(tables, position)
    if not may_answer and (is_compelled or moves.in_check or way == Passing.NEVER):
        return
    named = royal_squares(tables, position, us)
    if way == Passing.WHEN_STUCK and not named:
        named = pieces
    if named or way == Passing.ALWAYS:
        moves.list[moves.count] = (
            encode(first(named), first(named), 0) | DROP if named else PLAIN_PASS
        )
        moves.count += 1
