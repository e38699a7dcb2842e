"""What users can rely on, as one line for each fact. A release is recorded from its checkout:

python -m tests.released.surface > tests/released/VERSION.json
"""

import dataclasses
import enum
import inspect
import json
import pkgutil
import re
import typing
from unittest import mock

import pandas as pd
import pydantic
import typer

import analysis
import azrun
import variants
from azrun.cli.main import app
from azrun.settings import StudySettings
from azrun.studies.study_file import preset_names
from azrun.web import app as web
from variants import hook_api, outcome
from variants.language.entries import HEADER_KEYS
from variants.schema import Rules

PACKAGES = (analysis, azrun, variants, hook_api)
OTHER_NAMES = """
    analysis.data.AnalysisError analysis.data.StudyData
    azrun.studies.errors.StudyError azrun.studies.events.Notice azrun.studies.events.Progress
    variants.board.Board variants.notation.Move variants.variant.Variant variants.schema.Rules
    variants.errors.AmbiguousMoveError variants.errors.FenError variants.errors.IllegalMoveError
    variants.errors.VariantError variants.outcome.Outcome variants.outcome.Termination
""".split()  # noqa: SIM905
# Of these classes, the other members are the engine's and may change.
MEMBERS = {
    "azrun.agent.Agent": "think",
    "variants.Variant": "name description start_fen digest board",
    "variants.Board": """turn move_stack fen is_check perft copy legal_moves push push_uci push_san
        pop parse_uci parse_san san is_capture is_castling is_en_passant piece_map hand outcome""",
    "variants.notation.Move": "uci from_square to_square promotion drop",
}
HOOK_TYPES = ("Move", "Position")
ANNOTATED_LATE = {"pd": pd, "StudyData": analysis.StudyData, "Variant": variants.Variant}


def commands(command=None, path="azrun"):
    command = command or typer.main.get_command(app)
    yield path
    arguments = [it for it in command.params if it.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = parameter.opts + parameter.secondary_opts
        traits = {
            "is optional": not parameter.required,
            "repeats": parameter.multiple or parameter.nargs == -1,
            "is a flag": getattr(parameter, "is_flag", False),
        }
        for name in names:
            yield f"{path} {name}"
            yield from (f"{path} {name} {trait}" for trait, holds in traits.items() if holds)
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def routes():
    with mock.patch.object(web._Site, "warm_up"), mock.patch.object(web, "Starlette") as starlette:
        web.create_app(None, None, print)
    for route in starlette.call_args.kwargs["routes"]:
        fields = []
        if endpoint := getattr(route, "endpoint", None):
            fields += re.findall(r'query_params\.get\("(\w+)"', inspect.getsource(endpoint))
            if model := inspect.getclosurevars(endpoint).nonlocals.get("model"):
                fields += keys(model)
        for method in getattr(route, "methods", ["GET"]):
            yield f"{method} {route.path}"
            yield from (f"{method} {route.path} {field}" for field in fields)


def python_names():
    exported = [f"{package.__name__}.{name}" for package in PACKAGES for name in package.__all__]
    for name in exported + OTHER_NAMES:
        yield name
        found = pkgutil.resolve_name(name)
        if inspect.isfunction(found):
            yield from parameters(name, found)
            yield from fields(f"{name}()", hints(found).get("return"))
        elif isinstance(found, enum.EnumType):
            yield from (f"{name}.{member.name} = {member.value}" for member in found)
        elif isinstance(found, type) and issubclass(found, Exception):
            yield from (f"{name} is a {base.__name__}" for base in found.__mro__[1:-3])
        elif name.endswith(("StudyData", "Notice", "Progress", "Outcome")):
            yield from parameters(name, found)
            yield from fields(name, found)
    variant = variants.load("builtin:classical")
    examples = {"variants.Variant": variant, "variants.Board": variant.board()}
    members = {name: text.split() for name, text in MEMBERS.items()}
    members["variants.outcome.Outcome"] = public(outcome.Outcome)
    members |= {f"variants.hook_api.{it}": public(getattr(hook_api, it)) for it in HOOK_TYPES}
    for name, wanted in members.items():
        owner = examples.get(name) or pkgutil.resolve_name(name)
        for member in set(wanted) & set(dir(owner)):
            yield f"{name}.{member}"
            if inspect.isroutine(found := getattr(owner, member)):
                yield from parameters(f"{name}.{member}", found)


def public(kind):
    return [name for name in vars(kind) if not name.startswith("_")]


def parameters(name, function):
    given = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, parameter in enumerate(given, 1):
        yield f"{name}({parameter.name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}) comes in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{name}({parameter.name}) is optional"


def hints(annotated):
    return typing.get_type_hints(annotated, localns=ANNOTATED_LATE)


def fields(name, kind):
    """Those of a result, and of the results within it."""
    for inner in typing.get_args(kind):
        yield from fields(name, inner)
    if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
        named = {field: inner for field, inner in hints(kind).items() if field != "_"}
        for place, (field, inner) in enumerate(named.items()):
            yield f"{name}.{field}"
            if hasattr(kind, "_fields"):
                yield f"{name}[{place}] is {field}"
            yield from fields(f"{name}.{field}", inner)


def keys(kind, path=""):
    """The dotted keys of a model, and the words that they may be set to."""
    if typing.get_origin(kind) is typing.Literal:
        yield from (f"{path} = {word}" for word in typing.get_args(kind))
    elif isinstance(kind, type) and issubclass(kind, pydantic.BaseModel):
        for name, field in kind.model_fields.items():
            key = f"{path}.{field.alias or name}".lstrip(".")
            yield key
            yield from keys(field.annotation, key)
    else:
        for inner in typing.get_args(kind):
            yield from keys(inner, path)


SURFACE = {
    "commands": commands,
    "routes": routes,
    "python names": python_names,
    "study settings": lambda: keys(StudySettings),
    "rule keys": lambda: [*HEADER_KEYS, *keys(Rules)],
    "built-in variants": variants.builtin_names,
    "presets": preset_names,
}

if __name__ == "__main__":
    print(json.dumps({part: sorted(set(facts())) for part, facts in SURFACE.items()}, indent=0))
