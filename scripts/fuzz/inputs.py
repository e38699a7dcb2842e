"""Random rule files, ini files, positions and PGN. About half are valid, the rest nearly so."""

import re
from random import Random
from string import ascii_lowercase
from typing import Any

import tomli_w

import variants
from variants.ini.catalogue import built_in
from variants.language import reader, results
from variants.language.keys import BETZA_KEYS, PIECE_KEYS, REGION_KEYS, Key, keys_of
from variants.schema import MAX_FILES, MAX_RANKS, Piece, Rules, Section, has_long_turns, has_walls

ODDITIES = [*"[]{}()=:;#\"'\\/+~*-.,@ \t\n\0\x1b0189pPkK²٣İ“”½♘", "99", "127", "128", "9" * 30]
LEAPS, RIDES = [*"WFDNAHCZGK"], ["R", "B", "Q", "NN", "DD", "R3", "Q2", "CC"]
# Keys that reshape a game, and are worth trying in pairs on an army that is known to play.
MECHANICS = ["turns", "walls", "passing", "conversion", "surrounding", "gating", "drop_where"]
MECHANICS += ["counting", "chasing", "facing_royals", "full_board", "duple_check", "explosions"]
DIRECTIONS = ["", "", "", "f", "b", "l", "r", "fb"]


def damage(random: Random, text: str) -> str:
    for _ in range(random.randint(1, 3)):
        at, length = random.randrange(len(text) + 1), random.choice([0, 1, 1, 5])
        other = random.randrange(len(text) + 1)
        filling = random.choice(["", random.choice(ODDITIES), text[other : other + 12]])
        text = text[:at] + filling + text[at + length :]
    return text


def betza(random: Random) -> str:
    def term() -> str:
        mode = random.choice(["", "", "", "m", "c", "ce", "mce", "i", "im"])
        atom = random.choice([*LEAPS, *RIDES, "nN", "nA", "nZ", "nD"])
        if atom in RIDES and "e" not in mode:
            mode += random.choice(["", "", "p", "g"])
        return random.choice(DIRECTIONS) + mode + atom

    return " ".join(term() for _ in range(random.choice([1, 1, 2, 3, 8])))


def placement(random: Random, files: int, ranks: int, symbols: list[str], royals: str) -> str:
    """From nearly empty to full, and often of one kind alone, which gives the most moves."""
    symbols = random.choice([symbols, symbols, [random.choice(symbols)]])
    density, white = random.choice([0.1, 0.2, 0.4, 0.7, 1]), random.choice([0.5, 0.5, 0.95])
    cells = [
        (it.upper() if random.random() < white else it.lower())
        if random.random() < density
        else "."
        for it in random.choices(symbols, k=files * ranks)
    ]
    for letter in royals + royals.upper():
        cells[random.randrange(len(cells))] = letter
    rows = ("".join(cells[start : start + files]) for start in range(0, len(cells), files))
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))


def _with_walls(random: Random, board: str) -> str:
    """In the place of one piece, or of several."""
    pieces = list(re.finditer(r"\+?[A-Za-z]~?", board))
    chosen = random.sample(pieces, min(random.choice([1, 1, 6]), len(pieces)))
    for piece in sorted(chosen, key=lambda it: -it.start()):
        board = f"{board[: piece.start()]}*{board[piece.end() :]}"
    return board


