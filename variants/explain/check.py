"""Warnings about rules that are valid, but look unintended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from variants.board import Board
from variants.explain import idle, phrases
from variants.explain.describe import parent_of
from variants.explain.playtest import MAX_PLIES, Playtest, play_randomly
from variants.explain.reach import Reach, find_reaches
from variants.language import betza
from variants.language.regions import square_name, squares
from variants.schema import BLACK, WHITE, BySide, Region, Rules, for_side
from variants.text import listed
from variants.variant import Variant

SIDES = {WHITE: "White", BLACK: "Black"}


@dataclass(frozen=True)
class Findings:
    playtest: Playtest
    warnings: list[str]


def check(variant: Variant, games: int = 100, seed: int = 0) -> Findings:
    """Studies the rules and the start, and plays `games` games of random moves."""
    rules, board = variant.rules, variant.board(seed=seed)
    playtest = play_randomly(variant, games, seed)
    reaches = find_reaches(rules, board)
    by_side = [
        [
            *_missing_royal(rules, board, side),
            *idle.of_side(rules, board, side),
            *_out_of_reach(rules, reaches, side),
            *_surprises(rules, board, reaches[side], side),
            *_goal(rules, reaches[side], side),
        ]
        for side in SIDES
    ]
    warnings = [*_unchanged(variant), *_overruled_turn(variant), *_start(rules, board)]
    warnings += idle.in_general(rules, board)
    warnings += [*_merge_sides(*by_side), *_unused(rules, reaches), *_games(playtest)]
    return Findings(playtest, warnings)


def _merge_sides(white: list[str], black: list[str]) -> Iterator[str]:
    for warning in dict.fromkeys(white + black):
        if warning in white and warning in black:
            yield warning
        else:
            side = "White" if warning in white else "Black"
            yield f"For {side}, {warning[0].lower()}{warning[1:]}"


def _unchanged(variant: Variant) -> Iterator[str]:
    parent = parent_of(variant)
    if parent is not None and (variant.rules, variant.hooks) == (parent.rules, parent.hooks):
        yield f"Nothing differs from {parent.name}. Are the changes still commented out?"


def _overruled_turn(variant: Variant) -> Iterator[str]:
    """As when handicap stones are added to a game that Black begins."""
    rules, parent = variant.rules, parent_of(variant)
    if not (parent and rules.first_move) or parent.rules.first_move != rules.first_move:
        return
    said = {"w": "white", "b": "black"}.get("".join(rules.start.lower().split()[1:2]))
    if rules.start != parent.rules.start and said not in (None, rules.first_move):
        yield (
            f"The start has {said} to move, but the inherited first_move overrules it. "
            f'Set first_move = "{said}".'
        )


def _start(rules: Rules, board: Board) -> Iterator[str]:
    if outcome := board.outcome():
        yield f"The game is over before it begins: {outcome.result()} by {outcome.termination}."
        return
    if board.is_check():
        yield "The side to move starts in check."
    for square, piece in sorted(board.piece_map().items()):
        side = WHITE if piece.white else BLACK
        if square not in squares(rules.pieces[piece.name].region, side, rules.files, rules.ranks):
            where = square_name(square, rules.files)
            yield f"{SIDES[side]}'s {piece.name} starts on {where}, outside its region."


def _missing_royal(rules: Rules, board: Board, side: int) -> Iterator[str]:
    """Where extinction ends the game, as for a horde, a side needs none."""
    white = side == WHITE
    royals = [name for name, piece in rules.pieces.items() if for_side(piece.royal, side)]
    own = {piece.name for piece in board.piece_map().values() if piece.white == white}
    own |= {name for name, count in board.hand(white).items() if count}
    if royals and own.isdisjoint(royals) and rules.extinction is None:
        yield f"There is no {listed(royals, 'or')} in the start, and so none to checkmate."


def _out_of_reach(rules: Rules, reaches: list[Reach], side: int) -> Iterator[str]:
    reach, area = reaches[side], reaches[side].area

    def never_in(name: str, region: Region | BySide[Region]) -> bool:
        """With unequal armies, a region for both sides may well be meant for one."""
        owners = [side] if isinstance(region, BySide) else SIDES
        return not any(reaches[it].squares[name] & reaches[it].area(region) for it in owners)

    for name, piece in rules.pieces.items():
        visited = reach.squares[name]
        if not visited:
            continue
        promotes = for_side(piece.promotes_to, side) or piece.flips_to
        if promotes and name not in reach.promoting:
            zone = phrases.place(piece.promotion_zone, rules)
            yield f"The {name} can never promote: it cannot reach {zone}."
        moving = [square for square in visited if reach.destinations(name, square)]
        if for_side(piece.moves, side) and not moving:
            yield f"The {name} can never move."
        elif piece.pawn and not (promotes or rules.goal) and len(moving) < len(visited):
            yield f"The {name} can never promote, and ends up unable to move."
        if area(piece.double_step) and never_in(name, piece.double_step):
            yield f"The {name} never stands where it may make its double step."
        steps = betza.parse(for_side(piece.moves, side))
        forwards = [it.ranks for it in steps if it.moves and it.ranks > 0 and it.reach == 1]
        if area(piece.double_step) and not forwards:
            yield f"The {name} has no single forward step for double_step to double."
        elif ranks := [square // rules.files for square in area(piece.double_step)]:
            room = max(ranks) if side == BLACK else rules.ranks - 1 - min(ranks)
            if room < 2 * min(forwards):
                yield f"The {name}'s double step would always leave the board."
        for title, extra in piece.extra_moves.items():
            if for_side(extra.moves, side) and never_in(name, extra.origin):
                yield f'The {name} never stands where it may make its "{title}" moves.'


def _surprises(rules: Rules, board: Board, reach: Reach, side: int) -> Iterator[str]:
    """Rules that are plain alone, and do something else together."""
    area = reach.area
    back_rank = {
        square: piece.name
        for square, piece in board.piece_map().items()
        if piece.white == (side == WHITE) and square in area("first rank")
    }
    for name, piece in rules.pieces.items():
        region = area(piece.region)
        shuffled = rules.shuffle != "none" and name in back_rank.values()
        if shuffled and not back_rank.keys() <= region:
            yield f"The shuffle can put the {name} outside its region."
        choices = for_side(piece.promotes_to, side) if name in reach.promoting else []
        for choice in choices:
            if not area(piece.promotion_zone) & area(rules.pieces[choice].region):
                yield f"A promotion to {choice} always puts it outside its region."
        if choices and rules.allow_stranded and name in reach.dropped:
            targets = region & area(piece.drop_region) - reach.holes
            if not all(reach.destinations(name, square) for square in targets):
                yield (
                    f"The {name} can be dropped where it can never move. Set its drop_region, "
                    "or allow_stranded = false."
                )
    if for_side(rules.must_capture, side) and for_side(rules.self_capture, side):
        yield "With must_capture and self_capture, a side can be forced to take its own pieces."


def _goal(rules: Rules, reach: Reach, side: int) -> Iterator[str]:
    if (goal := rules.goal) is None:
        return
    runners: Literal["all"] | list[str] = for_side(goal.pieces, side)
    region = reach.area(goal.region)
    names = list(rules.pieces) if runners == "all" else runners
    reachable = region & set().union(*(reach.squares[name] for name in names))
    if region and names and len(reachable) < (1 if goal.or_full else goal.count):
        kinds = "piece" if runners == "all" else listed(names, "or")
        cause = "it has too few squares" if reachable else f"no {kinds} can get there"
        yield f"The goal cannot be reached: {cause}."


def _unused(rules: Rules, reaches: list[Reach]) -> Iterator[str]:
    for name in rules.pieces:
        if not any(reach.squares[name] for reach in reaches):
            yield f"The {name} never appears. Put it into start, or let a piece promote to it."


def _games(playtest: Playtest) -> Iterator[str]:
    games = len(playtest.games)
    if playtest.unfinished > games / 4:
        yield (
            f"{playtest.unfinished} of {games} random games had not ended after "
            f"{MAX_PLIES} plies. Is an ending missing, such as move_clock or repetition?"
        )
    if games >= 20 and 0 < max(game.plies for game in playtest.games) <= 4:
        yield "Every random game was over within two moves each."
