"""Serving under uvicorn: coders and pages in its process, and all other requests in workers' own."""

import errno
import gc
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from types import FrameType

import uvicorn
from sqlalchemy.orm import configure_mappers
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.supervisors import Multiprocess

from app import progress
from app.api import health, work
from app.api.application import build_app
from app.api.problems import log
from app.api.relay import Loaded, Relay
from app.coding import routes as coding
from app.settings import Settings
from app.web.routes import serve_pages
from blindpair.errors import Invalid

_RELAYED = ("/api/", "/openapi.json")
_KEPT = ("/api/coding/", "/api/work")


def divided_app() -> ASGIApp:
    """Coders have an interpreter and database connections of their own, so no lead's work can stall them."""
    relay, routers = Relay(_whole_app, idle_seconds=600), [*coding.routers, *health.routers, *work.routers]
    own = build_app(Settings(), routers, connections=6, for_coders=True, beside=partial(_running, relay))
    serve_pages(own)
    _collect_less()
    # A thread that holds the database's write lock would wait 5 ms for each busy one, at every statement.
    sys.setswitchinterval(0.0005)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if path.startswith(_RELAYED) and path != "/api/health":
            await work.serve_in_turn(own if path.startswith(_KEPT) else relay, scope, receive, send)
        else:
            await own(scope, receive, send)

    return app


@asynccontextmanager
async def _running(relay: Relay) -> AsyncIterator[None]:
    """After Ctrl+C uvicorn waits for requests in silence, and a second press would end in tracebacks."""

    def on_ctrl_c(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        if callable(stop):
            stop(number, frame)
        if progress.any_under_way():
            log.warning("Finishing the requests under way. Press Ctrl+C again to drop them.")

    stop = signal.signal(signal.SIGINT, on_ctrl_c)
    async with relay.running():
        yield


def _whole_app() -> Loaded:
    """It must start no thread and open no connection, since each worker is a copy of this process."""
    # The coders' process has no use for the statistics, so only this one loads them.
    from app.corrections.projects import finish_interrupted
    from app.main import create_app

    app = create_app()
    configure_mappers()
    _collect_less()
    return Loaded(app, partial(finish_interrupted, app.state.db))


def _collect_less() -> None:
    # A full collection takes up to 100 ms, and would give each worker its own copy of every object.
    gc.freeze()
    gc.set_threshold(50_000)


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
