"""What can be learnt from a hook file without running it."""

import ast
import json

from variants.errors import VariantError
from variants.text import did_you_mean

# The functions that a hook file may define, with their parameters.
SIGNATURES = {"allow_move": ("position", "move"), "ending": ("position",)}
_NOT_RUN = "# Hooks that are not run: "


def check_source(source: str, file: str) -> None:
    """Refuses a file that is not Python, or whose hooks are missing or misnamed."""
    try:
        functions = _functions(source)
    except SyntaxError as error:
        raise VariantError(f"{file}, line {error.lineno}: {error.msg}", key="hooks") from None
    except (RecursionError, MemoryError):
        raise VariantError(f"{file} is too deeply nested", key="hooks") from None
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    for name, function in functions.items():
        where = f"{file}, line {function.lineno}"
        if name in SIGNATURES:
            if len(function.args.posonlyargs + function.args.args) != len(SIGNATURES[name]):
                raise VariantError(f"{where}: write `{_header(name)}`", key="hooks")
        elif name not in used:
            offer = did_you_mean(name, SIGNATURES) or f" The hooks are {' and '.join(SIGNATURES)}"
            raise VariantError(
                f'{where}: "{name}" is no hook, and no hook calls it.{offer}', key="hooks"
            )
    if not functions.keys() & SIGNATURES:
        headers = " or ".join(f"`{_header(name)}`" for name in SIGNATURES)
        raise VariantError(f"{file} defines no hook. Write {headers}", key="hooks")


def docstrings(source: str) -> dict[str, str]:
    """The hooks that a file defines, each with its docstring on one line."""
    if is_stand_in(source):
        return dict(json.loads(source.removeprefix(_NOT_RUN)))
    return {
        name: " ".join((ast.get_docstring(function) or "").split())
        for name, function in _functions(source).items()
        if name in SIGNATURES
    }


def stand_in(source: str) -> str:
    """A source of one comment, which keeps what the hooks say of themselves."""
    return _NOT_RUN + json.dumps(docstrings(source))


def is_stand_in(source: str) -> bool:
    return source.startswith(_NOT_RUN) and source.isprintable()


def _functions(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _header(name: str) -> str:
    return f"def {name}({', '.join(SIGNATURES[name])}):"
