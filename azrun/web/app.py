"""The routes. Work is done in threads, where the kernels release the GIL."""

import json
import mimetypes
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from analysis.report.pieces import artwork
from azrun.errors import StudyError
from azrun.events import Listener
from azrun.play import record
from azrun.play.reading import DEFAULT_SIMULATIONS, Reading
from azrun.settings import DEEP_FROM_NODES, NODES_PER_SIMULATION
from azrun.web import learning, requests, views
from azrun.web.guard import Guard, Hosts
from azrun.web.library import Library, builtin
from azrun.web.readers import Readers
from variants import FenError, IllegalMoveError, VariantError

STATIC = Path(__file__).parent / "static"
MOST_SEARCHES = 8  # at a time, which bounds the memory of their trees
BAD_INPUT = (FenError, IllegalMoveError, StudyError, VariantError)
# A report may come from anyone's folder. It gets no way to call this server, or any other.
REPORT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
APP_MARK = b'<meta name="azrun-app" content="../">'

Body = TypeVar("Body", bound=requests.RulesRequest)


def create_app(library: Library, hosts: Hosts, listener: Listener) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows may know it as plain text
    site = _Site(library, listener)
    site.warm_up()
    routes = [
        Route("/", site.page),
        Route("/api/library", site.contents),
        Route("/api/starter", site.starter),
        Route("/api/learning", site.learning),
        Route("/api/rules", _posted(requests.RulesRequest, site.rules), methods=["POST"]),
        Route(
            "/api/positions", _posted(requests.PositionsRequest, site.positions), methods=["POST"]
        ),
        Route("/api/search", _posted(requests.SearchRequest, site.search), methods=["POST"]),
        Route("/api/pgn", _posted(requests.PgnRequest, site.pgn), methods=["POST"]),
        Route("/report/{name:path}", site.report),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    handlers = dict.fromkeys([*BAD_INPUT, ValidationError], _explain)
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=requests.MOST_BYTES)
    return Guard(app, hosts)


class _Site:
    def __init__(self, library: Library, listener: Listener) -> None:
        self._library = library
        self._readers = Readers(listener)
        self._searches = 0

    def warm_up(self) -> None:
        """Load both kinds of search, so that the first reply is as quick as any."""
        self._readers.prepare(builtin("classical"), None)
        contents = self._library.contents()
        trained = map(self._library.entry, contents["trained"] or contents["shipped"])
        if first := next((it for it in trained if it.checkpoints and not it.refusal), None):
            with suppress(StudyError):  # the page says what is wrong, if that agent is asked for
                self._readers.prepare(first.variant, first.checkpoints[0])

    def page(self, request: Request) -> Response:
        text = (STATIC / "index.html").read_text(encoding="utf-8")
        return HTMLResponse(text.replace("<!-- artwork -->", artwork()))

    def contents(self, request: Request) -> Response:
        return JSONResponse(
            self._library.contents()
            | {
                "simulations": DEFAULT_SIMULATIONS,
                "nodes_per_simulation": NODES_PER_SIMULATION,
                "deep_from": DEEP_FROM_NODES,
            }
        )

    def starter(self, request: Request) -> Response:
        parent = builtin(request.query_params.get("parent", "classical")[:200])
        return PlainTextResponse(views.starter(parent))

    def learning(self, request: Request) -> Response:
        if self._library.folder is None:
            raise StudyError("No study was given. Start the server with one: azrun serve DIR")
        return JSONResponse(
            learning.overview(self._library.folder, request.query_params.get("run"))
        )

    def report(self, request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if (path := self._library.report_file(name)) is None:
            return PlainTextResponse("There is no such file. `azrun report DIR` writes them.", 404)
        if name != "index.html":
            return FileResponse(path, headers=REPORT_HEADERS)
        marked = path.read_bytes().replace(b"</head>", APP_MARK + b"</head>", 1)
        return HTMLResponse(marked, headers=REPORT_HEADERS)

    def rules(self, body: requests.RulesRequest) -> Response:
        return JSONResponse(views.rules(body.entry(self._library), body.variant))

    def positions(self, body: requests.PositionsRequest) -> Response:
        return JSONResponse(views.positions(body.entry(self._library), body))

    def pgn(self, body: requests.PgnRequest) -> Response:
        board = body.board(body.entry(self._library))
        return PlainTextResponse(record.pgn(board, body.white, body.black))

    def search(self, body: requests.SearchRequest) -> Response:
        """A line of JSON for each reading. The search stops when the page stops listening."""
        entry = body.entry(self._library)
        if entry.refusal:
            raise StudyError(entry.refusal)
        board = body.board(entry)
        requests.check_unfinished(board)
        checkpoint = entry.checkpoint(body.checkpoint)

        def readings() -> Iterator[Reading]:
            with self._readers.lend(entry.variant, checkpoint) as reader:
                yield from reader.think(board, body.strength, body.seconds, varied=body.varied)

        return StreamingResponse(self._lines(readings()), media_type="application/x-ndjson")

    async def _lines(self, readings: Iterator[Reading]) -> AsyncIterator[str]:
        self._searches += 1
        try:
            if self._searches > MOST_SEARCHES:
                raise StudyError(f"{MOST_SEARCHES} searches are running. Try again in a moment.")
            async for reading in iterate_in_threadpool(readings):
                yield json.dumps(asdict(reading)) + "\n"
        except BAD_INPUT as error:
            yield json.dumps({"error": str(error)}) + "\n"
        finally:
            self._searches -= 1


def _posted(
    model: type[Body], answer: Callable[[Body], Response]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(answer, model.model_validate_json(await request.body()))

    return endpoint


def _explain(request: Request, error: Exception) -> Response:
    text = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        text = f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}."
    line = re.match(r"(?!the built-in)[^:]*\.toml, line (\d+):", text)
    return JSONResponse({"error": text, "line": line and int(line[1])}, 400)
