"""The listening socket, and uvicorn on it."""

import errno
import ipaddress
import socket

import uvicorn
from starlette.types import ASGIApp

from azrun.errors import StudyError

USUAL_PORT = 8000


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one if it is free, or else any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise StudyError(f"Cannot listen on {host}: {error.strerror or error}.") from error
        if port is not None:
            raise StudyError(f"Port {port} is in use. Give another --port, or none.") from error
    return listen(host, 0)


def is_local(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(app: ASGIApp, listener: socket.socket) -> None:
    # Headers and body are written apart, and the body must not wait for the headers' receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    server = uvicorn.Server(config)
    server.run([listener])
