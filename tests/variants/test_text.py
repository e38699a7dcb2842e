"""Rule files as people really save them."""

import pytest

import variants
from variants import VariantError
from variants.text import read_text

PLAIN = """\
extends = "classical"
description = "Größer, für Zoë"
self_capture = true  # it's “fun”

[pieces.pawn]
promotes_to = ["queen", "rook"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_accents_survive(encoding, write):
    path = write("mine.toml", "")
    path.write_bytes(PLAIN.encode(encoding))
    assert variants.load(path).description == "Größer, für Zoë"


def test_text_in_quotes_is_never_mended(define):
    assert define('description = "x = True, “so”"').description == "x = True, “so”"


def test_lines_are_counted_through_multiline_values(write):
    text = 'extends = [\n"classical",\n]\ndescription = """\n[a]\nfiles = 1\n"""\nfiles = 99\n'
    path = write("mine.toml", "")
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    with pytest.raises(VariantError, match="line 8: files"):
        variants.load(path)


def test_the_ending_that_notepad_adds_is_no_part_of_the_name(write):
    assert variants.load(write("mine.toml.txt", PLAIN)).name == "mine"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\x00\x06\x00", "not plain text"),
        (b"{\\rtf1\\ansi extends}", "not plain text"),
        (b"#" * 1_000_001, "too large"),
        (b"a = " + b"[" * 5000 + b"]" * 5000, "too deeply nested"),
        (b"files = " + b"9" * 5000, "too large"),
        (b"", 'Add `extends = "classical"`'),
    ],
    ids=["word", "rtf", "large", "nested", "digits", "empty"],
)
def test_what_is_no_rule_file_is_refused(data, message, write):
    path = write("mine.toml", "")
    path.write_bytes(data)
    with pytest.raises(VariantError, match=message):
        variants.load(path)


def test_a_missing_file_and_a_folder_are_named(write):
    write("rules/fast-pawns.toml", PLAIN)
    with pytest.raises(VariantError, match=r'no such file. Did you mean "fast-pawns.toml"'):
        variants.load("rules/fast-pwans.toml")
    with pytest.raises(VariantError, match="is a folder"):
        variants.load("rules/")


@pytest.mark.parametrize("code", ["\x01", "\x07", "\x1b"])
def test_a_stray_control_code_leaves_a_short_file_plain_text(code, tmp_path):
    path = tmp_path / "short.ini"
    path.write_bytes(f"[mine:chess] # {code}\n".encode())
    assert read_text(path) == f"[mine:chess] # {code}\n"


@pytest.mark.parametrize("name", ["fast\xa0pawns", "👨\u200d👩\u200d👧 chess", "نیم\u200cفاصله"])
def test_a_name_may_hold_other_spaces_and_joiners(name, define):
    assert define(f'name = "{name}"').name == name


def test_an_invisible_character_in_a_name_is_named(define):
    with pytest.raises(VariantError, match=r"invisible character U\+202E"):
        define('name = "a\u202eb"')


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", [PLAIN, "a = 1", "# 将棋 😀\nfiles = 9"])
def test_utf_32_needs_no_mark(text, encoding, tmp_path):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text
