"""Serving under uvicorn: coders and pages in its process, and all other requests in a second one."""

import errno
import gc
import os
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.supervisors import Multiprocess

from app.api import health
from app.api.application import build_app
from app.api.relay import Relay
from app.coding import routes as coding
from app.settings import Settings
from app.web.routes import serve_pages
from blindpair.errors import Invalid

_RELAYED = ("/api/", "/openapi.json")
_KEPT = ("/api/coding/", "/api/health")


def divided_app() -> ASGIApp:
    """Coders have an interpreter and database connections of their own, so no lead's work can stall them."""
    relay = Relay(_whole_app, idle_seconds=600)
    own = build_app(
        Settings(), [*coding.routers, *health.routers], connections=6, by_key=True, beside=relay.running
    )
    serve_pages(own)
    _shorten_pauses()

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        relayed = path.startswith(_RELAYED) and not path.startswith(_KEPT)
        await (relay if relayed else own)(scope, receive, send)

    return app


def _whole_app() -> Starlette:
    # The coders' process has no use for the statistics, so only the second one loads them.
    from app.main import create_app

    app = create_app()
    _shorten_pauses()
    return app


def _shorten_pauses() -> None:
    # A full collection takes up to 100 ms, in which no request moves.
    gc.freeze()
    gc.set_threshold(50_000)
    # A thread that holds the database's write lock would wait 5 ms for each busy one, at every statement.
    sys.setswitchinterval(0.0005)


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Doing so first means that no link is printed for a server that cannot start."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Invalid(f"Port {port} is in use. Stop what runs there, or choose another --port.") from None
        raise Invalid(f"Cannot listen on {host}: {error.strerror}. Check --host and --port.") from None
    # asyncio sets this only on sockets that it made, and without it each reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(settings: Settings, listener: socket.socket, workers: int) -> None:
    """Serve until stopped."""
    # Workers are new processes, which read their settings from the environment.
    os.environ["BLINDPAIR_DATABASE_URL"] = settings.database_url
    config = uvicorn.Config(
        "app.server:divided_app",
        factory=True,
        workers=workers,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
    )
    with suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run(sockets=[listener])