def fen(random: Random, variant: variants.Variant) -> str:
    rules, forms = variant.rules, variant.forms
    royals = "".join(it.letter or "" for it in rules.pieces.values() if it.royal)
    symbols = [it for it in forms.symbols[2:] if it.lower() not in royals] or forms.symbols[2:]
    board = placement(random, rules.files, rules.ranks, symbols, royals)
    if has_walls(rules) and random.random() < 0.7:
        board = _with_walls(random, board)
    if "[" in variant.start_fen:
        letters = [it for it in forms.symbols if len(it) == 1]
        held = random.sample(letters, random.randint(0, len(letters)))
        board += f"[{''.join(it * random.choice([1, 1, 2, 19, 127]) for it in held)}]"
    files = ascii_lowercase[: rules.files]
    square, other = (f"{random.choice(files)}{random.randint(1, rules.ranks)}" for _ in range(2))
    state = {
        f"made:{random.choice([1, 1, 2, 98])}": rules.turns,
        f"wall:{square}": rules.walls,
        f"passer:{square[0]}2{square[0]}4": has_long_turns(rules),
        f"passes:{random.choice([1, 2])}": rules.passing or rules.facing_royals,
        f"ko:{square}{other}": rules.surrounding,
    }
    gates = [files.upper(), files + files.upper(), square[0]] * rules.gating
    fields = [
        board,
        random.choice("wb"),
        random.choice(["-", "-", "-", "K", "Qk", "KQkq", "Aa", "Lb", *gates, *gates]),
        random.choice(["-", "-", "-", square, *["16", "10000"] * bool(rules.counting)]),
        *([random.choice(["1+1", "99+99", "0+3", "+0+2"])] if rules.checks else []),
        *(
            field
            for field, is_known in state.items()
            if random.random() < (0.3 if is_known else 0.01)
        ),
        random.choice(["0", "0", "99", "999000"]),
        random.choice(["0", "1", "200", "999000"]),
    ]
    return " ".join(fields)


class _Designer:
    """Gives each key of the schema a value of its kind, so a new key is fuzzed at once."""

    def __init__(self, random: Random, files: int, ranks: int, pieces: list[str]) -> None:
        self.random, self.files, self.ranks, self.pieces = random, files, ranks, pieces

    def table(self, section: type[Section], chance: float, *without: str) -> dict[str, Any]:
        return {
            name: self.value(key)
            for name, key in keys_of(section).items()
            if name not in without and (key.field.is_required() or self.random.random() < chance)
        }

    def piece(self, chance: float, *without: str) -> dict[str, Any]:
        """With the keys that its other keys need."""
        piece = self.table(Piece, chance, "letter", *without)
        if piece.keys() & {"flips_back", "drop_flipped"}:
            piece |= {"flips_to": self.random.choice(self.pieces), "promotes_to": []}
        return piece | ({"royal": True} if "royal_up_to" in piece else {})

    def mechanics(self) -> dict[str, Any]:
        names = self.random.sample(MECHANICS, self.random.randint(0, 3))
        return {name: self.value(keys_of(Rules)[name]) for name in names}

    def value(self, key: Key) -> Any:
        if key.table is not None:
            table = self.table(key.table, 0.3)
            return {"more": table} if key.named else table
        if key.by_side and self.random.random() < 0.2:
            return {"white": self.plain(key), "black": self.plain(key)}
        return self.plain(key)

    def plain(self, key: Key) -> Any:
        random, name = self.random, key.name
        file, rank = random.choice(ascii_lowercase[: self.files]), random.randint(1, self.ranks)
        if name in BETZA_KEYS and str in key.choices:
            return betza(random)
        if name in REGION_KEYS:
            some = [f"rank {rank}", f"file {file}", f"a1-{file}{rank}", f"last {rank} ranks"]
            return random.choice(["all", "all", "last rank", "all except first rank", *some])
        if name in ("flips_to", "castling_king"):
            return random.choice(self.pieces)
        if name in PIECE_KEYS or name == "castling_rooks":
            return random.sample(self.pieces, random.randint(1, len(self.pieces)))
        if name in results.SUBJECTS or name == "result":
            return random.choice(["draw", "white-wins", "black-scores-0.25", "leader-wins"])
        if name.startswith("castling") and name.endswith("file"):
            return file
        if name in ("bonus", "komi"):
            return random.choice([0.5, -3, 1000])
        if bool in key.choices and not (key._words() and random.random() < 0.5):
            return random.random() < 0.5 or key.field.default is False
        if words := key._words():
            return random.sample(words, 2) if name == "directions" else random.choice(words)
        if name in ("moves", "first", "growth"):
            return random.choice([1, 2, 2, 3, 99])
        return rank if name == "castling_rank" else random.choice([2, 2, 3, 5, 12, 99])


