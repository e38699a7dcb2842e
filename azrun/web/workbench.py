"""The routes of the workbench: editing a draft, keeping it, and starting work on it."""

from functools import lru_cache

from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from azrun.web import views
from azrun.web.editor import design, pasted
from azrun.web.editor.edits import Edit
from azrun.web.library import draft
from azrun.web.replies import BAD_INPUT, Gate, fault, posted
from azrun.web.requests import MOST_RULE_CHARACTERS, Name
from azrun.web.workspace.folder import Workspace
from azrun.web.workspace.jobs import Order
from variants.explain.check import check

_CHECKED_GAMES = 20


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Draft(_Body):
    name: Name
    toml: str = Field(max_length=MOST_RULE_CHARACTERS)


class _Design(_Draft):
    edit: Edit | None = None


class _Ini(_Body):
    text: str
    section: Name | None = None


class _Save(_Draft):
    base: str | None  # the text that was edited; None for a new draft


class _Rename(_Body):
    name: Name
    to: Name | None  # None puts it away, or brings it back


class _Start(_Draft):
    order: Order


class _Stop(_Body):
    number: int


def routes(workspace: Workspace | str, compiled: Gate) -> list[Route]:
    """In place of a workspace that is closed stands the reason."""
    editing = [
        posted("/api/design", _Design, _design, compiled),
        posted("/api/warnings", _Draft, _warnings, compiled),
        posted("/api/ini", _Ini, _ini, compiled),
    ]

    def view(request: Request) -> Response:
        if isinstance(workspace, str):
            return JSONResponse({"off": workspace, "drafts": {}, "jobs": []})
        return JSONResponse(workspace.view(request.query_params.get("draft")))

    def opened() -> Workspace:
        if isinstance(workspace, str):
            raise HTTPException(403, workspace)
        return workspace

    async def allowed(request: Request) -> None:
        """The guard has refused any other origin. A browser names its own in every POST."""
        opened()
        if "origin" not in request.headers:
            raise HTTPException(403, "Only azrun's own page can change the workspace.")

    def save(body: _Save) -> Response:
        name, toml = opened().save(body.name, body.toml, body.base)
        return JSONResponse({"name": name, "toml": toml})

    def rename(body: _Rename) -> Response:
        return JSONResponse({"name": opened().rename(body.name, body.to)})

    def start(body: _Start) -> Response:
        return JSONResponse({"number": opened().start(body.order, body.name, body.toml)})

    def stop(body: _Stop) -> Response:
        opened().stop(body.number)
        return JSONResponse({})

    return [
        *editing,
        Route("/api/workspace", view),
        posted("/api/workspace/save", _Save, save, allowed),
        posted("/api/workspace/rename", _Rename, rename, allowed),
        posted("/api/workspace/start", _Start, start, allowed, compiled),
        posted("/api/workspace/stop", _Stop, stop, allowed),
    ]


def _design(body: _Design) -> Response:
    """The text after the edit, and as much as can be made of it: to draw, and to say."""
    toml = body.edit.apply(body.toml, body.name) if body.edit else body.toml
    found: dict[str, object] = {"toml": toml}
    try:
        found["design"] = design.view(design.read(toml, body.name))
        found["rules"] = views.rules(draft(toml, body.name), body.name)
    except BAD_INPUT as error:
        found |= fault(error)
    return JSONResponse(found)


def _warnings(body: _Draft) -> Response:
    return JSONResponse(_checked(body.toml, body.name))


@lru_cache(maxsize=64)
def _checked(toml: str, name: str) -> list[str]:
    return check(draft(toml, name).variant, _CHECKED_GAMES).warnings


def _ini(body: _Ini) -> Response:
    return JSONResponse(pasted.convert(body.text, body.section))
