"""The routes, and those among them that play and watch."""

import html
import json
import mimetypes
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlencode

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import iterate_in_threadpool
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

from analysis.report.pieces import artwork
from azrun.errors import StudyError
from azrun.events import Listener
from azrun.play import record
from azrun.play.reading import DEFAULT_SIMULATIONS, Reading
from azrun.settings import DEEP_FROM_NODES, NODES_PER_SIMULATION
from azrun.web import learning, requests, views, workbench
from azrun.web.compiling import Compiling
from azrun.web.gains import Gains
from azrun.web.guard import Guard, Hosts
from azrun.web.library import builtin
from azrun.web.readers import Readers
from azrun.web.replies import BAD_INPUT, explain, posted
from azrun.web.shelf import Shelf
from azrun.web.workspace.folder import OFF, Workspace
from variants.notation.sgf import is_go

STATIC = Path(__file__).parent / "static"
MOST_SEARCHES = 8  # at a time, which bounds the memory of their trees
# A report may come from anyone's folder. It gets no way to call this server, or any other.
REPORT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}


class App(Guard):
    def __init__(
        self, app: Starlette, hosts: Hosts, site: "_Site", workspace: Workspace | str
    ) -> None:
        super().__init__(app, hosts)
        self._site, self._workspace = site, workspace

    @contextmanager
    def working(self) -> Iterator[None]:
        """Compile, and run the queue. No process that does either outlives this."""
        with ExitStack() as stack:
            stack.enter_context(self._site.compiling)
            if isinstance(self._workspace, Workspace):
                stack.enter_context(self._workspace.runner)
            yield


def create_app(
    shelf: Shelf, hosts: Hosts, listener: Listener, workspace: Workspace | str = OFF
) -> App:
    mimetypes.add_type("text/javascript", ".js")  # Windows may know it as plain text
    site = _Site(shelf, listener)
    compiled = site.compiling.finished
    routes = [
        Route("/", site.page),
        Route("/api/library", site.contents),
        Route("/api/starter", site.starter),
        Route("/api/studies", site.studies),
        Route("/api/learning", site.learning),
        posted("/api/gains", requests.GainsRequest, site.gains, compiled),
        posted("/api/rules", requests.RulesRequest, site.rules, compiled),
        posted("/api/positions", requests.PositionsRequest, site.positions, compiled),
        posted("/api/search", requests.SearchRequest, site.search, compiled),
        posted("/api/pgn", requests.PgnRequest, site.pgn, compiled),
        posted("/api/sgf", requests.PgnRequest, site.sgf, compiled),
        *workbench.routes(workspace, compiled),
        Route("/report/{name:path}", site.report),
        Route("/studies/{root}/{study}/{name:path}", site.report),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    handlers = dict.fromkeys([*BAD_INPUT, OSError, ValidationError], explain)
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=requests.MOST_BYTES)
    return App(app, hosts, site, workspace)


class _Site:
    def __init__(self, shelf: Shelf, listener: Listener) -> None:
        self._shelf, self._readers, self._gains = shelf, Readers(listener), Gains()
        self._searches = 0
        self.compiling = Compiling(listener, self.warm_up)

    def warm_up(self) -> None:
        """Load both kinds of search, so that the first reply is as quick as any."""
        self._readers.prepare(builtin("classical"), None)
        with suppress(*BAD_INPUT):  # the page says what is wrong, if that agent is asked for
            library = self._shelf.library(None)
            contents = library.contents()
            trained = map(library.entry, contents["trained"] or contents["shipped"])
            if first := next((it for it in trained if it.checkpoints and not it.refusal), None):
                self._readers.prepare(first.variant, first.checkpoints[0])

    def page(self, request: Request) -> Response:
        text = (STATIC / "index.html").read_text(encoding="utf-8")
        return HTMLResponse(text.replace("<!-- artwork -->", artwork()))

    def contents(self, request: Request) -> Response:
        return JSONResponse(
            self._shelf.library(request.query_params.get("study")).contents()
            | {
                "simulations": DEFAULT_SIMULATIONS,
                "nodes_per_simulation": NODES_PER_SIMULATION,
                "deep_from": DEEP_FROM_NODES,
                "compiling": self.compiling.is_running,
            }
        )

    def starter(self, request: Request) -> Response:
        parent = builtin(request.query_params.get("parent", "classical")[:200])
        return PlainTextResponse(views.starter(parent))

    def studies(self, request: Request) -> Response:
        return JSONResponse(self._shelf.listing())

    def learning(self, request: Request) -> Response:
        library = self._shelf.library(request.query_params.get("study"))
        return JSONResponse(learning.overview(library, request.query_params.get("run")))

    def gains(self, body: requests.GainsRequest) -> Response:
        return JSONResponse(self._gains.more(self._shelf.library(body.study), body.run))

    def report(self, request: Request) -> Response:
        given = request.path_params
        study = f"{given['root']}/{given['study']}" if "study" in given else None
        name = given["name"] or "index.html"
        if (path := self._shelf.library(study).report_file(name)) is None:
            return PlainTextResponse("There is no such file. `azrun report DIR` writes them.", 404)
        if name != "index.html":
            return FileResponse(path, headers=REPORT_HEADERS)
        home = f"../../../?{urlencode({'study': study})}" if study else "../"
        mark = f'<meta name="azrun-app" content="{html.escape(home)}"></head>'.encode()
        return HTMLResponse(path.read_bytes().replace(b"</head>", mark, 1), headers=REPORT_HEADERS)

    def rules(self, body: requests.RulesRequest) -> Response:
        return JSONResponse(views.rules(body.entry(self._shelf), body.variant))

    def positions(self, body: requests.PositionsRequest) -> Response:
        return JSONResponse(views.positions(body.entry(self._shelf), body))

    def pgn(self, body: requests.PgnRequest) -> Response:
        board = body.board(body.entry(self._shelf))
        return PlainTextResponse(record.written(board, body.white, body.black).pgn())

    def sgf(self, body: requests.PgnRequest) -> Response:
        board = body.board(body.entry(self._shelf))
        if not is_go(board.variant.rules):
            raise StudyError("Only games of Go are written as SGF.")
        return PlainTextResponse(record.written(board, body.white, body.black).sgf())

    def search(self, body: requests.SearchRequest) -> Response:
        """A line of JSON for each reading. The search stops when the page stops listening."""
        entry = body.entry(self._shelf)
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