def rule_file(random: Random) -> str:
    """A built-in with some keys changed, or a game from nothing."""
    whole_game = ("version", "files", "ranks", "start", "pieces")
    if random.random() < 0.7:
        parent = random.choice(variants.builtin_names())
        rules = reader.builtin(parent).rules
        designer = _Designer(random, rules.files, rules.ranks, list(rules.pieces))
        data = {"extends": f"builtin:{parent}"} | designer.table(Rules, 0.05, *whole_game)
        data |= designer.mechanics()
        changed = random.choice(list(rules.pieces))
        if data.get("gating") and not rules.gating and " KQkq " in rules.start:
            board, held = rules.start.split()[0].removesuffix("[]"), rules.pieces[changed].letter
            data["start"] = f"{board}[{held}{str(held).upper()}] w KQBCDkqbcd"
        pieces = {changed: designer.piece(0.08)}
        if "surrounding" in data:
            royal = (name for name, piece in rules.pieces.items() if piece.royal)
            pieces |= {name: {"royal": False, "royal_up_to": False} for name in royal}
        return tomli_w.dumps(data | {"pieces": pieces})

    files = random.choice([MAX_FILES, random.randint(1, MAX_FILES)])
    ranks = random.choice([MAX_RANKS, random.randint(1, MAX_RANKS)])
    letters = random.sample(ascii_lowercase, random.choice([1, 2, 3, 3, 4, 6, 26]))
    designer = _Designer(random, files, ranks, letters)
    chance = 0.12 if len(letters) < 10 else 0.02
    pieces = {
        letter: {"letter": letter, "moves": betza(random)}
        | designer.piece(chance, "royal", "royal_up_to")
        for letter in letters
    }
    royals = "".join(letters[: random.choice([0, 1, 1, 2])])
    for letter in royals:
        pieces[letter] |= {"royal": True} | ({"royal_up_to": 1} if random.random() < 0.2 else {})
    data = designer.table(Rules, 0.08, *whole_game, "castling", "castling_king")
    data |= designer.mechanics()
    start = placement(random, files, ranks, letters[len(royals) :] or letters, royals)
    if random.random() < 0.2:
        start = _with_walls(random, start)
    if random.random() < 0.3:
        data |= {"drops": True, "captures_to_hand": True}
    rights = "-"
    if random.random() < 0.3 and files > 3 and ranks > 1:
        king, rook = letters[0], letters[-1]
        data |= {"castling": True, "castling_king": king, "castling_rooks": [rook]}
        data |= {"castling_rank": 1, "castling_kingside_file": ascii_lowercase[files - 1]}
        home = f"{rook}{files - 3}{king}{rook}"
        start, rights = "/".join([home, *start.split("/")[1:-1], home.upper()]), "KQkq"
    if data.get("gating"):
        held = "".join(random.choices(letters, k=3))
        start += f"[{held.upper()}{held}]"
    data |= {"files": files, "ranks": ranks, "start": f"{start} w {rights}", "pieces": pieces}
    return tomli_w.dumps(data)


def ini_file(random: Random) -> str:
    """One of Fairy-Stockfish's built-in variants, with lines from the others."""
    sections = built_in().sections
    lines = [line.text for section in sections for line in section.lines]
    lines = [line for line in lines if not line.startswith(("startFen", "max"))]
    chosen = random.sample(lines, random.randint(1, 3))
    if random.random() < 0.3:
        chosen.append(f"customPiece9 = {random.choice('nbq')}:{betza(random).replace(' ', '')}")
    return "\n".join([f"[fuzz:{random.choice(sections).name}]", *chosen])
