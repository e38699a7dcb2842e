"""`azrun variants`: write, read and check rule files."""

from __future__ import annotations

import os
import shutil
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from azrun import shell
from azrun.cli.usage import Command, Group
from azrun.console import say
from variants.errors import VariantError

if TYPE_CHECKING:
    from variants.variant import Variant

app = typer.Typer(cls=Group, help="Write, read and check rule files.", no_args_is_help=True)

Reference = Annotated[
    str,
    typer.Argument(metavar="VARIANT", help="A built-in name, a rule file, or FILE.ini:SECTION."),
]
Section = Annotated[
    str | None, typer.Option("--name", metavar="SECTION", help="The section of an ini file.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]


@app.command("list", cls=Command)
def list_variants(
    ini: Annotated[
        Path | None,
        typer.Argument(metavar="FILE.ini", help="List the sections of this ini file instead."),
    ] = None,
    rules: Annotated[
        bool, typer.Option("--rules", help="Draw each board, and say the rules.")
    ] = False,
) -> None:
    """List the built-in variants."""
    import variants
    from variants.language import reader

    if ini is not None:
        _list_sections(ini, rules)
        return
    for name in variants.builtin_names():
        if rules:
            _present(variants.load(reader.BUILTIN_PREFIX + name))
            _say("")
        else:
            definition = reader.builtin(name)
            size = f"{definition.rules.files} x {definition.rules.ranks}"
            _say(definition.description, f"{name:<17} {size:>6}  ")
    if not rules:
        _say("")
        _say(f"Also by Fairy-Stockfish's names: {', '.join(reader.engine_names())}.")
        _say("")
        _say("`azrun variants show NAME` draws the board and says the rules.")


@app.command(cls=Command)
def show(
    variant: Reference,
    name: Section = None,
    full: Annotated[bool, typer.Option("--full", help="Say the inherited rules too.")] = False,
    toml: Annotated[
        bool, typer.Option("--toml", help="Print the keys in force, inherited ones included.")
    ] = False,
) -> None:
    """Draw the board and say the rules, as a difference from the parent."""
    from variants import loader
    from variants.explain.template import keys_in_force

    loaded = loader.inspect(variant, name)
    if toml:
        typer.echo(keys_in_force(loaded.rules, has_hooks=loaded.hooks is not None), nl=False)
    else:
        _present(loaded, full)


@app.command(cls=Command)
def check(
    variant: Reference,
    name: Section = None,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, help="Games of random moves to play.")
    ] = 100,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The random moves follow it.")] = 0,
) -> None:
    """Look for a forced win, say the rules, play random games, and warn of what looks amiss."""
    import variants
    from azrun.cli.progress import Display
    from azrun.search.proof.prover import short_proof
    from variants.explain import check as checking
    from variants.notation.pgn import numbered

    with patience():
        loaded = variants.load(variant, name=name)
        loaded.board()
    proof = short_proof(loaded, listener=Display())
    if proof:
        _say(proof.sentence)
        _say(" ".join(numbered(proof.fen, proof.line)), "  ")
        _say("")
    _present(loaded)
    _say("")
    _say(f"Games of random moves: {games}")
    findings = checking.check(loaded, games, seed)
    for line in findings.playtest.summary():
        _say(line, "  ")
    _say("")
    for warning in findings.warnings:
        _say(warning, "Warning: ")
    if not findings.warnings:
        is_won = proof and proof.white_score != 0.5
        _say(f"Nothing {'but the forced win ' if is_won else ''}looks unintended.")


