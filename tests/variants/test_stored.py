import pytest

import variants
from variants import VariantError
from variants.explain.describe import describe
from variants.stored import load_stored, to_toml


@pytest.mark.parametrize("name", variants.builtin_names())
def test_stored_rules_load_as_they_were(name, write):
    variant = variants.load(name)
    again = load_stored(write("stored.toml", to_toml(variant)))
    assert (again.name, again.digest, again.ancestors) == (name, variant.digest, variant.ancestors)
    assert (again.description, describe(again)) == (variant.description, describe(variant))


def test_stored_rules_outlive_their_files(define, write, tmp_path):
    variant = define(
        'castling.white = false\ndescription = "\\"\\"\\"\\n[x]"', ["torpedo", "atomic"]
    )
    path = write("run/rules.toml", to_toml(variant))
    (tmp_path / "mine.toml").unlink()
    again = variants.load(path)
    assert (again.digest, again.description) == (variant.digest, '"""\n[x]')
    assert [parent.name for parent in again.parents] == ["torpedo", "atomic"]


def test_stored_rules_can_be_a_parent(define, write):
    write("kept.toml", to_toml(variants.load("shatranj")))
    expected = define("", ["shatranj", "self-capture"]).digest
    assert define("", ["kept.toml", "self-capture"]).digest == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[stored]", "[stored]\nextra = 1"),
        ("stored", "sorted"),
        ('double_step = "all"', 'double_step = "some"'),
        ("parents = [\n    0,", "parents = [\n    7,"),
        ('name = "torpedo"', 'name = "../torpedo"'),
        ("version = 2", "version = 3"),
    ],
)
def test_damage_is_reported(write, old, new):
    text = to_toml(variants.load("torpedo"))
    assert old in text
    with pytest.raises(VariantError, match=r"stored\.toml"):
        load_stored(write("stored.toml", text.replace(old, new)))
