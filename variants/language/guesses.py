"""Keys and names that a designer might guess: what goes by another, and what is lacking."""

import re

# Fairy-Stockfish's other built-in variants, by what keeps them out of parents.ini.
LACKING_VARIANTS = {
    name: cause
    for names, cause in {
        "janggimodern": "a rule against repeating a move",
        "cambodian karouk": "the first moves of Cambodian chess",
        "sittuyin": "promotion on the spot",
        "bughouse koedem supply": "two boards",
        "atomar": "pieces that survive their own explosion",
        "shatar": "its own rules of mate",
        "wolf": "two kinds of promotion for one pawn",
    }.items()
    for name in names.split()
}
OTHER_NAMES = {"standard": "classical", "reversi": "othello", "baduk": "go", "weiqi": "go"}
OTHER_NAMES |= {"s-chess": "seirawan", "duckchess": "duck", "duck-chess": "duck"}
# A key, and other words for it.
_SYNONYMS = {
    "files": "width",
    "ranks": "height",
    "start": "fen",
    "extends": "parent",
    "must_capture": "forced_capture forced_captures",
    "double_step": "double_push pawn_push",
    "row": "connect connect_n in_a_row",
    "passing": "pass passes can_pass allow_pass allow_passing null_move",
    "turns": "moves_per_turn multimove multi_move double_move progressive",
    "conversion": "flipping enclosing convert",
    "surrounding": "liberties surround groups",
    "superko": "ko ko_rule",
    "area": "area_scoring territory",
    "walls": "walling walling_rule",
    "explosions": "blast blast_on_capture",
    "points": "value worth",
    "gating": "gate gates",
    "flips_back": "demotion demotes demotes_to",
    "petrifies": "petrify",
    "facing_royals": "bikjang",
    "royals_may_face": "flying_general flying_generals",
    "chasing": "chase perpetual_chase",
}
# What to write instead, where no one key says it.
_RECIPES = {
    "duck": 'Above the first [table], write `walls.kind = "duck"`',
    "arrow arrows": 'Above the first [table], write `walls.kind = "arrow"`',
    "hole holes gaps obstacles blocked_squares": "Put a * into `start` for each such square",
    "clone cloning": 'Use `drop_where = "beside-own"`, as the built-in ataxx does',
    "placement": "Put the pieces into the hands in `start`, and set `drops` and `must_drop`",
    "size board_size": "Set `files` and `ranks`",
    "material_counting": 'Give an ending the result "leader-wins", and the pieces their `points`',
    "scoring": "[area] scores as in Chinese Go. Scoring by prisoners cannot be said",
    "palace river": "Give the pieces a `region`, as the built-in xiangqi does",
    "handicap": "Put the extra pieces into `start`",
    "jump jumps can_jump": "Give the piece a leap or a hop in its `moves`, such as D or pR",
}
# By words that a key for it might hold, with or without an ending in s. The first that fits counts.
_LACKING = {
    "bughouse boards partner": "play on two boards",
    "fog hidden invisible kriegspiel": "hidden information",
    "dice chance cards": "chance during play",
    "simultaneous": "simultaneous moves",
    "pie swap_rule swap_side": "swapping sides",
    "hex hexagonal cylinder cylindrical torus wrap wraparound 3d": "another kind of board",
    "fence": "walls between squares",
    "players teams": "more than two players",
    "neutral": "pieces that both sides move",
    "in_place": "promotion on the spot",
    "igui rifle locust multicapture multijump draughts": "capturing by a jump or from afar",
    "custodial custodian": "capturing a piece between two others",
    "bent gryphon": "a ride that turns a corner",
    "push pushing swap swapping": "moving another piece",
    "freeze freezing immobilize immobilise immobilizer": "freezing other pieces",
    "connect connection": "winning by joining two regions",
    "prisoners japanese seki": "scoring by prisoners, or agreeing on dead stones",
    "impasse jishogi": "shogi's impasse",
}


def synonym(name: str) -> str | None:
    words = _plain(name)
    return next((key for key, others in _SYNONYMS.items() if words in others.split()), None)


def explanation(name: str) -> str | None:
    """For an unknown key that is no slip."""
    words = _plain(name)
    for names, recipe in _RECIPES.items():
        if words in names.split():
            return f"no such key. {recipe}"
    for signs, feature in _LACKING.items():
        if re.search(f"_({'|'.join(signs.split())})(e?s)?_", f"_{words}_"):
            return f"the rule language cannot say {feature}. docs/rules.md lists what it lacks"
    return None


def _plain(name: str) -> str:
    return re.sub("[ -]|(?<=[a-z])(?=[A-Z])", "_", name).lower()