@app.command(cls=Command)
def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The variant's name, or the path of its file.")
    ],
    extends: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help="A parent (classical if none is given). Repeat it, or use commas."
        ),
    ] = None,
    hooks: Annotated[
        bool, typer.Option("--hooks", help="Add a Python file, for what keys cannot say.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a commented rule file to edit."""
    from variants import loader
    from variants.explain import template
    from variants.language import reader
    from variants.language.document import Document

    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    reader.check_name(path.stem, Document(str(path), {}, {}))
    if path.stem.lower() in reader.FIRST_NAMES:
        raise VariantError(
            f'"{path.stem}" is a built-in variant. To change it, choose another name: '
            f"azrun variants new my-{path.stem} --extends {path.stem}"
        )
    given = [part.strip() for text in extends or ["classical"] for part in text.split(",")]
    parents = [loader.inspect(reference) for reference in given]
    references = [_seen_from(path, reference) for reference in given]

    script = path.with_suffix(".py")
    header = template.header(references, script.name if hooks else None)
    files = {path: header + template.suggestions(parents[0].rules)}
    if hooks:
        files[script] = template.starter_hooks()
    _write(files, force)
    loader.inspect(str(path))  # Parents may disagree, and the file is now there to settle it.
    if reader.builtin_place(path.stem):
        builtin = reader.BUILTIN_PREFIX + path.stem
        say(f'In its folder, "{path.stem}" now means this file. The built-in is "{builtin}".')
    say(f"Edit it, then run: azrun variants check {shell.join([str(path)])}")


@app.command("import", cls=Command)
def import_ini(
    file: Annotated[
        str, typer.Argument(metavar="FILE.ini", help="A Fairy-Stockfish variants.ini.")
    ],
    sections: Annotated[
        list[str] | None,
        typer.Argument(metavar="SECTION", help="The sections to convert. By default, all."),
    ] = None,
    name: Section = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")] = Path(),
    force: Force = False,
) -> None:
    """Turn sections of a Fairy-Stockfish ini into rule files, one each."""
    from variants import ini
    from variants.language import reader
    from variants.language.document import Document

    place = reader.find(file) if ".ini:" in file.lower() else reader.Place(Path(file))
    chosen = [it for it in (*(sections or []), name, place.section) if it]
    files, refused = {}, 0
    for section in chosen or ini.section_names(place.path):
        try:
            reader.check_name(section, Document(file, {}, {}))
            files[out / f"{section}.toml"] = ini.to_toml(place.path, section)
        except VariantError as error:
            if chosen:
                raise
            refused += 1
            _say(f"{section}: {error}", "Left out ")
    if not files:
        raise VariantError(f"{file}: no section can be imported")
    _write(files, force)
    if refused:
        _say(f"Imported {len(files)} of {len(files) + refused} sections.")


@contextmanager
def patience() -> Iterator[None]:
    """Explains the wait, if there is one."""
    notice = "Compiling. The move generator takes up to a minute, the first time only."
    timer = threading.Timer(5, typer.echo, [notice], {"err": True})
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _list_sections(path: Path, rules: bool) -> None:
    from variants import ini

    for section in ini.section_names(path):
        try:
            variant = ini.load(path, section)
        except VariantError as error:
            _say(f"cannot be loaded: {error}", f"{section:<20} ")
            continue
        if rules:
            _present(variant)
            _say("")
        else:
            _say(f"{variant.rules.files} x {variant.rules.ranks}", f"{section:<20} ")


def _present(variant: Variant, full: bool = False) -> None:
    from variants.explain.describe import describe, describe_fully
    from variants.notation.drawing import draw
    from variants.text import listed

    parents = listed(parent.name for parent in variant.parents)
    _say(f"{variant.name} (extends {parents})" if parents else variant.name)
    if variant.description:
        _say(variant.description)
    typer.echo("\n".join(["", *draw(variant.start_fen), ""]))
    for sentence in describe_fully(variant) if full else describe(variant):
        _say(sentence, "" if sentence.startswith("The rules are") else "- ")


def _seen_from(path: Path, reference: str) -> str:
    """A parent that was named from the current folder, as the file at `path` must name it."""
    from variants.language import reader

    place = reader.find(reference)
    if place.is_builtin:
        shadowed = path.stem == place.name or (path.parent / f"{place.name}.toml").exists()
        return reader.BUILTIN_PREFIX * shadowed + place.name
    if path.exists() and path.samefile(place.path):
        raise VariantError(f"{path} cannot extend itself")
    relative = Path(os.path.relpath(place.path.resolve(), path.parent.resolve())).as_posix()
    return f"{relative}:{place.section}" if place.section else relative


def _write(files: dict[Path, str], force: bool) -> None:
    """Writes nothing if any of the files is in the way."""
    from azrun.store.files import write_atomically

    for path in files:
        if path.exists() and not force:
            raise VariantError(f"{path} exists. Choose another name or folder, or pass --force")
    for path, text in files.items():
        write_atomically(path, text.encode(errors="replace"))
        say(f"Wrote {path}")


def _say(text: str, label: str = "") -> None:
    """Wraps under the label. Control characters in a user's text never reach the terminal."""
    line = "".join(letter if letter.isprintable() else " " for letter in label + text)
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    lines = textwrap.wrap(
        line,
        max(width, len(label) + 20),
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )
    typer.echo("\n".join(lines))
