"""Where a piece can go from each square, as sets of squares."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from variants.kernel.rays import RAYS_EACH_WAY
from variants.kernel.records import PathKind
from variants.kernel.squares import Squares, mask
from variants.language import betza, regions
from variants.language.betza import Hop, Step
from variants.schema import BLACK, BySide, Piece, Region, Rules, for_side

_KINDS = {
    Hop.NONE: PathKind.RIDE,
    Hop.CANNON: PathKind.CANNON,
    Hop.GRASSHOPPER: PathKind.GRASSHOPPER,
}


class Path(NamedTuple):
    """A `PATH` record."""

    low: Squares
    high: Squares
    kind: PathKind
    quiet: bool
    captures: bool
    en_passant: bool
    wary: bool = False


@dataclass
class Reach:
    """A `REACH` record, and two sums of it."""

    quiet: Squares = 0
    captures: Squares = 0
    en_passant: Squares = 0
    threats: Squares = 0
    steps: Squares = 0
    exposed: Squares = 0
    resets_clock: Squares = 0
    paths: dict[tuple[object, ...], Path] = field(default_factory=dict)
    targets: Squares = 0  # all that it could ever move to
    on_empty_board: Squares = 0  # the same, without hops


class Fan(NamedTuple):
    """A reach's paths, parted into those that a `FAN` record can stand for and the others."""

    upwards: tuple[Squares, ...]
    downwards: tuple[Squares, ...]
    held: tuple[Path, ...]
    loose: tuple[Path, ...]


class _Ability(NamedTuple):
    step: Step
    origins: Squares
    resets_clock: bool
    exposes: bool
    doubled: bool = False
    within: Squares = -1
    wary: bool = False


def region_mask(rules: Rules, region: Region | BySide[Region], side: int) -> Squares:
    return mask(regions.squares(region, side, rules.files, rules.ranks))


def has_first_moves(piece: Piece) -> bool:
    texts = [piece.moves, *(extra.moves for extra in piece.extra_moves.values())]
    return any(
        step.first_move
        for text in texts
        for side in range(2)
        for step in betza.parse(for_side(text, side))
    )


def reaches(rules: Rules, piece: Piece, side: int, unmoved: bool = False) -> list[Reach]:
    """A piece's moves from each square. Variants share the result, so do not change it."""
    abilities = [it for it in _abilities(rules, piece, side) if unmoved or not it.step.first_move]
    region = region_mask(rules, piece.region, side)
    return _reaches(rules.files, rules.ranks, tuple(abilities), region, side)


def fan_of(reach: Reach) -> Fan:
    """The kernel lets a piece do on any square of its fan whatever it could ever do there."""
    fan = Fan((), (), (), ())
    for path in reach.paths.values():
        up, down, targets = path.high, path.low, path.high | path.low
        is_ray = path.kind == PathKind.RIDE
        if path.kind == PathKind.LAME:  # one target behind all its blockers is the end of a ray
            targets, blockers = path.high, path.low
            up, down = (targets | blockers, 0) if blockers < targets else (0, targets | blockers)
            is_ray = targets.bit_count() == 1 and not down & targets - 1
        allowed_steps = reach.quiet | (targets if path.quiet else 0)
        allowed_threats = reach.captures | (targets if path.captures else 0)
        too_much = (up | down) & (reach.steps & ~allowed_steps | reach.threats & ~allowed_threats)
        ups, downs = fan.upwards + (up,) * bool(up), fan.downwards + (down,) * bool(down)
        if is_ray and not too_much and max(len(ups), len(downs)) <= RAYS_EACH_WAY:
            fan = Fan(ups, downs, (*fan.held, path), fan.loose)
        else:
            fan = fan._replace(loose=(*fan.loose, path))
    return fan


@lru_cache(maxsize=256)
def _reaches(
    width: int, height: int, abilities: tuple[_Ability, ...], region: Squares, side: int
) -> list[Reach]:
    found = [Reach() for _ in range(width * height)]
    for ability in abilities:
        for square, reach in enumerate(found):
            if ability.origins >> square & 1:
                _add(reach, ability, square, width, height, -1 if side == BLACK else 1)
    for reach in found:
        for name in ("quiet", "captures", "threats", "steps", "targets", "on_empty_board"):
            setattr(reach, name, getattr(reach, name) & region)
    return found


