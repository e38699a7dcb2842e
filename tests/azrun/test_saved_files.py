"""Every format, in every form in which people save it, reads as the clean file does."""

import codecs
import re
import unicodedata

import pytest

import analysis
import variants
from analysis.pgn.splitting import split_games
from azrun.games.pgn_file import open_to_add
from azrun.studies.openings import read_openings
from azrun.studies.study_file import choose_variants, read_study_file
from variants.text import read_text

FEN = "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 3"
LINE = "1. e4 d5 2. exd5 Qxd5 3. Nf3 Nc6 4. Be2 e5 5. O-O"
RULES = """\
# Zoë wrote this
extends = "gardner"
self_capture = true
shuffle = "mirrored"
stalemate = "stalemated-side-loses"
start = "rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1"

[pieces.pawn]
double_step = "ranks 1-2"
promotes_to = ["queen", "rook"]
"""
INI = """\
# Zoë wrote this
[mine:gardner]
mustCapture = true
stalemateValue = loss
promotionPieceTypes = qr
startFen = rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1
"""
STUDY = f"""\
# Zoë wrote this
variants = ["torpedo"]

[training]
start = "baseline"

[measure]
ladder = [{{ simulations = 50, games = 200 }}]
set_openings = ["{LINE}", "{FEN}"]
"""
PGN = f"""\
[White "Zoë"]
[Result "1/2-1/2"]

{LINE} 1/2-1/2

[Variant "torpedo"]
[FEN "{FEN}"]

3... dxe3 4. O-O-O 0-1
"""


def games(path):
    data = analysis.read_pgn(path)
    assert data.skipped is None
    return data.games[["variant", "start_fen", "moves", "white_score"]].to_numpy().tolist()


def study(path):
    config = read_study_file(path)
    chosen, _ = choose_variants(config, None, None)
    return config.settings.model_dump(exclude={"variants"}), [it.digest for it in chosen.values()]


FORMATS = {
    "rules.toml": (RULES, lambda path: variants.load(str(path)).digest),
    "variants.ini": (INI, lambda path: variants.load(str(path)).digest),
    "study.toml": (STUDY, study),
    "openings.txt": (f"# Zoë wrote this\n{LINE}\n{FEN}\n", read_openings),
    "openings.pgn": (f'[White "Zoë"]\n\n{LINE} *\n\n[FEN "{FEN}"]\n\n*\n', read_openings),
    "position.fen": (
        f"{FEN}\n",
        lambda path: variants.load("torpedo").board(read_text(path)).fen(),
    ),
    "games.pgn": (PGN, games),
}


def replacing(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


KEY = r"^\w+(?= =)|(?<=^\[)(?:training|measure|pieces|White|Result|Variant|FEN)\b"
WORD = r"true|mirrored|baseline|loss|stalemated-side-loses|ranks|gardner|torpedo|(?<= )e3\b"
FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1": lambda text: text.encode("latin-1"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "crlf": replacing("\n", "\r\n"),
    "cr": replacing("\n", "\r"),
    "no last line end": str.rstrip,
    "ctrl-z at the end": lambda text: text + "\x1a",
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\t\n\n"),
    "indented, with trailing spaces": replacing("^(.+)$", "\t  \\1 \t"),
    "tabs": replacing(" ", "\t"),
    "no-break spaces": replacing(" ", "\xa0"),
    "curly quotes": replacing('"(.*?)"', "“\\1”"),
    "curly quotes in windows-1252": lambda text: re.sub('"(.*?)"', "“\\1”", text).encode("cp1252"),
    "german quotes": replacing('"(.*?)"', "„\\1“"),
    "single quotes": replacing('"', "'"),
    "typeset dashes": replacing("-", "–"),
    "keys in capitals": replacing(KEY, lambda key: key[0].upper()),
    "keys with a capital": replacing(KEY, lambda key: key[0].capitalize()),
    "words with a capital": replacing(WORD, lambda word: word[0].capitalize()),
    "zeros for castling": replacing("O-O(-O)?", lambda move: move[0].replace("O", "0")),
    "half points": replacing("1/2-1/2", "½-½"),
    "figurines": replacing(r"\b[QNB](?=x?[a-h]\d)", lambda it: "♕♘♗"["QNB".index(it[0])]),
    "no space after numbers": replacing(r"(?<=\d\.) ", ""),
    "annotations": replacing("Nf3", "Nf3!? {best, 1/2 says} $1 (3. d4)"),
}
CASES = [
    (name, form)
    for name, (text, _) in FORMATS.items()
    for form, change in FORMS.items()
    if change(text) != text and (name, form) != ("position.fen", "latin-1")
]


@pytest.mark.parametrize(("name", "form"), CASES)
def test_the_form_of_a_file_does_not_change_its_meaning(name, form, tmp_path):
    (text, read), path = FORMATS[name], tmp_path / f"Zoë's new {name}"
    path.write_text(text, encoding="utf-8")
    clean, saved = read(path), FORMS[form](text)
    path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert read(path) == clean


@pytest.mark.parametrize("name", ["openings.txt", "openings.pgn"])
def test_a_study_file_can_name_a_file_of_openings(name, tmp_path):
    (tmp_path / name).write_text(FORMATS[name][0], encoding="utf-8")
    (tmp_path / "study.toml").write_text(f'measure.set_openings = "{name}"')
    assert read_study_file(tmp_path / "study.toml").settings.measure.set_openings == [LINE, FEN]


@pytest.mark.parametrize(
    "pasted", [f'"{FEN}"', f"“{FEN}”", FEN.replace(" ", "_"), FEN.replace(" b ", " B ")]
)
def test_a_fen_as_it_is_pasted(pasted):
    assert variants.load("classical").board(pasted).fen() == FEN


def test_one_key_in_two_cases_is_refused(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "classical"\ncastling = true\nCastling = false')
    with pytest.raises(variants.VariantError, match="line 3: castling is set twice"):
        variants.load(tmp_path / "mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text", ["é", "# Zoë", "“JOSÉ”", "½-½\n", "a\x1bb", "#" * 300_000 + "é"], ids=lambda it: it[-5:]
)
def test_one_odd_letter_is_read_wherever_it_stands(text, encoding, tmp_path):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_joined_pgn_files_keep_their_own_encodings(tmp_path):
    names = {"utf-8": "Zoë", "cp1252": "„Groß“ \x01", "utf-8-sig": "Таль" * 200, "latin-1": "Réti"}
    parts = [f'[White "{name}"]\n\n1. e4 1-0\n\x1a'.encode(it) for it, name in names.items()]
    (tmp_path / "all.pgn").write_bytes(b"".join(parts))
    found = split_games(tmp_path / "all.pgn", lambda count: None)
    assert [game.tags["white"] for game in found] == [*names.values()]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("padding", range(4))
def test_games_are_added_in_the_files_byte_order(encoding, mark, padding, tmp_path):
    """The long comment makes the start that is looked at end within a letter."""
    path = tmp_path / "games.txt"
    old = f"{mark}{PGN}{' ' * padding}\n1. e4 {{{'a 😀 ' * 20_000}}} 1-0"
    path.write_bytes(old.encode(encoding))
    with open_to_add(path) as file:
        file.write(PGN)
    assert path.read_text(encoding) == f"{old}\n{PGN}"
    assert len(games(path)) == 5
