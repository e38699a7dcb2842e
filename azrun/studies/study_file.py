"""From a preset's name or a study file to its settings and its variants."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

import variants
from azrun.errors import StudyError
from azrun.settings import NO_BASELINE, SETTINGS_VERSION, StudySettings
from azrun.store.manifest import MOST_VARIANTS
from variants import Variant
from variants.family import common_ancestor
from variants.language import reader
from variants.language.document import Document, read_document
from variants.text import did_you_mean, listed, nearest

_PACKAGE = Path(__file__).resolve().parents[1]
# The wheel has the presets inside the package, and a checkout has them beside it.
PRESETS = next(p / "configs" for p in (_PACKAGE, _PACKAGE.parent) if (p / "configs").is_dir())
_TOO_MANY = f"A study has {MOST_VARIANTS} variants at most, with its baseline."


@dataclass(frozen=True)
class StudyFile:
    document: Document
    path: Path
    settings: StudySettings


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def read_study_file(name_or_path: str | os.PathLike[str]) -> StudyFile:
    path = _find(name_or_path)
    document = read_document(path, error=StudyError)
    if isinstance(version := document.data.get("version"), int) and version > SETTINGS_VERSION:
        raise StudyError(
            f"{document.where(('version',))}: this study file has version {version}, and this "
            f"azrun reads version {SETTINGS_VERSION}. Upgrade azrun."
        )
    if "extends" in document.data or "pieces" in document.data:
        raise StudyError(
            f"{path} is a rule file, not a study file. To study it: "
            f"azrun study quick --variants {path}"
        )
    _gather_openings(document, path.parent)
    try:
        as_json = json.dumps(_in_small_letters(document.data, StudySettings), default=str)
        return StudyFile(document, path, StudySettings.model_validate_json(as_json, strict=True))
    except ValidationError as error:
        raise StudyError("\n".join(_explain(e, document) for e in error.errors()[:5])) from None


def _gather_openings(document: Document, folder: Path) -> None:
    """Put the tidied list in the place of `set_openings`, which may name a file."""
    measure = document.data.get("measure")
    if not isinstance(measure, dict) or not (given := measure.get("set_openings")):
        return
    from azrun.studies.openings import MOST_OPENINGS, read_openings, tidy

    try:
        if isinstance(given, str):
            given = read_openings(folder / given.replace("\\", "/"))
        elif isinstance(given, list) and all(isinstance(opening, str) for opening in given):
            given = [tidy(opening) for opening in given]
        else:
            return
        if len(given) > MOST_OPENINGS:
            raise StudyError(f"there can be {MOST_OPENINGS:,} openings at most.")
    except StudyError as error:
        where = document.where(("measure", "set_openings"))
        raise StudyError(f"{where}: measure.set_openings: {error}") from None
    measure["set_openings"] = list(dict.fromkeys(given))


def _in_small_letters(value: Any, annotation: Any) -> Any:
    """A choice among our own words, such as "broad", may be written with capitals."""
    if isinstance(value, dict) and (fields := getattr(annotation, "model_fields", None)):
        return {
            key: _in_small_letters(item, fields[key].annotation) if key in fields else item
            for key, item in value.items()
        }
    is_choice = isinstance(value, str) and value.lower() in get_args(annotation)
    return value.lower() if is_choice else value


def choose_variants(
    study_file: StudyFile,
    given: Sequence[str | os.PathLike[str] | Variant] | None,
    baseline: str | None,
) -> tuple[dict[str, Variant], str | None]:
    """The variants by name, and the baseline's name. Arguments overrule the study file."""
    if len(study_file.settings.variants if given is None else given) > MOST_VARIANTS:
        raise StudyError(_TOO_MANY)
    if given is None:
        chosen = [_from_file(study_file, "variants", name) for name in study_file.settings.variants]
    else:
        chosen = [variants.load(it) if isinstance(it, str | os.PathLike) else it for it in given]
    if not chosen:
        raise StudyError(
            f"There are no variants to study. Pass --variants, or list them in {study_file.path} "
            'as `variants = ["torpedo"]`.'
        )

    reference = study_file.settings.baseline if baseline is None else baseline
    base = None
    if reference is None:
        base = common_ancestor(chosen)
    elif reference.strip().lower() != NO_BASELINE:
        base = next((variant for variant in chosen if variant.name == reference), None) or (
            variants.load(baseline) if baseline else _from_file(study_file, "baseline", reference)
        )

    by_name: dict[str, Variant] = {}
    for variant in [base, *chosen] if base else chosen:
        if by_name.setdefault(variant.name, variant).digest != variant.digest:
            raise StudyError(
                f'Two different rule sets in this study are both named "{variant.name}". '
                'Give yours another name: rename its file, or set `name = "..."` in it.'
            )
    if len(by_name) > MOST_VARIANTS:
        raise StudyError(_TOO_MANY)
    return by_name, base.name if base else None


