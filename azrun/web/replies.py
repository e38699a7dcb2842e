"""What all routes share: reading a request's body, and explaining what is wrong with it."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from azrun.errors import StudyError
from variants import FenError, IllegalMoveError, VariantError

BAD_INPUT = (FenError, IllegalMoveError, StudyError, VariantError)

Body = TypeVar("Body", bound=BaseModel)
Gate = Callable[[Request], Awaitable[None]]  # it may wait, or raise


def posted(path: str, model: type[Body], answer: Callable[[Body], Response], *gates: Gate) -> Route:
    """The answer is made in a thread, where the kernels release the GIL."""

    async def endpoint(request: Request) -> Response:
        for gate in gates:
            await gate(request)
        return await run_in_threadpool(answer, model.model_validate_json(await request.body()))

    return Route(path, endpoint, methods=["POST"])


def explain(request: Request, error: Exception) -> Response:
    return JSONResponse(fault(error), 400)


def fault(error: Exception) -> dict[str, Any]:
    """With the line of a draft, if the error names one."""
    text = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        text = f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}."
    elif isinstance(error, OSError) and error.filename:
        text = f"{error.filename}: {error.strerror}."
    line = re.match(r"(?!the built-in)[^:]*\.toml, line (\d+):", text)
    return {"error": text, "line": line and int(line[1])}
