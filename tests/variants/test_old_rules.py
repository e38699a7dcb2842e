"""Rules that were released keep their meaning. See tests/fixtures/README.md."""

import json
from pathlib import Path

import pytest

import variants
from variants.language.reader import FIRST_NAMES

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPECTED = json.loads((FIXTURES / "rules-2" / "expected.json").read_text())


def test_released_builtins_keep_their_digests():
    digests = json.loads((FIXTURES / "builtin-digests.json").read_text())
    assert digests.keys() >= FIRST_NAMES
    assert {name: variants.load(f"builtin:{name}").digest for name in digests} == digests


@pytest.mark.parametrize("suffix", [".toml", "-stored.toml"])
@pytest.mark.parametrize("name", EXPECTED)
def test_version_2_gives_the_same_rules(name, suffix):
    variant = variants.load(FIXTURES / "rules-2" / f"{name}{suffix}")
    assert [variant.digest, variant.board().perft(6)] == EXPECTED[name]
