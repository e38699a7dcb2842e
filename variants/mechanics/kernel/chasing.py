"""Which pieces a move chases, as the Asian rules of xiangqi have it, and for how long."""

from variants.kernel.attacks import attacks_from, cell_at, occupied_squares, royal_squares, sight
from variants.kernel.encoding import DROP, origin_of, target_of
from variants.kernel.jit import inlined, kernel
from variants.kernel.records import CHASES, Position, Tables
from variants.kernel.squares import Squares, contains, first, nothing, only, read, rest

_LONGEST = 127


@kernel
def _attacks(tables: Tables, position: Position, square: int, occupied: Squares) -> Squares:
    return attacks_from(tables, position, cell_at(position, square), square, occupied)


@kernel
def _attackers(
    tables: Tables, position: Position, targets: Squares, among: Squares, occupied: Squares
) -> Squares:
    found = nothing()
    while among:
        square, among = first(among), rest(among)
        if read(tables.reach[cell_at(position, square), square].threats) & targets and (
            _attacks(tables, position, square, occupied) & targets
        ):
            found |= only(square)
    return found


@kernel
def _shields(tables: Tables, position: Position, side: int) -> Squares:
    """The pieces, of either side, whose leaving would put `side` in check."""
    royals, occupied = royal_squares(tables, position, side), occupied_squares(position)
    enemies, found = read(position.pieces[1 - side]), nothing()
    while enemies:
        square, enemies = first(enemies), rest(enemies)
        reach, between = tables.reach[cell_at(position, square), square], nothing()
        if (
            not read(reach.threats) & royals
            or _attacks(tables, position, square, occupied) & royals
        ):
            continue
        for index in range(reach.first_path, reach.end_path):
            line = read(tables.paths[index].low) | read(tables.paths[index].high)
            between |= line & occupied & ~royals if line & royals else nothing()
        while between:
            shield, between = only(first(between)), rest(between)
            if _attacks(tables, position, square, occupied ^ shield) & royals:
                found |= shield
    return found


@kernel
def _exempt(tables: Tables, position: Position, side: int) -> Squares:
    """With the royal pieces."""
    pieces, found = read(position.pieces[side]), royal_squares(tables, position, side)
    while pieces:
        square, pieces = first(pieces), rest(pieces)
        if tables.mechanics.exempt >> tables.cells[position.cells[square]].type & 1:
            found |= only(square)
    return found


@kernel
def _hunted(
    tables: Tables, position: Position, hunter: int, attacked: Squares, pinned: Squares
) -> Squares:
    """Of those attacked: the ones of more points, and the undefended that offer no exchange."""
    them, points, found = position.turn + 0, tables.mechanics.points, nothing()
    kind, occupied = tables.cells[position.cells[hunter]].type, occupied_squares(position)
    left, guards = occupied ^ only(hunter), read(position.pieces[them]) & ~pinned
    while attacked:
        square, attacked = first(attacked), rest(attacked)
        prey, other = only(square), tables.cells[position.cells[square]].type
        defenders = _attackers(tables, position, prey, guards, left)
        faced = sight(tables, royal_squares(tables, position, 1 - them), left) & prey
        if faced and not tables.royals_may_face:
            defenders &= ~read(position.royals)
        strikes_back = other == kind and bool(
            _attackers(tables, position, only(hunter), prey & guards, occupied)
        )
        if points[other] > points[kind] or not (defenders or strikes_back):
            found |= prey
    return found


@inlined
def _off_the_line(tables: Tables, origin: int, target: int, squares: Squares) -> Squares:
    files, found = tables.files, nothing()
    across, along = target % files - origin % files, target // files - origin // files
    while squares:
        square, squares = first(squares), rest(squares)
        if (square % files - origin % files) * along != (
            square // files - origin // files
        ) * across:
            found |= only(square)
    return found


@kernel
def _chased(tables: Tables, before: Position, move: int, position: Position) -> Squares:
    """By a new attack, by pinning a defender, or by a threat that would come with check."""
    them, occupied = position.turn + 0, occupied_squares(position)
    ours, theirs = read(position.pieces[1 - them]), read(position.pieces[them])
    royals, shields = royal_squares(tables, position, them), _shields(tables, position, them)
    spared = royals | _exempt(tables, position, them) & read(tables.mechanics.homes[them])
    pinned, found = shields, nothing()
    own_royals = royal_squares(tables, position, 1 - them)
    if not tables.royals_may_face and sight(tables, royals, own_royals) & own_royals:
        pinned |= sight(tables, royals, occupied) & sight(tables, own_royals, occupied) & theirs

    hunters = ours & ~_exempt(tables, position, 1 - them)
    while hunters:
        hunter, hunters = first(hunters), rest(hunters)
        attacked = _attacks(tables, position, hunter, occupied) & theirs & ~spared
        if not attacked:
            continue
        new = attacked & ~_attacks(tables, position, hunter, occupied_squares(before))
        if hunter == target_of(move):
            rides = tables.mechanics.riders >> tables.cells[position.cells[hunter]].type & 1
            is_along = rides and not move & DROP
            new |= (
                _off_the_line(tables, origin_of(move), hunter, attacked) if is_along else attacked
            )
        found |= _hunted(tables, position, hunter, new, pinned) if new else nothing()

    fresh = shields & ~_shields(tables, before, them) if shields else nothing()
    free = ours & ~_shields(tables, position, 1 - them) if fresh else nothing()
    while fresh:
        square, fresh = first(fresh), rest(fresh)
        touched = _attacks(tables, position, square, occupied) & theirs
        while touched:
            prey, touched = only(first(touched)), rest(touched)
            if contains(theirs, square):
                is_lost = bool(_attackers(tables, position, prey & ~spared, free, occupied))
            else:
                left = occupied ^ only(square) ^ royals
                is_lost = not _attackers(tables, position, prey, royals, occupied) or bool(
                    _attackers(tables, position, prey, ours ^ only(square), left)
                )
            found |= prey if is_lost else nothing()
    return found


@kernel
def follow_chases(tables: Tables, before: Position, move: int, position: Position) -> None:
    """After the turn has been handed over."""
    them, chased, kept = position.turn + 0, _chased(tables, before, move, position), 0
    for index in range(CHASES):
        if position.chased[1 - them, index] == origin_of(move):
            position.chased[1 - them, index] = target_of(move)
        square, length = before.chased[them, index] + 0, before.chase_lengths[them, index] + 0
        position.chase_lengths[them, index] = 0
        if length and contains(chased, square):
            position.chased[them, kept] = square
            position.chase_lengths[them, kept] = min(length + 1, _LONGEST)
            chased, kept = chased ^ only(square), kept + 1
    while chased and kept < CHASES:
        position.chased[them, kept], position.chase_lengths[them, kept] = first(chased), 1
        chased, kept = rest(chased), kept + 1