def _from_file(study_file: StudyFile, key: str, reference: str) -> Variant:
    """Paths in a study file start from that file's folder."""
    try:
        place = reader.find(
            reference.strip().replace("\\", "/"), study_file.path.parent, study_file.path
        )
        if place.is_builtin:
            return variants.load(reader.BUILTIN_PREFIX + place.name)
        return variants.load(place.path, name=place.section)
    except variants.VariantError as error:
        raise StudyError(f"{study_file.document.where((key,))}: {key}: {error}") from error


def _find(name_or_path: str | os.PathLike[str]) -> Path:
    name, path, presets = os.fspath(name_or_path), Path(name_or_path), preset_names()
    is_preset = name in presets or (name.lower() in presets and not path.is_file())
    if is_preset and isinstance(name_or_path, str):
        return PRESETS / f"{name.lower()}.toml"
    if path.is_file() or path.suffix or path.name != name:
        return path
    hint = did_you_mean(name, [*presets, *sorted(p.name for p in Path().glob("*.toml"))])
    if name in variants.builtin_names():
        hint = f" To study that variant: azrun study quick --variants {name}."
    raise StudyError(
        f'There is no preset or study file "{name}".{hint} The presets are {listed(presets)}.'
    )


def _explain(error: ErrorDetails, document: Document) -> str:
    path = tuple(part for part in error["loc"] if isinstance(part, str))
    start = f"{document.where(path)}: {'.'.join(path)}:"
    keys = dict(_keys(StudySettings))
    if error["type"] == "extra_forbidden":
        here = [key[-1] for key in keys if key[:-1] == path[:-1]]
        for close in nearest(path[-1], [*(key[-1] for key in keys), *here])[:1]:
            if close not in here:
                homes = [_home(key) for key in keys if key[-1] == close]
                return f'{start} no such key here. "{close}" belongs {listed(homes, "or")}.'
        offer = did_you_mean(path[-1], here) or f" The keys here are {listed(here)}."
        return f"{start} no such key.{offer}"
    if error["type"] == "missing":
        return f"{start} this key is needed."
    wanted = error["msg"].replace("Input should be", "expected").replace("valid ", "")
    wanted = wanted.replace("a integer", "a whole number").replace("an object", "a table")
    wanted = wanted.replace("a array", "a list in [brackets]").replace("'", '"')
    meaning = f" ({keys[path]})" if keys.get(path) else ""
    return f"{start} {wanted}, not {json.dumps(error['input'], ensure_ascii=False)[:80]}.{meaning}"


def _home(key: tuple[str, ...]) -> str:
    return f"below [{'.'.join(key[:-1])}]" if len(key) > 1 else "above the first [table]"


def _keys(
    model: type[BaseModel], prefix: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The path and the description of every key."""
    for name, field in model.model_fields.items():
        yield (*prefix, name), field.description
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                yield from _keys(inner, (*prefix, name))