def _abilities(rules: Rules, piece: Piece, side: int) -> list[_Ability]:
    resets_clock = for_side(piece.resets_clock, side)
    steps = betza.parse(for_side(piece.moves, side))
    everywhere = region_mask(rules, "all", side)
    found = [_Ability(step, everywhere, resets_clock, False) for step in steps]
    for step in steps:
        if step.moves and step.ranks > 0 and step.reach == 1:
            quiet = step._replace(captures=False, en_passant=False)
            origins = region_mask(rules, piece.double_step, side)
            found.append(_Ability(quiet, origins, resets_clock, exposes=True, doubled=True))
    for extra in piece.extra_moves.values():
        resets = resets_clock if extra.resets_clock is None else extra.resets_clock
        origins, within = (region_mask(rules, it, side) for it in (extra.origin, extra.within))
        found += [
            _Ability(step, origins, resets, extra.allows_en_passant, within=within)
            for step in betza.parse(for_side(extra.moves, side))
        ]
    return [it._replace(wary=bool(it.step.hop) and not piece.hops_own_kind) for it in found]


def _add(reach: Reach, ability: _Ability, square: int, width: int, height: int, sign: int) -> None:
    step = ability.step
    files, ranks = sign * step.files, sign * step.ranks
    ray = _ray(width, height, square, files, ranks)
    ray = ray[:2] if ability.doubled else ray[: step.reach or None]
    ray = tuple(takewhile(lambda it: ability.within >> it & 1, ray))
    targets = mask(ray[1:] if ability.doubled or step.hop != Hop.NONE else ray)
    if not targets:
        return
    modes = (step.moves, step.captures, step.en_passant)

    if ability.doubled or step.lame:
        blockers = mask(ray[:-1])
        if step.lame:
            for origin in (square, *ray[:-1]):
                blockers |= mask(_lame_route(width, origin, files, ranks))
        reach.paths[blockers, targets, modes] = Path(blockers, targets, PathKind.LAME, *modes)
    elif len(ray) == 1:
        reach.quiet |= targets if step.moves else 0
        reach.captures |= targets if step.captures else 0
        reach.en_passant |= targets if step.en_passant else 0
    else:
        # Opposite rays of one kind share a path, which halves the kernel's work.
        line = (max((files, ranks), (-files, -ranks)), step.hop, modes)
        path = reach.paths.get(line, Path(0, 0, _KINDS[step.hop], *modes, ability.wary))
        if ray[0] > square:
            reach.paths[line] = path._replace(high=path.high | mask(ray))
        else:
            reach.paths[line] = path._replace(low=path.low | mask(ray))

    reach.targets |= targets
    reach.on_empty_board |= targets if step.hop == Hop.NONE else 0
    reach.threats |= targets if step.captures else 0
    reach.steps |= targets if step.moves else 0
    reach.exposed |= targets if ability.exposes and step.moves else 0
    reach.resets_clock |= targets if ability.resets_clock and step.moves else 0


@cache
def _ray(width: int, height: int, square: int, files: int, ranks: int) -> tuple[int, ...]:
    file, rank = square % width + files, square // width + ranks
    if not (0 <= file < width and 0 <= rank < height):
        return ()
    return (rank * width + file, *_ray(width, height, rank * width + file, files, ranks))


def _lame_route(width: int, square: int, files: int, ranks: int) -> list[int]:
    """The squares that block a lame leap, which goes straight first and then diagonally."""
    route = []
    while files or ranks:
        across = (files > 0) - (files < 0) if abs(files) >= abs(ranks) else 0
        along = (ranks > 0) - (ranks < 0) if abs(ranks) >= abs(files) else 0
        files, ranks, square = files - across, ranks - along, square + along * width + across
        route.append(square)
    return route[:-1]
