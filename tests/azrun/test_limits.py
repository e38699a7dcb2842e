"""Past each stated limit comes a short refusal, within a cap on memory and time."""

import contextlib
import io
import os
from pathlib import Path

import pytest

import analysis.pgn.games
import analysis.report.writer  # noqa: F401 (imported once here, and not under each cap)
import variants
from azrun.cli.main import main
from azrun.studies import commands, openings  # noqa: F401
from variants import ini

SPARE_BYTES = 300_000_000
CPU_SECONDS = 5
CHESS = 'extends = "classical"\n'
CHECK, ANALYSE, STUDY = (
    ["variants", "check"],
    ["analyse", "--out", "out"],
    ["study", "--out", "out"],
)
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def pieces(count, keys):
    return "".join(f'[pieces.{it}]\nletter = "{it}"\n{keys}\n' for it in LETTERS[:count])


def chain():
    for number in range(1, 200):
        Path(f"{number}.toml").write_text(f'extends = "{number + 1}.toml"')
    return 'extends = "1.toml"'


LARGE = "files = 12\nranks = 10\n"
PROMOTING = f'moves = "QNNCC"\npromotion_zone = "all"\npromotes_to = {list(LETTERS[:8])}'
EVERY_RANGE = " ".join(f"{mode}Q{reach}" for mode in ("", "m", "c") for reach in range(13))
CASES = {
    "size.toml": (CHECK, lambda: "#" * 1_000_001, "1,000,000 bytes"),
    "circle.toml": (CHECK, lambda: 'extends = "./circle.toml"', "descend from itself"),
    "depth.toml": (CHECK, chain, "64 files"),
    "parents.toml": (CHECK, lambda: f"extends = {['torpedo'] * 5000}", "64 parents"),
    "board.toml": (CHECK, lambda: CHESS + "files = 1000000000", "from 1 to 12"),
    "kinds.toml": (
        CHECK,
        lambda: CHESS + "".join(f"[pieces.x{n}]\n" for n in range(40)),
        "31 kinds",
    ),
    "values.toml": (
        CHECK,
        lambda: "".join(f"[pieces.x{n}]\n" for n in range(6000)),
        "5,000 values",
    ),
    "moves.toml": (CHECK, lambda: LARGE + pieces(8, PROMOTING), "16,384 is the limit"),
    "steps.toml": (CHECK, lambda: LARGE + pieces(26, f'moves = "{EVERY_RANGE}"'), "2,000 direc"),
    "betza.toml": (CHECK, lambda: CHESS + f'pieces.rook.moves = "{"W " * 50_000}"', "2,000 char"),
    "dots.toml": (CHECK, lambda: "a." * 400_000 + "a = 1", "too deeply nested"),
    "quotes.toml": (CHECK, lambda: 'a = "' + '\\"' * 50_000, "cannot read"),
    "curly.toml": (CHECK, lambda: "a = " + "„" * 100_000, "cannot read"),
    "spaces.ini": (CHECK, lambda: "[" + " " * 500_000 + "x", "write a header"),
    "sections.ini": (CHECK, lambda: "[v:chess]\n" * 2001, "2,000 sections"),
    "line.ini": (CHECK, lambda: f"[v:chess]\nflagRegion = {'a1 ' * 100_000}", "2,000 characters"),
    "fen.pgn": (ANALYSE, lambda: f'[FEN "{"999" * 600}/8/8/8/8/8/8/8"]\n1. e4 *', "FEN"),
    "plies.pgn": (ANALYSE, lambda: "1. Nf3 Nf6 2. Ng1 Ng8 " * 2501, "10,000 plies"),
    "line.pgn": (ANALYSE, lambda: "x" * 10_000_001, "10,000,000 characters"),
    "game.toml": (STUDY, lambda: "measure.max_plies = 1000000000", "10000"),
    "variants.toml": (STUDY, lambda: f"variants = {['torpedo'] * 5000}", "200 variants"),
    "openings.toml": (STUDY, lambda: f"measure.set_openings = {['e4'] * 1001}", "1,000 openings"),
}


@pytest.fixture(scope="module", autouse=True)
def loaded():
    variants.load("builtin:torpedo").board()
    assert ini.catalogue.built_in().names


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_is_quick_and_short(name, in_a_child, tmp_path, monkeypatch):
    import resource

    (command, content, words) = CASES[name]
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(content(), encoding="utf-8")

    def capped():
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        with contextlib.redirect_stderr(io.StringIO()) as message, pytest.raises(SystemExit) as end:
            main([*command, name])
        Path("message").write_text(message.getvalue(), encoding="utf-8")
        return end.value.code

    assert in_a_child(capped) == 1
    message = Path("message").read_text(encoding="utf-8")
    assert words in message
    assert len(message) < 500
    assert "fault in azrun" not in message
    assert not Path("out").exists()


def test_a_long_fen_is_refused_before_it_is_spelt_out():
    with pytest.raises(variants.FenError, match="2,000 characters"):
        variants.load("classical").board("999" * 10_000 + "/8/8/8/8/8/8/8")
